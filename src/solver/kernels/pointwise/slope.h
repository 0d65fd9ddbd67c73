// One mode's way from the transformed products to its slope, and from a stage to the transforms.
#pragma once

#include "solver/flow/stage.h"
#include "solver/kernels/pointwise/linear.h"
#include "solver/kernels/pointwise/products.h"

// One mode of every field, in each of the flow's arrays.
typedef struct {
    Cell *buffer; // the plane sweep's outputs come in, and the next stage goes out
    Cell *state, *sum;
    Cell *stored, *force; // null where they are not kept
    Cell products_shift, stage_shift;
    bool shifted;
} Mode;

// The rate of change of every field, without its losses and not yet projected.
INLINE void mode_slope(Terms terms, const Equations *equations, const Stage *stage,
                       const Wavevector *w, const Mode *mode, Cell *slope) {
    flux_divergences(terms, w->k, mode->buffer, slope);
    UNROLLED_FEW for (int field = 0; field < terms_fields(terms); field++) {
        Cell value = cell_scale(splat((Real)-equations->normalization), cell_load(&slope[field]));
        if (mode->shifted) value = cell_multiply(value, cell_conjugate(mode->products_shift));
        if (mode->force) value = cell_add(value, cell_load(&mode->force[field]));
        cell_store(&slope[field], value);
    }
    if (!mode->stored) return;
    if (equations->coupled) add_couplings(terms, equations, w, mode->stored, slope);
    for (int g = 0; g < terms_groups(terms); g++) {
        if (!equations->groups[g].has_gain) continue;
        const Lane gain = within_band(&equations->groups[g], w, splat((Real)stage->gain[g]));
        UNROLLED_FEW for (int c = 0; c < group_components(terms, g); c++) {
            const int field = group_first_field(terms, g) + c;
            cell_store(&slope[field], cell_madd(gain, mode->stored[field], slope[field]));
        }
    }
}

// Adds Stage.weight times the slope to the sum, which the first stage starts afresh.
INLINE void add_slope(Terms terms, const Equations *equations, const Stage *stage,
                      const Wavevector *w, const Mode *mode) {
    Cell slope[MAX_FIELDS];
    mode_slope(terms, equations, stage, w, mode, slope);
    UNROLLED_FEW for (int field = 0; field < terms_fields(terms); field++) {
        const Cell before = stage->first ? cell_zero() : cell_load(&mode->sum[field]);
        cell_store(&mode->sum[field], cell_madd(splat((Real)stage->weight), slope[field], before));
    }
}

// Hands one field of a stage to the inverse transforms.
INLINE void put_out(const Mode *mode, int field, Cell value) {
    if (mode->stored) cell_store(&mode->stored[field], value);
    cell_store(&mode->buffer[field],
               mode->shifted ? cell_multiply(value, mode->stage_shift) : value);
}

INLINE void load_mode(Terms terms, const Stage *stage, const Mode *mode) {
    for (int field = 0; field < terms_fields(terms); field++) {
        const bool is_magnetic = field >= terms.dims && field < terms_first_scalar(terms);
        put_out(mode, field,
                is_magnetic && stage->without_magnetic ? cell_zero()
                                                       : cell_load(&mode->state[field]));
    }
}
