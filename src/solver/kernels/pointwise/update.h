// A stage of the time scheme, for one mode. stage.h says what the arrays hold.
#pragma once

#include "solver/kernels/pointwise/estimate.h"
#include "solver/kernels/pointwise/slope.h"
#include "solver/kernels/pointwise/weights.h"

// What one group keeps on its way down a column.
typedef struct {
    Weights weights;
    Estimate estimate;
} GroupColumn;

// One mode of one group.
typedef struct {
    int components;
    const Wavevector *w;
    const Recipe *recipe;
    const Cell *slope;
    Cell *state, *sum;
    GroupColumn *column;
} Update;

INLINE void first_stage(const Update *u, Cell *next) {
    const Weights *weights = &u->column->weights;
    UNROLLED for (int c = 0; c < u->components; c++) {
        next[c] = cell_madd(weights->stage.decay, cell_load(&u->state[c]),
                            cell_scale(weights->stage.last, cell_load(&u->slope[c])));
    }
    project_group(u->components, u->w, next);
    if (u->recipe->estimates) {
        const Lane change = mean_square(next, u->components);
        estimate_add(&u->column->estimate, STEP_CHANGE, change, change);
    }
    const bool is_last_next = u->recipe->rule == RULE_RK2_FIRST;
    UNROLLED for (int c = 0; c < u->components; c++) {
        const Cell slope = cell_load(&u->slope[c]);
        next[c] = cell_add(next[c], cell_load(&u->state[c]));
        cell_store(&u->sum[c], is_last_next ? next[c] : slope);
        if (is_last_next) cell_store(&u->state[c], cell_madd(weights->state.last, slope, next[c]));
    }
}

// The terms are added up before they are added to u, so that a faint loss is not rounded away while
// a slope is at work.
INLINE Cell changed(const Change *change, Cell value, Cell first, Cell last) {
    const Cell slopes = cell_madd(change->first, first, cell_scale(change->last, last));
    return cell_add(value, cell_madd(change->decay, value, slopes));
}

INLINE void second_stage(const Update *u, Cell *next) {
    const Weights *weights = &u->column->weights;
    UNROLLED for (int c = 0; c < u->components; c++) {
        const Cell value = cell_load(&u->state[c]), first = cell_load(&u->sum[c]);
        const Cell second = cell_load(&u->slope[c]);
        next[c] = changed(&weights->stage, value, first, second);
        cell_store(&u->sum[c], changed(&weights->sum, value, first, second));
        cell_store(&u->state[c], changed(&weights->state, value, first, second));
    }
    project_group(u->components, u->w, next);
    if (u->recipe->rule == RULE_RK3_SECOND) project_group(u->components, u->w, u->sum);
}

INLINE void third_stage(const Update *u, Cell *next) {
    const Weights *weights = &u->column->weights;
    UNROLLED for (int c = 0; c < u->components; c++) {
        const Cell third = cell_load(&u->slope[c]);
        next[c] = cell_madd(weights->stage.last, third, cell_load(&u->sum[c]));
        cell_store(&u->state[c], cell_madd(weights->state.last, third, cell_load(&u->state[c])));
    }
    project_group(u->components, u->w, next);
    if (!u->recipe->estimates) return;
    UNROLLED for (int c = 0; c < u->components; c++) cell_store(&u->sum[c], next[c]);
}

INLINE void add_estimate(const Update *u, const Cell *next) {
    Estimate *estimate = &u->column->estimate;
    Cell errors[3];
    UNROLLED for (int c = 0; c < u->components; c++) {
        errors[c] = cell_subtract(next[c], cell_load(&u->sum[c]));
    }
    const Lane error = mean_square(errors, u->components);
    const Lane square = mean_square(next, u->components);
    estimate_add(estimate, STEP_ERROR, estimate->in_whole * error, estimate->in_band * error);
    estimate_add(estimate, STEP_VARIANCE, square, square);
    column_sum_add(&estimate->totals[STEP_SQUARE], square);
}

// The state has gathered the slopes' gradient parts. It now loses those, and its round-off's too,
// which a force proportional to the field would amplify without bound.
INLINE void last_stage(const Update *u, Cell *next) {
    const Lane weight = u->column->weights.state.last;
    UNROLLED for (int c = 0; c < u->components; c++) {
        next[c] = cell_madd(weight, cell_load(&u->slope[c]), cell_load(&u->state[c]));
    }
    project_group(u->components, u->w, next);
    UNROLLED for (int c = 0; c < u->components; c++) cell_store(&u->state[c], next[c]);
    if (u->recipe->estimates) add_estimate(u, next);
}

INLINE void advance_group(Update u, int components, int field, const Mode *mode) {
    u.components = components;
    u.slope += field;
    u.state += field;
    u.sum += field;
    const StageRule rule = u.recipe->rule;
    Cell next[3];
    if (rule_is_first(rule))
        first_stage(&u, next);
    else if (rule == RULE_RK4_SECOND || rule == RULE_RK3_SECOND)
        second_stage(&u, next);
    else if (rule == RULE_RK4_THIRD)
        third_stage(&u, next);
    else
        last_stage(&u, next);
    UNROLLED for (int c = 0; c < components; c++) put_out(mode, field + c, next[c]);
}

INLINE void weigh_mode(Terms terms, const Equations *equations, const Stage *stage,
                       const Recipe *recipe, const Wavevector *w, GroupColumn *groups) {
    const bool is_last = recipe->rule == RULE_LAST;
    for (int g = 0; g < terms_groups(terms); g++) {
        const Lane rate = loss_rate(&equations->groups[g], w);
        weigh_stage(recipe, rate, &groups[g].weights);
        if (!recipe->estimates || !(is_last || rule_is_first(recipe->rule))) continue;
        estimate_place(&groups[g].estimate, w, equations);
        if (is_last) estimate_weigh(&groups[g].estimate, recipe, stage->fading[g], rate);
    }
}

// `groups` have been weighed for this mode.
INLINE void advance_mode(Terms terms, const Equations *equations, const Stage *stage,
                         const Recipe *recipe, const Wavevector *w, const Mode *mode,
                         GroupColumn *groups) {
    Cell slope[MAX_FIELDS];
    mode_slope(terms, equations, stage, w, mode, slope);
    Update update = {0, w, recipe, slope, mode->state, mode->sum, groups};
    for (int v = 0; v < terms_vectors(terms); v++, update.column++)
        advance_group(update, terms.dims, v * terms.dims, mode);
    for (int s = 0; s < terms.scalars; s++, update.column++)
        advance_group(update, 1, terms_first_scalar(terms) + s, mode);
}
