// Random fields and forces, for one mode.
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/numbers.h"
#include "solver/kernels/pointwise/decay.h"
#include "solver/kernels/pointwise/linear.h"
#include "solver/random.h"

// Two independent draws of a scalar or of a solenoidal vector. Each direction that is open to them
// holds a complex normal number with a mean square of 1.
typedef struct {
    Cell first[3], second[3];
} Draws;

INLINE void set_normal(Cell *cell, int lane, const double uniforms[2], bool conjugate) {
    const double radius = sqrt(-log(uniforms[0])), angle = 2 * PI * uniforms[1];
    LANE_AT(cell->re, lane) = (Real)(radius * cos(angle));
    LANE_AT(cell->im, lane) = (Real)((conjugate ? -radius : radius) * sin(angle));
}

// Lane i has the mode numbers first_mode + (i, 0, 0), and is zero where `amplitude` is. Of two
// opposite modes at kx = 0 one takes the other's numbers, so the field is exactly real.
INLINE Draws random_draws(int components, RandomKey key, const int64_t first_mode[3],
                          const Wavevector *w, Lane amplitude) {
    Draws draws = {0};
    for (int lane = 0; lane < LANES; lane++) {
        if (LANE_AT(amplitude, lane) == 0) continue;
        const int64_t x = first_mode[0] + lane, y = first_mode[1], z = first_mode[2];
        const bool mirrored = x == 0 && (y < 0 || (y == 0 && z < 0));
        const int64_t mode[3] = {x, mirrored ? -y : y, mirrored ? -z : z};
        for (int c = 0; c < components; c++) {
            double uniforms[4];
            random_uniforms(key, mode, c, uniforms);
            set_normal(&draws.first[c], lane, uniforms, mirrored);
            set_normal(&draws.second[c], lane, uniforms + 2, mirrored);
        }
    }
    project_group(components, w, draws.first);
    project_group(components, w, draws.second);
    return draws;
}

// The modulus of a mode of a random field, up to a factor. `least` is the least wavenumber, where
// the exponential is 1, so that no peak makes every mode underflow.
INLINE Lane random_field_modulus(int dims, double peak, double least, const Wavevector *w) {
    const Lane squared = w->squared * (Real)(1 / (least * least)), k = lane_sqrt(squared);
    const Real steepness = (Real)fmin(least * least / (peak * peak), 1e3);
    const Lane gaussian = 1 + decay_over(lane_max(squared - 1, splat(0)) * steepness);
    return gaussian * (dims == 3 ? k : k * lane_sqrt(k));
}

// A step's random force f has the power f . (E before + after) / (E + 1), where E is the decay over
// the step. White noise thus gets its half step, f f dt / 2, and the power equals the losses at the
// steps' ends whatever the damping. This is the weight of one of the two ends.
INLINE Lane step_end_weight(Lane decay, bool is_before) {
    return (is_before ? 1 + decay : splat(1)) / (2 + decay);
}
