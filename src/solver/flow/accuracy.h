// The accurate step: error control for the built-in schemes. docs/numerics.md gives the method.
#pragma once

#include "solver/flow/data.h"

// Refuses a time.tolerance that the precision cannot meet.
Status accuracy_check(const Stepping *stepping, Precision precision);

// The angle by which a step may turn an undamped wave in a PART_*, at this time.tolerance.
double accuracy_turn(const Stepping *stepping, int part);

// Whether the automatic step that leads to `next` is to estimate its error.
bool accuracy_wants_estimate(const Flow *flow, const Clock *next);

// Collective. After a step that has estimated its error, sets Flow.proposed_step and
// Flow.recent_change.
void accuracy_propose_step(Flow *flow);
