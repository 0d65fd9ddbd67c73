// Creating a flow, and what it costs.
#include "solver/flow.h"

#include <math.h>

#include "base/ranks.h"
#include "fft/planner.h"
#include "solver/flow/accuracy.h"
#include "solver/flow/schemes.h"
#include "solver/flow/shifts.h"
#include "solver/kernels/kernels.h"
#include "solver/petsc/bridge.h"

VARIANT_PICKER(FlowKernels, flow_kernels)

// The cells of one array of modes.
static int64_t array_cells(const Layout *layout, const Equations *equations, int64_t columns) {
    return columns * layout->slow_modes * terms_fields(equations->terms);
}

// No more columns than this have a mode with k^2 up to `reach`. A device pays for them all.
static int64_t columns_within(const Layout *layout, const Equations *equations, double reach) {
    if (reach < 0) return 0;
    if (layout->variant.isa == ISA_DEVICE) return layout_largest_shares(layout).columns;
    const double *unit = equations->wavenumber_unit;
    const double blocks = floor(sqrt(reach) / unit[0] / layout->variant.lanes) + 1;
    const double middles = layout->shape.dims == 3 ? 2 * floor(sqrt(reach) / unit[1]) + 1 : 1;
    return (int64_t)fmin(blocks * middles, (double)layout_largest_shares(layout).columns);
}

static Shape side_shape(const Layout *layout, const int64_t points[3], int fields) {
    Shape shape = layout->shape;
    for (int axis = 0; axis < 3; axis++)
        shape.points[axis_of_grid(shape.dims, axis)] = points[axis];
    shape.fields = shape.plane_fields = fields;
    shape.row_parts = layout->row_parts;
    return shape;
}

static double side_memory(Layout layout, const int64_t points[3], int fields,
                          const FftOptions *options) {
    layout.shape = side_shape(&layout, points, fields);
    return sweeps_memory(&layout, options);
}

// What flow_sample holds for a while. Q lies on the host, also beside a device.
static double sampling_memory(const FlowSettings *settings, const Layout *layout,
                              const FftOptions *options) {
    double most = 0;
    for (int i = 0; i < settings->sampled_count; i++) {
        const SampledGrid *grid = &settings->sampled[i];
        const int64_t *points = grid->points, size = points[0] * points[1] * points[2];
        double bytes = size < grid_size(&settings->grid)
                           ? side_memory(*layout, points, 1 + grid->has_q, options)
                           : 0;
        if (grid->has_q && options->device == DEVICE_CPU)
            bytes += (double)size * sizeof(double) / (layout->plane_parts * layout->row_parts);
        most = fmax(most, bytes);
    }
    return most;
}

static double memory_needed(const FlowSettings *settings, const Layout *layout,
                            const Equations *equations, const FftOptions *options) {
    // What an array leaves untouched costs nothing.
    const double reaches[] = {INFINITY, INFINITY, equations->stage_reach, equations->force_reach,
                              equations->memory_reach};
    double bytes = sweeps_memory(layout, options);
    for (int array = 0; array < COUNT_OF(reaches); array++)
        bytes += (double)array_cells(layout, equations,
                                     columns_within(layout, equations, reaches[array])) *
                 (double)layout->variant.cell_bytes;
    if (stepping_needs_petsc(&settings->stepping))
        bytes += bridge_memory(settings, layout, equations);
    if (equations->has_varying_force)
        bytes += side_memory(*layout, settings->grid.points, 1, options);
    return bytes + sampling_memory(settings, layout, options);
}

static int64_t kept_reach(const Layout *layout, int grid_axis) {
    const int64_t zero[3] = {0};
    return modes_reach(&layout->shape.modes, axis_of_grid(layout->shape.dims, grid_axis), zero);
}

static Status plan_layout(const FlowSettings *settings, const FftOptions *options, MPI_Comm comm,
                          int ranks, Equations *equations, Layout *layout) {
    if (options->device != DEVICE_CPU && stepping_needs_petsc(&settings->stepping))
        return FAIL(STATUS_INPUT, "run.device: cuda has no %s, as PETSc works on the CPU; use cpu",
                    settings->stepping.scheme == SCHEME_PETSC ? "time.scheme: petsc" : "`steady`");
    TRY(grid_check_scale(&settings->grid, options->precision));
    TRY(accuracy_check(&settings->stepping, options->precision));
    equations_make(settings, options->precision, equations);
    const Shape shape = equations_shape(equations, &settings->grid);
    Variant variant;
    TRY(variant_of_options(comm, options, &variant));
    TRY(layout_make(&shape, variant, options->decomposition, ranks, layout));
    if (stepping_needs_petsc(&settings->stepping)) TRY(bridge_check(settings, equations, layout));
    return forcing_check(settings, equations, &shape.modes);
}

Status flow_check(const FlowSettings *settings, MPI_Comm comm) {
    Flow outline = {.settings = settings};
    Layout layout;
    TRY(plan_layout(settings, &(FftOptions){0}, comm, 1, &outline.equations, &layout));
    const Status status = columns_create(&outline);
    arena_free(&outline.arena);
    return status_agree(comm, status);
}

Status flow_cost(const FlowSettings *settings, const FftOptions *options, MPI_Comm comm, int ranks,
                 FlowCost *cost) {
    Equations equations;
    Layout layout;
    TRY(plan_layout(settings, options, comm, ranks, &equations, &layout));
    const PlaneJob job = equations_plane_job(&equations);
    const Load stage = sweeps_load(&layout, &job);
    const int stages = scheme_tableau(settings->stepping.scheme)->stages;
    *cost = (FlowCost){
        .memory_bytes = memory_needed(settings, &layout, &equations, options),
        .step = {stages * stage.operations, stages * stage.bytes, stages * stage.messages}};
    for (int axis = 0; axis < 3; axis++)
        cost->kept_modes[axis] = kept_reach(&layout, axis);
    layout_describe(&layout, cost->layout, sizeof cost->layout);
    return STATUS_OK;
}

// The speeds are not known yet, and are taken to be near 1.
static double likely_step(const FlowSettings *settings, const Equations *equations) {
    if (settings->stepping.dt > 0) return settings->stepping.dt;
    const double *inverse = equations->inverse_spacing;
    return stepping_stable_cfl(settings->stepping.scheme, settings->grid.dealias) /
           (inverse[0] + inverse[1] + inverse[2]);
}

Status flow_plan(const FlowSettings *settings, double duration, double most_steps, MPI_Comm comm,
                 FftOptions *options) {
    Equations equations;
    Layout layout;
    TRY(plan_layout(settings, options, comm, ranks_count(comm), &equations, &layout));
    const PlaneJob job = equations_plane_job(&equations);
    const double steps = fmin(duration / likely_step(settings, &equations), most_steps);
    const double arrays =
        memory_needed(settings, &layout, &equations, options) - sweeps_memory(&layout, options);
    planner_choose(&layout.shape, &job, steps * scheme_tableau(settings->stepping.scheme)->stages,
                   arrays, comm, options);
    return STATUS_OK;
}

static Status allocate_array(Flow *flow, ModeArray **array) {
    const int64_t cells =
        array_cells(flow->layout, &flow->equations, sweeps_column_count(flow->sweeps));
    *array = device_allocate(flow->device, MEMORY_DEVICE, &flow->arena, cells,
                             flow->layout->variant.cell_bytes);
    return *array ? STATUS_OK : STATUS_MACHINE;
}

static Status allocate_arrays(Flow *flow) {
    TRY(allocate_array(flow, &flow->state));
    TRY(allocate_array(flow, &flow->sum));
    if (flow->equations.stage_reach >= 0) TRY(allocate_array(flow, &flow->stored));
    if (flow->equations.force_reach >= 0) TRY(allocate_array(flow, &flow->force));
    if (flow->equations.memory_reach >= 0) TRY(allocate_array(flow, &flow->force_memory));
    if (flow->settings->grid.dealias == DEALIAS_PHASE_SHIFT) {
        TRY(shifts_allocate(flow, &flow->arena, &flow->stage.products_shift));
        TRY(shifts_allocate(flow, &flow->arena, &flow->stage.stage_shift));
    }
    flow->first_step_sum = terms_groups(flow->equations.terms) * MEANS_PER_GROUP;
    flow->sum_count = flow->first_step_sum + terms_groups(flow->equations.terms) * STEP_SUMS;
    ALLOCATE_SHARED(flow->device, &flow->arena, flow->peaks, flow->threads);
    ALLOCATE_SHARED(flow->device, &flow->arena, flow->sums,
                    (int64_t)flow->threads * flow->sum_count);
    ALLOCATE(&flow->arena, flow->rows,
             flow->threads * flow->layout->batch_rows * flow->settings->grid.points[0]);
    TRY(columns_create(flow));
    return flow_list_state(flow);
}

static Status build(Flow *flow, const FftOptions *options) {
    Layout layout;
    TRY(plan_layout(flow->settings, options, flow->comm, ranks_count(flow->comm), &flow->equations,
                    &layout));
    const FftOptions least = options_assume_sharing(*options);
    const double bytes = memory_needed(flow->settings, &layout, &flow->equations, &least);
    TRY(device_check_fits(options, flow->comm, bytes));
    TRY(sweeps_create(&layout.shape, options, flow->comm, &flow->sweeps));
    TRY(sweeps_check_fallback(flow->sweeps, bytes, flow->comm));
    flow->layout = sweeps_layout(flow->sweeps);
    flow->kernels = flow_kernels(layout.variant);
    flow->device = options->device;
    flow->column_bytes = array_cells(&layout, &flow->equations, 1) * layout.variant.cell_bytes;
    flow->threads = sweeps_options(flow->sweeps)->threads;
    for (int axis = 0; axis < 3; axis++) {
        flow->cutoff[axis] =
            flow->equations.wavenumber_unit[axis] * (double)kept_reach(&layout, axis);
        flow->equations.inverse_cutoff[axis] = means_ratio(1, flow->cutoff[axis]);
    }
    TRY(status_agree(flow->comm, allocate_arrays(flow)));
    TRY(forcing_create(flow));
    return stepping_needs_petsc(&flow->settings->stepping) ? bridge_create(flow) : STATUS_OK;
}

Status flow_create(const FlowSettings *settings, const FftOptions *options, MPI_Comm comm,
                   Flow **created) {
    *created = NULL;
    Arena arena = {0};
    Flow *flow = arena_allocate(&arena, 1, sizeof *flow);
    Status status = status_agree(comm, flow ? STATUS_OK : STATUS_MACHINE);
    if (!flow) return STATUS_MACHINE;
    *flow = (Flow){.arena = arena, .comm = comm, .settings = settings};
    if (status == STATUS_OK) status = build(flow, options);
    if (status == STATUS_OK)
        *created = flow;
    else
        flow_destroy(flow);
    return status;
}

void flow_destroy(Flow *flow) {
    if (!flow) return;
    bridge_destroy(flow->bridge);
    sweeps_destroy(flow->forcing.sweeps);
    sweeps_destroy(flow->sweeps);
    arena_free(&flow->arena);
}

const FftOptions *flow_options(const Flow *flow) {
    return sweeps_options(flow->sweeps);
}

const Clock *flow_clock(const Flow *flow) {
    return &flow->clock;
}

FlowTimes flow_times(const Flow *flow) {
    const SweepTimes times = sweeps_times(flow->sweeps);
    return (FlowTimes){times.planes, times.columns, times.transposes};
}

Status flow_create_side_sweeps(const Flow *flow, const int64_t points[3], int fields,
                               Sweeps **created) {
    const Shape shape = side_shape(flow->layout, points, fields);
    return sweeps_create(&shape, flow_options(flow), flow->comm, created);
}
