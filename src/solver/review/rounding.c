// What round-off does to a step, and where single precision is not enough.
#include "base/log.h"
#include "solver/review/review.h"

// A change of fewer round-offs than this is itself rounded by over 1%.
static const double least_round_offs = 50;
// The part of a field that such changes must add up to, to be worth a warning.
static const double noticeable = 1e-4;
// Fluctuations below this part of the mean keep about three digits.
static const double least_fluctuation = 1e-4;
// Squares of errors underflow in a field with a smaller rms.
static const double least_rms = 1e-14;

double rounding_of_step(const Flow *flow, const Clock *clock, const double *rms, int group) {
    const Equations *equations = &flow->equations;
    const Terms terms = equations->terms;
    const int scalar = group - terms_vectors(terms);
    if (scalar >= 0)
        return flow_epsilon(flow) * clock->cfl * rms[group] +
               clock->dt * magnitude(equations->gradient[scalar]) *
                   rounding_of_step(flow, clock, rms, 0);
    // The pressure may cancel nearly all of these terms, as in a fluid at rest under gravity.
    double push = sqrt(flow->forcing.summary[group].mean_square);
    for (int s = 0; group == 0 && s < terms.scalars; s++)
        push += magnitude(equations->buoyancy[s]) * rms[terms_vectors(terms) + s];
    double carrier = magnitude(equations->background);
    for (int g = 0; g < terms_vectors(terms); g++)
        carrier += rms[g];
    return flow_epsilon(flow) * (clock->dt * push + clock->cfl * carrier);
}

// A damped field forgets what it has missed, and so does one that has found its balance.
static bool changes_too_slowly(const Flow *flow, const double *means, int group) {
    const Clock *clock = &flow->clock;
    const double change = flow->recent_change[group].rate * clock->dt / sqrt(means[MEAN_VARIANCE]);
    const double loss =
        clock->dt * means_loss(&flow->equations.groups[group], means) / means[MEAN_SQUARE];
    const double steps = fmin((double)clock->step, 1 / loss);
    return change < least_round_offs * FLT_EPSILON &&
           steps * fmin(change, FLT_EPSILON) > noticeable;
}

static const char *limit_met(const Flow *flow, const double *means, int group, bool is_last) {
    const double square = means[MEAN_SQUARE], variance = means[MEAN_VARIANCE];
    const bool is_start = flow->clock.step == 0;
    if (is_start && square > 0 && square < least_rms * least_rms)
        return "is so small that its squares underflow";
    // Less than one round-off is a uniform field.
    if (variance < FLT_EPSILON * FLT_EPSILON * square) return NULL;
    // Any field may fade towards its mean, or pass through a faint state on its way up.
    const bool is_driven = settings_of_group(flow->settings, group).force->kind != FORCE_NONE;
    if ((is_start || (is_last && is_driven)) && variance < least_fluctuation * least_fluctuation * square)
        return "fluctuates so little about its mean that the fluctuations keep few digits";
    if (changes_too_slowly(flow, means, group))
        return "changes so little in a step that round-off swallows the change";
    return NULL;
}

void rounding_review(Flow *flow, Means means, bool is_last) {
    if (flow->layout->variant.precision != PRECISION_SINGLE) return;
    for (int g = 0; g < terms_groups(flow->equations.terms) && !flow->warned_of_precision; g++) {
        const char *limit = limit_met(flow, means[g], g, is_last);
        if (!limit) continue;
        log_warning("single precision cannot follow this flow at t = %.6g: %s %s. Use "
                    "run.precision: double",
                    flow->clock.time, settings_of_group(flow->settings, g).name, limit);
        flow->warned_of_precision = true;
    }
}
