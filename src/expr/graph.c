#include "expr/graph.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

// A power adds up to two vertices, and the table is never more than half full.
enum { VERTICES_PER_CALL = 2, SLOTS_PER_VERTEX = 2 };

Status graph_begin(Arena *scratch, int calls, GraphBuilder *builder) {
    *builder = (GraphBuilder){.capacity = VERTICES_PER_CALL * calls};
    ALLOCATE(scratch, builder->graph.vertices, builder->capacity);
    ALLOCATE(scratch, builder->slots, (int64_t)SLOTS_PER_VERTEX * builder->capacity);
    return STATUS_OK;
}

// What tells vertices apart, without padding. Its numbers compare by their bits, so -0 is not 0.
typedef struct {
    int op, operands[MAX_OPERANDS];
    int64_t bits;
} Identity;

static Identity identity_of(const Vertex *vertex) {
    Identity identity = {.op = (int)vertex->op};
    memcpy(identity.operands, vertex->operands, sizeof identity.operands);
    memcpy(&identity.bits, &vertex->value, sizeof identity.bits);
    return identity;
}

static int find_or_add(GraphBuilder *builder, Vertex vertex) {
    Graph *graph = &builder->graph;
    const Identity wanted = identity_of(&vertex);
    const uint64_t size = (uint64_t)SLOTS_PER_VERTEX * (uint64_t)builder->capacity;
    uint64_t slot = XXH3_64bits(&wanted, sizeof wanted) % size;
    for (; builder->slots[slot]; slot = (slot + 1) % size) {
        const Identity found = identity_of(&graph->vertices[builder->slots[slot] - 1]);
        if (memcmp(&found, &wanted, sizeof found) == 0) return builder->slots[slot] - 1;
    }
    graph->vertices[graph->count] = vertex;
    builder->slots[slot] = ++graph->count;
    return graph->count - 1;
}

int graph_number(GraphBuilder *builder, double value) {
    return find_or_add(builder, (Vertex){OP_NUMBER, .value = value});
}

int graph_variable(GraphBuilder *builder, int index) {
    return find_or_add(builder, (Vertex){OP_VARIABLE, {0}, index, 1U << index, 1U << index});
}

// Products are many times cheaper than pow.
static int small_power(GraphBuilder *builder, int base, double power) {
    const int square = graph_apply(builder, OP_MULTIPLY, base, base, 0);
    return power == 2 ? square
                      : graph_apply(builder, OP_MULTIPLY, square, power == 3 ? base : square, 0);
}

static bool is_piecewise_constant(Op op) {
    return op == OP_AND || op == OP_OR || (operations[op].jumps && op != OP_MOD && op != OP_ATAN2);
}

int graph_apply(GraphBuilder *builder, Op op, int a, int b, int c) {
    const Vertex *vertices = builder->graph.vertices;
    Vertex vertex = {op, {a, b, c}, .value = 0};
    const double *values[MAX_OPERANDS] = {0};
    for (int i = 0; i < operations[op].operands; i++) {
        const Vertex *operand = &vertices[vertex.operands[i]];
        vertex.variables |= operand->variables;
        vertex.smooth_in |= is_piecewise_constant(op) ? 0 : operand->smooth_in;
        values[i] = &operand->value;
    }
    if (!vertex.variables) {
        double value = 0;
        operation_apply(op, 1, values, &value);
        return graph_number(builder, value);
    }
    const double power = op == OP_POW && vertices[b].op == OP_NUMBER ? vertices[b].value : 0;
    if (power == 2 || power == 3 || power == 4) return small_power(builder, a, power);
    return find_or_add(builder, vertex);
}

Status graph_finish(GraphBuilder *builder, int result, Arena *arena, Graph *graph) {
    const Vertex *vertices = builder->graph.vertices;
    int *places = memset(builder->slots, 0, (size_t)(result + 1) * sizeof *places);
    int needed = 0;
    places[result] = true;
    for (int v = result; v >= 0; v--) {
        needed += places[v];
        for (int i = 0; places[v] && i < operations[vertices[v].op].operands; i++)
            places[vertices[v].operands[i]] = true;
    }
    *graph = (Graph){0};
    ALLOCATE(arena, graph->vertices, needed);
    for (int v = 0; v <= result; v++) {
        if (!places[v]) continue;
        places[v] = graph->count++;
        Vertex *copy = &graph->vertices[places[v]];
        *copy = vertices[v];
        for (int i = 0; i < operations[copy->op].operands; i++)
            copy->operands[i] = places[copy->operands[i]];
    }
    return STATUS_OK;
}

bool graph_has_moving_jump(const Graph *graph) {
    for (const Vertex *vertex = graph->vertices; vertex <= graph_result(graph); vertex++) {
        unsigned moved_by = 0;
        for (int i = 0; operations[vertex->op].jumps && i < operations[vertex->op].operands; i++)
            moved_by |= graph->vertices[vertex->operands[i]].smooth_in;
        if (moved_by & VARIABLE_T && moved_by != VARIABLE_T) return true;
    }
    return false;
}
