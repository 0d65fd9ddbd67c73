// Turning the fields that users describe into modes.
#pragma once

#include "solver/inputs/cutoff.h"
#include "solver/kernels/kernels.h"

// Sums over the components and terms.
typedef struct {
    double sampled, kept; // variances, before and after truncation
    double mean;
} Sampling;

// A group's initial field and its formula force, with their keys.
NamedField initial_named_start(const FlowSettings *settings, int group);
NamedField initial_named_force(const FlowSettings *settings, int group);

Cutoff initial_cutoff(const Flow *flow);

// Collective. Adds the field's sampled terms, either those that vary in time or the others, to the
// first `components` of the target, through `sweeps`: the flow's own, or others with its columns.
Status initial_add_sampled(Target target, int components, const Field *field, bool varying,
                           double time, Sweeps *sweeps, Sampling *sampling);

// Collective. Adds the field's random terms, and warns of any that the grid cuts short.
Status initial_add_random(Target target, NamedField field);

// Gives the target the fields that it has in `from`, or with none zeros.
void initial_assign(Target target, const ModeArray *from);

// Whether truncation has taken a noticeable part.
bool initial_is_truncated(Sampling sampling);

// Warns if truncation or projection takes a noticeable part of a field, which has these `means`
// between the two, and returns whether it did. A formula that `is_flawed` has had the survey's
// warning, so what its flaw alone would cause is not told again.
bool initial_warn_of_removal(const Flow *flow, NamedField field, bool is_flawed, Sampling sampling,
                             const double means[MEANS_PER_GROUP]);
