#include "cli/run/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/timer.h"
#include "cli/console.h"
#include "cli/describe.h"

// In seconds.
#define BAR_INTERVAL 0.1
#define SHORTEST_LINE_INTERVAL 2.0
#define LONGEST_LINE_INTERVAL 300.0

enum { BAR_CELLS = 24 };

static Milestone milestone_at(const Clock *clock, double now) {
    return (Milestone){now, clock->time, clock->step, clock->pace};
}

Progress progress_create(double from, double to, const Clock *clock) {
    const Milestone first = milestone_at(clock, timer_now());
    Progress progress = {.from = from,
                         .to = to,
                         .first = first,
                         .last = first,
                         .next_bar = first.seconds + BAR_INTERVAL,
                         .next_line = first.seconds + SHORTEST_LINE_INTERVAL};
    journey_note(&progress.journey, first);
    return progress;
}

static double fraction_done(const Progress *progress, const Clock *clock) {
    return fmin(1, (clock->time - progress->from) / (progress->to - progress->from));
}

static Phrase time_left(const Progress *progress, const Clock *clock, double now) {
    return describe_seconds(
        ceil(journey_seconds_left(&progress->journey, milestone_at(clock, now), progress->to)));
}

static void show_bar(const Progress *progress, const Clock *clock, double now, int columns) {
    const double fraction = fraction_done(progress, clock);
    char cells[BAR_CELLS + 1] = "", bar[256];
    for (int i = 0; i < BAR_CELLS; i++)
        cells[i] = i < (int)(fraction * BAR_CELLS) ? '#' : '-';
    snprintf(bar, sizeof bar, "[%s] %3d%%  %s left  t = %.5g  step %" PRId64, cells,
             (int)(100 * fraction), time_left(progress, clock, now).text, clock->time, clock->step);
    bar[min64(columns, sizeof bar) - 1] = '\0'; // a bar that wraps cannot be redrawn
    console_show_bar(bar);
}

static void log_line(const Progress *progress, const Clock *clock, double now) {
    const double steps = (double)(clock->step - progress->last.step);
    char line[320];
    snprintf(line, sizeof line,
             "%3d%%  step %-7" PRId64 " t = %-9.6g dt = %-9.3g CFL %.2f  %s a step, %s left",
             (int)(100 * fraction_done(progress, clock)), clock->step, clock->time, clock->dt,
             clock->cfl, describe_seconds((now - progress->last.seconds) / steps).text,
             time_left(progress, clock, now).text);
    console_log_progress(line);
}

void progress_update(Progress *progress, const Clock *clock) {
    const double now = timer_now();
    if (now < progress->next_bar) return;
    progress->next_bar = now + BAR_INTERVAL;
    journey_note(&progress->journey, milestone_at(clock, now));
    const int columns = console_columns();
    if (columns > 0) show_bar(progress, clock, now, columns);
    if (now < progress->next_line) return;
    log_line(progress, clock, now);
    const double interval = (now - progress->first.seconds) / 4;
    progress->next_line = now + fmin(fmax(interval, SHORTEST_LINE_INTERVAL), LONGEST_LINE_INTERVAL);
    progress->last = milestone_at(clock, now);
}
