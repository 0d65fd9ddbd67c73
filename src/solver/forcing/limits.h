// How short a step the forces ask for. docs/numerics.md lists the bounds.
#pragma once

#include "solver/flow/data.h"

// Collective, with the state loaded. Shortens *dt, which may be infinite, until it resolves what no
// error estimate foresees of the forces, over a step that ends on `stop` at the latest.
Status limits_of_forces(Flow *flow, double stop, double *dt);

// The largest factor of a force proportional to its field, with the state loaded.
double limits_largest_gain(const Flow *flow);

// The fastest rate at which the forces would change a fluid at rest.
double limits_onset_rate(const Flow *flow);

// The fastest rate at which a random force, or the modes that it drives, forget; -1 without one.
double limits_random_rate(const Flow *flow);

// The largest force on the group that moves fluid at rest no further in `dt` than a step may.
double limits_strongest_push(const Flow *flow, int group, double dt);
