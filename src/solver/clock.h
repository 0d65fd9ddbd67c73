// Simulated time. It is computed from counts, so it neither drifts nor leaves a sliver of a step.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double time;
    int64_t step;
    double dt;     // of the step just taken; 0 before the first
    double cfl;    // of the step just taken
    double pace;   // the step that was wanted then, before any shortening
    double anchor; // fixed steps count from this time,
    int64_t steps_since_anchor;
} Clock;

// No step is shorter than this part of the step that is wanted, if that can be helped.
static const double clock_sliver = 0.01;

// origin + count * interval, or the 15-digit decimal within round-off of that, so that 3 * 0.1 is
// the 0.3 that users type and 1/3 stays whole.
double clock_multiple(double origin, int64_t count, double interval);

// Whether two times differ by round-off only.
bool clock_same_time(double a, double b);

// The clock after one step of at most `wanted`, which ends exactly on `stop` if it gets there.
// Where less than two steps are left, one that is not `fixed` goes half of the way. A fixed one is
// stretched in place of leaving a sliver.
Clock clock_advanced(const Clock *clock, double wanted, bool fixed, double stop);
