#include "base/exact_sum.h"

#include <math.h>
#include <stdbool.h>

enum { LOWEST_EXPONENT = -1074, SUMS_PER_MESSAGE = 128 };
static const int64_t digit_base = INT64_C(1) << EXACT_DIGIT_BITS;

void exact_sum_add(ExactSum *sum, double term) {
    const ExactTerm digits = exact_term(term);
    if (digits.first < 0) sum->non_finite_terms++;
    for (int i = 0; digits.first >= 0 && i < COUNT_OF(digits.digit); i++)
        sum->digit[digits.first + i] += digits.digit[i];
}

// Leaves every digit but the highest, which keeps the sign, in [0, base).
static void propagate_carries(ExactSum *sum) {
    for (int i = 0; i + 1 < EXACT_SUM_DIGITS; i++) {
        const int64_t low = (uint32_t)sum->digit[i];
        if (sum->digit[i] == low) continue; // as most are, and then need not wait for one another
        sum->digit[i + 1] += (sum->digit[i] - low) / digit_base;
        sum->digit[i] = low;
    }
}

// Spoils the sum.
static double take_value(ExactSum *sum) {
    if (sum->non_finite_terms) return NAN;
    propagate_carries(sum);
    const bool is_negative = sum->digit[EXACT_SUM_DIGITS - 1] < 0;
    if (is_negative) {
        for (int i = 0; i < EXACT_SUM_DIGITS; i++)
            sum->digit[i] = -sum->digit[i];
        propagate_carries(sum);
    }
    long double value = 0;
    for (int i = 0; i < EXACT_SUM_DIGITS; i++)
        if (sum->digit[i])
            value += ldexpl((long double)sum->digit[i], i * EXACT_DIGIT_BITS + LOWEST_EXPONENT);
    return is_negative ? -(double)value : (double)value;
}

// Through a copy, as the sums may lie in memory that is shared with a device and unfit for MPI.
static void total_over_ranks(MPI_Comm comm, const ExactSum *sums, int count, double *totals) {
    ExactSum merged[SUMS_PER_MESSAGE];
    memcpy(merged, sums, (size_t)count * sizeof *sums);
    MPI_Allreduce(MPI_IN_PLACE, merged, count * (int)(sizeof *sums / sizeof(int64_t)), MPI_INT64_T,
                  MPI_SUM, comm);
    for (int i = 0; i < count; i++)
        totals[i] = take_value(&merged[i]);
}

void exact_sum_totals(MPI_Comm comm, ExactSum *sums, int threads, int stride, int count,
                      double *totals) {
    for (int i = 0; i < count; i++) {
        for (int thread = 1; thread < threads; thread++) {
            const ExactSum *part = &sums[(int64_t)thread * stride + i];
            propagate_carries(&sums[i]);
            for (int d = 0; d < EXACT_SUM_DIGITS; d++)
                sums[i].digit[d] += part->digit[d];
            sums[i].non_finite_terms += part->non_finite_terms;
        }
        propagate_carries(&sums[i]);
    }
    for (int first = 0; first < count; first += SUMS_PER_MESSAGE)
        total_over_ranks(comm, sums + first, (int)min64(SUMS_PER_MESSAGE, count - first),
                         totals + first);
    for (int64_t thread = 0; thread < threads; thread++)
        memset(sums + thread * stride, 0, (size_t)count * sizeof *sums);
}
