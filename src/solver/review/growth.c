// Growth without bound.
//
// Advection ends an instability once the flow turns over about as fast as it grows, and a few dozen
// turnovers later round-off has upset any exact pattern. So a flow that turns over hundreds of
// times in each doubling, and doubles on, is one that advection cannot stop. Its step shrinks as it
// grows.
#include "base/words.h"
#include "solver/forcing/formula_step.h"
#include "solver/review/review.h"

static const double least_doublings = 3, least_turnovers = 300;
// A formula in t that levels off may yet have grown for a long time, so it gets more patience.
static const double varying_force_patience = 100;
// Each doubling takes as long as the last in exponential growth, and twice as long in linear
// growth.
static const double exponential_slowing = 1.1, linear_slowing = 2.2;
// A run that can still reach its end in this many steps is left to do so.
static const double most_steps = 1e8;
// A field that has doubled this often in a row, and then overflows, did not blow up by accident.
static const double doublings_to_overflow = 20;

static void note_doubling(GrowthRecord *record, double square, double time) {
    const double doublings = log2(square / record->square) / 2;
    const double rate = doublings * M_LN2 / (time - record->time);
    record->slowing = pow(record->rate / rate, 1 / doublings);
    record->doublings = doublings + (record->slowing <= linear_slowing ? record->doublings : 0);
    record->rate = rate;
    record->square = square;
    record->time = time;
}

void growth_review(Flow *flow, Means means) {
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        GrowthRecord *record = &flow->growth[g];
        const double square = means[g][MEAN_SQUARE];
        if (record->square == 0 || square < record->square / 4)
            *record = (GrowthRecord){.square = square, .time = flow->clock.time};
        else if (square >= 4 * record->square)
            note_doubling(record, square, flow->clock.time);
        record->loss_rate = means_ratio(means_loss(&flow->equations.groups[g], means[g]), square);
    }
}

// A scalar whose mean gradient is upside down, or -1.
static int unstable_scalar(const Equations *equations) {
    for (int s = 0; s < equations->terms.scalars; s++) {
        const double *up = equations->gradient[s], *lift = equations->buoyancy[s];
        if (up[0] * lift[0] + up[1] * lift[1] + up[2] * lift[2] < 0) return s;
    }
    return -1;
}

static WordList cause_of(const Flow *flow, int group) {
    const GroupSettings own = settings_of_group(flow->settings, group);
    const int scalar = unstable_scalar(&flow->equations);
    WordList cause = {0};
    if (own.force->kind != FORCE_LINEAR && scalar >= 0)
        words_list(&cause, "",
                   "Buoyancy on the mean gradient of %s feeds rising and sinking streams, which a "
                   "periodic box does not stop. Add noise to the initial fields so that they can "
                   "break up, or add physics.drag or physics.hypoviscosity",
                   flow->settings->scalars[scalar].name);
    else if (own.force->kind != FORCE_NONE)
        words_list(&cause, "", "No loss balances forcing.%s. Weaken it, or %s", own.name,
                   group == 0 ? "add physics.drag or raise the viscosity"
                              : "raise that field's diffusivity");
    else
        words_list(&cause, "",
                   "No loss balances what the other fields feed into it. Weaken their "
                   "forces, or add physics.drag");
    return cause;
}

static Status refuse(const Flow *flow, int group) {
    const GrowthRecord *record = &flow->growth[group];
    return FAIL(STATUS_NUMERICS,
                "%s grows without bound: at step %lld, t = %.6g, its rms has passed %.3g, and it "
                "doubles in a time of %.3g. %s; or lower time.end",
                settings_of_group(flow->settings, group).name, (long long)flow->clock.step,
                flow->clock.time, sqrt(record->square), M_LN2 / record->rate,
                cause_of(flow, group).text);
}

// How many steps the rest of the run would take.
static double steps_to_come(const Flow *flow, const GrowthRecord *record, double remaining) {
    const double speed = equations_least_speed(&flow->equations, record->square);
    if (record->slowing <= exponential_slowing)
        return speed * expm1(record->rate * remaining) / record->rate;
    return speed * remaining * (1 + record->rate * remaining / 2);
}

static bool force_grows_on(const Flow *flow, double end) {
    const double now = flow->clock.time, midway = formula_step_peak(flow, (now + end) / 2);
    return formula_step_peak(flow, end) > 1.5 * midway && midway > formula_step_peak(flow, now);
}

static bool runs_away(const Flow *flow, const GrowthRecord *record, double end) {
    const Equations *equations = &flow->equations;
    const double remaining = end - record->time;
    const double turnovers =
        sqrt(record->square) * equations_least_wavenumber(equations) * M_LN2 / record->rate;
    if (!(turnovers > least_turnovers && steps_to_come(flow, record, remaining) > most_steps))
        return false;
    if (force_grows_on(flow, end)) return true;
    if (equations->has_varying_force && turnovers < varying_force_patience * least_turnovers)
        return false;
    // Losses catch up with a steady push, but never with exponential growth.
    return record->slowing <= exponential_slowing || record->loss_rate * remaining <= 1;
}

Status flow_check_growth(const Flow *flow, double end) {
    for (int g = 0; g < terms_vectors(flow->equations.terms); g++) {
        const GrowthRecord *record = &flow->growth[g];
        const bool has_just_doubled = record->time == flow->clock.time;
        if (has_just_doubled && record->doublings >= least_doublings &&
            runs_away(flow, record, end))
            return refuse(flow, g);
    }
    return STATUS_OK;
}

Status growth_explain_overflow(const Flow *flow) {
    const Equations *equations = &flow->equations;
    for (int g = 0; g < terms_groups(equations->terms); g++) {
        const GrowthRecord *record = &flow->growth[g];
        const Force *force = settings_of_group(flow->settings, g).force;
        // An unstable step makes a field double too, but faster than any term of the equations.
        const double fastest =
            (force->kind == FORCE_LINEAR ? force->rate : 0) +
            (unstable_scalar(equations) < 0 ? 0 : equations_wave_frequency(equations));
        const bool is_fresh = (flow->clock.time - record->time) * record->rate < 20;
        const bool is_huge = record->square > (flow_epsilon(flow) > DBL_EPSILON ? 1e20 : 1e200);
        if (record->doublings >= doublings_to_overflow && is_fresh && is_huge &&
            record->rate <= 1.01 * fastest)
            return refuse(flow, g);
    }
    return STATUS_OK;
}
