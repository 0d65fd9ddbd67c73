#include "solver/flow/pace.h"

#include <math.h>

#include "base/log.h"
#include "solver/flow/accuracy.h"
#include "solver/flow/health.h"
#include "solver/forcing/limits.h"

// In a step, the shortest kept wave turns by this many radians for each unit of the CFL number.
static const double turn_per_cfl = 2 * PI / 3;
// Waves of rotation, beta and buoyancy get this part of the stable turn. Their frequency also
// bounds the growth of an instability that is still too faint for the estimate to see.
static const double wave_share = 1. / 3;
// One step may turn the shortest wave by this many accurate turns, and stay within the tolerance.
static const double first_allowance = 3;
// A step cannot be redone, so each is at most this much longer than the last.
static const double most_growth = 1.25;
// PETSc's steps without an estimate get this part of rk4's stable CFL number, and this turn at
// every other rate.
static const double unguided_share = 0.6, unguided_turn = 0.1;

static double stable_cfl(const Flow *flow) {
    return stepping_stable_cfl(flow->settings->stepping.scheme, flow->settings->grid.dealias);
}

// The angle by which a stable step may turn the fastest wave.
static double stable_turn(const Flow *flow) {
    return turn_per_cfl * stepping_stable_cfl(flow->settings->stepping.scheme, DEALIAS_TWO_THIRDS);
}

// Buoyancy also makes waves, or overturns, on a scalar's own gradients.
static double wave_frequency(Flow *flow) {
    const Equations *equations = &flow->equations;
    const Terms terms = equations->terms;
    const double linear = equations_wave_frequency(equations);
    if (!equations_have_buoyancy(equations)) return linear;
    Means means;
    flow_measure(flow, flow->state, means);
    double squared = linear * linear;
    for (int s = 0; s < terms.scalars; s++)
        squared += magnitude(equations->buoyancy[s]) *
                   sqrt(means[terms_vectors(terms) + s][MEAN_GRADIENT]);
    return sqrt(squared);
}

// The fastest rate, advection aside, at which the state can be expected to change. A loss too fast
// for the clock's digits is over within a step, which takes it exactly.
static double foreseen_rate(Flow *flow, double frequency) {
    Means means;
    flow_measure(flow, flow->state, means);
    const int groups = terms_groups(flow->equations.terms);
    double rate = fmax(frequency, limits_onset_rate(flow)), k_squared = 0;
    for (int g = 0; g < groups; g++)
        k_squared = fmax(k_squared, means_ratio(means[g][MEAN_GRADIENT], means[g][MEAN_VARIANCE]));
    for (int g = 0; g < groups; g++) {
        const Group *group = &flow->equations.groups[g];
        rate = fmax(rate, means_ratio(means_loss(group, means[g]), means[g][MEAN_SQUARE]));
        rate = fmax(rate, group->diffusivity * k_squared); // on what other fields feed into it
    }
    return fmin(rate, 1e9 / fabs(flow->clock.time));
}

static double guided_step(Flow *flow, double speed) {
    const Stepping *stepping = &flow->settings->stepping;
    const double frequency = wave_frequency(flow);
    const double advection = stable_turn(flow) * speed / stable_cfl(flow); // as a frequency
    const double stable = stable_turn(flow) / (advection + frequency / wave_share);
    if (flow->proposed_step > 0) return fmin(stable, flow->proposed_step);
    // The first step has no estimate to go by, so it is accurate for the fastest change there can
    // be.
    const double rate = fmax(advection / first_allowance, foreseen_rate(flow, frequency));
    return fmin(stable, accuracy_turn(stepping, PART_WHOLE) / rate);
}

static double unguided_step(Flow *flow, double speed) {
    const double dt = unguided_turn / foreseen_rate(flow, wave_frequency(flow));
    return flow->settings->stepping.cfl > 0 ? dt
                                            : fmin(dt, unguided_share * stable_cfl(flow) / speed);
}

static Status automatic_step(Flow *flow, double speed, double stop, double *dt) {
    const Stepping *stepping = &flow->settings->stepping;
    TRY(forcing_sample(flow, flow->clock.time));
    *dt = flow->bridge ? unguided_step(flow, speed) : guided_step(flow, speed);
    // A step that an output has cut to under half says too little to lengthen the next.
    const Clock *clock = &flow->clock;
    if (clock->pace > 0)
        *dt = fmin(*dt, clock->pace * (2 * clock->dt >= clock->pace ? most_growth : 1));
    if (stepping->cfl > 0) *dt = fmin(*dt, stepping->cfl / speed);
    if (stepping->max_dt > 0) *dt = fmin(*dt, stepping->max_dt);
    return limits_of_forces(flow, stop, dt);
}

static void warn_of_fixed_step(Flow *flow, const Clock *next) {
    const double amplification = next->dt * limits_largest_gain(flow);
    if (next->cfl > 1.25 * stable_cfl(flow))
        log_warning(
            "time.dt gives a CFL number of %.3g at t = %.6g, which may be unstable; %.3g is safe",
            next->cfl, flow->clock.time, stable_cfl(flow));
    else if (amplification > 1)
        log_warning("time.dt is too long for the force at t = %.6g: its growth rate times dt is "
                    "%.3g. Remove time.dt, or start with more energy in the band",
                    flow->clock.time, amplification);
    else
        return;
    flow->warned_of_step = true;
}

Status pace_next_step(Flow *flow, double speed, double stop, Clock *next) {
    TRY(health_check_speed(flow, speed));
    const bool fixed = flow->settings->stepping.dt > 0;
    double wanted = flow->settings->stepping.dt;
    if (!fixed) TRY(automatic_step(flow, speed, stop, &wanted));
    if (wanted < 1e-13 * fabs(flow->clock.time))
        return health_blew_up(flow, "its step has collapsed");

    *next = clock_advanced(&flow->clock, wanted, fixed, stop);
    next->cfl = speed * next->dt;
    flow->longest_step = fmax(flow->longest_step, next->dt);
    if (fixed && !flow->warned_of_step) warn_of_fixed_step(flow, next);
    return STATUS_OK;
}
