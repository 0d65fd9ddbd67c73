// Sums over modes: box means and spectra.
#pragma once

#include <math.h>

#include "solver/kernels/column.h"
#include "solver/kernels/pointwise/means.h"

// One mode of one group, for the means that only some groups have.
typedef struct {
    const Equations *equations;
    int group;
    const Wavevector *w;
    const Cell *velocity, *fields;
    Lane square, varying;
} GroupMode;

INLINE void add_vector_means(int dims, GroupMode mode, ColumnSum *sums) {
    const Wavevector *w = mode.w;
    const Cell along = dot_with_k(dims, w, mode.fields);
    column_sum_add(&sums[MEAN_DIVERGENT], w->inverse_squared * cell_dot(along, along));
    const Lane twist = dims == 3 ? helicity(w, mode.fields) : w->squared * mode.square;
    if (mode.group == 0) {
        column_sum_add(&sums[MEAN_INVARIANT], dims == 3 ? twist : w->squared * twist);
        column_sum_add(&sums[MEAN_LENGTH], lane_sqrt(w->inverse_squared) * mode.square);
    } else {
        column_sum_add(&sums[MEAN_INVARIANT],
                       w->inverse_squared * (dims == 3 ? twist : mode.square));
        column_sum_add(&sums[MEAN_WITH_VELOCITY], mean_product(mode.velocity, mode.fields, dims));
    }
}

INLINE void add_scalar_means(int dims, GroupMode mode, ColumnSum *sums) {
    const Equations *equations = mode.equations;
    const int s = mode.group - terms_vectors(equations->terms);
    const Cell scalar = cell_scale(mode.varying, *mode.fields);
    column_sum_add(&sums[MEAN_WITH_VELOCITY],
                   flux_along(dims, equations->buoyancy[s], mode.velocity, scalar));
    column_sum_add(&sums[MEAN_UP_GRADIENT],
                   flux_along(dims, equations->gradient[s], mode.velocity, scalar));
}

INLINE void measure_group(int dims, int components, const Target *target, const ColumnBatch *batch,
                          int g) {
    Flow *flow = target->flow;
    const Group *group = &flow->equations.groups[g];
    const ColumnWaves waves = column_waves(dims, flow, batch->column);
    ColumnSum sums[MEANS_PER_GROUP] = {0};
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        const Cell *fields = group_mode(flow, target->array, g, batch, place);
        const Lane square = mean_square(fields, components), gradient = w.squared * square;
        const Lane varying = lane_select(w.squared > 0, splat(1), splat(0));
        column_sum_add(&sums[MEAN_SQUARE], square);
        column_sum_add(&sums[MEAN_VARIANCE], varying * square);
        column_sum_add(&sums[MEAN_GRADIENT], gradient);
        column_sum_add(&sums[MEAN_NEAR_CUTOFF],
                       lane_select(is_near_cutoff(&w, &flow->equations), gradient, splat(0)));
        if (group->hyper.power != 0)
            column_sum_add(&sums[MEAN_HYPER_LOSS], power_loss_rate(group->hyper, &w) * square);
        if (group->hypo.power != 0)
            column_sum_add(&sums[MEAN_HYPO_LOSS], power_loss_rate(group->hypo, &w) * square);
        if (group->has_gain) column_sum_add(&sums[MEAN_IN_BAND], within_band(group, &w, square));
        if (group->has_formula) {
            const Lane power =
                mean_product(group_mode(flow, flow->force, g, batch, place), fields, components);
            column_sum_add(&sums[MEAN_WITH_FORCE], components > 1 ? power : varying * power);
        }
        const GroupMode mode = {
            &flow->equations, g,      &w,     array_mode(flow, target->array, batch, place),
            fields,           square, varying};
        if (components > 1)
            add_vector_means(dims, mode, sums);
        else
            add_scalar_means(dims, mode, sums);
    }
    for (int mean = 0; mean < MEANS_PER_GROUP; mean++)
        column_sum_finish(&sums[mean], &waves, flow, batch, g * MEANS_PER_GROUP + mean);
}

COLUMN_KERNEL(measure, Target, target) {
    const Terms terms = target->flow->equations.terms;
    for (int g = 0; g < terms_groups(terms); g++) {
        if (g >= terms_vectors(terms))
            measure_group(terms.dims, 1, target, batch, g);
        else if (terms.dims == 3)
            measure_group(3, 3, target, batch, g);
        else
            measure_group(2, 2, target, batch, g);
    }
}

COLUMN_KERNEL(correlate, Correlation, job) {
    const Flow *flow = job->target.flow;
    const double *unit = flow->equations.wavenumber_unit;
    const int dims = flow->equations.terms.dims;
    const double middle = unit[1] * (double)mode_at(batch->column.middle);
    ExactSum *shells = job->shells + batch->thread * job->shell_count;
    // Modes m and -m of a column lie in the same shell.
    FOR_SHARE(m, divide_up(batch->column.mode_count, 2)) {
        Lane product = splat(0);
        for (int64_t place = mode_place(m); place <= mode_place(-m); place++)
            product += mean_product(group_mode(flow, flow->state, job->target.group, batch, place),
                                    target_mode(&job->target, batch, place),
                                    target_components(&job->target));
        const double slow = unit[dims - 1] * (double)m;
        for (int lane = 0; lane < LANES; lane++) {
            if (LANE_AT(product, lane) == 0) continue;
            const double kx = unit[0] * (double)(batch->column.first_x + lane);
            const double squared = kx * kx + middle * middle + slow * slow;
            common_add(&shells[shell_of(squared, job->shell_width)],
                       (kx > 0 ? 2 : 1) * (job->of_curl ? squared : 1) * LANE_AT(product, lane));
        }
    }
}
