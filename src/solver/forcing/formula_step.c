#include "solver/forcing/formula_step.h"

#include "solver/forcing/course.h"
#include "solver/forcing/limits.h"

// A formula may stray from a straight line by this part of its amplitude: sin(t) gets dt < 0.16.
static const double largest_bend = 0.003;
// A force that fades is judged on its present size, down to this part of its largest, or of the
// force that would build its field in one step. A short kick is large, but builds little.
static const double faintest_force = 1e-4;
static const double round_off = 1e-13; // of its values
// A bend need not be resolved if it moves nothing by more cells than this.
static const double negligible_push = 1e-20;

// No step resolves a jump, so one is crossed by a step this much shorter than the others, and this
// much shorter than the time to the jumps before and after it. The clock must still show that step.
static const double part_of_step = 1e-5, part_of_pulse = 1e-4, clock_resolution = 1e-12;
// Beside a jump, a force that strays by less than this part of that jump does not jump again.
static const double bend_without_jump = 0.25;

typedef struct {
    double amplitude; // the force's largest so far
    double building;  // the field's size over the step
    double negligible;
} Straightness;

static double bend_of_a_step(const void *context, const Course *course) {
    const Straightness *rule = context;
    const double largest = fmax(rule->amplitude, course->amplitude);
    const double faintest = faintest_force * fmin(largest, rule->building);
    const double present = fmin(largest, fmax(course->peak, faintest));
    return fmax(largest_bend * present + round_off * course->peak, rule->negligible);
}

static double given_bend(const void *context, const Course *course) {
    (void)course;
    return *(const double *)context;
}

static CourseQuestion question_of(const Flow *flow, int group, double from, double to) {
    return (CourseQuestion){&flow->settings->grid,
                            &settings_of_group(flow->settings, group).force->field,
                            group_components(flow->equations.terms, group),
                            from,
                            to,
                            .allowed_bend = given_bend,
                            .allowed_peak = INFINITY};
}

// Before its start or after its end, a run's formula need not be finite.
static bool stays_within(const Flow *flow, int group, double bend, double from, double to) {
    CourseQuestion question = question_of(flow, group, from, to);
    question.context = &bend;
    Course course;
    return course_follow(&question, &course) != STATUS_OK || course.bend <= bend;
}

// Whether a step of `dt`, over which the force takes that course, may cross it as a jump.
static bool may_cross(const Flow *flow, int group, const Course *course, double dt,
                      double usual_dt) {
    const double now = flow->clock.time, reach = dt / part_of_pulse;
    if (dt <= clock_resolution * fabs(now)) return true;
    // The force begins with the run, which is a jump too, and lies at least one step back.
    if (reach > flow->longest_step) return false;
    const bool holds_pulse = course->overshoot > course->bend / 2;
    const double bend = bend_without_jump * course->bend;
    return !holds_pulse && dt <= part_of_step * usual_dt &&
           stays_within(flow, group, bend, now - reach, now) &&
           stays_within(flow, group, bend, now + dt, now + reach);
}

static Status shorten(const Flow *flow, int group, double stop, double *dt, double *amplitude) {
    const double now = flow->clock.time, remaining = stop - now;
    if (isinf(*dt)) *dt = remaining;
    const double usual_dt = fmax(fmin(*dt, remaining), flow->longest_step);
    for (;;) {
        const double trial = fmin(*dt, remaining);
        const double cells = magnitude(flow->equations.inverse_spacing) * trial * trial;
        const double size = flow->recent_change[group].size[PART_WHOLE];
        const Straightness rule = {*amplitude, size / trial, negligible_push / cells};
        CourseQuestion question =
            question_of(flow, group, now, trial == remaining ? stop : now + trial);
        question.allowed_bend = bend_of_a_step;
        question.context = &rule;
        question.allowed_peak = limits_strongest_push(flow, group, trial);
        Course course;
        TRY(course_follow(&question, &course));
        if (course.peak <= question.allowed_peak &&
            (course.bend <= bend_of_a_step(&rule, &course) ||
             may_cross(flow, group, &course, trial, usual_dt))) {
            *amplitude = fmax(*amplitude, course.amplitude);
            return STATUS_OK;
        }
        *dt = 0.7 * trial;
    }
}

Status formula_step_resolve(Flow *flow, int group, double stop, double *dt) {
    double *amplitude = &flow->forcing.history[group].peak, found[] = {*dt, *amplitude};
    TRY(ON_FIRST_RANK(flow->comm, shorten(flow, group, stop, &found[0], &found[1])));
    MPI_Bcast(found, COUNT_OF(found), MPI_DOUBLE, 0, flow->comm);
    *dt = found[0];
    *amplitude = found[1];
    return STATUS_OK;
}

double formula_step_peak(const Flow *flow, double time) {
    double peak = 0;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        CourseQuestion question = question_of(flow, g, time, time);
        question.context = &(double){INFINITY};
        Course course;
        if (course_follow(&question, &course) == STATUS_OK) peak = fmax(peak, course.peak);
    }
    MPI_Bcast(&peak, 1, MPI_DOUBLE, 0, flow->comm);
    return peak;
}
