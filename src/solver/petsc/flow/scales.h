// The scales on which Newton's method treats each group: one vector or one scalar.
//
// Groups have units of their own, so one norm over all of them would see only the largest. Each is
// judged against the terms of its own equation, and the solver works on fields and rates of change
// that are divided by each group's scale.
#pragma once

#include "solver/flow/means.h"

// The rms of each group's rate of change and of its linear losses, and the state's means.
typedef struct {
    double change[MAX_GROUPS], losses[MAX_GROUPS];
    Means means;
} Iterate;

// `field`, `change` and `terms` are positive.
typedef struct {
    double field[MAX_GROUPS];  // of the unknowns, which sets the length of a difference
    double change[MAX_GROUPS]; // of their rate of change, in linear solves and the line search
    double terms[MAX_GROUPS];  // a group's residual is its rate of change over this
    double noise[MAX_GROUPS];  // the likely round-off in that rate, from terms that cancel
    // Whether `terms` stands for the round-off of larger terms, which hides the group's own.
    bool is_round_off[MAX_GROUPS];
    // At which the velocity responds. It stands in for a loss rate of zero, where a much smaller
    // number would turn the round-off in a force's mean into a mean flow.
    double flow_rate;
} Scales;

// Not collective. `peaks` holds each group's largest terms so far in the search, and starts at 0.
Scales scales_of_iterate(const Flow *flow, const Iterate *iterate, double peaks[MAX_GROUPS]);
