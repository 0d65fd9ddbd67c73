// The operators and functions of formulas, and what each does to numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// clang-format off
typedef enum {
    OP_NUMBER, OP_VARIABLE,
    OP_NEGATE, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE,
    OP_LESS, OP_AT_MOST, OP_EQUAL, OP_UNEQUAL, OP_AND, OP_OR, OP_CHOOSE,
    // The functions, which have names:
    OP_SIN, OP_COS, OP_TAN, OP_ASIN, OP_ACOS, OP_ATAN,
    OP_SINH, OP_COSH, OP_TANH, OP_ASINH, OP_ACOSH, OP_ATANH, OP_SECH,
    OP_EXP, OP_LOG, OP_LN, OP_LOG2, OP_LOG10, OP_SQRT, OP_CBRT,
    OP_ABS, OP_SIGN, OP_FLOOR, OP_CEIL, OP_ROUND, OP_RINT, OP_ERF, OP_ERFC,
    OP_ATAN2, OP_POW, OP_HYPOT, OP_MOD, OP_MIN, OP_MAX,
    OP_COUNT, OP_FIRST_FUNCTION = OP_SIN,
} Op;
// clang-format on

enum { MAX_OPERANDS = 3 };

typedef struct {
    const char *name; // of a function
    int operands;
    bool takes_any_number; // it is then applied to its arguments in turn
    bool jumps;            // somewhere, as an operand changes smoothly
    // What a function does. Operators are written out in operation_apply.
    double (*of_one)(double);
    double (*of_two)(double, double);
} Operation;

extern const Operation operations[OP_COUNT];

// The function with the first `length` characters of `name` as its name, or OP_COUNT.
Op operation_named(const char *name, size_t length);

// Sets each of `count` results from the same entry of each operand.
void operation_apply(Op op, int count, const double *const operands[MAX_OPERANDS], double *results);
