// Whether the flow has outgrown its grid, and when.
#include "base/log.h"
#include "solver/review/review.h"

// A flow at kmax eta = 1 has about this part of its enstrophy near the cutoff.
static const double resolved_tail = 0.01;
// A tail within this many round-offs of the field's terms says nothing about the flow.
static const double round_offs = 30;

// The rms of the round-off that a group has gathered. A steady state is as if reached in one step
// as long as its losses take to act.
static double gathered_rounding(const Flow *flow, Means means, int group) {
    const Equations *equations = &flow->equations;
    double rms[MAX_GROUPS];
    for (int g = 0; g < terms_groups(equations->terms); g++)
        rms[g] = sqrt(means[g][MEAN_SQUARE]);
    Clock clock = flow->clock;
    if (stepping_is_steady(&flow->settings->stepping)) {
        const double loss = means_loss(&equations->groups[group], means[group]);
        clock = (Clock){.step = 1, .dt = means_ratio(means[group][MEAN_SQUARE], loss), .cfl = 1};
    }
    return flow_epsilon(flow) * rms[group] +
           rounding_of_step(flow, &clock, rms, group) * sqrt((double)clock.step);
}

static double tail_of(const Flow *flow, Means means, int group) {
    const double noise =
        round_offs * magnitude(flow->cutoff) * gathered_rounding(flow, means, group);
    const double near_cutoff = means[group][MEAN_NEAR_CUTOFF];
    return near_cutoff > noise * noise ? near_cutoff / means[group][MEAN_GRADIENT] : 0;
}

static void warn(const Flow *flow, int group, double tail) {
    bool has_jump = false;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++)
        has_jump |= flow->has_jump[g] && (g == 0 || g == group);
    log_warning("the flow is under-resolved at t = %.6g: %.1f%% of the mean squared gradient of %s "
                "lies in the outer tenth of the kept modes. %s",
                flow->clock.time, 100 * tail, settings_of_group(flow->settings, group).name,
                has_jump     ? "The likely cause is the formula that is not periodic"
                : group == 0 ? "If that lasts, raise grid.points or the viscosity"
                             : "If that lasts, raise grid.points or the diffusivity");
}

static void check(Flow *flow, Means means, ResolutionRecord *record) {
    double tail = 0;
    int group = 0;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        const double own = tail_of(flow, means, g);
        if (own > tail) tail = own, group = g;
    }
    const double time = flow->clock.time;
    record->checks++;
    if (tail > record->worst_tail) {
        record->worst_tail = tail;
        record->worst_time = time;
        record->worst_group = group;
    }
    if (tail <= resolved_tail) return;
    if (record->failures++ == 0) record->first_failure = time;
    record->last_failure = time;
    if (!flow->warned_of_resolution) warn(flow, group, tail);
    flow->warned_of_resolution = true;
}

void resolution_review(Flow *flow, Means means) {
    check(flow, means, &flow->resolution);
}

// whorl-post reads these lines.
void resolution_log(Flow *flow, Means means) {
    // The present state counts in a copy, so that where a run pauses changes nothing later.
    ResolutionRecord record = flow->resolution;
    check(flow, means, &record);
    if (record.failures == 0) {
        log_info("Resolution: at most %.2g%% of a mean squared gradient lay near the cutoff, and "
                 "%g%% is allowed",
                 100 * record.worst_tail, 100 * resolved_tail);
        return;
    }
    log_info("Resolution: too low from t = %.6g to t = %.6g, in %.0f of %.0f checks. At worst, at "
             "t = %.6g, %.1f%% of the mean squared gradient of %s lay near the cutoff",
             record.first_failure, record.last_failure, record.failures, record.checks,
             record.worst_time, 100 * record.worst_tail,
             settings_of_group(flow->settings, (int)record.worst_group).name);
}
