// Walking down a column: its wavevectors, its cells in the flow's arrays and its sums.
#pragma once

#include "solver/kernels/kernels.h"
#include "solver/kernels/pointwise/linear.h"
#include "solver/kernels/visits.h"

typedef Flow KernelOwner;

typedef struct {
    int dims;
    Lane kx, middle_k;
    Real slow_unit;
    Lane weight; // modes with kx > 0 stand for their conjugates too
} ColumnWaves;

INLINE ColumnWaves column_waves(int dims, const Flow *flow, Column column) {
    const double *unit = flow->equations.wavenumber_unit;
    const Lane x = lane_count_from((int)column.first_x);
    return (ColumnWaves){dims, x * (Real)unit[0],
                         splat((Real)unit[1] * (Real)mode_at(column.middle)), (Real)unit[dims - 1],
                         lane_select(x > 0, splat(2), splat(1))};
}

INLINE Wavevector wavevector_at(const ColumnWaves *waves, int64_t place) {
    const Lane slow_k = splat(waves->slow_unit * (Real)mode_at(place));
    return waves->dims == 3 ? wavevector(waves->kx, waves->middle_k, slow_k)
                            : wavevector(waves->kx, slow_k, splat(0));
}

INLINE Cell *buffer_mode(const ColumnBatch *batch, int64_t place) {
    return (Cell *)batch->cells + place * batch->mode_stride;
}

INLINE Cell *array_mode(const Flow *flow, const ModeArray *array, const ColumnBatch *batch,
                        int64_t place) {
    return (Cell *)array_column(flow, array, batch->index) +
           place * terms_fields(flow->equations.terms);
}

INLINE Cell *group_mode(const Flow *flow, const ModeArray *array, int group,
                        const ColumnBatch *batch, int64_t place) {
    return array_mode(flow, array, batch, place) + group_first_field(flow->equations.terms, group);
}

INLINE Cell *target_mode(const Target *target, const ColumnBatch *batch, int64_t place) {
    return group_mode(target->flow, target->array, target->group, batch, place);
}

INLINE int target_components(const Target *target) {
    return group_components(target->flow->equations.terms, target->group);
}

// How many places each lane keeps, for kernels that make modes out of nothing.
INLINE Lane column_kept_places(const Flow *flow, const ColumnBatch *batch) {
#if LANES == 1
    (void)flow;
    return (Real)batch->column.mode_count;
#else
    Lane kept = splat(0);
    for (int lane = 0; lane < LANES; lane++)
        kept[lane] = (Real)sweeps_lane_modes(flow->sweeps, batch->index, lane);
    return kept;
#endif
}

INLINE Lane where_kept(Lane kept_places, int64_t place, Lane value) {
    return lane_select(kept_places > (Real)place, value, splat(0));
}

// A column's sum does not depend on who owns it, and from here on the additions are exact.
INLINE void column_sum_finish(const ColumnSum *sum, const ColumnWaves *waves, Flow *flow,
                              const ColumnBatch *batch, int index) {
    double total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total += LANE_AT(sum->lanes, lane) * LANE_AT(waves->weight, lane);
    team_add(&flow->sums[batch->thread * flow->sum_count + index], total);
}
