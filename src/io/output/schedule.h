// When something is due. That depends on the clock alone, never on what happened before, so a
// resumed run needs nothing saved and a changed schedule simply takes over.
#pragma once

#include "io/case/case.h"

typedef struct {
    Schedule schedule;
    double next; // the first multiple of `every` that is still to come; infinite without one
} Alarm;

bool schedule_is_on(const Schedule *schedule);

// Whether `time` is at or past `mark`, round-off aside.
bool time_has_reached(double time, double mark);

// Refuses an interval so short that times from `from` to `to` cannot tell its multiples apart.
Status schedule_check(const Schedule *schedule, const char *name, double from, double to);

// `time` itself is still to come.
Alarm alarm_set(const Schedule *schedule, double time);

// How far from its time an alarm may ring, so that two which nearly coincide can share a state
// instead of leaving a sliver of a step between them.
double alarm_slack(const Alarm *alarm, const Clock *clock);

// Whether the state at `clock` is due. Ask once for each state.
bool alarm_rings(Alarm *alarm, const Clock *clock);
