#include "solver/flow/initial.h"

#include <float.h>

#include "base/log.h"
#include "solver/inputs.h"
#include "solver/rows.h"

// The samples of a solenoidal field with a jump can have this much of their variance divergent.
static const double divergence_of_a_jump = 0.1;

// Swapping two axes of a solenoidal field typically makes a third or more of it divergent.
static const double divergence_of_a_misreading = 0.05;

// The flow's sums while a source is read. The kernel `absorb` adds to the first.
enum { SUM_KEPT, SUM_SQUARE, SUM_MEAN, SAMPLING_SUMS };

typedef struct {
    RowTraffic traffic;
    Target target;
    const FieldSource *source;
    double time;
} Reading;

NamedField initial_named_start(const FlowSettings *settings, int group) {
    const GroupSettings own = settings_of_group(settings, group);
    if (group == 0 && settings->velocity.initial_is_vorticity)
        return (NamedField){"initial", "vorticity", own.initial, 1};
    return (NamedField){"initial", own.name, own.initial,
                        initial_named_force(settings, group).components};
}

NamedField initial_named_force(const FlowSettings *settings, int group) {
    const GroupSettings own = settings_of_group(settings, group);
    const Terms terms = {settings->grid.dims, settings->magnetic.present, settings->scalar_count};
    return (NamedField){"forcing", own.name, &own.force->field, group_components(terms, group)};
}

Cutoff initial_cutoff(const Flow *flow) {
    Cutoff cutoff = {.is_box = flow->layout->shape.modes.truncation == KEEP_BOX};
    // Each mode stands for the wavenumbers within half a unit of its own.
    for (int axis = 0; axis < 3; axis++)
        if (flow->cutoff[axis] > 0)
            cutoff.wavenumber[axis] =
                flow->cutoff[axis] + flow->equations.wavenumber_unit[axis] / 2;
    return cutoff;
}

static double round_off(const Flow *flow) {
    return 16 * flow_epsilon(flow);
}

// The squares of a smaller variance's modes may underflow.
static double least_variance(const Flow *flow) {
    const bool is_single = flow->layout->variant.precision == PRECISION_SINGLE;
    return (is_single ? FLT_MIN : DBL_MIN) / flow_epsilon(flow);
}

static void read_rows(void *context, const RowBatch *batch) {
    Reading *reading = context;
    Flow *flow = reading->target.flow;
    rows_fill(&reading->traffic, batch, reading->source, reading->target.component, reading->time);
    const double *values = rows_values(&reading->traffic, batch);
    const int64_t count = batch->rows * flow->settings->grid.points[0];
    double square = 0, sum = 0;
#pragma omp simd reduction(+ : square, sum)
    for (int64_t i = 0; i < count; i++) {
        square += values[i] * values[i];
        sum += values[i];
    }
    ExactSum *sums = &flow->sums[batch->thread * flow->sum_count];
    exact_sum_add(&sums[SUM_SQUARE], square * flow->equations.normalization);
    exact_sum_add(&sums[SUM_MEAN], sum * flow->equations.normalization);
    rows_import(&reading->traffic, batch, 0);
}

// Adds the sums of the component that was just read. Beside a large mean, the two variances also
// differ by round-off: that of the plain sums over a batch, and that of the transform.
static void tally_component(Flow *flow, Sampling *sampling) {
    double sums[SAMPLING_SUMS];
    flow_total_sums(flow, SAMPLING_SUMS, sums);
    const double variance = fmax(sums[SUM_SQUARE] - sums[SUM_MEAN] * sums[SUM_MEAN], 0);
    const double batch = (double)(flow->layout->batch_rows * flow->settings->grid.points[0]);
    const double error = batch * DBL_EPSILON * sums[SUM_SQUARE] +
                         round_off(flow) * sqrt(sums[SUM_SQUARE]) * sqrt(variance) +
                         least_variance(flow);
    sampling->kept += sums[SUM_KEPT];
    sampling->sampled += variance - sums[SUM_KEPT] > error ? variance : sums[SUM_KEPT];
    sampling->mean += sums[SUM_MEAN];
}

static Status add_source(Target target, int components, const FieldTerm *term, double time,
                         Sweeps *sweeps, Sampling *sampling) {
    Flow *flow = target.flow;
    if (sweeps == flow->sweeps) flow->is_loaded = false;
    Reading reading = {{sweeps, flow->rows, .status = {0}}, target, &term->source, time};
    const Region own = rows_own_region(sweeps);
    for (int c = 0; c < components; c++) {
        if (term->loader.load) TRY(term->loader.load(term->source.context, c, &own, flow->comm));
        reading.target.component = c;
        sweep_planes(sweeps, &(PlaneJob){.products = 1, .visit = read_rows, .context = &reading});
        sweep_columns(
            sweeps,
            &(ColumnJob){.inputs = 1, .visit = flow->kernels->absorb, .context = &reading.target});
        tally_component(flow, sampling);
    }
    if (term->loader.unload) term->loader.unload(term->source.context);
    return status_agree(flow->comm, status_collect(&reading.traffic.status));
}

Status initial_add_sampled(Target target, int components, const Field *field, bool varying,
                           double time, Sweeps *sweeps, Sampling *sampling) {
    for (const FieldTerm *term = field->terms; term < field->terms + field->term_count; term++)
        if (term->kind == TERM_SAMPLED && term->depends_on_time == varying)
            TRY(add_source(target, components, term, time, sweeps, sampling));
    return STATUS_OK;
}

static Status add_random_term(Target target, const RandomField *field) {
    Flow *flow = target.flow;
    RandomTerm term = {
        target,
        {field->seed, group_name_hash(flow->settings, target.group), RANDOM_FIELD, 0},
        field->peak,
        .least = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        if (flow->cutoff[axis] > 0)
            term.least = fmin(term.least, flow->equations.wavenumber_unit[axis]);
    if (isinf(term.least))
        return FAIL(
            STATUS_INPUT,
            "the random field of %s needs more grid.points: this grid keeps no mode but the mean",
            settings_of_group(flow->settings, target.group).name);
    // The first pass only finds the factor, with which the second adds the field.
    for (int pass = 0; pass < 2; pass++) {
        double square = 0;
        flow_visit_columns(flow, flow->kernels->random_field, &term);
        flow_total_sums(flow, 1, &square);
        term.factor = sqrt(2 * field->energy / square);
    }
    return STATUS_OK;
}

Status initial_add_random(Target target, NamedField field) {
    const FieldTerm *terms = field.field->terms;
    for (int t = 0; t < field.field->term_count; t++)
        if (terms[t].kind == TERM_RANDOM) TRY(add_random_term(target, &terms[t].random));
    const Cutoff cutoff = initial_cutoff(target.flow);
    cutoff_warn_of_random_terms(&cutoff, field);
    return STATUS_OK;
}

void initial_assign(Target target, const ModeArray *from) {
    flow_visit_columns(target.flow, target.flow->kernels->assign, &(Assignment){target, from});
}

bool initial_is_truncated(Sampling sampling) {
    return sampling.kept < (1 - inputs_noticeable) * sampling.sampled;
}

static const char *likely_cause(const Field *field, double divergent_part) {
    for (int t = 0; t < field->term_count; t++)
        if (field->terms[t].is_from_file && divergent_part > divergence_of_a_misreading)
            return ". If the file's field is free of divergence, the likely cause is the order of "
                   "its axes or components: check `axes`, `dataset` and grid.length";
    return "";
}

bool initial_warn_of_removal(const Flow *flow, NamedField field, bool is_flawed, Sampling sampling,
                             const double means[MEANS_PER_GROUP]) {
    const bool truncated = !is_flawed && initial_is_truncated(sampling);
    const double noise = pow(round_off(flow), 2) * (means[MEAN_SQUARE] + sampling.sampled);
    const double tolerated = is_flawed ? divergence_of_a_jump : inputs_noticeable;
    const bool divergent =
        field.components > 1 && means[MEAN_DIVERGENT] > tolerated * means[MEAN_VARIANCE] + noise;
    if (truncated)
        log_warning("%s %s: truncation to the kept modes removed %.3g%% of its variance",
                    field.section, field.name, 100 * (1 - sampling.kept / sampling.sampled));
    if (divergent) {
        const double part = means[MEAN_DIVERGENT] / means[MEAN_VARIANCE];
        log_warning("%s %s: projection removed its divergent part, %.3g%% of its variance%s",
                    field.section, field.name, 100 * part, likely_cause(field.field, part));
    }
    return truncated || divergent;
}

static void warn_of_mean_vorticity(Sampling sampling) {
    const double square = sampling.mean * sampling.mean;
    if (square > inputs_noticeable * (square + sampling.sampled))
        log_warning(
            "initial.vorticity: its mean of %.6g was removed, %.3g%% of its mean square, as "
            "a periodic velocity has no net circulation. The flow starts with the opposite "
            "vorticity spread over the box",
            sampling.mean, 100 * square / (square + sampling.sampled));
}

static Status set_group(Flow *flow, int group) {
    const NamedField start = initial_named_start(flow->settings, group);
    if (start.field->term_count == 0) return STATUS_OK;
    Target target = {flow, flow->state, group, 0};
    const bool is_vorticity = group == 0 && flow->settings->velocity.initial_is_vorticity;
    Sampling sampling = {0};
    initial_assign(target, NULL);
    for (int varying = 0; varying < 2; varying++)
        TRY(initial_add_sampled(target, start.components, start.field, varying, flow->clock.time,
                                flow->sweeps, &sampling));
    if (is_vorticity) flow_visit_columns(flow, flow->kernels->uncurl, &target);
    TRY(initial_add_random(target, start));

    Survey survey;
    TRY(survey_field(&flow->settings->grid, start, flow->clock.time, flow->comm, &survey));
    flow->has_jump[group] = flow->has_jump[group] || survey_is_open(&survey);
    const bool is_flawed = survey_warn(&flow->settings->grid, start, &survey);
    Means means;
    flow_measure(flow, flow->state, means);
    initial_warn_of_removal(flow, start, is_flawed, sampling, means[group]);
    if (is_vorticity) warn_of_mean_vorticity(sampling);
    flow_visit_columns(flow, flow->kernels->project, &target);
    return STATUS_OK;
}

Status flow_start(Flow *flow, double time) {
    flow->clock = (Clock){.time = time};
    flow->budget = (Budget){0};
    flow->is_loaded = false;
    for (int group = 0; group < terms_groups(flow->equations.terms); group++)
        TRY(set_group(flow, group));
    return forcing_start(flow);
}
