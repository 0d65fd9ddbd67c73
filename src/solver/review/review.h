// What is judged every few steps, from the state's means. The results are the same on every rank.
#pragma once

#include "solver/flow/means.h"

// Adds a check to Flow.resolution, and warns, once in a process, if it fails.
void resolution_review(Flow *flow, Means means);

// Logs Flow.resolution, with one more check that it does not keep.
void resolution_log(Flow *flow, Means means);

// Follows each field's doublings, for flow_check_growth.
void growth_review(Flow *flow, Means means);

// For a flow that has blown up. Fails with the cause if its own physics took a field that far.
Status growth_explain_overflow(const Flow *flow);

// The rms of the round-off that the slopes of a step with that dt and CFL number add to one group,
// given the rms of every group.
double rounding_of_step(const Flow *flow, const Clock *clock, const double *rms, int group);

// Warns, once in a process, where single precision cannot follow the flow. `is_last` if the
// job ends with this state.
void rounding_review(Flow *flow, Means means, bool is_last);
