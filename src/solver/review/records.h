// What the reviews of a flow remember. Checkpoints hold all of it, as doubles.
#pragma once

// The checks of resolution so far. A tail is the part of a field's mean squared gradient that lies
// near the cutoff.
typedef struct {
    double checks, failures;
    double first_failure, last_failure; // times
    double worst_tail, worst_time, worst_group;
} ResolutionRecord;

// One field's latest doubling in size.
typedef struct {
    double square, time; // its mean square then
    double rate;         // of its rms, since the doubling before
    double slowing;      // how many times longer this doubling took than that one
    double doublings;    // in a row, and without slowing much
    double loss_rate;    // the mean over its modes
} GrowthRecord;
