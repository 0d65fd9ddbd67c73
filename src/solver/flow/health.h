// Whether the state has blown up, and the regular review of how it is doing.
#pragma once

#include "solver/flow/means.h"

// Collective. As flow_check_health, and keeps the state's means.
Status health_measure(Flow *flow, Means means);

// Fails if the state's largest sum of |u_i| / dx_i is not finite, or has begun to explode, which
// shows some steps before anything overflows.
Status health_check_speed(const Flow *flow, double speed);

// The failure that says what to change. `symptom` completes "the flow blew up: ...".
Status health_blew_up(const Flow *flow, const char *symptom);

// Whether the state at that clock is to be reviewed. No output or checkpoint has a say in that.
bool health_is_due(const Clock *clock);

// Collective. As flow_check_health, and follows the state's resolution, growth and rounding.
Status health_review(Flow *flow);
