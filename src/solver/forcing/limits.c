#include "solver/forcing/limits.h"

#include "solver/forcing/formula_step.h"

// A force may move fluid at rest by this many cells in a step.
static const double largest_push = 0.25;
static const double peak_over_rms = 3;
// The most that a step may be, times the growth rate of a force proportional to its field.
static const double largest_gain = 0.1;
// A random force is constant during a step. That is as good as noise only to modes that remember
// longer, so this is the most that a step may be, times the rate at which they or the force forget.
static const double largest_forgetting = 0.25;

// A force moves fluid at rest by this many cells, times its amplitude and a power of the time. A
// scalar's force pushes through its buoyancy, and so takes one more integration.
typedef struct {
    double cells, power;
} Push;

static Push push_of(const Flow *flow, int group) {
    const Equations *equations = &flow->equations;
    const int scalar = group - terms_vectors(equations->terms);
    const double cells = magnitude(equations->inverse_spacing);
    return scalar < 0 ? (Push){cells, 2}
                      : (Push){cells * magnitude(equations->buoyancy[scalar]), 3};
}

double limits_strongest_push(const Flow *flow, int group, double dt) {
    const Push push = push_of(flow, group);
    return push.cells > 0 ? largest_push / (push.cells * pow(dt, push.power)) : INFINITY;
}

// The step in which a force of amplitude * dt^-roughness gives the largest push.
static double pushing_step(const Flow *flow, int group, double amplitude, double roughness) {
    const Push push = push_of(flow, group);
    return pow(largest_push / (amplitude * push.cells), 1 / (push.power - roughness));
}

static double step_for_amplitude(const Flow *flow, int group, const Force *force) {
    if (force->kind == FORCE_RANDOM && !force_is_correlated(force))
        return pushing_step(flow, group, peak_over_rms * sqrt(2 * force->power), 0.5);
    const double square = force->kind == FORCE_RANDOM ? flow->forcing.history[group].strength
                                                      : flow->forcing.summary[group].mean_square;
    return pushing_step(flow, group, peak_over_rms * sqrt(square), 0);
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
    if (limits_random_rate(flow) > 0)
        *dt = fmin(*dt, largest_forgetting / limits_random_rate(flow));
    for (int g = 0; g < groups; g++) {
        const Force *force = settings_of_group(flow->settings, g).force;
        if (force_varying_terms(force) > 0) TRY(formula_step_resolve(flow, g, stop, dt));
    }
    return STATUS_OK;
}
