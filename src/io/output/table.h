// The part that all CSV outputs share. Such a kind's `create` makes a Table, its `write` fills
// `values` and calls table_append, and its other three functions are the ones below.
#pragma once

#include "io/file/journal.h"
#include "io/output/kind.h"

typedef struct {
    int columns;
    double *values; // row after row
    const char *header;
    char *text;
    Journal journal;
} Table;

// Makes a Table the output's state, with room for `rows` rows at a time. Its columns are those in
// `leading`, as "time,k", and then `count` that `name` gives.
Status table_create(Output *output, Arena *arena, const char *leading, int count,
                    const char *(*name)(const Flow *flow, int column), int64_t rows);

// Collective. Adds rank 0's first `rows` rows of values, all or none, in a form that reads back
// exactly.
Status table_append(Output *output, int64_t rows);

Status table_roll_back(Output *output);
Status table_sync(Output *output);
void table_destroy(Output *output);
