// The loops of a step around the kernels for one point and one mode.
#pragma once

#include <math.h>

#include "solver/kernels/column.h"
#include "solver/kernels/kernels.h"
#include "solver/kernels/pointwise/update.h"

// Calls function(terms, ...) with as much of `terms` constant as pays.
#define WITH_TERMS(terms, function, ...)                                                           \
    do {                                                                                           \
        const bool plain = !(terms).magnetic && (terms).scalars == 0;                              \
        if ((terms).dims == 3 && plain)                                                            \
            function((Terms){3, false, 0}, __VA_ARGS__);                                           \
        else if (plain)                                                                            \
            function((Terms){2, false, 0}, __VA_ARGS__);                                           \
        else if ((terms).dims == 3 && !(terms).magnetic && (terms).scalars == 1)                   \
            function((Terms){3, false, 1}, __VA_ARGS__);                                           \
        else if ((terms).dims == 3 && (terms).scalars == 0)                                        \
            function((Terms){3, true, 0}, __VA_ARGS__);                                            \
        else if ((terms).dims == 3)                                                                \
            function((Terms){3, (terms).magnetic, (terms).scalars}, __VA_ARGS__);                  \
        else                                                                                       \
            function((Terms){2, (terms).magnetic, (terms).scalars}, __VA_ARGS__);                  \
    } while (0)

// The two lanes of a cell are two sets of rows, and so two sets of points.
INLINE Point batch_point(const RowBatch *batch, int64_t index) {
    return (Point){(Lane *)batch->cells + index, 2 * batch->field_stride};
}

INLINE void multiply_points(Terms terms, Flow *flow, const RowBatch batch) {
    Lane inverse_spacing[3], peak[2] = {splat(0), splat(0)};
    UNROLLED for (int i = 0; i < 3; i++) inverse_spacing[i] =
        splat((Real)flow->equations.inverse_spacing[i]);
    FOR_SHARE(offset, range_size(batch.places)) {
        UNROLLED for (int part = 0; part < 2; part++) {
            const Point point = batch_point(&batch, 2 * (batch.places.begin + offset) + part);
            peak[part] = lane_max(peak[part],
                                  multiply_point(terms, &flow->equations, inverse_spacing, point));
        }
    }
    // The transforms spread a NaN over the whole line, so the last point would show it.
    const Lane largest = lane_max(peak[0], peak[1]);
    team_raise((Lane *)flow->peaks[batch.thread].speeds,
               lane_select(largest >= 0, largest, splat(INFINITY)));
}

ROW_KERNEL(multiply, Flow, flow) {
    WITH_TERMS(flow->equations.terms, multiply_points, flow, *batch);
}

INLINE Cell phase_at(const Phases *phases, int axis, int64_t place) {
    const Real *pair = (const Real *)phases->factors[axis] + 2 * place;
    return (Cell){splat(pair[0]), splat(pair[1])};
}

INLINE Cell column_phase(const Phases *phases, Column column, int64_t place) {
    const Cell *x = (const Cell *)phases->factors[AXIS_X] + column.first_x / LANES;
    return cell_multiply(cell_multiply(cell_load(x), phase_at(phases, AXIS_MIDDLE, column.middle)),
                         phase_at(phases, AXIS_SLOW, place));
}

// Adds the stored stage's mean square in each group's band to sums[group].
ROUTINE void sum_band_energies(Flow *flow, const ColumnBatch *batch) {
    const Terms terms = flow->equations.terms;
    const ColumnWaves waves = column_waves(terms.dims, flow, batch->column);
    for (int g = 0; g < terms_groups(terms); g++) {
        const Group *group = &flow->equations.groups[g];
        if (!group->needs_band_energy) continue;
        const int64_t places = column_places_within(flow, batch->column, group->band[1]);
        ColumnSum sum = {0};
        FOR_SHARE(place, places) {
            const Wavevector w = wavevector_at(&waves, place);
            const Cell *fields = group_mode(flow, flow->stored, g, batch, place);
            column_sum_add(&sum,
                           within_band(group, &w, mean_square(fields, group_components(terms, g))));
        }
        column_sum_finish(&sum, &waves, flow, batch, g);
    }
}

INLINE void finish_step_sums(Flow *flow, const ColumnBatch *batch, const ColumnWaves *waves,
                             int group, const GroupColumn *column) {
    const StageRule rule = flow->stage.recipe.rule;
    const bool is_first = rule_is_first(rule);
    if (!flow->stage.recipe.estimates || !(is_first || rule == RULE_LAST)) return;
    UNROLLED for (int sum = 0; sum < STEP_SUMS; sum++) {
        if (is_first == (sum < STEP_ERROR))
            column_sum_finish(&column->estimate.totals[sum], waves, flow, batch,
                              flow->first_step_sum + group * STEP_SUMS + sum);
    }
}

typedef enum { LOAD, ADVANCE, SLOPE } Action;

INLINE void act_on_column(Terms terms, Action action, Recipe recipe, Flow *flow,
                          const ColumnBatch batch) {
    const Equations *equations = &flow->equations;
    const Stage *stage = &flow->stage;
    const ColumnWaves waves = column_waves(terms.dims, flow, batch.column);
    const double least = column_least_k_squared(flow, batch.column);
    const int fields = terms_fields(terms);
    const bool has_sources = action != SLOPE || stage->with_sources;
    const bool stored = has_sources && least <= equations->stage_reach;
    const bool forced = has_sources && least <= equations->force_reach;
    const int first = team_member();
    Mode mode = {.buffer = buffer_mode(&batch, first),
                 .state = array_mode(flow, flow->state, &batch, first),
                 .sum = array_mode(flow, flow->sum, &batch, first),
                 .stored = stored ? array_mode(flow, flow->stored, &batch, first) : NULL,
                 .force = forced ? array_mode(flow, flow->force, &batch, first) : NULL,
                 .shifted = stage->stage_shift.factors[AXIS_X] != NULL};
    GroupColumn groups[MAX_GROUPS];
    for (int g = 0; action == ADVANCE && g < terms_groups(terms); g++)
        groups[g] = (GroupColumn){0};
    Wavevector w = {0};
    FOR_SHARE(place, batch.column.mode_count) {
        // Mode -m follows mode m, and has the same length and losses.
        if (MEMBERS == 1 && mode_at(place) < 0) {
            w.k[terms.dims - 1] = -w.k[terms.dims - 1];
        } else {
            w = wavevector_at(&waves, place);
            if (action == ADVANCE) weigh_mode(terms, equations, stage, &recipe, &w, groups);
        }
        if (mode.shifted && action != LOAD)
            mode.products_shift = column_phase(&stage->products_shift, batch.column, place);
        if (mode.shifted && action != SLOPE)
            mode.stage_shift = column_phase(&stage->stage_shift, batch.column, place);

        if (action == ADVANCE) advance_mode(terms, equations, stage, &recipe, &w, &mode, groups);
        if (action == SLOPE) add_slope(terms, equations, stage, &w, &mode);
        if (action == LOAD) load_mode(terms, stage, &mode);

        if (action == ADVANCE) report_work(&batch, ADVANCE_WORK * fields);
        mode.buffer += MEMBERS * batch.mode_stride;
        mode.state += MEMBERS * fields;
        mode.sum += MEMBERS * fields;
        if (mode.stored) mode.stored += MEMBERS * fields;
        if (mode.force) mode.force += MEMBERS * fields;
    }
    for (int g = 0; action == ADVANCE && g < terms_groups(terms); g++)
        finish_step_sums(flow, &batch, &waves, g, &groups[g]);
    if (mode.stored && action != SLOPE) sum_band_energies(flow, &batch);
}

// For the actions that read none of it. nvcc takes no 0 for an enum.
INLINE Recipe no_recipe(void) {
    return (Recipe){.rule = RULE_FIRST};
}

COLUMN_KERNEL(load, Flow, flow) {
    act_on_column(flow->equations.terms, LOAD, no_recipe(), flow, *batch);
}

INLINE Recipe with_rule(Recipe recipe, StageRule rule) {
    recipe.rule = rule;
    return recipe;
}

// A plain flow has so little else to do for a mode that each stage of rk4 gets its own loop.
INLINE void advance_column(Terms terms, Flow *flow, const ColumnBatch batch) {
    const Recipe recipe = flow->stage.recipe;
    const bool plain = terms_groups(terms) == 1;
    if (plain && recipe.rule == RULE_FIRST)
        act_on_column(terms, ADVANCE, with_rule(recipe, RULE_FIRST), flow, batch);
    else if (plain && recipe.rule == RULE_RK4_SECOND)
        act_on_column(terms, ADVANCE, with_rule(recipe, RULE_RK4_SECOND), flow, batch);
    else if (plain && recipe.rule == RULE_RK4_THIRD)
        act_on_column(terms, ADVANCE, with_rule(recipe, RULE_RK4_THIRD), flow, batch);
    else if (plain && recipe.rule == RULE_LAST)
        act_on_column(terms, ADVANCE, with_rule(recipe, RULE_LAST), flow, batch);
    else
        act_on_column(terms, ADVANCE, recipe, flow, batch);
}

COLUMN_KERNEL(advance, Flow, flow) {
    WITH_TERMS(flow->equations.terms, advance_column, flow, *batch);
}

COLUMN_KERNEL(slope, Flow, flow) {
    WITH_TERMS(flow->equations.terms, act_on_column, SLOPE, no_recipe(), flow, *batch);
}
