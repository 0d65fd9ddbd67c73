// How long a step may be. docs/numerics.md lists the bounds.
#pragma once

#include "solver/flow/data.h"

// Collective. The clock after the next step, given the state's largest sum of |u_i| / dx_i over all
// ranks. Under PETSc this is the step for a scheme that has no error estimate, or none yet.
Status pace_next_step(Flow *flow, double speed, double stop, Clock *next);
