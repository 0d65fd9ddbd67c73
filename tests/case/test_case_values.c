// Each key reaches its place in the Case.
#include "cases.h"

static void check_vector(const double *vector, double x, double y, double z) {
    CHECK(vector[0] == x && vector[1] == y && vector[2] == z, "%g %g %g", vector[0], vector[1],
          vector[2]);
}

static void check_datasets(const SnapshotStream *stream, const char *expected) {
    WordList names = {0};
    for (int i = 0; i < stream->field_count; i++)
        words_list(&names, " ", "%s:%d:%d", stream->fields[i].name, stream->fields[i].quantity.kind,
                   stream->fields[i].quantity.component);
    CHECK_TEXT(names.text, expected);
}

static void test_defaults(void) {
    Case *job = load_case(FLOW_2D, NULL);
    const Grid *grid = &job->flow.grid;
    CHECK(job->equation == EQUATION_NAVIER_STOKES && grid->dims == 2, "equation");
    CHECK(grid->points[0] == 8 && grid->points[1] == 6 && grid->points[2] == 1, "points");
    CHECK(grid->length[0] == 2 * PI && grid->length[1] == 2 * PI, "length");
    CHECK(job->flow.stepping.cfl == 1.3 && job->flow.stepping.dt == 0, "step");
    CHECK(isnan(job->start_time) && !job->from && job->end_time == 1, "clock");
    CHECK(job->output.series.steps == 10 && job->output.series.start == -INFINITY, "series");
    CHECK(!job->output.spectra.steps && !job->output.spectra.every && !job->output.stream_count,
          "outputs");
    CHECK(job->checkpoint.walltime == 1800 && job->checkpoint.keep == 2, "checkpoint");
    CHECK(job->walltime == 0 && job->fft.threads == 0 && !job->flow.magnetic.present, "run");
    CHECK(!case_input_files(job)[0], "files");
    CHECK_TEXT(job->output.directory, "out/case");
    CHECK_HAS(case_settings_text(job),
              "time:\n  end: 1\n  scheme: rk4\n  cfl: 1.3\n  tolerance: 0.001\n");
    case_destroy(job);
}

static const char everything[] =
    "title: 'All: #1'\n"
    "constants: {nu: 1/Re, Re: 2*N, N: 8}\n"
    "grid: {points: [N, 2*N, 4], length: [1, 2, 4], origin: -1, dealias: spherical}\n"
    "physics:\n"
    "  viscosity: nu\n"
    "  hyperviscosity: {laplacian_power: 4, coefficient: 1e-12}\n"
    "  hypoviscosity: {laplacian_power: -1, coefficient: 0.01}\n"
    "  drag: 0.02\n"
    "  rotation: [1, 2, 5]\n"
    "  scalars:\n"
    "    theta: {diffusivity: 1e-3, gradient: [0, 0, 1], buoyancy: [0, 3, 0]}\n"
    "    T:\n"
    "  magnetic: {diffusivity: 2e-3, background: [4, 0, 0]}\n"
    "initial:\n"
    "  theta: {file: fields.h5, dataset: temperature}\n"
    "  velocity: {sum: [[sin(y), 0, 0], [0, 0, 0], {random: {energy: 0.5, peak: 4, seed: 7}}]}\n"
    "  magnetic: {file: fields.h5, dataset: [a, b, c]}\n"
    "  time: 3\n"
    "forcing:\n"
    "  T: cos(x - t)\n"
    "  velocity: {random: {power: 0.1, band: [2, 3], correlation_time: 0.5, seed: 9}}\n"
    "  magnetic: {constant_power: {power: 0.2, band: [0.5, 2.5]}}\n"
    "  theta: {linear: {rate: 0.3}}\n"
    "time: {end: 20, cfl: 0.5, max_dt: 0.1, scheme: petsc, tolerance: 1e-6}\n"
    "output:\n"
    "  directory: there\n"
    "  series: {every: 0.1}\n"
    "  spectra: {steps: 7}\n"
    "  statistics: {every: 0.5, start: 10}\n"
    "  snapshots:\n"
    "    - every: 5\n"
    "    - {name: cut, steps: 3, fields: [Vorticity, q_criterion, pressure, T, w],\n"
    "       plane: {y: 0.5}, points: [4, 8, 4], precision: double}\n"
    "checkpoint: {every: 2, keep: 3, keep_every: 10}\n"
    "run: {walltime: 1-02:03:04, threads: 3, precision: single, device: cpu}\n"
    "fft: {decomposition: pencil, transpose: one-sided, engine: fftw}\n";

static void check_physics(const FlowSettings *flow) {
    const VelocitySettings *u = &flow->velocity;
    CHECK(flow->grid.points[1] == 16 && flow->grid.dealias == DEALIAS_SPHERICAL, "grid");
    check_vector(flow->grid.length, 1, 2, 4);
    check_vector(flow->grid.origin, -1, -1, -1);
    CHECK(u->viscosity == 1.0 / 16 && u->drag == 0.02, "losses");
    CHECK(u->hyperviscosity.laplacian_power == 4 && u->hyperviscosity.coefficient == 1e-12, "high");
    CHECK(u->hypoviscosity.laplacian_power == -1 && u->hypoviscosity.coefficient == 0.01, "low");
    check_vector(u->rotation, 1, 2, 5);
    CHECK(flow->scalar_count == 2 && flow->scalars[0].diffusivity == 1e-3, "scalars");
    CHECK_TEXT(flow->scalars[1].name, "T");
    check_vector(flow->scalars[0].gradient, 0, 0, 1);
    check_vector(flow->scalars[0].buoyancy, 0, 3, 0);
    CHECK(flow->magnetic.present && flow->magnetic.diffusivity == 2e-3, "magnetic");
    check_vector(flow->magnetic.background, 4, 0, 0);
}

static void check_fields_and_forces(const FlowSettings *flow) {
    const Field *initial = &flow->velocity.initial;
    CHECK(initial->term_count == 2 && initial->terms[0].kind == TERM_SAMPLED, "sum");
    CHECK(initial->terms[1].kind == TERM_RANDOM && !initial->terms[0].depends_on_time, "kinds");
    const RandomField random = initial->terms[1].random;
    CHECK(random.energy == 0.5 && random.peak == 4 && random.seed == 7, "random");
    CHECK(flow->scalars[0].initial.term_count == 1 && !flow->scalars[1].initial.term_count, "T");
    CHECK(flow->magnetic.initial.term_count == 1, "magnetic");

    const Force *u = &flow->velocity.force, *b = &flow->magnetic.force;
    CHECK(u->kind == FORCE_RANDOM && u->power == 0.1 && u->band[0] == 2 && u->band[1] == 3, "u");
    CHECK(u->correlation_time == 0.5 && u->seed == 9 && u->field.term_count == 0, "u");
    CHECK(b->kind == FORCE_CONSTANT_POWER && b->power == 0.2 && b->band[1] == 2.5, "b");
    const Force *theta = &flow->scalars[0].force, *last = &flow->scalars[1].force;
    CHECK(theta->kind == FORCE_LINEAR && theta->rate == 0.3, "theta");
    CHECK(last->kind == FORCE_FIELD && last->field.terms[0].depends_on_time, "T");
}

static void check_output(const OutputSettings *output) {
    CHECK_TEXT(output->directory, "there");
    CHECK(output->series.every == 0.1 && !output->series.steps && output->spectra.steps == 7,
          "csv");
    CHECK(output->statistics.every == 0.5 && output->statistics.start == 10, "statistics");
    CHECK(output->stream_count == 2, "streams");
    const SnapshotStream *whole = &output->streams[0], *cut = &output->streams[1];
    CHECK_TEXT(whole->name, "snapshots");
    CHECK(whole->schedule.every == 5 && whole->schedule.start == -INFINITY, "schedule");
    CHECK(whole->plane_axis == -1 && whole->points[1] == 16, "whole");
    CHECK(whole->precision == PRECISION_SINGLE && cut->precision == PRECISION_DOUBLE, "precision");
    check_datasets(whole, "u:0:0 v:0:1 w:0:2 bx:4:0 by:4:1 bz:4:2 theta:5:0 T:5:1");
    CHECK_TEXT(cut->name, "cut");
    CHECK(cut->schedule.steps == 3 && cut->plane_axis == 1 && cut->plane_index == 6, "plane");
    CHECK(cut->points[0] == 4 && cut->points[1] == 8 && cut->points[2] == 4, "points");
    check_datasets(cut, "vorticity_x:1:0 vorticity_y:1:1 vorticity_z:1:2 q_criterion:3:0 "
                        "pressure:2:0 T:5:1 w:0:2");
}

static void test_everything(void) {
    Case *job = load_case(everything, NULL);
    CHECK_TEXT(job->title, "All: #1");
    check_physics(&job->flow);
    check_fields_and_forces(&job->flow);
    check_output(&job->output);
    const Stepping *step = &job->flow.stepping;
    CHECK(step->scheme == SCHEME_PETSC && step->cfl == 0.5 && step->max_dt == 0.1, "stepping");
    CHECK(step->tolerance == 1e-6 && job->start_time == 3 && job->end_time == 20, "time");
    const CheckpointSettings *checkpoint = &job->checkpoint;
    CHECK(checkpoint->walltime == 0 && checkpoint->schedule.every == 2, "checkpoint");
    CHECK(checkpoint->keep == 3 && checkpoint->keep_every == 10, "keep");
    CHECK(job->walltime == 93784 && job->fft.threads == 3, "run");
    CHECK(job->fft.precision == PRECISION_SINGLE && job->fft.engine == ENGINE_FFTW, "arithmetic");
    CHECK(job->fft.decomposition == DECOMPOSITION_PENCIL, "decomposition");
    CHECK(job->fft.transpose == TRANSPOSE_ONE_SIDED, "transpose");
    CHECK_TEXT(case_input_files(job)[0], "fields.h5");
    CHECK(!case_input_files(job)[1], "each file once");
    case_destroy(job);
}

static void test_2d_and_steady(void) {
    Case *job = load_case("grid: {points: [8, 6]}\nphysics: {beta: 2}\nsteady:\n"
                          "initial: {vorticity: sin(x)}\nforcing: {velocity: [0, 0]}\n",
                          NULL);
    const VelocitySettings *u = &job->flow.velocity;
    CHECK(u->beta == 2 && u->initial_is_vorticity && u->initial.term_count == 1, "vorticity");
    CHECK(u->force.kind == FORCE_NONE && job->flow.stepping.steady_tolerance == 1e-10, "steady");
    CHECK(job->output.stream_count == 1, "a steady state is written");
    check_datasets(job->output.streams, "u:0:0 v:0:1");
    case_destroy(job);

    job = load_case(FLOW_2D "initial: {from: parent, velocity: [0, 0]}\n"
                            "output: {snapshots: {every: 1, fields: vorticity}}",
                    NULL);
    CHECK_TEXT(job->from, "parent");
    CHECK(job->flow.velocity.initial.term_count == 1, "a zero beside `from` is still named");
    check_datasets(job->output.streams, "vorticity:1:2");
    case_destroy(job);
}

static void test_poisson(void) {
    Case *job =
        load_case("equation: poisson\n"
                  "grid: {points: [5, 6], boundaries: [neumann, dirichlet], centering: node}\n"
                  "poisson: {source: x, screening: 2, laplacian: finite-difference,\n"
                  "          remove_mean: true, exact: 0, gradient: Yes}\n",
                  NULL);
    const PoissonSettings *p = &job->poisson;
    CHECK(p->grid.boundaries[0] == BOUNDARY_NEUMANN &&
              p->grid.boundaries[1] == BOUNDARY_DIRICHLET &&
              p->grid.boundaries[2] == BOUNDARY_PERIODIC && p->grid.centering == CENTERING_NODE,
          "walls");
    CHECK(p->source.term_count == 1 && p->exact.term_count == 1, "fields");
    CHECK(p->coefficient.term_count == 0 && p->tolerance == 1e-10 && p->screening == 2, "terms");
    CHECK(p->laplacian == LAPLACIAN_FINITE_DIFFERENCE && p->remove_mean && p->gradient, "options");
    case_destroy(job);

    job = load_case("equation: poisson\ngrid: {points: [9]}\npoisson: {source: 0, coefficient: 2}",
                    NULL);
    CHECK(job->poisson.grid.dims == 1 && job->poisson.coefficient.term_count == 1, "1D");
    case_destroy(job);
}

static void test_durations(void) {
    static const struct {
        const char *set;
        double seconds;
    } rows[] = {{"run.walltime=90s", 90},           {"run.walltime=30min", 1800},
                {"run.walltime=1.5 H", 5400},       {"run.walltime=1h30m", 5400},
                {"run.walltime=2d", 172800},        {"run.walltime=23:30:00", 84600},
                {"run.walltime=100:00:09", 360009}, {"run.walltime=2-00:00:00", 172800},
                {"run.walltime=1-12", 129600},      {"run.walltime=1-00:30", 88200}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Case *job = load_case(FLOW_2D, (const char *[]){rows[i].set, NULL});
        CHECK(job->walltime == rows[i].seconds, "%s gives %g", rows[i].set, job->walltime);
        case_destroy(job);
    }
}

static void test_text_stays_text(void) {
    static const char *const titles[][2] = {{"title='null'", "null"},
                                            {"title=\"a\\n\\\"b\\\": #\\e\"", "a\n\"b\": #\033"},
                                            {"title=Re = 10³ [β]", "Re = 10³ [β]"}};
    for (int i = 0; i < COUNT_OF(titles); i++) {
        Case *job = load_case(FLOW_2D, (const char *[]){titles[i][0], NULL});
        Case *again = load_case(case_settings_text(job), NULL);
        CHECK_TEXT(again->title, titles[i][1]);
        case_destroy(job);
        case_destroy(again);
    }
}

void run_tests(void) {
    test_defaults();
    test_everything();
    test_2d_and_steady();
    test_poisson();
    test_durations();
    test_text_stays_text();
}
