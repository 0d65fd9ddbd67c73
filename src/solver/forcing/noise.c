// A correlated force is sqrt(strength) g, where the noise g is an Ornstein-Uhlenbeck process with a
// mean square of 1, spread evenly over the band. A step applies the exact mean of g over that step,
// drawn together with its value at the end, so any step is right for any correlation time. White
// noise is the limit in which only the mean is left.
#include "solver/forcing/noise.h"

#include "solver/kernels/kernels.h"

static RandomStep random_step(Flow *flow, int group, RandomPurpose purpose) {
    const Force *force = settings_of_group(flow->settings, group).force;
    return (RandomStep){{flow, flow->force, group, 0},
                        force_is_correlated(force) ? flow->force_memory : NULL,
                        .key = {force->seed, group_name_hash(flow->settings, group), purpose,
                                flow->inherited_steps + flow->clock.step}};
}

void noise_survey(Flow *flow, int group) {
    double sums[BAND_SUMS];
    flow_visit_columns(flow, flow->kernels->survey_band, &(Target){.flow = flow, .group = group});
    flow_total_sums(flow, BAND_SUMS, sums);
    ForceSummary *summary = &flow->forcing.summary[group];
    const int components = group_components(flow->equations.terms, group);
    summary->freedoms = sums[BAND_MODES] * (components > 1 ? components - 1 : 1);
    summary->k_squared = sums[BAND_K_SQUARED] / sums[BAND_MODES];
    summary->loss_rate = sums[BAND_LOSS_RATE] / sums[BAND_MODES];
}

// The power is the strength times the time for which force and field stay alike. The force's own
// memory, the losses and the eddies that this power would make all shorten it.
void noise_start(Flow *flow, int group) {
    const Force *force = settings_of_group(flow->settings, group).force;
    const ForceSummary *summary = &flow->forcing.summary[group];
    const bool makes_eddies = group < terms_vectors(flow->equations.terms);
    const double eddy_rate = makes_eddies ? cbrt(force->power * summary->k_squared) : 0;
    flow->forcing.history[group].strength =
        force->power * (1 / force->correlation_time + summary->loss_rate + eddy_rate);
    RandomStep step = random_step(flow, group, RANDOM_FORCE_START);
    step.decay = -1;
    step.renewal = 1 / sqrt(summary->freedoms);
    flow_visit_columns(flow, flow->kernels->draw_force, &step);
}

typedef struct {
    double power, band_square;
} EndMeans;

static EndMeans weigh_force(Flow *flow, int group, double dt, bool is_before) {
    StepEnd end = {{flow, flow->force, group, 0}, dt, is_before};
    double sums[2];
    flow_visit_columns(flow, flow->kernels->weigh_force, &end);
    flow_total_sums(flow, COUNT_OF(sums), sums);
    return (EndMeans){sums[0], sums[1]};
}

void noise_draw(Flow *flow, int group, double dt) {
    const Force *force = settings_of_group(flow->settings, group).force;
    const double freedoms = flow->forcing.summary[group].freedoms;
    RandomStep step = random_step(flow, group, RANDOM_FORCE);
    if (step.noise) {
        const double strength = flow->forcing.history[group].strength;
        const double x = dt / force->correlation_time, share = tanh(x / 2) / x;
        // The variance of the mean, given both ends.
        const double spread = x < 1e-3 ? x / 6 : 2 * (1 - 2 * share) / x;
        step.decay = expm1(-x);
        step.renewal = sqrt(-expm1(-2 * x) / freedoms);
        step.from_ends = sqrt(strength) * share;
        step.from_second = sqrt(strength * spread / freedoms);
    } else {
        step.from_second = sqrt(2 * force->power / (dt * freedoms));
    }
    flow_visit_columns(flow, flow->kernels->draw_force, &step);
    flow->forcing.summary[group].power_before = weigh_force(flow, group, dt, true).power;
}

// How long force and field stay alike is up to the flow, so no fixed strength gives the wanted
// power. The strength's logarithm therefore integrates the power's relative error, which makes the
// mean error vanish. It does so more slowly than the field responds, and than the power's own
// scatter, which falls with the band's freedoms, averages out.
static void steer(const Force *force, const ForceSummary *summary, double dt, double power,
                  ForceHistory *history) {
    const double response = force->power / history->strength;
    const double scatter =
        history->band_square_integral / (history->age * summary->freedoms * force->power);
    const double change = (1 - power / force->power) * dt / (2 * (response + dt) + 10 * scatter);
    history->strength *= exp(fmax(-1, fmin(change, 1)));
}

void noise_account(Flow *flow, int group) {
    const Force *force = settings_of_group(flow->settings, group).force;
    ForceHistory *history = &flow->forcing.history[group];
    const double dt = flow->clock.dt;
    const ForceSummary *summary = &flow->forcing.summary[group];
    const EndMeans after = weigh_force(flow, group, dt, false);
    const double power = summary->power_before + after.power;
    history->work += dt * power;
    history->age += dt;
    history->band_square_integral += dt * after.band_square;
    if (history->strength > 0) steer(force, summary, dt, power, history);
}
