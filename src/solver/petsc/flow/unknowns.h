// A flow's fields as one vector of independent reals, whose length is the fields' rms.
//
// Each kept mode gives a complex coefficient for each scalar, and dims - 1 for each vector: its
// parts across k. They carry a factor sqrt(2), as the opposite mode is left out. The box means
// follow no constraint and are listed as they are. There is no padding, so every vector of this
// length is a real, solenoidal and truncated state.
#pragma once

#include "solver/kernels/kernels.h"

typedef struct Unknowns {
    const struct PackingKernels *kernels;
    int64_t *starts; // of each of this rank's columns, and then the count
    int64_t count;   // on this rank
    uint8_t *groups; // of each unknown; null until unknowns_list_groups

    // What the kernels work on.
    const double *in;
    double *out;
    bool with_losses;
    const double *by_group; // null for the loss rates
} Unknowns;

// The context is the Flow.
typedef struct PackingKernels {
    ColumnKernel *pack, *unpack; // the state
    ColumnKernel *load;          // puts `in` out as a stage
    ColumnKernel *slope;         // adds Stage.weight times the slope to `out`
    ColumnKernel *fill;
} PackingKernels;

// Complex coefficients a mode.
static inline int terms_coefficients(Terms terms) {
    return terms_fields(terms) - terms_vectors(terms);
}

// A column that holds kx = 0 starts with that line's reals: none if the column before holds their
// conjugates, and for ky = 0 the means and the positive half.
static inline int64_t unknowns_on_axis(const Flow *flow, int64_t index) {
    const Column column = sweeps_columns(flow->sweeps)[index];
    if (column.first_x > 0 || mode_at(column.middle) < 0) return 0;
    const Terms terms = flow->equations.terms;
    const int64_t modes = sweeps_lane_modes(flow->sweeps, index, 0);
    return column.middle == 0 ? terms_fields(terms) + (modes - 1) * terms_coefficients(terms)
                              : 2 * modes * terms_coefficients(terms);
}

// How many there are on all ranks together: exactly if the kept modes form a box, else roughly.
double unknowns_estimate(const ModeSet *modes, Terms terms);

// Not collective. Sets Flow.unknowns.
Status unknowns_create(Flow *flow);

// Not collective. From and to the flow's state.
void unknowns_pack(Flow *flow, double *values);
void unknowns_unpack(Flow *flow, const double *values);

// Not collective. Gives each unknown its group's value or, with none, its loss rate.
void unknowns_fill(Flow *flow, const double *by_group, double *values);

// Not collective. Sets Unknowns.groups, which the next two need. Overwrites the vector `scratch`.
Status unknowns_list_groups(Flow *flow, double *scratch);

// Not collective. Multiplies each unknown by its group's factor. `out` may be `in`.
void unknowns_scale(const Flow *flow, const double *factors, const double *in, double *out);

// Collective. The length of each group's part of a vector.
void unknowns_lengths(const Flow *flow, const double *values, double lengths[MAX_GROUPS]);

// Collective. The rate of change of `values` at `time`, and this rank's largest sum of |u_i| / dx_i
// in them. The flow's state is not touched.
Status unknowns_slope(Flow *flow, double time, bool with_losses, const double *values,
                      double *slope, double *speed);
