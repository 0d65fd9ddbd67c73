// What one mode adds to the box means of flow/means.h, by Parseval's theorem.
#pragma once

#include "solver/kernels/pointwise/linear.h"

// u . curl u
INLINE Lane helicity(const Wavevector *w, const Cell *vector) {
    Lane sum = splat(0);
    UNROLLED for (int i = 0; i < 3; i++) {
        const Cell turned = cell_times_i(vector[(i + 1) % 3]);
        sum = madd(w->k[i], cell_dot(vector[(i + 2) % 3], turned), sum);
    }
    return 2 * sum;
}

// (direction . vector) scalar
INLINE Lane flux_along(int dims, const double direction[3], const Cell *vector, Cell scalar) {
    Lane sum = splat(0);
    UNROLLED for (int i = 0; i < dims; i++) sum =
        madd(splat((Real)direction[i]), cell_dot(vector[i], scalar), sum);
    return sum;
}

// The square of a mode's distance from the origin, in units of the cutoff along each axis.
INLINE Lane cutoff_distance_squared(const Wavevector *w, const Equations *equations) {
    Lane squared = splat(0);
    UNROLLED for (int i = 0; i < 3; i++) {
        const Lane scaled = w->k[i] * (Real)equations->inverse_cutoff[i];
        squared = madd(scaled, scaled, squared);
    }
    return squared;
}

// Whether a mode lies in the outer tenth of those that are kept.
INLINE LaneBits is_near_cutoff(const Wavevector *w, const Equations *equations) {
    return cutoff_distance_squared(w, equations) > (Real)0.81;
}
