// The sweeps that the solver makes over its own fields.
#include <math.h>
#include <string.h>

#include "solver/flow/shifts.h"
#include "solver/kernels/kernels.h"

static void preview_array(const Flow *flow, const ModeArray *array, Range columns,
                          Lookahead *ahead) {
    const char *begin = array_column(flow, array, columns.begin);
    const char *last = array_column(flow, array, columns.end - 1);
    const int64_t used = sweeps_columns(flow->sweeps)[columns.end - 1].mode_count *
                         terms_fields(flow->equations.terms) * flow->layout->variant.cell_bytes;
    lookahead_add(ahead, (Span){begin, last - begin + used, 0, 1});
}

static void preview_stage(void *context, Range columns, Lookahead *ahead) {
    const Flow *flow = context;
    if (flow->equations.stage_reach == INFINITY) preview_array(flow, flow->stored, columns, ahead);
    preview_array(flow, flow->state, columns, ahead);
    if (flow->stage.recipe.rule != RULE_LAST || flow->stage.recipe.estimates)
        preview_array(flow, flow->sum, columns, ahead);
    if (flow->equations.force_reach == INFINITY) preview_array(flow, flow->force, columns, ahead);
}

// Runs a kernel that puts out a stage.
static void put_out_stage(Flow *flow, ColumnJob job) {
    const Equations *equations = &flow->equations;
    job.outputs = terms_fields(equations->terms);
    job.context = flow;
    sweep_columns(flow->sweeps, &job);
    bool summed = false;
    for (int g = 0; g < terms_groups(equations->terms); g++)
        summed |= equations->groups[g].needs_band_energy;
    if (summed) flow_total_sums(flow, terms_groups(equations->terms), flow->band_energy);
}

// Puts the state out on the grid of one of the next step's stages.
static void load_on_grid(Flow *flow, int stage) {
    if (stage == 0 && flow->is_loaded) return;
    shifts_move_on(flow, flow->clock.step, stage);
    put_out_stage(flow, (ColumnJob){.visit = flow->kernels->load});
    flow->is_loaded = stage == 0;
}

void flow_load(Flow *flow) {
    load_on_grid(flow, 0);
}

double flow_multiply(Flow *flow) {
    const Equations *equations = &flow->equations;
    memset(flow->peaks, 0, (size_t)flow->threads * sizeof *flow->peaks);
    flow->is_loaded = false;
    PlaneJob job = equations_plane_job(equations);
    job.visit = flow->kernels->multiply;
    job.context = flow;
    sweep_planes(flow->sweeps, &job);
    const Variant *variant = &flow->layout->variant;
    double speed = 0;
    for (int thread = 0; thread < flow->threads; thread++)
        for (int lane = 0; lane < variant->lanes; lane++)
            speed = fmax(speed, variant_get(variant, flow->peaks[thread].speeds, lane));
    return speed;
}

double flow_first_products(Flow *flow) {
    flow_load(flow);
    double speed = flow_multiply(flow);
    MPI_Allreduce(MPI_IN_PLACE, &speed, 1, MPI_DOUBLE, MPI_MAX, flow->comm);
    return speed;
}

void flow_advance(Flow *flow) {
    put_out_stage(flow,
                  (ColumnJob){.inputs = flow->equations.outputs,
                              .visit = flow->kernels->advance,
                              .preview = preview_stage,
                              .visit_work = ADVANCE_WORK * terms_fields(flow->equations.terms)});
    flow->is_loaded = flow->stage.recipe.rule == RULE_LAST;
}

// The mean over two grids that lie half a cell apart has no aliasing error.
static int grid_count(const Flow *flow) {
    return flow->settings->grid.dealias == DEALIAS_PHASE_SHIFT ? 2 : 1;
}

// Takes the products in the buffer to a kernel that adds its share of them to `sum`.
static void take_in(Flow *flow, int grid, ColumnJob job) {
    flow->stage.first = grid == 0;
    flow->stage.weight = 1.0 / grid_count(flow);
    shifts_move_on(flow, flow->clock.step, grid + 1);
    job.context = flow;
    sweep_columns(flow->sweeps, &job);
}

// Takes the stage that was put out on that grid into `sum`.
static void take_slope(Flow *flow, int grid, bool with_sources) {
    flow->stage.with_sources = with_sources;
    flow_multiply(flow);
    take_in(flow, grid,
            (ColumnJob){.inputs = flow->equations.outputs, .visit = flow->kernels->slope});
}

void flow_compute_nonlinear(Flow *flow, bool without_magnetic) {
    if (without_magnetic) flow->is_loaded = false;
    flow->stage.without_magnetic = without_magnetic;
    for (int grid = 0; grid < grid_count(flow); grid++) {
        load_on_grid(flow, grid);
        take_slope(flow, grid, false);
    }
    flow->stage.without_magnetic = false;
}

Status flow_slope_between(Flow *flow, double time, ColumnJob load, ColumnJob take, double *speed) {
    flow->is_loaded = false;
    take.inputs = flow->equations.outputs;
    for (int grid = 0; grid < grid_count(flow); grid++) {
        shifts_move_on(flow, flow->clock.step, grid);
        put_out_stage(flow, load);
        TRY(forcing_prepare_stage(flow, time));
        *speed = flow_multiply(flow);
        take_in(flow, grid, take);
    }
    return STATUS_OK;
}

Status flow_compute_pressure(Flow *flow) {
    for (int grid = 0; grid < grid_count(flow); grid++) {
        load_on_grid(flow, grid);
        TRY(forcing_prepare_stage(flow, flow->clock.time));
        take_slope(flow, grid, true);
    }
    for (int grid = 0; grid < grid_count(flow); grid++) {
        load_on_grid(flow, grid);
        flow->is_loaded = false;
        sweep_planes(flow->sweeps, &(PlaneJob){.inputs = terms_first_scalar(flow->equations.terms),
                                               .products = 1,
                                               .visit = flow->kernels->multiply_absorbed,
                                               .context = flow,
                                               .pointwise = true});
        take_in(flow, grid, (ColumnJob){.inputs = 1, .visit = flow->kernels->restore_absorbed});
    }
    flow_visit_columns(flow, flow->kernels->pressure, flow);
    return STATUS_OK;
}

void flow_visit_columns(Flow *flow, ColumnKernel *visit, void *context) {
    sweeps_visit_columns(flow->sweeps, &(ColumnJob){.visit = visit, .context = context});
}

void flow_total_sums(Flow *flow, int count, double *totals) {
    exact_sum_totals(flow->comm, flow->sums, flow->threads, flow->sum_count, count, totals);
}

void flow_measure(Flow *flow, ModeArray *array, Means means) {
    flow_visit_columns(flow, flow->kernels->measure, &(Target){.flow = flow, .array = array});
    flow_total_sums(flow, terms_groups(flow->equations.terms) * MEANS_PER_GROUP, (double *)means);
}
