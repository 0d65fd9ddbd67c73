#include "solver/poisson/swept.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "solver/kernels/poisson/kernels.h"
#include "solver/poisson/symbols.h"
#include "solver/rows.h"

VARIANT_PICKER(PoissonKernels, poisson_kernels)

static int swept_dims(const PoissonSettings *settings) {
    return settings->grid.dims == 3 ? 3 : 2;
}

static AxisSymbols swept_axis(const PoissonSettings *settings, int axis) {
    return symbols_of_axis(settings, axis, settings->grid.boundaries[0] != BOUNDARY_PERIODIC);
}

Status swept_layout(const PoissonSettings *settings, const FftOptions *options, Variant variant,
                    int ranks, int fields, Layout *layout) {
    Shape shape = {swept_dims(settings), {1, 1, 1}, .fields = fields, .plane_fields = fields};
    for (int axis = 0; axis < settings->grid.dims; axis++) {
        shape.points[axis_of_grid(shape.dims, axis)] = settings->grid.points[axis];
        shape.basis[axis_of_grid(shape.dims, axis)] = swept_axis(settings, axis).basis;
    }
    return layout_make(&shape, variant, options->decomposition, ranks, layout);
}

static int64_t piece_size(const Layout *layout) {
    const Shape *shape = &layout->shape;
    const int64_t rows = shape->points[axis_of_grid(shape->dims, 1)];
    return min64(layout->batch_rows, rows) * shape->points[AXIS_X];
}

void swept_cost(const PoissonSettings *settings, const FftOptions *options, const Layout *layout,
                PoissonCost *cost) {
    const double rows = 3.0 * sizeof(double) * (double)piece_size(layout);
    const double modes = (double)layout_largest_shares(layout).columns *
                         (double)layout->slow_modes * (double)layout->variant.cell_bytes;
    layout_describe(layout, cost->layout, sizeof cost->layout);
    cost->memory_bytes = sweeps_memory(layout, options) +
                         rows * (double)max64(options->threads, 1) +
                         (settings->gradient ? modes : 0);
}

// Tables are zero beyond the last mode, and on an axis that the grid lacks.
static Status fill_tables(Poisson *poisson, int axis, int tables) {
    static double (*const symbols[TABLE_COUNT])(const AxisSymbols *, int64_t) = {
        [TABLE_SQUARED] = symbol_squared, [TABLE_SLOPE] = symbol_slope,
        [TABLE_FLUX_RE] = symbol_flux_re, [TABLE_FLUX_IM] = symbol_flux_im,
        [TABLE_UNSEEN] = symbol_unseen,
    };
    const Layout *layout = sweeps_layout(poisson->sweeps);
    const AxisSymbols line = swept_axis(poisson->settings, axis);
    const int64_t modes = axis == 0 ? layout->x_modes : line.points;
    const bool exists = axis < poisson->settings->grid.dims;
    if (exists) poisson->normalization /= (double)basis_period(line.basis, line.points);
    for (int table = 0; table < tables; table++) {
        void *reals =
            device_allocate(poisson->options.device, MEMORY_SHARED, &poisson->arena,
                            round_up(modes, layout->block_modes), layout->variant.real_bytes);
        if (!reals) return STATUS_MACHINE;
        for (int64_t index = 0; exists && index < modes; index++)
            variant_set(&layout->variant, reals, index, symbols[table](&line, index));
        poisson->tables[axis_of_grid(layout->shape.dims, axis)][table] = reals;
    }
    return STATUS_OK;
}

Status swept_create(Poisson *poisson, int fields, int tables) {
    Layout layout;
    TRY(swept_layout(poisson->settings, &poisson->options, poisson->variant,
                     ranks_count(poisson->comm), fields, &layout));
    TRY(sweeps_create(&layout.shape, &poisson->options, poisson->comm, &poisson->sweeps));
    poisson->options = *sweeps_options(poisson->sweeps);
    poisson->kernels = poisson_kernels(layout.variant);
    poisson->region = rows_own_region(poisson->sweeps);
    poisson->piece = layout.batch_rows * layout.shape.points[AXIS_X];
    poisson->normalization = 1;
    poisson->screening = poisson->settings->screening;
    memcpy(poisson->basis, layout.shape.basis, sizeof poisson->basis);
    for (int axis = 0; axis < 3; axis++)
        TRY(fill_tables(poisson, axis, tables));
    if (!poisson->settings->gradient) return STATUS_OK;
    poisson->kept = device_allocate(poisson->options.device, MEMORY_DEVICE, &poisson->arena,
                                    sweeps_column_count(poisson->sweeps) * layout.slow_modes,
                                    layout.variant.cell_bytes);
    return poisson->kept ? STATUS_OK : STATUS_MACHINE;
}

static void leave_rows(void *context, const RowBatch *batch) {
    (void)context, (void)batch;
}

bool swept_draw(Poisson *poisson, const Field *field, const char *name) {
    const PoissonKernels *kernels = poisson->kernels;
    Drawing drawing = {poisson, poisson->settings->grid, .name_hash = XXH32(name, strlen(name), 0)};
    for (int t = 0; t < field->term_count; t++) {
        if (field->terms[t].kind != TERM_RANDOM) continue;
        drawing.term = field->terms[t].random;
        double totals[SUM_COUNT];
        if (drawing.adds)
            sweep_planes(poisson->sweeps,
                         &(PlaneJob){.inputs = 1, .products = 1, .visit = leave_rows});
        sweep_columns(poisson->sweeps,
                      &(ColumnJob){.visit = kernels->weigh_random, .context = &drawing});
        poisson_total_sums(poisson, totals);
        drawing.factor = sqrt(2 * drawing.term.energy / totals[SUM_SQUARE]);
        sweep_columns(poisson->sweeps, &(ColumnJob){.inputs = drawing.adds,
                                                    .outputs = 1,
                                                    .visit = kernels->draw_random,
                                                    .context = &drawing});
        drawing.adds = true;
    }
    return drawing.adds;
}

typedef struct {
    Poisson *poisson;
    RowTraffic traffic;
    bool is_drawn;
    Inlet inlet;
    Outlet outlet;
} Passage;

// Where the batch's rows start in an array over the rank's region. Asks for the rows after them.
static char *reach_rows(const Poisson *poisson, const RowBatch *batch, const void *array) {
    const Region *own = &poisson->region;
    const int64_t row =
        (batch->plane - own->start[2]) * own->count[1] + batch->first_row - own->start[1];
    const int64_t row_bytes = own->count[0] * poisson->variant.real_bytes;
    const int64_t later = min64(batch->rows, own->count[1] * own->count[2] - row - batch->rows);
    char *rows = (char *)array + row * row_bytes;
    sweeps_preview_rows(poisson->sweeps, batch,
                        (Span){rows + batch->rows * row_bytes, later * row_bytes, 0, 1});
    return rows;
}

static void read_rows(void *context, const RowBatch *batch) {
    Passage *passage = context;
    Poisson *poisson = passage->poisson;
    if (passage->inlet.source) {
        if (passage->is_drawn) rows_export(&passage->traffic, batch, 0);
        rows_fill(&passage->traffic, batch, passage->inlet.source, 0, 0);
        rows_import(&passage->traffic, batch, 0);
    } else {
        sweeps_import_rows(poisson->sweeps, batch, 0,
                           reach_rows(poisson, batch, passage->inlet.array),
                           poisson->region.count[0]);
    }
    poisson_add(poisson, batch->thread, SUM_SQUARE, poisson->kernels->sum_squares(batch));
}

Status swept_read_source(Poisson *poisson, Inlet source,
                         void (*visit)(void *context, const ColumnBatch *batch), int outputs,
                         PoissonReport *report) {
    Passage passage = {poisson, {poisson->sweeps, poisson->rows, .status = {0}}, .inlet = source};
    passage.is_drawn = source.source && swept_draw(poisson, &poisson->settings->source, "source");
    sweep_planes(poisson->sweeps, &(PlaneJob){.inputs = passage.is_drawn,
                                              .products = 1,
                                              .visit = read_rows,
                                              .context = &passage});
    sweep_columns(
        poisson->sweeps,
        &(ColumnJob){.inputs = 1, .outputs = outputs, .visit = visit, .context = poisson});
    return poisson_judge_source(poisson, status_collect(&passage.traffic.status), report);
}

static void write_rows(void *context, const RowBatch *batch) {
    Passage *passage = context;
    const Poisson *poisson = passage->poisson;
    if (passage->outlet.sink) {
        rows_export(&passage->traffic, batch, 0);
        rows_deliver(&passage->traffic, batch, passage->outlet.sink);
    } else {
        sweeps_export_rows(poisson->sweeps, batch, 0,
                           reach_rows(poisson, batch, passage->outlet.array),
                           poisson->region.count[0]);
    }
}

static void write_buffer(Passage *passage) {
    sweep_planes(passage->poisson->sweeps,
                 &(PlaneJob){.inputs = 1, .visit = write_rows, .context = passage});
}

static void write_derivative(Passage *passage, int grid_axis) {
    const Poisson *poisson = passage->poisson;
    Differentiation job = {poisson, axis_of_grid(swept_dims(poisson->settings), grid_axis)};
    sweeps_sum_partners(poisson->sweeps, job.axis, true);
    sweep_columns(
        poisson->sweeps,
        &(ColumnJob){.outputs = 1, .visit = poisson->kernels->differentiate, .context = &job});
    write_buffer(passage);
    sweeps_sum_partners(poisson->sweeps, job.axis, false);
}

Status swept_send(Poisson *poisson, int axis, Outlet outlet) {
    Passage passage = {poisson, {poisson->sweeps, poisson->rows, .status = {0}}, .outlet = outlet};
    if (axis == POISSON_U)
        write_buffer(&passage);
    else
        write_derivative(&passage, axis);
    return status_agree(poisson->comm, status_collect(&passage.traffic.status));
}
