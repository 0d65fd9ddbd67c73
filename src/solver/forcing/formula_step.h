// How long a step may be under a force's formulas in t. docs/numerics.md gives the rules.
#pragma once

#include "solver/flow/data.h"

// Both are collective.

// Shortens *dt, which may be infinite, until the group's formulas are nearly straight in time over
// a step that ends on `stop` at the latest, or that step crosses a jump and is very short.
Status formula_step_resolve(Flow *flow, int group, double stop, double *dt);

// The largest value of any force's formulas in t at `time`, at some of the grid's points.
double formula_step_peak(const Flow *flow, double time);
