// Works a graph out along strips of x.
//
// A vertex is worked out again only when a variable that it depends on has changed. So in
// sin(x)*cos(y)*cos(z), each sine is taken once for a column of points and each cosine once for a
// row. A point's value does not depend on the strip that it is in.
#pragma once

#include "expr/graph.h"

enum { STRIP = 64 };

// For one thread at a time.
typedef struct {
    const Graph *graph;
    double (*values)[STRIP]; // by vertex
    int width;
    double x[STRIP], others[VARIABLES]; // the variables, but others[0], which is unused
    unsigned changed;                   // since the last run, with a further flag before the first
} Interpreter;

// The graph must outlive it.
Status interpreter_create(const Graph *graph, Arena *arena, Interpreter *interpreter);

// `width` is at most STRIP.
void interpreter_set_x(Interpreter *interpreter, const double *x, int width);
// Of y, z or t.
void interpreter_set(Interpreter *interpreter, int variable, double value);

// One value for each x, valid until the next call.
const double *interpreter_run(Interpreter *interpreter);
