// Formulas as users type them, checked, brought to one spelling and turned into graphs.
#pragma once

#include <stdbool.h>

#include "expr/graph.h"

typedef struct {
    const char *name, *text;
    enum { CONSTANT_WAITING, CONSTANT_STARTED, CONSTANT_KNOWN } state;
    double value;
    bool is_used;
} Constant;

// Constants may use one another, in any order.
typedef struct {
    Arena *arena;
    int count;
    Constant *items;
    const Constant *culprit; // after a failure: the constant whose text is wrong, if any
} Constants;

typedef struct {
    // Without spaces, and with numbers in place of constants. Formulas that differ only in such
    // spelling have the same text.
    const char *text;
    unsigned variables; // those that it uses
    double value;       // if it uses none; finite
    bool has_names;     // was typed with more than numbers and operators
    Graph graph;
} Formula;

// Refuses variables that are not `allowed`. The message gives the cause and the character, but not
// the line.
Status formula_compile(Constants *constants, const char *typed, unsigned allowed, Formula *formula);

// Works out a constant's value, unless that has been done.
Status formula_resolve(Constants *constants, Constant *constant);

// Whether formulas already give this name a meaning.
bool formula_reserves(const char *name);
