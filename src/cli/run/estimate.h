// The wall time that a run still needs, from how it has gone lately.
#pragma once

#include <stdint.h>

// A run at one moment.
typedef struct {
    double seconds; // of wall time
    double time;    // simulated
    int64_t step;
    double pace; // the step that was wanted, before outputs cut it short; 0 before the first
} Milestone;

// Start from {0}.
typedef struct {
    int count;           // of milestones so far
    Milestone latest[3]; // newest first; the first milestone stands in for those still missing
    double first_seconds;
    // How often in a row the wanted step has fallen between milestones, and since what time.
    int falls;
    double falling_since;
} Journey;

// Keeps `now` if it is the first milestone, or far enough from the last.
void journey_note(Journey *journey, Milestone now);

// The seconds from `now`, which is at least a step after the first milestone, to the time `end`.
// They are the steps left at the present length, times what a step has cost lately. A step that has
// kept shrinking is taken to shrink at the same rate for as long again.
double journey_seconds_left(const Journey *journey, Milestone now, double end);
