#include "cli/run/estimate.h"

#include <math.h>
#include <stdbool.h>

// Milestones lie this many steps apart, which averages over steps that outputs cut short, and this
// part of the wall time so far, which averages over the outputs' own cost.
enum { LEAST_STEPS = 16 };
static const double least_seconds = 0.5, least_part = 0.1;

// A step shrinks if it falls by this factor between milestones, and keeps shrinking if it does so
// this many times in a row.
static const double telling_fall = 1.01;
enum { LEAST_FALLS = 3 };

void journey_note(Journey *journey, Milestone now) {
    if (journey->count == 0) {
        *journey = (Journey){1, {now, now, now}, now.seconds, .falling_since = now.time};
        return;
    }
    const Milestone last = journey->latest[0];
    const double wait = fmax(least_seconds, least_part * (now.seconds - journey->first_seconds));
    if (now.step - last.step < LEAST_STEPS || now.seconds - last.seconds < wait) return;
    const bool has_fallen = isfinite(last.pace) && last.pace > telling_fall * now.pace;
    journey->falls = has_fallen ? journey->falls + 1 : 0;
    if (!has_fallen) journey->falling_since = now.time;
    journey->latest[2] = journey->latest[1];
    journey->latest[1] = last;
    journey->latest[0] = now;
    journey->count++;
}

// The wanted step has fallen like exp(-rate t) for `duration`. Both are 0 if it has not.
typedef struct {
    double rate, duration;
} Trend;

static Trend find_trend(const Journey *journey, Milestone now) {
    if (journey->falls < LEAST_FALLS || now.pace > telling_fall * journey->latest[0].pace)
        return (Trend){0};
    const Milestone before = journey->latest[2];
    return (Trend){log(before.pace / now.pace) / (now.time - before.time),
                   now.time - journey->falling_since};
}

// The steps over `span`, if each is the shorter of `step` and a `pace` that follows the trend.
static double count_steps(double span, double step, double pace, Trend trend) {
    if (trend.rate == 0) return span / step;
    const double until = fmin(span, trend.duration);
    const double from = fmin(until, log(pace / step) / trend.rate);
    const double fall = trend.rate * (until - from);
    return (from + expm1(fall) / trend.rate + (span - until) * exp(fall)) / step;
}

double journey_seconds_left(const Journey *journey, Milestone now, double end) {
    const Milestone before = journey->latest[1];
    const double steps = (double)(now.step - before.step);
    const double step = fmin((now.time - before.time) / steps, now.pace);
    return count_steps(fmax(0, end - now.time), step, now.pace, find_trend(journey, now)) *
           (now.seconds - before.seconds) / steps;
}
