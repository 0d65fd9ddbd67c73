// Formulas give C's values, whatever the region and the thread.
#include <omp.h>

#include "cases.h"

enum { NX = 150, NY = 5, NZ = 3, POINTS = NX * NY * NZ }; // NX is more than one strip

#define FORMULAS(X)                                                                                \
    X(constant, "2*pi", 2 * PI)                                                                    \
    X(along_x, "sin(x - t)", sin(x - t))                                                           \
    X(along_y, "A*y", -3 * y)                                                                      \
    X(along_z, "z + x", z + x)                                                                     \
    X(product, "sin(x)*cos(y)*cos(z + t)", sin(x) * cos(y) * cos(z + t))                           \
    X(nested, "exp(-((x - 1)^2 + (y - 2)**2)/ (1 + z))",                                           \
      exp(-((x - 1) * (x - 1) + (y - 2) * (y - 2)) / (1 + z)))                                     \
    X(powers, "-(x + 1)^2 + A^2 + 2^3^2*(y)/1e3 + 2^-1", -(x + 1) * (x + 1) + 9 + 0.512 * y + 0.5) \
    X(choice, "x > 0 && y != 1 ? log(x)*y : max(z, 1, y)",                                         \
      (x > 0 && y != 1 ? log(x) * y : fmax(z, fmax(1, y))))                                        \
    X(logic, "(0.5 && 0.5) + (0.5 || 0) + (x && 0.5) + (y > 3 || x > 0 && z < 1)",                 \
      2 + (x != 0) + (y > 3 || (x > 0 && z < 1)))                                                  \
    X(library, "atan2(y, x) + floor(x)*erf(z) + mod(-x, 2) + sech(y) + sign(x) + min(x, y)",       \
      atan2(y, x) + floor(x) * erf(z) + (-x - 2 * floor(-x / 2)) + 1 / cosh(y) + (x > 0) -         \
          (x < 0) + fmin(x, y))

#define DEFINE(name, text, value)                                                                  \
    static double name(double x, double y, double z, double t) {                                   \
        (void)x, (void)y, (void)z, (void)t;                                                        \
        return value;                                                                              \
    }
#define ROW(name, text, value) {text, name},
FORMULAS(DEFINE)

static Case *load_formula(const char *formula) {
    char text[4096];
    snprintf(text, sizeof text,
             "constants: {A: -3}\ngrid: {points: [%d, %d, %d], length: [6, 5, 3], origin: [-3, 0, "
             "0]}\ntime: {end: 1}\ninitial:\n  velocity: [1, '%s', 0]",
             NX, NY, NZ, formula);
    return load_case(text, NULL);
}

static void check_formula(const char *formula, double (*exact)(double, double, double, double)) {
    Case *job = load_formula(formula);
    const Grid *grid = &job->flow.grid;
    const Field *field = &job->flow.velocity.initial;
    static double whole[POINTS];
    for (int time = 0; time < 2; time++) {
        CHECK_OK(sample(field, 1, (Region){.count = {NX, NY, NZ}}, time, whole));
#pragma omp parallel for num_threads(3)
        for (int i = 0; i < POINTS; i++) {
            const Region point = {{i % NX, i / NX % NY, i / NX / NY}, {1, 1, 1}};
            double at[3], value = 0;
            for (int axis = 0; axis < 3; axis++)
                at[axis] = grid_coordinate(grid, axis, point.start[axis]);
            const FieldSource source = field->terms[0].source;
            CHECK_OK(source.fill(source.context, omp_get_thread_num(), 1, &point, time, &value));
            CHECK(value == whole[i], "%s depends on the region", formula);
            CHECK(fabs(value - exact(at[0], at[1], at[2], time)) < 1e-13, "%s at %d", formula, i);
        }
        case_release_inputs(job);
    }
    case_destroy(job);
}

static double many(double x, double y, double z, double t) {
    (void)z, (void)t;
    double sum = 0;
    for (int k = 1; k <= 40; k++)
        sum += sin(k * x) * cos(k * y);
    return sum;
}

static void test_a_long_formula(void) {
    WordList formula = {0};
    for (int k = 1; k <= 40; k++)
        words_list(&formula, "+", "sin(%d*x)*cos(%d*y)", k, k);
    check_formula(formula.text, many);
}

static void test_not_finite(void) {
    Case *job = load_formula("1/(x^2 + (y - 2)^2)");
    static const char message[] = "case.yaml:5: initial.velocity.1: '1/(x^2 + (y - 2)^2)' is not "
                                  "finite at x = 0, y = 2, z = 0 (ix = 75, iy = 2, iz = 0)";
    static double values[POINTS];
    const Region region = {{10, 1, 0}, {100, 3, 2}};
    CHECK(sample(&job->flow.velocity.initial, 1, region, 0, values) == STATUS_INPUT, "sampled");
    CHECK_TEXT(status_message(), message);
    CHECK(case_check_inputs(job) == STATUS_INPUT, "checked");
    CHECK_TEXT(status_message(), message);
    case_destroy(job);

    job = load_formula("max(1, sqrt(x)) + t");
    CHECK(case_check_inputs(job) == STATUS_INPUT, "max hides no NaN");
    CHECK_HAS(status_message(), "and t = 0");
    case_destroy(job);
}

void run_tests(void) {
    static const struct {
        const char *text;
        double (*exact)(double, double, double, double);
    } rows[] = {FORMULAS(ROW)};
    for (int i = 0; i < COUNT_OF(rows); i++)
        check_formula(rows[i].text, rows[i].exact);
    test_a_long_formula();
    test_not_finite();
}
