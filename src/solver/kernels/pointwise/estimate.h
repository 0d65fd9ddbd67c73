// What one mode adds to the sums from which a step's error is judged (flow/accuracy.c).
#pragma once

#include "solver/flow/stage.h"
#include "solver/kernels/pointwise/means.h"

typedef struct {
    Lane share[PARTS];          // 1 where the mode belongs to the part, and else 0
    Lane in_whole, in_band;     // what the square of its error counts for
    ColumnSum totals[STEP_SUMS];
} Estimate;

INLINE Lane one_where(LaneBits condition) {
    return lane_select(condition, splat(1), splat(0));
}

INLINE void estimate_place(Estimate *estimate, const Wavevector *w, const Equations *equations) {
    const Lane distance = cutoff_distance_squared(w, equations);
    const Lane low = one_where(distance > (Real)0.01), high = one_where(distance > (Real)0.09);
    estimate->share[PART_WHOLE] = one_where(w->squared > 0);
    estimate->share[PART_TAIL] = one_where(is_near_cutoff(w, equations));
    estimate->share[PART_HIGH] = high - estimate->share[PART_TAIL];
    estimate->share[PART_LOW] = low - high;
}

// A mode that is damped faster than its part fades forgets its errors, so they count for less. If a
// step damps it many times over, the guess is also far worse than the result, which follows the last
// slope.
INLINE void estimate_weigh(Estimate *estimate, const Recipe *recipe, const double fading[PARTS],
                           Lane rate) {
    const Lane dt = splat((Real)recipe->dt), memory = splat((Real)recipe->scheme.memory);
    const Lane damping = dt * lane_max(rate - (Real)fading[PART_WHOLE], splat(0));
    const Lane trust = 1 / madd(damping, damping + 1, splat(1));
    estimate->in_whole =
        trust * trust * (1 / madd(damping, memory, splat(1)) + (Real)recipe->scheme.least_weight);

    UNROLLED for (int part = PART_LOW; part < PARTS; part++) {
        rate = madd(estimate->share[part], splat((Real)-fading[part]), rate);
    }
    const Lane band_memory = madd(estimate->share[PART_TAIL], (Real)TAIL_MEMORY - memory, memory);
    estimate->in_band = 1 / madd(dt * lane_max(rate, splat(0)), band_memory, splat(1));
}

// `sum` is a STEP_* that has one for each part.
INLINE void estimate_add(Estimate *estimate, int sum, Lane to_whole, Lane to_band) {
    UNROLLED for (int part = 0; part < PARTS; part++) {
        column_sum_add(&estimate->totals[sum + part],
                       estimate->share[part] * (part == PART_WHOLE ? to_whole : to_band));
    }
}
