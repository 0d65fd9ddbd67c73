// The number types of one kernel variant. The build defines VARIANT, REAL_BITS and ISA_*.
//
// Lanes run across lines, so kernels are scalar code on a vector type, and no lane's arithmetic
// depends on its neighbours'.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PASTE(a, b) a##_##b
#define EXPAND_AND_PASTE(a, b) PASTE(a, b)
#define VARIANT_NAME(name) EXPAND_AND_PASTE(name, VARIANT)

// Small functions whose constant arguments must fold away. Sanitized builds would take minutes.
#ifdef __CUDACC__
#define INLINE static __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define UNROLLED_FEW
#elif defined(WHORL_SANITIZE) || defined(ISA_device)
#define INLINE static inline
#define UNROLLED
#define UNROLLED_FEW
#elif defined(__clang__)
// Given a count, Clang would unroll before it has inlined, and so before it knows the loop's own.
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("clang loop unroll(full)")
#define UNROLLED_FEW
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
// For a loop whose count is a small constant in the kernels that matter most.
#define UNROLLED_FEW _Pragma("GCC unroll 3")
#endif

// The other functions that kernels call.
#ifdef __CUDACC__
#define ROUTINE static __device__
#else
#define ROUTINE static
#endif

#if REAL_BITS == 64
typedef double Real;
typedef int64_t RealBits;
#else
typedef float Real;
typedef int32_t RealBits;
#endif

#ifdef ISA_device
#include "fft/cuda/kernels/lane.h"
#else

#if defined(ISA_avx512)
#define LANE_BITS 512
#elif defined(ISA_avx2)
#define LANE_BITS 256
#else
#define LANE_BITS 128
#endif
#define LANES (LANE_BITS / REAL_BITS)

typedef Real Lane __attribute__((vector_size(LANE_BITS / 8)));
typedef RealBits LaneBits __attribute__((vector_size(LANE_BITS / 8)));
// Sums run in double in either precision.
typedef double WideLane __attribute__((vector_size(LANES * sizeof(double))));
#define CELL_ALIGNMENT sizeof(Lane)

#define LANE_AT(a, lane) (a)[lane]
#define LANE_CONVERT(a, Type) __builtin_convertvector(a, Type)

// EACH_LANE(f, a) is f(0, a), f(1, a), ...
#define FOUR_LANES(f, a, i) f(i, a), f((i) + 1, a), f((i) + 2, a), f((i) + 3, a)
#define EIGHT_LANES(f, a, i) FOUR_LANES(f, a, i), FOUR_LANES(f, a, (i) + 4)
#if LANES == 2
#define EACH_LANE(f, a) f(0, a), f(1, a)
#elif LANES == 4
#define EACH_LANE(f, a) FOUR_LANES(f, a, 0)
#elif LANES == 8
#define EACH_LANE(f, a) EIGHT_LANES(f, a, 0)
#else
#define EACH_LANE(f, a) EIGHT_LANES(f, a, 0), EIGHT_LANES(f, a, 8)
#endif

#if defined(ISA_avx512) || defined(ISA_avx2)
#include <immintrin.h>
#if LANE_BITS == 512 && REAL_BITS == 64
#define INTRINSIC(name) _mm512_##name##_pd
#elif LANE_BITS == 512
#define INTRINSIC(name) _mm512_##name##_ps
#elif REAL_BITS == 64
#define INTRINSIC(name) _mm256_##name##_pd
#else
#define INTRINSIC(name) _mm256_##name##_ps
#endif
#define FUSED_MADD INTRINSIC(fmadd)
#elif defined(__aarch64__)
#include <arm_neon.h>
#if REAL_BITS == 64
#define FUSED_MADD(a, b, c) vfmaq_f64(c, a, b)
#else
#define FUSED_MADD(a, b, c) vfmaq_f32(c, a, b)
#endif
#endif

// a * b + c, rounded once where the instruction set can.
INLINE Lane madd(Lane a, Lane b, Lane c) {
#ifdef FUSED_MADD
    return FUSED_MADD(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE Lane splat(Real value) {
    return value - (Lane){0};
}

INLINE LaneBits lane_bits(Lane a) {
    return (LaneBits)a;
}

INLINE Lane lane_from_bits(LaneBits bits) {
    return (Lane)bits;
}

// `condition` is a comparison of lanes.
INLINE Lane lane_select(LaneBits condition, Lane if_true, Lane if_false) {
#if defined(ISA_baseline) && defined(__x86_64__)
    // GCC 12 crashes on SSE2 if it sees where the mask came from.
    __asm__("" : "+x"(condition));
#endif
    return (Lane)((condition & (LaneBits)if_true) | (~condition & (LaneBits)if_false));
}

INLINE Lane lane_abs(Lane a) {
    return (Lane)((LaneBits)a & ~(LaneBits)splat((Real)-0.0));
}

// `b` if either is NaN.
INLINE Lane lane_max(Lane a, Lane b) {
#ifdef INTRINSIC
    return INTRINSIC(max)(a, b);
#else
    return lane_select(a > b, a, b);
#endif
}

INLINE bool lane_any_above(Lane a, Real bound) {
#if LANE_BITS == 512 && REAL_BITS == 64
    return _mm512_cmp_pd_mask(a, splat(bound), _CMP_GT_OQ);
#elif LANE_BITS == 512
    return _mm512_cmp_ps_mask(a, splat(bound), _CMP_GT_OQ);
#elif LANE_BITS == 256
    return INTRINSIC(movemask)((Lane)(a > bound));
#else
    bool any = false;
    for (int lane = 0; lane < LANES; lane++)
        any |= a[lane] > bound;
    return any;
#endif
}

INLINE Lane lane_sqrt(Lane a) {
#ifdef INTRINSIC
    return INTRINSIC(sqrt)(a);
#else
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = (Real)__builtin_sqrt(a[lane]);
    return a;
#endif
}

#define LANE_NUMBER(i, first) (Real)((first) + (i))

// first, first + 1, ...
INLINE Lane lane_count_from(int first) {
    return (Lane){EACH_LANE(LANE_NUMBER, first)};
}

INLINE Lane lane_load(const Real *unaligned) {
    Lane a;
    memcpy(&a, unaligned, sizeof a);
    return a;
}

INLINE void lane_store(Real *unaligned, Lane a) {
    memcpy(unaligned, &a, sizeof a);
}

#endif

#include "fft/kernels/cell.h"
