// Exact decay, and the weights with which a decaying mode takes up a source. Decay is kept as
// exp(-x) - 1, whose rounding, unlike that of exp(-x), does not bias a slow decay step after step.
#pragma once

#include "fft/kernels/lane.h"

#if REAL_BITS == 64
enum { FRACTION_BITS = 52, TAYLOR_TERMS = 13 };
#else
enum { FRACTION_BITS = 23, TAYLOR_TERMS = 7 };
#endif

// exp(-x) - 1 for x >= 0, to about an ulp: -x = n log 2 + r, with a Taylor series in r.
INLINE Lane decay_over(Lane x) {
    const Lane exponent = lane_max(-x, splat(-40)); // beyond it, nothing is left
    // Adding this rounds to a whole number, and leaves it in the lowest bits.
    const Lane rounder = splat((Real)(3 * (INT64_C(1) << (FRACTION_BITS - 1))));
    const Lane rounded = madd(exponent, splat((Real)1.44269504088896340736), rounder);
    const Lane n = rounded - rounder;
    // The first part of log 2 has so few bits that its product with n is exact.
    const Lane r = madd(n, splat((Real)2.12194440054690582767e-4),
                        madd(n, splat((Real)-0.693359375), exponent));
    double coefficient = 1;
    UNROLLED for (int term = 2; term <= TAYLOR_TERMS; term++) coefficient /= term;
    Lane series = splat((Real)coefficient);
    UNROLLED for (int term = TAYLOR_TERMS; term > 2; term--) {
        coefficient *= term;
        series = madd(series, r, splat((Real)coefficient));
    }
    const LaneBits whole = lane_bits(rounded) - lane_bits(rounder);
    const Lane power = lane_from_bits(whole * ((RealBits)1 << FRACTION_BITS) + lane_bits(splat(1)));
    return madd(power, madd(series, r * r, r), power - 1);
}

INLINE Cell decayed(Lane decay, Cell value) {
    return cell_madd(decay, value, value);
}

// exp(-x) - 1, and phi_n(-x) = 1/n! - x/(n + 1)! + x^2/(n + 2)! - ... for n = 1, 2, 3. Over a time
// h at the loss rate x / h, a source (t/h)^(n-1) / (n - 1)! adds h phi_n to a mode.
typedef struct {
    Lane decay, first, second, third;
} Phi;

// phi_3(-x) for x up to 1/2. Its even and odd terms are summed side by side, which halves the wait.
INLINE Lane phi_series(Lane x) {
    double coefficient = 1;
    UNROLLED for (int n = 2; n <= TAYLOR_TERMS + 1; n++) coefficient /= n;
    const Lane square = x * x;
    Lane odd = splat((Real)coefficient), even = splat((Real)(coefficient * (TAYLOR_TERMS + 1)));
    UNROLLED for (int n = TAYLOR_TERMS - 1; n > 3; n -= 2) {
        coefficient *= (n + 1) * (n + 2);
        odd = madd(odd, square, splat((Real)coefficient));
        even = madd(even, square, splat((Real)(coefficient * n)));
    }
    return madd(-x, odd, even);
}

// For x >= 0. From x = 1/2 on, each function follows from the one before. Below, that would cancel
// digits, so each follows from the one after, and the last from its series.
INLINE Phi phi_of(Lane x) {
    Phi phi = {.third = phi_series(x)};
    phi.second = madd(-x, phi.third, splat((Real)0.5));
    phi.first = madd(-x, phi.second, splat(1));
    phi.decay = -x * phi.first;
    if (!lane_any_above(x, (Real)0.5)) return phi;

    const Lane decay = decay_over(x), inverse = 1 / x, first = -decay * inverse;
    const Lane second = (1 - first) * inverse, third = ((Real)0.5 - second) * inverse;
    const LaneBits is_large = x > (Real)0.5;
    return (Phi){lane_select(is_large, decay, phi.decay), lane_select(is_large, first, phi.first),
                 lane_select(is_large, second, phi.second),
                 lane_select(is_large, third, phi.third)};
}

// The same at 2 x. No term cancels another.
INLINE Phi phi_doubled(Phi phi) {
    const Lane both = phi.decay + 2;
    return (Phi){phi.decay * both, phi.first * both * (Real)0.5,
                 madd(phi.first, phi.first, 2 * phi.second) * (Real)0.25,
                 madd(phi.first, phi.second, madd(splat(2), phi.third, phi.second)) * (Real)0.125};
}
