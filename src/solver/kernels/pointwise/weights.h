// The coefficients of a stage, for one mode. stage.h gives the formulas.
#pragma once

#include "solver/flow/stage.h"
#include "solver/kernels/pointwise/decay.h"

// The change from u that a stage makes: decay u + first N1 + last N, where N is the stage's own
// slope.
typedef struct {
    Lane decay, first, last;
} Change;

// A rule sets only the members that it uses in update.h.
typedef struct {
    Change stage, state, sum; // of what is put out, and of what is left in those two arrays
} Weights;

INLINE void weigh_first(Lane rate, double lead, Weights *weights) {
    const Phi phi = phi_of(rate * (Real)lead);
    weights->stage.decay = phi.decay;
    weights->stage.last = phi.first * (Real)lead;
    weights->state.last = phi.second * (Real)-lead;
}

INLINE Lane rk4_middle_weight(Phi whole, double dt) {
    return madd(whole.third, splat(-2), whole.second) * (Real)(2 * dt);
}

// `sum` gets what is known of stage c.
INLINE void weigh_rk4_second(Lane rate, double dt, Weights *weights) {
    const Phi half = phi_of(rate * (Real)(dt / 2)), whole = phi_doubled(half);
    const Lane source = half.first * (Real)(dt / 2), middle = rk4_middle_weight(whole, dt);
    weights->stage = (Change){half.decay, splat(0), source};
    weights->sum = (Change){whole.decay, half.decay * source, splat(0)};
    weights->state =
        (Change){whole.decay, madd(whole.first - whole.second, splat((Real)dt), -middle), middle};
}

INLINE void weigh_rk4_third(Lane rate, double dt, Weights *weights) {
    const Phi half = phi_of(rate * (Real)(dt / 2));
    weights->stage.last = half.first * (Real)dt;
    weights->state.last = rk4_middle_weight(phi_doubled(half), dt);
}

// time (p1 N1 + steepness p2 (N - N1))
INLINE Change ramp(Phi phi, double time, double steepness) {
    const Lane last = phi.second * (Real)(steepness * time);
    return (Change){phi.decay, madd(phi.first, splat((Real)time), -last), last};
}

INLINE void weigh_rk3_second(Lane rate, double dt, Weights *weights) {
    const Phi whole = phi_of(rate * (Real)dt);
    weights->stage = ramp(phi_of(rate * (Real)(2 * dt / 3)), 2 * dt / 3, 2);
    weights->sum = ramp(whole, dt, 3);
    weights->state = ramp(whole, dt, 1.5);
    weights->state.last = splat(0); // that share is the third slope's
}

INLINE void weigh_last(Lane rate, const Recipe *recipe, Weights *weights) {
    const double *factors = recipe->scheme.last_weight, dt = recipe->dt;
    const Phi whole = phi_doubled(phi_of(rate * (Real)(dt / 2)));
    weights->state.last = madd(whole.second, splat((Real)(dt * factors[0])),
                               whole.third * (Real)(dt * factors[1]));
}

INLINE void weigh_stage(const Recipe *recipe, Lane rate, Weights *weights) {
    if (rule_is_first(recipe->rule)) weigh_first(rate, recipe->lead, weights);
    if (recipe->rule == RULE_RK4_SECOND) weigh_rk4_second(rate, recipe->dt, weights);
    if (recipe->rule == RULE_RK4_THIRD) weigh_rk4_third(rate, recipe->dt, weights);
    if (recipe->rule == RULE_RK3_SECOND) weigh_rk3_second(rate, recipe->dt, weights);
    if (recipe->rule == RULE_LAST) weigh_last(rate, recipe, weights);
}
