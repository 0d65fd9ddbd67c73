#include "solver/forcing/limits.h"

#include "solver/random.h"

// A force may move fluid at rest by this many cells in a step.
static const double largest_push = 0.25;
static const double peak_over_rms = 3;
// The most that a step may be, times the growth rate of a force proportional to its field.
static const double largest_gain = 0.1;
// A random force is constant during a step. That is as good as noise only to modes that remember
// longer, so this is the most that a step may be, times the rate at which they or the force forget.
static const double largest_forgetting = 0.25;
// A formula in t may stray from a straight line by this part of its amplitude: sin(t) gets dt < 0.16.
static const double largest_bend = 0.003;
// A force that fades is judged on its present size, down to this part of its largest.
static const double faintest_force = 1e-4;
static const double round_off = 1e-13; // of its values
// No step resolves a jump, so one is crossed by a step this much shorter than the others.
static const double jump_step = 1e-5;
static const double clock_resolution = 1e-11; // but the clock must still show it
// Nor does a force need resolving that moves nothing by more cells than this.
static const double negligible_push = 1e-20;
// A long step is also searched for pulses, at times that lie this part of the clock's reading
// apart. A pulse strays so far from the line that no force which passed the first test is taken for
// one.
static const double pulse_spacing = 1e-3, pulse_bend = 0.03;

enum { MIN_PROBES = 16, MAX_PROBES = 512 };

// The step in which a force of amplitude * dt^-roughness gives the largest push. A scalar's force
// pushes through its buoyancy, and so takes one more integration.
static double pushing_step(const Flow *flow, int group, double amplitude, double roughness) {
    const Equations *equations = &flow->equations;
    const int scalar = group - terms_vectors(equations->terms);
    const double push = amplitude * magnitude(equations->inverse_spacing) *
                        (scalar < 0 ? 1 : magnitude(equations->buoyancy[scalar]));
    return pow(largest_push / push, 1 / ((scalar < 0 ? 2 : 3) - roughness));
}

static double step_for_amplitude(const Flow *flow, int group, const Force *force) {
    if (force->kind == FORCE_RANDOM && !force_is_correlated(force))
        return pushing_step(flow, group, peak_over_rms * sqrt(2 * force->power), 0.5);
    const double square = force->kind == FORCE_RANDOM ? flow->forcing.history[group].strength
                                                      : flow->forcing.summary[group].mean_square;
    return pushing_step(flow, group, peak_over_rms * sqrt(square), 0);
}

// Times between the ends of a step, as parts of it.
typedef struct {
    int count;
    const double *parts; // null for evenly spaced ones
} Times;

// They are uneven, so that no period fits them all.
static const double uneven_parts[] = {0.17, 0.5, 0.79};
static const Times few_times = {COUNT_OF(uneven_parts), uneven_parts};

// The largest of each over the probes and the times.
typedef struct {
    double peak, last_peak; // of the absolute value, and of that at the step's end
    double bend;
    double highest[3], negated_lowest[3]; // by component
} Course;

static void note_value(Course *course, int component, double value) {
    course->peak = fmax(course->peak, fabs(value));
    course->highest[component] = fmax(course->highest[component], value);
    course->negated_lowest[component] = fmax(course->negated_lowest[component], -value);
}

// Half of its range. A large uniform part says nothing of how well the rest is resolved.
static double amplitude_of(const Course *course) {
    double amplitude = 0;
    for (int c = 0; c < 3; c++)
        amplitude = fmax(amplitude, (course->highest[c] + course->negated_lowest[c]) / 2);
    return amplitude;
}

static Status probe_point(const Flow *flow, const FieldSource *source, int component,
                          const Region *point, double dt, Times times, Course *course) {
    const double now = flow->clock.time;
    double first, last, value;
    TRY(source->fill(source->context, 0, component, point, now, &first));
    TRY(source->fill(source->context, 0, component, point, now + dt, &last));
    note_value(course, component, first);
    note_value(course, component, last);
    course->last_peak = fmax(course->last_peak, fabs(last));
    for (int i = 0; i < times.count; i++) {
        const double part = times.parts ? times.parts[i] : (i + 0.5) / times.count;
        TRY(source->fill(source->context, 0, component, point, now + part * dt, &value));
        note_value(course, component, value);
        course->bend = fmax(course->bend, fabs(value - (first + part * (last - first))));
    }
    return STATUS_OK;
}

// Follows a formula through a step at a fixed scatter of the grid's points, which the ranks share.
static Status probe_share(const Flow *flow, int group, const Field *field, double dt, Times times,
                          Course *course) {
    const Grid *grid = &flow->settings->grid;
    const int64_t probes = min64(MIN_PROBES + grid_size(grid) / 64, MAX_PROBES);
    for (int64_t probe = ranks_index(flow->comm); probe < probes;
         probe += ranks_count(flow->comm)) {
        double position[4];
        random_uniforms((RandomKey){.purpose = RANDOM_PROBE}, (int64_t[3]){probe}, 0, position);
        Region point = {.count = {1, 1, 1}};
        for (int axis = 0; axis < 3; axis++)
            point.start[axis] = (int64_t)(position[axis] * (double)grid->points[axis]);
        for (const FieldTerm *term = field->terms; term < field->terms + field->term_count; term++)
            for (int c = 0;
                 term->depends_on_time && c < group_components(flow->equations.terms, group); c++)
                TRY(probe_point(flow, &term->source, c, &point, dt, times, course));
    }
    return STATUS_OK;
}

static Status follow(const Flow *flow, int group, const Field *field, double dt, Times times,
                     Course *course) {
    *course = (Course){.highest = {-INFINITY, -INFINITY, -INFINITY},
.negated_lowest = {-INFINITY, -INFINITY, -INFINITY}};
    TRY(status_agree(flow->comm, probe_share(flow, group, field, dt, times, course)));
    MPI_Allreduce(MPI_IN_PLACE, course, sizeof *course / sizeof(double), MPI_DOUBLE, MPI_MAX, flow->comm);
    return STATUS_OK;
}

static bool is_straight(const Flow *flow, Course course, double dt, double allowed_bend) {
    return course.bend <= allowed_bend ||
           course.bend * magnitude(flow->equations.inverse_spacing) * dt * dt < negligible_push;
}

static Status resolve_formula(Flow *flow, int group, const Field *field, double stop, double *dt) {
    double *peak = &flow->forcing.history[group].peak;
    const double remaining = stop - flow->clock.time;
    if (isinf(*dt)) *dt = remaining;
    const double shortest = fmax(jump_step * fmax(fmin(*dt, remaining), flow->longest_step), clock_resolution * fabs(flow->clock.time));
    const double spacing = pulse_spacing * fmax(fabs(stop), remaining);
    for (;;) {
        const double trial = fmin(*dt, remaining);
        const Times many_times = {.count = (int)ceil(trial / spacing)};
        Course course, search;
        TRY(follow(flow, group, field, trial, few_times, &course));
        const double highest = fmax(*peak, amplitude_of(&course));
        const double present = fmin(highest, fmax(course.peak, faintest_force * highest));
        bool is_smooth = is_straight(flow, course, trial, largest_bend * present + round_off * course.peak);
        if (is_smooth && many_times.count > few_times.count) {
            TRY(follow(flow, group, field, trial, many_times, &search));
            is_smooth = is_straight(flow, search, trial, pulse_bend * highest + round_off * search.peak);
        }
        if ((is_smooth || trial <= shortest) &&
            trial <= pushing_step(flow, group, course.peak, 0)) {
            *peak = highest;
            return STATUS_OK;
        }
        *dt = 0.7 * trial;
    }
}

double limits_largest_gain(const Flow *flow) {
    double largest = 0;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++)
        largest = fmax(largest, fabs(force_gain(settings_of_group(flow->settings, g).force,
                                                flow->band_energy[g])));
    return largest;
}

double limits_random_rate(const Flow *flow) {
    double rate = -1;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        const Force *force = settings_of_group(flow->settings, g).force;
        if (force->kind == FORCE_RANDOM) rate = fmax(rate, flow->forcing.summary[g].loss_rate);
        if (force_is_correlated(force)) rate = fmax(rate, 1 / force->correlation_time);
    }
    return rate;
}

double limits_formula_peak(const Flow *flow, double time) {
    double peak = 0;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        const Force *force = settings_of_group(flow->settings, g).force;
        Course course;
        if (force_varying_terms(force) > 0 &&
            follow(flow, g, &force->field, time - flow->clock.time, (Times){0}, &course) == STATUS_OK)
            peak = fmax(peak, course.last_peak);
    }
    return peak;
}

double limits_onset_rate(const Flow *flow) {
    double rate = limits_largest_gain(flow);
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        const Force *force = settings_of_group(flow->settings, g).force;
        rate = fmax(rate, 1 / step_for_amplitude(flow, g, force));
        rate = fmax(rate, flow->forcing.summary[g].loss_rate);
    }
    return rate;
}

Status limits_of_forces(Flow *flow, double stop, double *dt) {
    const int groups = terms_groups(flow->equations.terms);
    *dt = fmin(*dt, largest_gain / limits_largest_gain(flow));
    if (limits_random_rate(flow) > 0) *dt = fmin(*dt, largest_forgetting / limits_random_rate(flow));
    for (int g = 0; g < groups; g++) {
        const Force *force = settings_of_group(flow->settings, g).force;
        if (force_varying_terms(force) > 0) TRY(resolve_formula(flow, g, &force->field, stop, dt));
    }
    return STATUS_OK;
}
