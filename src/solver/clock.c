#include "solver/clock.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double clock_multiple(double origin, int64_t count, double interval) {
    const double span = (double)count * interval, sum = origin + span;
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", sum);
    const double decimal = strtod(digits, NULL);
    return fabs(decimal - sum) <= 2 * DBL_EPSILON * (fabs(origin) + fabs(span)) ? decimal : sum;
}

bool clock_same_time(double a, double b) {
    return a == b || fabs(a - b) <= 2e-14 * fmin(fabs(a), fabs(b));
}

Clock clock_advanced(const Clock *clock, double wanted, bool fixed, double stop) {
    Clock next = *clock;
    next.step++;
    next.dt = next.pace = wanted;
    if (fixed && wanted == clock->pace) {
        next.steps_since_anchor++;
    } else {
        next.anchor = clock->time;
        next.steps_since_anchor = 1;
    }
    const double remaining = stop - clock->time;
    if (!fixed && remaining > wanted && remaining < 2 * wanted) next.dt = remaining / 2;
    next.time = fixed ? clock_multiple(next.anchor, next.steps_since_anchor, wanted)
                      : clock->time + next.dt;

    if (clock_same_time(next.time, stop)) {
        next.time = stop;
    } else if (next.time > stop - clock_sliver * next.dt) {
        next.dt = remaining;
        next.time = next.anchor = stop;
        next.steps_since_anchor = 0;
    }
    return next;
}
