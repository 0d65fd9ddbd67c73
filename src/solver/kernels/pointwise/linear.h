// The linear terms, for one mode.
#pragma once

#include "fft/kernels/lane.h"
#include "solver/flow/equations.h"

typedef struct {
    Lane k[3];
    Lane squared, inverse_squared; // the inverse is 0 for the mean
} Wavevector;

INLINE Wavevector wavevector(Lane kx, Lane ky, Lane kz) {
    const Lane squared = madd(kz, kz, madd(ky, ky, kx * kx));
    return (Wavevector){{kx, ky, kz}, squared, lane_select(squared > 0, 1 / squared, splat(0))};
}

INLINE Cell derivative(const Wavevector *w, int axis, Cell value) {
    return cell_scale(w->k[axis], cell_times_i(value));
}

INLINE Lane mean_product(const Cell *a, const Cell *b, int components) {
    Lane product = cell_dot(a[0], b[0]);
    for (int c = 1; c < components; c++)
        product += cell_dot(a[c], b[c]);
    return product;
}

INLINE Lane mean_square(const Cell *fields, int components) {
    return mean_product(fields, fields, components);
}

// A sum over the modes of a column.
typedef struct {
    WideLane lanes;
} ColumnSum;

INLINE void column_sum_add(ColumnSum *sum, Lane term) {
    sum->lanes += LANE_CONVERT(term, WideLane);
}

INLINE Cell dot_with_k(int dims, const Wavevector *w, const Cell *vector) {
    Cell sum = cell_scale(w->k[0], vector[0]);
    UNROLLED for (int i = 1; i < dims; i++) sum = cell_madd(w->k[i], vector[i], sum);
    return sum;
}

// Removes the gradient part.
INLINE void project(int dims, const Wavevector *w, Cell *vector) {
    const Cell along = cell_scale(w->inverse_squared, dot_with_k(dims, w, vector));
    UNROLLED for (int i = 0; i < dims; i++) vector[i] = cell_madd(-w->k[i], along, vector[i]);
}

// Leaves a scalar as it is.
INLINE void project_group(int components, const Wavevector *w, Cell *fields) {
    if (components == 3) project(3, w, fields);
    if (components == 2) project(2, w, fields);
}

INLINE Lane power_loss_rate(RootLoss loss, const Wavevector *w) {
    const Lane base = (Real)loss.root * (loss.power < 0 ? w->inverse_squared : w->squared);
    Lane rate = base;
    for (int n = loss.power < 0 ? -loss.power : loss.power; n > 1; n--)
        rate *= base;
    return rate;
}

INLINE Lane loss_rate(const Group *group, const Wavevector *w) {
    Lane rate = madd(splat((Real)group->diffusivity), w->squared, splat((Real)group->drag));
    if (group->hyper.power != 0) rate += power_loss_rate(group->hyper, w);
    if (group->hypo.power != 0) rate += power_loss_rate(group->hypo, w);
    return rate;
}

// `value` in the lanes that lie in the group's band, and 0 in the others.
INLINE Lane within_band(const Group *group, const Wavevector *w, Lane value) {
    const Lane outside =
        lane_max((Real)group->band[0] - w->squared, w->squared - (Real)group->band[1]);
    return lane_select(outside > 0, splat(0), value);
}

// Adds rotation, beta, buoyancy and the scalars' mean gradients. None acts on the mean velocity.
INLINE void add_couplings(Terms terms, const Equations *equations, const Wavevector *w,
                          const Cell *fields, Cell *slope) {
    const Lane varying = lane_select(w->squared > 0, splat(1), splat(0));
    if (terms.dims == 3 && equations->rotating) {
        UNROLLED for (int i = 0; i < 3; i++) {
            const int j = (i + 1) % 3, l = (i + 2) % 3;
            slope[i] = cell_madd(varying * (Real)(2 * equations->rotation[l]), fields[j], slope[i]);
            slope[i] =
                cell_madd(varying * (Real)(-2 * equations->rotation[j]), fields[l], slope[i]);
        }
    }
    if (terms.dims == 2 && equations->beta != 0) {
        const Cell stream =
            cell_scale(w->inverse_squared * (Real)equations->beta, cell_times_i(fields[1]));
        slope[0] = cell_madd(-w->k[1], stream, slope[0]);
        slope[1] = cell_madd(w->k[0], stream, slope[1]);
    }
    for (int s = 0; s < terms.scalars; s++) {
        const int field = terms_first_scalar(terms) + s;
        const Cell scalar = cell_load(&fields[field]);
        Cell change = cell_load(&slope[field]);
        UNROLLED for (int i = 0; i < terms.dims; i++) {
            cell_store(&slope[i],
                       cell_madd(varying * (Real)equations->buoyancy[s][i], scalar, slope[i]));
            change = cell_madd(splat((Real)-equations->gradient[s][i]), fields[i], change);
        }
        cell_store(&slope[field], change);
    }
}
