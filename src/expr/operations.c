#include "expr/operations.h"

#include <math.h>
#include <string.h>

static double sign(double value) {
    return value > 0 ? 1 : value < 0 ? -1 : value;
}

static double sech(double value) {
    return 1 / cosh(value);
}

// Has the sign of `period`, so that it repeats across zero.
static double modulo(double value, double period) {
    return value - period * floor(value / period);
}

// Unlike fmin and fmax, these pass a NaN on.
static double least(double a, double b) {
    return isnan(b) || b < a ? b : a;
}

static double greatest(double a, double b) {
    return isnan(b) || b > a ? b : a;
}

const Operation operations[OP_COUNT] = {
    [OP_NEGATE] = {.operands = 1},
    [OP_ADD] = {.operands = 2},
    [OP_SUBTRACT] = {.operands = 2},
    [OP_MULTIPLY] = {.operands = 2},
    [OP_DIVIDE] = {.operands = 2},
    [OP_LESS] = {.operands = 2, .jumps = true},
    [OP_AT_MOST] = {.operands = 2, .jumps = true},
    [OP_EQUAL] = {.operands = 2, .jumps = true},
    [OP_UNEQUAL] = {.operands = 2, .jumps = true},
    [OP_AND] = {.operands = 2},
    [OP_OR] = {.operands = 2},
    [OP_CHOOSE] = {.operands = 3},
    [OP_SIN] = {"sin", 1, .of_one = sin},
    [OP_COS] = {"cos", 1, .of_one = cos},
    [OP_TAN] = {"tan", 1, .of_one = tan},
    [OP_ASIN] = {"asin", 1, .of_one = asin},
    [OP_ACOS] = {"acos", 1, .of_one = acos},
    [OP_ATAN] = {"atan", 1, .of_one = atan},
    [OP_SINH] = {"sinh", 1, .of_one = sinh},
    [OP_COSH] = {"cosh", 1, .of_one = cosh},
    [OP_TANH] = {"tanh", 1, .of_one = tanh},
    [OP_ASINH] = {"asinh", 1, .of_one = asinh},
    [OP_ACOSH] = {"acosh", 1, .of_one = acosh},
    [OP_ATANH] = {"atanh", 1, .of_one = atanh},
    [OP_SECH] = {"sech", 1, .of_one = sech},
    [OP_EXP] = {"exp", 1, .of_one = exp},
    [OP_LOG] = {"log", 1, .of_one = log},
    [OP_LN] = {"ln", 1, .of_one = log},
    [OP_LOG2] = {"log2", 1, .of_one = log2},
    [OP_LOG10] = {"log10", 1, .of_one = log10},
    [OP_SQRT] = {"sqrt", 1, .of_one = sqrt},
    [OP_CBRT] = {"cbrt", 1, .of_one = cbrt},
    [OP_ABS] = {"abs", 1, .of_one = fabs},
    [OP_SIGN] = {"sign", 1, .jumps = true, .of_one = sign},
    [OP_FLOOR] = {"floor", 1, .jumps = true, .of_one = floor},
    [OP_CEIL] = {"ceil", 1, .jumps = true, .of_one = ceil},
    [OP_ROUND] = {"round", 1, .jumps = true, .of_one = round},
    [OP_RINT] = {"rint", 1, .jumps = true, .of_one = rint},
    [OP_ERF] = {"erf", 1, .of_one = erf},
    [OP_ERFC] = {"erfc", 1, .of_one = erfc},
    [OP_ATAN2] = {"atan2", 2, .jumps = true, .of_two = atan2},
    [OP_POW] = {"pow", 2, .of_two = pow},
    [OP_HYPOT] = {"hypot", 2, .of_two = hypot},
    [OP_MOD] = {"mod", 2, .jumps = true, .of_two = modulo},
    [OP_MIN] = {"min", 2, .takes_any_number = true, .of_two = least},
    [OP_MAX] = {"max", 2, .takes_any_number = true, .of_two = greatest},
};

Op operation_named(const char *name, size_t length) {
    Op op = OP_FIRST_FUNCTION;
    while (op < OP_COUNT &&
           (strncmp(operations[op].name, name, length) != 0 || operations[op].name[length]))
        op++;
    return op;
}

#define EACH(value)                                                                                \
    _Pragma("omp simd") for (int i = 0; i < count; i++) results[i] = (value);                      \
    return

void operation_apply(Op op, int count, const double *const operands[MAX_OPERANDS],
                     double *results) {
    const double *a = operands[0], *b = operands[1], *c = operands[2];
    const Operation *function = &operations[op];
    switch (op) {
    case OP_NEGATE: EACH(-a[i]);
    case OP_ADD: EACH(a[i] + b[i]);
    case OP_SUBTRACT: EACH(a[i] - b[i]);
    case OP_MULTIPLY: EACH(a[i] * b[i]);
    case OP_DIVIDE: EACH(a[i] / b[i]);
    case OP_LESS: EACH(a[i] < b[i]);
    case OP_AT_MOST: EACH(a[i] <= b[i]);
    case OP_EQUAL: EACH(a[i] == b[i]);
    case OP_UNEQUAL: EACH(a[i] != b[i]);
    case OP_AND: EACH(a[i] != 0 && b[i] != 0);
    case OP_OR: EACH(a[i] != 0 || b[i] != 0);
    case OP_CHOOSE: EACH(a[i] != 0 ? b[i] : c[i]);
    default:
        for (int i = 0; i < count; i++)
            results[i] = function->of_one ? function->of_one(a[i]) : function->of_two(a[i], b[i]);
    }
}
