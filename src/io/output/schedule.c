#include "io/output/schedule.h"

#include <math.h>

bool schedule_is_on(const Schedule *schedule) {
    return schedule->every > 0 || schedule->steps > 0;
}

bool time_has_reached(double time, double mark) {
    return time >= mark || clock_same_time(time, mark);
}

Status schedule_check(const Schedule *schedule, const char *name, double from, double to) {
    const double largest = fmax(fabs(from), fabs(to));
    if (schedule->every == 0 || schedule->every >= 1e-12 * largest) return STATUS_OK;
    return FAIL(STATUS_INPUT, "the interval of %s, %g, is lost in the round-off of times near %g",
                name, schedule->every, largest);
}

static double next_multiple(double every, double time, bool time_counts) {
    if (fabs(time) > 0x1p50 * every) return INFINITY; // a start far beyond any end
    for (int64_t count = (int64_t)floor(time / every);; count++) {
        const double multiple = clock_multiple(0, count, every);
        if (clock_same_time(multiple, time) ? time_counts : multiple > time) return multiple;
    }
}

Alarm alarm_set(const Schedule *schedule, double time) {
    const double from = fmax(time, schedule->start);
    return (Alarm){*schedule,
                   schedule->every > 0 ? next_multiple(schedule->every, from, true) : INFINITY};
}

double alarm_slack(const Alarm *alarm, const Clock *clock) {
    const double every = alarm->schedule.every;
    return clock->pace > 0 ? fmin(clock_sliver * clock->pace, 1e-3 * every) : 1e-6 * every;
}

bool alarm_rings(Alarm *alarm, const Clock *clock) {
    const Schedule *schedule = &alarm->schedule;
    if (schedule->steps > 0)
        return clock->step % schedule->steps == 0 && time_has_reached(clock->time, schedule->start);
    if (!time_has_reached(clock->time + alarm_slack(alarm, clock), alarm->next)) return false;
    alarm->next = next_multiple(schedule->every, fmax(clock->time, alarm->next), false);
    return true;
}
