// Creating a Poisson solver, and what all of its methods have in common.
#include <math.h>

#include "fft/line/series_fftw.h"
#include "solver/inputs.h"
#include "solver/poisson/fields.h"
#include "solver/poisson/plan.h"

// A singular problem tolerates a source whose mean is at most this part of its rms.
static const double negligible_mean = 1e-6;

bool poisson_is_singular(const PoissonSettings *settings) {
    for (int axis = 0; axis < settings->grid.dims; axis++)
        if (settings->grid.boundaries[axis] == BOUNDARY_DIRICHLET) return false;
    return settings->screening == 0;
}

const PoissonMethod *poisson_direct_method(const PoissonSettings *settings) {
    return settings->grid.dims == 1 ? &single_line_method : &direct_method;
}

static Status check_for_device(const PoissonSettings *settings) {
    const char *lacking = settings->grid.dims == 1 ? "a grid with one axis" : NULL;
    if (settings->coefficient.term_count > 0) lacking = "poisson.coefficient";
    for (int axis = 0; axis < settings->grid.dims; axis++)
        if (settings->grid.boundaries[axis] != BOUNDARY_PERIODIC) lacking = "walls";
    if (!lacking) return STATUS_OK;
    return FAIL(STATUS_INPUT, "run.device: cuda cannot solve a Poisson problem with %s; use cpu",
                lacking);
}

Status poisson_cost_of(const PoissonMethod *method, const PoissonSettings *settings,
                       const FftOptions *options, MPI_Comm comm, int ranks, PoissonCost *cost) {
    Variant variant;
    TRY(fields_check(settings));
    TRY(grid_check_scale(&settings->grid, options->precision));
    TRY(variant_of_options(comm, options, &variant));
    if (options->device != DEVICE_CPU) TRY(check_for_device(settings));
    *cost = (PoissonCost){.method = method->name, .busy_ranks = ranks};
    return method->cost(settings, options, variant, ranks, cost);
}

static Status check_memory(const Poisson *poisson, double *bytes) {
    const FftOptions least = options_assume_sharing(poisson->options);
    PoissonCost cost = {0};
    TRY(poisson_cost_of(poisson->method, poisson->settings, &least, poisson->comm,
                        ranks_count(poisson->comm), &cost));
    *bytes = ranks_index(poisson->comm) < cost.busy_ranks ? cost.memory_bytes : 0;
    return device_check_fits(&poisson->options, poisson->comm, *bytes);
}

static Status allocate_scratch(Poisson *poisson) {
    const int threads = poisson->options.threads;
    ALLOCATE(&poisson->arena, poisson->rows, threads * poisson->piece);
    ALLOCATE(&poisson->arena, poisson->spare, 2 * poisson->piece * threads);
    ALLOCATE_SHARED(poisson->options.device, &poisson->arena, poisson->sums, threads * SUM_COUNT);
    ALLOCATE(&poisson->arena, poisson->errors, threads);
    return STATUS_OK;
}

static Status build(Poisson *poisson) {
    if (poisson->options.threads < 1) poisson->options.threads = 1;
    double bytes = 0;
    TRY(check_memory(poisson, &bytes));
    TRY(variant_of_options(poisson->comm, &poisson->options, &poisson->variant));
    TRY(status_agree(poisson->comm, poisson->method->create(poisson)));
    if (poisson->sweeps) TRY(sweeps_check_fallback(poisson->sweeps, bytes, poisson->comm));
    return status_agree(poisson->comm, allocate_scratch(poisson));
}

Status poisson_create_with(const PoissonMethod *method, const PoissonSettings *settings,
                           const FftOptions *options, MPI_Comm comm, Poisson **created) {
    *created = NULL;
    Arena arena = {0};
    Poisson *poisson = arena_allocate(&arena, 1, sizeof *poisson);
    Status status = status_agree(comm, poisson ? STATUS_OK : STATUS_MACHINE);
    if (!poisson) return STATUS_MACHINE;
    *poisson = (Poisson){arena, comm, settings, method, .options = *options};
    if (status == STATUS_OK) status = build(poisson);
    if (status == STATUS_OK)
        *created = poisson;
    else
        poisson_destroy(poisson);
    return status;
}

Status poisson_create_direct(const PoissonSettings *settings, const FftOptions *options,
                             MPI_Comm comm, Poisson **created) {
    assert(settings->coefficient.term_count == 0);
    return poisson_create_with(poisson_direct_method(settings), settings, options, comm, created);
}

void poisson_destroy(Poisson *poisson) {
    if (!poisson) return;
    sweeps_destroy(poisson->sweeps);
    series_fftw_destroy(poisson->series);
    arena_free(&poisson->arena);
}

const FftOptions *poisson_options(const Poisson *poisson) {
    return &poisson->options;
}

Region poisson_region(const Poisson *poisson) {
    return poisson->region;
}

void poisson_total_sums(Poisson *poisson, double totals[SUM_COUNT]) {
    exact_sum_totals(poisson->comm, poisson->sums, poisson->options.threads, SUM_COUNT, SUM_COUNT,
                     totals);
}

Status poisson_judge_source(Poisson *poisson, Status reading, PoissonReport *report) {
    const PoissonSettings *settings = poisson->settings;
    double totals[SUM_COUNT];
    poisson_total_sums(poisson, totals);
    TRY(status_agree(poisson->comm, reading));
    const double mean = totals[SUM_MEAN];
    const double rms = sqrt(totals[SUM_SQUARE] / (double)grid_size(&settings->grid));
    *report = (PoissonReport){.source_mean = mean, .source_rms = rms};
    if (!isfinite(mean) || !isfinite(rms))
        return FAIL(STATUS_INPUT, "the source is not finite, or too large for %s precision",
                    precision_names[poisson->options.precision]);
    if (!poisson_is_singular(settings) || settings->remove_mean ||
        fabs(mean) <= negligible_mean * rms)
        return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "the source has a mean of %.6g, which is %.3g of its rms, but without screening or "
                "a Dirichlet wall only a source of zero mean has a solution; set remove_mean to "
                "subtract it",
                mean, fabs(mean) / rms);
}

Status poisson_solve(Poisson *poisson, PoissonReport *report) {
    TRY(inputs_review_poisson(poisson->settings, poisson->comm));
    TRY(fields_load(poisson));
    TermSum terms = {poisson, &poisson->settings->source};
    const FieldSource source = fields_source(&terms);
    TRY(poisson->method->solve(poisson, (Inlet){.source = &source}, report));
    return fields_inspect(poisson, &report->error);
}

Status poisson_sample(Poisson *poisson, int axis, const FieldSink *sink) {
    assert(axis == POISSON_U || poisson->settings->gradient);
    return poisson->method->send(poisson, axis, (Outlet){.sink = sink});
}

Status poisson_solve_arrays(Poisson *poisson, const void *source, void *solution,
                            void *const *gradient, PoissonReport *report) {
    assert(!gradient || poisson->settings->gradient);
    TRY(poisson->method->solve(poisson, (Inlet){.array = source}, report));
    TRY(poisson->method->send(poisson, POISSON_U, (Outlet){.array = solution}));
    for (int axis = 0; gradient && axis < poisson->settings->grid.dims; axis++)
        TRY(poisson->method->send(poisson, axis, (Outlet){.array = gradient[axis]}));
    return STATUS_OK;
}
