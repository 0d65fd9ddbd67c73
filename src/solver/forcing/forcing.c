#include "solver/forcing/forcing.h"

#include <float.h>

#include "solver/flow/initial.h"
#include "solver/forcing/noise.h"

// A formula in t is surveyed in steps 0, 1, 2, 4, 8, ..., and then once in this many.
enum { SURVEY_STEPS = 64 };

static const Force *force_of(const Flow *flow, int group) {
    return settings_of_group(flow->settings, group).force;
}

static bool band_holds_a_mode(const Equations *equations, const double band[2],
                              const ModeSet *modes) {
    const double *unit = equations->wavenumber_unit;
    const double slow_unit = unit[equations->terms.dims - 1];
    const int64_t x_reach = modes_reach(modes, AXIS_X, (int64_t[3]){0});
    const int64_t slow_reach = modes_reach(modes, AXIS_SLOW, (int64_t[3]){0});
    for (int64_t x = 0; x <= x_reach; x++) {
        const int64_t middle_reach = modes_reach(modes, AXIS_MIDDLE, (int64_t[3]){x});
        for (int64_t middle = 0; middle <= middle_reach; middle++) {
            const double across = pow(unit[0] * (double)x, 2) + pow(unit[1] * (double)middle, 2);
            if (across > band[1]) break;
            // The first mode of this line that is not below the band.
            const double slow = ceil(sqrt(fmax(band[0] - across, 0)) / slow_unit);
            if (slow <= (double)slow_reach && across + pow(slow_unit * slow, 2) <= band[1] &&
                slow <= (double)modes_reach(modes, AXIS_SLOW, (int64_t[3]){x, middle}))
                return true;
        }
    }
    return false;
}

Status forcing_check(const FlowSettings *settings, const Equations *equations,
                     const ModeSet *modes) {
    for (int g = 0; g < terms_groups(equations->terms); g++) {
        const GroupSettings group = settings_of_group(settings, g);
        const ForceKind kind = group.force->kind;
        if ((kind == FORCE_CONSTANT_POWER || kind == FORCE_RANDOM) &&
            !band_holds_a_mode(equations, equations->groups[g].band, modes))
            return FAIL(
                STATUS_INPUT,
                "forcing.%s: the band [%g, %g] holds no mode that this grid keeps. A band "
                "is in physical wavenumbers, which start at %g in this box; widen it or move it",
                group.name, group.force->band[0], group.force->band[1],
                equations_least_wavenumber(equations));
    }
    return STATUS_OK;
}

// Warns of a formula's first flaw, and of a later one only if that shows it not to be periodic.
static Status survey_formula(Flow *flow, int group, double time, bool *is_flawed) {
    const NamedField force = initial_named_force(flow->settings, group);
    const bool has_warned = flow->forcing.summary[group].warned;
    if (has_warned && flow->has_jump[group]) return STATUS_OK;
    Survey survey;
    TRY(survey_field(&flow->settings->grid, force, time, flow->comm, &survey));
    if (!has_warned || survey_is_open(&survey))
        *is_flawed = survey_warn(&flow->settings->grid, force, &survey);
    flow->has_jump[group] = flow->has_jump[group] || survey_is_open(&survey);
    return STATUS_OK;
}

// Notes what the formula force in Flow.force is like at `time`, and warns, once, of what it has
// lost. A loss may come of a flaw, which is then the better thing to name.
static Status summarise_formula(Flow *flow, int group, double time, bool wants_survey,
                                Sampling sampling) {
    ForceSummary *summary = &flow->forcing.summary[group];
    Means all;
    flow_measure(flow, flow->force, all);
    const double *means = all[group];
    summary->mean_square = means[MEAN_SQUARE];
    summary->loss_rate =
        means_ratio(means_loss(&flow->equations.groups[group], means), means[MEAN_SQUARE]);
    bool is_flawed = false;
    if (wants_survey || (!summary->warned && initial_is_truncated(sampling)))
        TRY(survey_formula(flow, group, time, &is_flawed));
    if (!summary->warned)
        summary->warned = initial_warn_of_removal(flow, initial_named_force(flow->settings, group),
                                                  is_flawed, sampling, means) ||
                          is_flawed;
    return STATUS_OK;
}

static void review_band(Flow *flow, int group) {
    double sums[BAND_SUMS];
    flow_visit_columns(flow, flow->kernels->survey_band, &(Target){.flow = flow, .group = group});
    flow_total_sums(flow, BAND_SUMS, sums);
    const Cutoff cutoff = initial_cutoff(flow);
    cutoff_warn_of_band(&cutoff, settings_of_group(flow->settings, group).name,
                        flow->equations.wavenumber_unit, flow->equations.groups[group].band,
                        sums[BAND_MODES]);
}

// Whether sampling at `time` is the first look into a step in which formulas in t are surveyed.
static bool is_survey_due(const Flow *flow, double time) {
    const int64_t step = flow->clock.step;
    if (isnan(flow->forcing.time)) return true;
    return time > flow->clock.time && flow->forcing.time <= flow->clock.time &&
           (step < SURVEY_STEPS ? (step & (step - 1)) == 0 : step % SURVEY_STEPS == 0);
}

static bool has_steady_terms(const Force *force) {
    return force->kind == FORCE_FIELD && force_varying_terms(force) < force->field.term_count;
}

static Status transform_steady_terms(Flow *flow, int group) {
    const Force *force = force_of(flow, group);
    const bool varies = force_varying_terms(force) > 0;
    const Target target = {flow, varies ? flow->force_memory : flow->force, group, 0};
    Sampling sampling = {0};
    TRY(initial_add_sampled(target, group_components(flow->equations.terms, group), &force->field,
                            false, 0, flow->sweeps, &sampling));
    TRY(initial_add_random(target, initial_named_force(flow->settings, group)));
    flow->forcing.summary[group].sampled = sampling.sampled;
    flow->forcing.summary[group].kept = sampling.kept;
    return varies ? STATUS_OK : summarise_formula(flow, group, 0, true, sampling);
}

Status forcing_create(Flow *flow) {
    flow->forcing.time = NAN;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        if (has_steady_terms(force_of(flow, g))) TRY(transform_steady_terms(flow, g));
        const ForceKind kind = force_of(flow, g)->kind;
        if (kind == FORCE_RANDOM) noise_survey(flow, g);
        if (kind == FORCE_RANDOM || kind == FORCE_CONSTANT_POWER) review_band(flow, g);
    }
    if (!flow->equations.has_varying_force) return STATUS_OK;
    return flow_create_side_sweeps(flow, flow->settings->grid.points, 1, &flow->forcing.sweeps);
}

static Status transform_varying_terms(Flow *flow, int group, double time, bool wants_survey) {
    const Force *force = force_of(flow, group);
    const ForceSummary *summary = &flow->forcing.summary[group];
    const Target target = {flow, flow->force, group, 0};
    Sampling sampling = {.sampled = summary->sampled, .kept = summary->kept};
    initial_assign(target, has_steady_terms(force) ? flow->force_memory : NULL);
    TRY(initial_add_sampled(target, group_components(flow->equations.terms, group), &force->field,
                            true, time, flow->forcing.sweeps, &sampling));
    return summarise_formula(flow, group, time, wants_survey, sampling);
}

Status forcing_sample(Flow *flow, double time) {
    if (flow->forcing.time == time) return STATUS_OK;
    const bool wants_survey = is_survey_due(flow, time);
    flow->forcing.time = NAN;
    for (int g = 0; g < terms_groups(flow->equations.terms); g++)
        if (force_varying_terms(force_of(flow, g)) > 0)
            TRY(transform_varying_terms(flow, g, time, wants_survey));
    flow->forcing.time = time;
    return STATUS_OK;
}

static Status refuse_empty_band(const Flow *flow, int group, Status status) {
    const GroupSettings settings = settings_of_group(flow->settings, group);
    return FAIL(status,
                "forcing.%s: the band [%g, %g] holds no energy at t = %.6g, and constant_power can "
                "only amplify what is there. Start from a field with energy in the band, such as "
                "{random: {energy: 0.1, peak: %g}}, or use random forcing",
                settings.name, settings.force->band[0], settings.force->band[1], flow->clock.time,
                settings.force->band[1]);
}

static Status check_band_energy(Flow *flow, int group) {
    Means means;
    flow_measure(flow, flow->state, means);
    const bool is_single = flow->layout->variant.precision == PRECISION_SINGLE;
    const double round_off = is_single ? 4 * FLT_EPSILON : 1e3 * DBL_EPSILON;
    if (means[group][MEAN_IN_BAND] > round_off * round_off * means[group][MEAN_SQUARE])
        return STATUS_OK;
    return refuse_empty_band(flow, group, STATUS_INPUT);
}

Status forcing_start(Flow *flow) {
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        flow->forcing.history[g] = (ForceHistory){0};
        if (force_of(flow, g)->kind == FORCE_CONSTANT_POWER) TRY(check_band_energy(flow, g));
        if (force_is_correlated(force_of(flow, g))) noise_start(flow, g);
    }
    return forcing_sample(flow, flow->clock.time);
}

double force_gain(const Force *force, double band_square) {
    if (force->kind == FORCE_LINEAR) return force->rate;
    return force->kind == FORCE_CONSTANT_POWER ? means_ratio(force->power, band_square) : 0;
}

Status forcing_prepare_stage(Flow *flow, double time) {
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        const Force *force = force_of(flow, g);
        if (force->kind == FORCE_CONSTANT_POWER && force->power != 0 && flow->band_energy[g] == 0)
            return refuse_empty_band(flow, g, STATUS_NUMERICS);
        flow->stage.gain[g] = force_gain(force, flow->band_energy[g]);
    }
    return forcing_sample(flow, time);
}

void forcing_begin_step(Flow *flow, double dt) {
    for (int g = 0; g < terms_groups(flow->equations.terms); g++)
        if (force_of(flow, g)->kind == FORCE_RANDOM) noise_draw(flow, g, dt);
}

void forcing_end_step(Flow *flow) {
    for (int g = 0; g < terms_groups(flow->equations.terms); g++)
        if (force_of(flow, g)->kind == FORCE_RANDOM) noise_account(flow, g);
}
