// Between a plane sweep's batches and the callbacks of field.h, which deal in doubles.
#pragma once

#include "fft/sweeps.h"
#include "solver/field.h"

typedef struct {
    const Sweeps *sweeps;
    double *scratch;     // [thread][Layout.batch_rows][x]
    SharedStatus status; // the first failure of a callback; later batches are skipped
} RowTraffic;

// The points of all this rank's batches.
Region rows_own_region(const Sweeps *sweeps);

// This thread's room for the batch's values.
double *rows_values(const RowTraffic *traffic, const RowBatch *batch);

// Asks the source for the batch's values, and leaves them, or after a failure zeros, in that room.
void rows_fill(RowTraffic *traffic, const RowBatch *batch, const FieldSource *source, int component,
               double time);

// Copy between that room and one field of the batch. Importing spoils the values.
void rows_import(const RowTraffic *traffic, const RowBatch *batch, int field);
void rows_export(const RowTraffic *traffic, const RowBatch *batch, int field);

// Gives the values in that room to the sink.
void rows_deliver(RowTraffic *traffic, const RowBatch *batch, const FieldSink *sink);
