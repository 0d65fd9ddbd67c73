// How far a run has got: a bar on a terminal, and plain lines, ever rarer, in logs.
#pragma once

#include "cli/run/estimate.h"
#include "solver/clock.h"

typedef struct {
    double from, to;
    Milestone first, last; // when this process began, and at the last line
    Journey journey;
    double next_bar, next_line;
} Progress;

// The run as a whole goes from time `from` to `to`.
Progress progress_create(double from, double to, const Clock *clock);

// Cheap enough for every step.
void progress_update(Progress *progress, const Clock *clock);
