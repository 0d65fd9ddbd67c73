#include "expr/interpreter.h"

#include <string.h>

// Every vertex counts as depending on the strip's width.
enum { WIDTH = 1 << VARIABLES };

Status interpreter_create(const Graph *graph, Arena *arena, Interpreter *interpreter) {
    *interpreter = (Interpreter){.graph = graph, .changed = WIDTH};
    ALLOCATE(arena, interpreter->values, graph->count);
    return STATUS_OK;
}

void interpreter_set_x(Interpreter *interpreter, const double *x, int width) {
    const size_t bytes = (size_t)width * sizeof *x;
    if (width != interpreter->width) interpreter->changed |= WIDTH;
    if (memcmp(interpreter->x, x, bytes) != 0) interpreter->changed |= VARIABLE_X;
    memcpy(interpreter->x, x, bytes);
    interpreter->width = width;
}

void interpreter_set(Interpreter *interpreter, int variable, double value) {
    if (value != interpreter->others[variable]) interpreter->changed |= 1U << variable;
    interpreter->others[variable] = value + 0.0; // -0 + 0 is 0, which it equals
}

static void work_out(const Interpreter *interpreter, const Vertex *vertex, double *values) {
    const int count = vertex->variables & VARIABLE_X ? interpreter->width : 1;
    if (vertex->op == OP_NUMBER) {
        values[0] = vertex->value;
    } else if (vertex->op == OP_VARIABLE) {
        const int variable = (int)vertex->value;
        memcpy(values, variable == 0 ? interpreter->x : &interpreter->others[variable],
               (size_t)count * sizeof *values);
    } else {
        const double *operands[MAX_OPERANDS];
        for (int i = 0; i < MAX_OPERANDS; i++)
            operands[i] = interpreter->values[vertex->operands[i]];
        operation_apply(vertex->op, count, operands, values);
    }
    const double first = values[0];
#pragma omp simd
    for (int i = count; i < interpreter->width; i++)
        values[i] = first;
}

const double *interpreter_run(Interpreter *interpreter) {
    const Graph *graph = interpreter->graph;
    for (int v = 0; v < graph->count; v++)
        if ((graph->vertices[v].variables | WIDTH) & interpreter->changed)
            work_out(interpreter, &graph->vertices[v], interpreter->values[v]);
    interpreter->changed = 0;
    return interpreter->values[graph->count - 1];
}
