#include "solver/petsc/flow/unknowns.h"

VARIANT_PICKER(PackingKernels, packing_kernels)

double unknowns_estimate(const ModeSet *modes, Terms terms) {
    static const double ball_in_box[] = {1, 1, PI / 4, PI / 6};
    double count = 1;
    int wide_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t reach = modes_reach(modes, axis, (int64_t[3]){0});
        count *= (double)modes_within(reach);
        wide_axes += reach > 0;
    }
    if (modes->truncation != KEEP_BOX) count *= ball_in_box[wide_axes];
    return count * terms_coefficients(terms) + terms_vectors(terms);
}

Status unknowns_create(Flow *flow) {
    const Column *columns = sweeps_columns(flow->sweeps);
    const int64_t column_count = sweeps_column_count(flow->sweeps);
    const int64_t mode_reals = 2 * (int64_t)terms_coefficients(flow->equations.terms);
    ALLOCATE(&flow->arena, flow->unknowns, 1);
    Unknowns *unknowns = flow->unknowns;
    unknowns->kernels = packing_kernels(flow->layout->variant);
    ALLOCATE(&flow->arena, unknowns->starts, column_count + 1);
    for (int64_t column = 0; column < column_count; column++) {
        unknowns->count += unknowns_on_axis(flow, column);
        for (int lane = columns[column].first_x == 0; lane < flow->layout->variant.lanes; lane++)
            unknowns->count += mode_reals * sweeps_lane_modes(flow->sweeps, column, lane);
        unknowns->starts[column + 1] = unknowns->count;
    }
    return STATUS_OK;
}

void unknowns_pack(Flow *flow, double *values) {
    flow->unknowns->out = values;
    flow_visit_columns(flow, flow->unknowns->kernels->pack, flow);
}

void unknowns_unpack(Flow *flow, const double *values) {
    flow->unknowns->in = values;
    flow_visit_columns(flow, flow->unknowns->kernels->unpack, flow);
    flow->is_loaded = false;
}

void unknowns_fill(Flow *flow, const double *by_group, double *values) {
    flow->unknowns->by_group = by_group;
    flow->unknowns->out = values;
    flow_visit_columns(flow, flow->unknowns->kernels->fill, flow);
}

Status unknowns_list_groups(Flow *flow, double *scratch) {
    Unknowns *unknowns = flow->unknowns;
    double numbers[MAX_GROUPS];
    for (int g = 0; g < MAX_GROUPS; g++)
        numbers[g] = g;
    unknowns_fill(flow, numbers, scratch);
    unknowns->by_group = NULL;
    ALLOCATE(&flow->arena, unknowns->groups, unknowns->count);
    for (int64_t i = 0; i < unknowns->count; i++)
        unknowns->groups[i] = (uint8_t)scratch[i];
    return STATUS_OK;
}

void unknowns_scale(const Flow *flow, const double *factors, const double *in, double *out) {
    const uint8_t *groups = flow->unknowns->groups;
    const int64_t count = flow->unknowns->count;
#pragma omp parallel for schedule(static) num_threads(flow->threads)
    for (int64_t i = 0; i < count; i++)
        out[i] = factors[groups[i]] * in[i];
}

void unknowns_lengths(const Flow *flow, const double *values, double lengths[MAX_GROUPS]) {
    memset(lengths, 0, MAX_GROUPS * sizeof *lengths);
    for (int64_t i = 0; i < flow->unknowns->count; i++)
        lengths[flow->unknowns->groups[i]] += values[i] * values[i];
    MPI_Allreduce(MPI_IN_PLACE, lengths, MAX_GROUPS, MPI_DOUBLE, MPI_SUM, flow->comm);
    for (int g = 0; g < MAX_GROUPS; g++)
        lengths[g] = sqrt(lengths[g]);
}

static void preview_vector(const Unknowns *unknowns, const double *values, Range columns,
                           Lookahead *ahead) {
    const int64_t begin = unknowns->starts[columns.begin], end = unknowns->starts[columns.end];
    lookahead_add(ahead, (Span){(const char *)(values + begin),
                                (end - begin) * (int64_t)sizeof *values, 0, 1});
}

static void preview_load(void *context, Range columns, Lookahead *ahead) {
    const Unknowns *unknowns = ((const Flow *)context)->unknowns;
    preview_vector(unknowns, unknowns->in, columns, ahead);
}

static void preview_slope(void *context, Range columns, Lookahead *ahead) {
    const Unknowns *unknowns = ((const Flow *)context)->unknowns;
    if (unknowns->with_losses) preview_vector(unknowns, unknowns->in, columns, ahead);
    preview_vector(unknowns, unknowns->out, columns, ahead);
}

Status unknowns_slope(Flow *flow, double time, bool with_losses, const double *values,
                      double *slope, double *speed) {
    Unknowns *unknowns = flow->unknowns;
    unknowns->in = values;
    unknowns->out = slope;
    unknowns->with_losses = with_losses;
    const int work = ADVANCE_WORK * terms_fields(flow->equations.terms);
    const ColumnJob load = {
        .visit = unknowns->kernels->load, .preview = preview_load, .visit_work = work};
    const ColumnJob take = {
        .visit = unknowns->kernels->slope, .preview = preview_slope, .visit_work = work};
    return flow_slope_between(flow, time, load, take, speed);
}
