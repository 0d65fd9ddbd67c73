// The lane of a device: one real. Included by fft/kernels/lane.h, which says what each name means.
#pragma once

#include <math.h>

#define LANES 1
#define LANE_AT(a, lane) (&(a))[lane]
#define LANE_CONVERT(a, Type) ((Type)(a))

typedef Real Lane;
typedef RealBits LaneBits;
typedef double WideLane;

// As cuFFT's complex numbers are aligned, which lets a cell move in one piece.
#define CELL_ALIGNMENT (2 * sizeof(Lane))

#if REAL_BITS == 64
#define REAL_FUNCTION(name) name
#else
#define REAL_FUNCTION(name) name##f
#endif

INLINE Lane madd(Lane a, Lane b, Lane c) {
    return REAL_FUNCTION(fma)(a, b, c);
}

INLINE Lane splat(Real value) {
    return value;
}

INLINE LaneBits lane_bits(Lane a) {
    LaneBits bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}

INLINE Lane lane_from_bits(LaneBits bits) {
    Lane a;
    memcpy(&a, &bits, sizeof a);
    return a;
}

INLINE Lane lane_select(LaneBits condition, Lane if_true, Lane if_false) {
    return condition ? if_true : if_false;
}

INLINE Lane lane_abs(Lane a) {
    return REAL_FUNCTION(fabs)(a);
}

INLINE Lane lane_max(Lane a, Lane b) {
    return a > b ? a : b;
}

INLINE bool lane_any_above(Lane a, Real bound) {
    return a > bound;
}

INLINE Lane lane_sqrt(Lane a) {
    return REAL_FUNCTION(sqrt)(a);
}

INLINE Lane lane_count_from(int first) {
    return (Real)first;
}

INLINE Lane lane_load(const Real *unaligned) {
    return *unaligned;
}
