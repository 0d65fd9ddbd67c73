// Refusals of a flow's parent and times, which are made before any grid is allocated.
#pragma once

#include "io/case/case.h"
#include "io/checkpoint/checkpoint.h"

// Collective. Opens what initial.from names. Close it whatever the outcome.
Status preflight_open_parent(const Case *job, MPI_Comm comm, Checkpoint *parent);

// Refuses an end or a schedule that cannot be kept from `time` on, where `state` stands.
Status preflight_check_times(const Case *job, double time, const char *state);
