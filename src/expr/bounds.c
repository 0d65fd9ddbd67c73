#include "expr/bounds.h"

#include <math.h>

#include "base/numbers.h"

static Enclosure negative(Enclosure a) {
    return enclose_scaled(a, -1, 0);
}

static Enclosure difference(Enclosure a, Enclosure b) {
    return enclose_sum(a, negative(b));
}

static Enclosure quotient(Enclosure a, Enclosure b) {
    return enclose_product(a, enclose_power(b, -1));
}

// The least size of the value.
static double nearest_zero(Enclosure a) {
    return fmax(0, fmax(a.low, -a.high));
}

// Whether the range holds phase + 2 pi n for some n.
static bool passes(Enclosure a, double phase) {
    return !(a.high - a.low < 2 * PI) ||
           floor((a.high - phase) / (2 * PI)) >= ceil((a.low - phase) / (2 * PI));
}

// For sin and cos, which have a crest at the given phase.
static Enclosure wave(Enclosure a, double (*function)(double), double crest) {
    const double ends[] = {function(a.low), function(a.high)};
    const double low = passes(a, crest + PI) ? -1 : fmin(ends[0], ends[1]);
    const double high = passes(a, crest) ? 1 : fmax(ends[0], ends[1]);
    return enclose_smooth(a, low, high, 1, fmax(-low, high));
}

static Enclosure exponential(Enclosure a) {
    const double most = exp(a.high);
    return enclose_smooth(a, exp(a.low), most, most, most);
}

static Enclosure logarithm(Enclosure a) {
    const double least = fmax(a.low, 0) + 0.0;
    return enclose_smooth(a, log(least), log(a.high), 1 / least, 1 / (least * least));
}

// For a function that only rises or only falls.
static Enclosure monotone(Op op, Enclosure a, double slope, double curvature) {
    return enclose_smooth(a, operations[op].of_one(a.low), operations[op].of_one(a.high), slope,
                          curvature);
}

// For those whose slope is largest at 0: tanh, atan, asinh, erf, erfc.
static Enclosure sigmoid(Op op, Enclosure a) {
    const double near = nearest_zero(a);
    if (op == OP_TANH) return monotone(op, a, pow(cosh(near), -2), 2 * pow(cosh(near), -2));
    if (op == OP_ATAN) return monotone(op, a, 1 / (1 + near * near), 1 / (1 + near * near));
    if (op == OP_ASINH) return monotone(op, a, 1 / hypot(1, near), 1 / (1 + near * near));
    const double slope = M_2_SQRTPI * exp(-near * near);
    return monotone(op, a, slope, 2 * fmax(near, 1) * slope);
}

// For those that are steepest where their domain ends: asin, acos, atanh, acosh.
static Enclosure inverse_function(Op op, Enclosure a) {
    a.low = fmax(a.low, op == OP_ACOSH ? 1 : -1);
    a.high = op == OP_ACOSH ? a.high : fmin(a.high, 1);
    const double edge = op == OP_ACOSH ? a.low : enclosure_magnitude(a);
    const double gap = fabs(1 - edge * edge), slope = op == OP_ATANH ? 1 / gap : 1 / sqrt(gap);
    return monotone(op, a, slope, 2 * edge * slope / gap);
}

static Enclosure hyperbolic(Op op, Enclosure a) {
    const double most = cosh(enclosure_magnitude(a)), least = cosh(nearest_zero(a));
    if (op == OP_SINH) return monotone(op, a, most, most);
    if (op == OP_COSH) return enclose_smooth(a, least, most, most, most);
    return enclose_smooth(a, 1 / most, 1 / least, 1 / least, 1 / least);
}

static Enclosure staircase(Op op, Enclosure a) {
    return enclose_jumping(operations[op].of_one(a.low), operations[op].of_one(a.high),
                           a.swing > 0);
}

static Enclosure cube_root(Enclosure a) {
    const double near = nearest_zero(a) + 0.0;
    return monotone(OP_CBRT, a, pow(near, -2. / 3) / 3, pow(near, -5. / 3) * 2 / 9);
}

// Whether a is not 0.
static Enclosure truth(Enclosure a) {
    return enclose_jumping(nearest_zero(a) > 0, enclosure_magnitude(a) > 0, a.swing > 0);
}

static Enclosure choice(Enclosure condition, Enclosure a, Enclosure b) {
    if (condition.low == condition.high) return condition.low ? a : b;
    const double low = fmin(a.low, b.low), high = fmax(a.high, b.high);
    if (condition.swing > 0) return enclose_jumping(low, high, true);
    return (Enclosure){low, high, fmax(a.swing, b.swing), fmax(a.bend, b.bend)};
}

// It jumps across the negative x axis.
static Enclosure angle(Enclosure y, Enclosure x) {
    if (x.low > 0) return sigmoid(OP_ATAN, quotient(y, x));
    if (nearest_zero(y) == 0) return enclose_jumping(-PI, PI, x.swing + y.swing > 0);
    return enclose_scaled(sigmoid(OP_ATAN, quotient(x, y)), -1, copysign(PI / 2, y.low));
}

static Enclosure power_of(Enclosure base, Enclosure power) {
    if (power.low == power.high) return enclose_power(base, power.low);
    if (base.low < 0) return enclose_jumping(-INFINITY, INFINITY, base.swing + power.swing > 0);
    return exponential(enclose_product(power, logarithm(base)));
}

static Enclosure modulo(Enclosure a, Enclosure period) {
    const Enclosure turns = staircase(OP_FLOOR, quotient(a, period));
    if (turns.low == turns.high) return difference(a, enclose_product(period, turns));
    return enclose_jumping(fmin(period.low, 0), fmax(period.high, 0), a.swing + period.swing > 0);
}

static Enclosure of_one(Op op, Enclosure a) {
    switch (op) {
    case OP_NEGATE: return negative(a);
    case OP_SIN: return wave(a, sin, PI / 2);
    case OP_COS: return wave(a, cos, 0);
    case OP_TAN: return quotient(wave(a, sin, PI / 2), wave(a, cos, 0));
    case OP_ASIN:
    case OP_ACOS:
    case OP_ATANH:
    case OP_ACOSH: return inverse_function(op, a);
    case OP_SINH:
    case OP_COSH:
    case OP_SECH: return hyperbolic(op, a);
    case OP_EXP: return exponential(a);
    case OP_LOG:
    case OP_LN:
    case OP_LOG2:
    case OP_LOG10: return enclose_scaled(logarithm(a), operations[op].of_one(M_E), 0);
    case OP_SQRT: return enclose_power(a, 0.5);
    case OP_CBRT: return cube_root(a);
    case OP_ABS: return enclose_abs(a);
    default: return operations[op].jumps ? staircase(op, a) : sigmoid(op, a);
    }
}

static Enclosure of_two(Op op, Enclosure a, Enclosure b) {
    const bool moves = a.swing + b.swing > 0;
    switch (op) {
    case OP_ADD: return enclose_sum(a, b);
    case OP_SUBTRACT: return difference(a, b);
    case OP_MULTIPLY: return enclose_product(a, b);
    case OP_DIVIDE: return quotient(a, b);
    case OP_LESS: return enclose_jumping(a.high < b.low, a.low < b.high, moves);
    case OP_AT_MOST: return enclose_jumping(a.high <= b.low, a.low <= b.high, moves);
    case OP_EQUAL: return enclose_scaled(truth(difference(a, b)), -1, 1);
    case OP_UNEQUAL: return truth(difference(a, b));
    case OP_AND: return enclose_product(truth(a), truth(b));
    case OP_OR: return enclose_max(truth(a), truth(b));
    case OP_ATAN2: return angle(a, b);
    case OP_POW: return power_of(a, b);
    case OP_HYPOT: return enclose_power(enclose_sum(enclose_power(a, 2), enclose_power(b, 2)), 0.5);
    case OP_MOD: return modulo(a, b);
    case OP_MIN: return negative(enclose_max(negative(a), negative(b)));
    default: return enclose_max(a, b);
    }
}

static Enclosure of_operation(const Vertex *vertex, const Enclosure *earlier) {
    const int *operands = vertex->operands;
    const Enclosure a = earlier[operands[0]], b = earlier[operands[1]];
    if (vertex->op == OP_CHOOSE) return choice(truth(a), b, earlier[operands[2]]);
    if (vertex->op == OP_MULTIPLY && operands[0] == operands[1]) return enclose_power(a, 2);
    return operations[vertex->op].operands == 1 ? of_one(vertex->op, a) : of_two(vertex->op, a, b);
}

Enclosure bounds_of(const Graph *graph, const double low[VARIABLES], const double high[VARIABLES],
                    Enclosure *scratch) {
    for (int v = 0; v < graph->count; v++) {
        const Vertex *vertex = &graph->vertices[v];
        if (vertex->op == OP_NUMBER) {
            scratch[v] = enclose_number(vertex->value);
        } else if (vertex->op == OP_VARIABLE) {
            const int i = (int)vertex->value;
            scratch[v] = (Enclosure){low[i], high[i],
                                     vertex->variables == VARIABLE_T ? high[i] - low[i] : 0, 0};
        } else {
            scratch[v] = of_operation(vertex, scratch);
        }
    }
    return scratch[graph->count - 1];
}
