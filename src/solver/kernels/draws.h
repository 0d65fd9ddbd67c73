// The loops around the kernels for random fields and forces.
#pragma once

#include "solver/kernels/column.h"
#include "solver/kernels/pointwise/random.h"

ROUTINE Draws draws_at(const Target *target, RandomKey key, const ColumnBatch *batch, int64_t place,
                       const Wavevector *w, Lane amplitude) {
    const bool has_middle = target->flow->equations.terms.dims == 3;
    const int64_t mode[3] = {batch->column.first_x,
                             mode_at(has_middle ? batch->column.middle : place),
                             has_middle ? mode_at(place) : 0};
    return random_draws(target_components(target), key, mode, w, amplitude);
}

COLUMN_KERNEL(random_field, RandomTerm, term) {
    const Target *target = &term->target;
    const int dims = target->flow->equations.terms.dims, components = target_components(target);
    const ColumnWaves waves = column_waves(dims, target->flow, batch->column);
    const Lane kept = column_kept_places(target->flow, batch);
    ColumnSum square = {0};
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        const Lane modulus =
            where_kept(kept, place, random_field_modulus(dims, term->peak, term->least, &w));
        column_sum_add(&square, modulus * modulus);
        if (term->factor == 0) continue;
        const Draws draws = draws_at(target, term->key, batch, place, &w, modulus);
        const Lane drawn = lane_sqrt(mean_square(draws.first, components));
        const Lane scale = lane_select(drawn > 0, (Real)term->factor * modulus / drawn, splat(0));
        Cell *fields = target_mode(target, batch, place);
        for (int c = 0; c < components; c++)
            cell_store(&fields[c], cell_madd(scale, draws.first[c], fields[c]));
    }
    column_sum_finish(&square, &waves, target->flow, batch, 0);
}

COLUMN_KERNEL(survey_band, Target, target) {
    Flow *flow = target->flow;
    const Group *group = &flow->equations.groups[target->group];
    const ColumnWaves waves = column_waves(flow->equations.terms.dims, flow, batch->column);
    const Lane kept = column_kept_places(flow, batch);
    const int64_t places = column_places_within(flow, batch->column, group->band[1]);
    ColumnSum sums[BAND_SUMS] = {0};
    FOR_SHARE(place, places) {
        const Wavevector w = wavevector_at(&waves, place);
        const Lane inside = where_kept(kept, place, within_band(group, &w, splat(1)));
        column_sum_add(&sums[BAND_MODES], inside);
        column_sum_add(&sums[BAND_K_SQUARED], inside * w.squared);
        column_sum_add(&sums[BAND_LOSS_RATE], inside * loss_rate(group, &w));
    }
    for (int sum = 0; sum < BAND_SUMS; sum++)
        column_sum_finish(&sums[sum], &waves, flow, batch, sum);
}

COLUMN_KERNEL(draw_force, RandomStep, step) {
    const Target *target = &step->target;
    const Flow *flow = target->flow;
    const Group *group = &flow->equations.groups[target->group];
    const int64_t places = column_places_within(flow, batch->column, group->band[1]);
    if (places == 0) return;
    const ColumnWaves waves = column_waves(flow->equations.terms.dims, flow, batch->column);
    const Lane kept = column_kept_places(flow, batch);
    FOR_SHARE(place, places) {
        const Wavevector w = wavevector_at(&waves, place);
        const Lane inside = where_kept(kept, place, within_band(group, &w, splat(1)));
        const Draws draws = draws_at(target, step->key, batch, place, &w, inside);
        Cell *force = target_mode(target, batch, place);
        Cell *noise =
            step->noise ? group_mode(flow, step->noise, target->group, batch, place) : NULL;
        for (int c = 0; c < target_components(target); c++) {
            Cell value = cell_scale(splat((Real)step->from_second), draws.second[c]);
            if (noise) {
                const Cell before = cell_load(&noise[c]);
                const Cell after = cell_madd(splat((Real)step->renewal), draws.first[c],
                                             decayed(splat((Real)step->decay), before));
                cell_store(&noise[c], after);
                value = cell_madd(splat((Real)step->from_ends), cell_add(before, after), value);
            }
            cell_store(&force[c], value);
        }
    }
}

COLUMN_KERNEL(weigh_force, StepEnd, end) {
    const Target *target = &end->target;
    Flow *flow = target->flow;
    const Group *group = &flow->equations.groups[target->group];
    const int64_t places = column_places_within(flow, batch->column, group->band[1]);
    if (places == 0) return;
    const ColumnWaves waves = column_waves(flow->equations.terms.dims, flow, batch->column);
    const int components = target_components(target);
    ColumnSum power = {0}, square = {0};
    FOR_SHARE(place, places) {
        const Wavevector w = wavevector_at(&waves, place);
        const Lane decay = decay_over(loss_rate(group, &w) * (Real)end->dt);
        const Cell *fields = group_mode(flow, flow->state, target->group, batch, place);
        Cell *force = target_mode(target, batch, place);
        column_sum_add(&power, step_end_weight(decay, end->is_before) *
                                   mean_product(force, fields, components));
        column_sum_add(&square, within_band(group, &w, mean_square(fields, components)));
        for (int c = 0; !end->is_before && c < components; c++)
            cell_store(&force[c], cell_zero());
    }
    column_sum_finish(&power, &waves, flow, batch, 0);
    column_sum_finish(&square, &waves, flow, batch, 1);
}
