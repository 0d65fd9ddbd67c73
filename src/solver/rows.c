#include "solver/rows.h"

#include <string.h>

static int64_t row_length(const RowTraffic *traffic) {
    return sweeps_layout(traffic->sweeps)->shape.points[AXIS_X];
}

static bool is_single(const RowTraffic *traffic) {
    return sweeps_layout(traffic->sweeps)->variant.precision == PRECISION_SINGLE;
}

static Region rows_region(const RowTraffic *traffic, const RowBatch *batch) {
    return (Region){{0, batch->first_row, batch->plane}, {row_length(traffic), batch->rows, 1}};
}

Region rows_own_region(const Sweeps *sweeps) {
    const Shape *shape = &sweeps_layout(sweeps)->shape;
    const PhysicalShare share = sweeps_physical_share(sweeps);
    const Range y = shape->dims == 3 ? share.rows : share.planes;
    const Range z = shape->dims == 3 ? share.planes : (Range){0, 1};
    return (Region){{0, y.begin, z.begin}, {shape->points[AXIS_X], range_size(y), range_size(z)}};
}

double *rows_values(const RowTraffic *traffic, const RowBatch *batch) {
    return traffic->scratch +
           batch->thread * sweeps_layout(traffic->sweeps)->batch_rows * row_length(traffic);
}

void rows_fill(RowTraffic *traffic, const RowBatch *batch, const FieldSource *source, int component,
               double time) {
    const Region region = rows_region(traffic, batch);
    double *values = rows_values(traffic, batch);
    if (traffic->status.status == STATUS_OK)
        status_share(&traffic->status, source->fill(source->context, batch->thread, component,
                                                    &region, time, values));
    if (traffic->status.status != STATUS_OK)
        memset(values, 0, (size_t)(batch->rows * row_length(traffic)) * sizeof *values);
}

void rows_import(const RowTraffic *traffic, const RowBatch *batch, int field) {
    double *values = rows_values(traffic, batch);
    if (is_single(traffic)) narrow_to_floats(values, batch->rows * row_length(traffic));
    sweeps_import_rows(traffic->sweeps, batch, field, values, row_length(traffic));
}

void rows_export(const RowTraffic *traffic, const RowBatch *batch, int field) {
    double *values = rows_values(traffic, batch);
    sweeps_export_rows(traffic->sweeps, batch, field, values, row_length(traffic));
    const int64_t floats = is_single(traffic) ? batch->rows * row_length(traffic) : 0;
    for (int64_t i = floats - 1; i >= 0; i--) {
        float value = 0;
        memcpy(&value, (char *)values + i * sizeof value, sizeof value);
        values[i] = value;
    }
}

void rows_deliver(RowTraffic *traffic, const RowBatch *batch, const FieldSink *sink) {
    const Region region = rows_region(traffic, batch);
    if (traffic->status.status == STATUS_OK)
        status_share(&traffic->status, sink->take(sink->context, batch->thread, &region,
                                                  rows_values(traffic, batch)));
}
