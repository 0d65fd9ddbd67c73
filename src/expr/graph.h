// A formula as a graph of operations, in which equal parts are one vertex and numbers are worked
// out.
#pragma once

#include "base/memory.h"
#include "expr/operations.h"

// Variable i has the flag 1 << i.
enum { VARIABLE_X = 1, VARIABLE_Y = 2, VARIABLE_Z = 4, VARIABLE_T = 8, VARIABLES = 4 };

typedef struct {
    Op op;
    int operands[MAX_OPERANDS]; // earlier vertices; 0 beyond those that the operation has
    double value;               // of a number, or the index of a variable
    unsigned variables;         // on which it depends
    unsigned smooth_in;         // those of them that move it without a jump
} Vertex;

// Operands come before their uses, so the list is also a program. The last vertex is the result.
typedef struct {
    int count;
    Vertex *vertices;
} Graph;

typedef struct {
    Graph graph;
    int capacity;
    int *slots; // a hash table of the vertices, each as its index + 1
} GraphBuilder;

// With room for this many calls of the functions below, each of which returns a vertex.
Status graph_begin(Arena *scratch, int calls, GraphBuilder *builder);
int graph_number(GraphBuilder *builder, double value);
int graph_variable(GraphBuilder *builder, int index);
int graph_apply(GraphBuilder *builder, Op op, int a, int b, int c);

// Copies what `result` needs, and no more, to `arena`. Spoils the builder.
Status graph_finish(GraphBuilder *builder, int result, Arena *arena, Graph *graph);

static inline const Vertex *graph_result(const Graph *graph) {
    return &graph->vertices[graph->count - 1];
}

// Whether it has a jump whose place depends on time, as x < t has, and x < 1 && t > 1 has not.
bool graph_has_moving_jump(const Graph *graph);
