// whorl check: all that can be said about a case without running it.
#include "base/log.h"
#include "base/numbers.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/describe.h"
#include "cli/rehearsal.h"
#include "fft/line/line.h"
#include "io/output/schedule.h"
#include "solver/petsc/session.h"
#include "solver/poisson.h"
#include "solver/spectra.h"

const char check_help[] =
    "Usage: whorl check CASE [OPTION]... [-- PETSC_OPTIONS]\n\n"
    "Prints a case with the defaults filled in, its layout, its memory and its cost. Refuses what\n"
    "whorl run would, and says what it left unchecked on a large grid. Writes nothing.\n\n"
    "  -o DIR, --set KEY=VALUE, --from PATH, --overwrite, -- PETSC_OPTIONS\n"
    "                    as for whorl run\n"
    "  --ranks P         describe a job of P ranks, which may be meant for another machine\n\n"
    "The predicted step time rests on three figures for one rank, which whorl bench step "
    "measures:\n\n"
    "  --gflops G        its speed in the sweeps (default 25)\n"
    "  --latency US      microseconds a message (default 2)\n"
    "  --bandwidth GB    GB/s that it sends while all others do (default 0.4)\n";

// One core of a cluster whose nodes have 64, and a link of 200 Gbit/s.
static const Machine typical_machine = {.gflops = 25, .latency = 2, .bandwidth = 0.4};

static void print_layout(const Case *job, const Grid *grid, int ranks, const char *layout,
                         double busiest, double total) {
    log_info("# Layout on %s: %s", describe_count(ranks, "rank").text, layout);
    const bool on_cpu = job->fft.device == DEVICE_CPU;
    log_info("# Memory%s: %s a rank, %s in all, %.1f bytes a point", on_cpu ? "" : " of the GPUs",
             memory_text(busiest).text, memory_text(total).text, total / (double)grid_size(grid));
    if (on_cpu && busiest > memory_of_node())
        log_warning("one rank needs more memory than this machine's %s",
                    memory_text(memory_of_node()).text);
}

static void print_cost(const Case *job, int ranks, const FlowCost *cost) {
    const Grid *grid = &job->flow.grid;
    log_info("\n# Grid: %s points; modes are kept up to index %s",
             describe_shape(grid->dims, grid->points).text,
             describe_shape(grid->dims, cost->kept_modes).text);
    print_layout(job, grid, ranks, cost->layout, cost->memory_bytes, cost->memory_bytes * ranks);
    if (ranks > 1)
        log_info("# Messages: a rank sends %s a step, in %.0f messages",
                 memory_text(cost->step.bytes).text, cost->step.messages);
}

static void print_prediction(Machine machine, int ranks, Load step) {
    if (machine.gflops == 0) machine.gflops = typical_machine.gflops;
    if (machine.latency == 0) machine.latency = typical_machine.latency;
    if (machine.bandwidth == 0) machine.bandwidth = typical_machine.bandwidth;
    const double computing = model_seconds(&machine, (Load){.operations = step.operations}, false);
    log_info("# Predicted step, at %g GFLOP/s a rank: %.3g s%s", machine.gflops, computing,
             ranks > 1 ? " with shared memory" : "");
    if (ranks > 1)
        log_info("#   over a network of %g us and %g GB/s a rank: %.3g s with alltoall, %.3g s "
                 "pipelined",
                 machine.latency, machine.bandwidth, model_seconds(&machine, step, false),
                 model_seconds(&machine, step, true));
}

static void suggest_fast_sizes(const Grid *grid) {
    for (int axis = 0; axis < grid->dims; axis++) {
        const int64_t points = grid->points[axis], spacings = grid_intervals(grid, axis);
        if (!line_is_fast(spacings))
            log_info("# Speed: %lld %s along %c have a prime factor above 7; %lld or %lld "
                     "would be faster",
                     (long long)spacings, spacings == points ? "points" : "spacings", "xyz"[axis],
                     (long long)(line_nearest_fast(spacings, -1) + points - spacings),
                     (long long)(line_nearest_fast(spacings, 1) + points - spacings));
    }
}

// A job for GPUs is mostly checked on a login node, which has none.
static bool runs_here(const Case *job, int64_t asked_ranks) {
    return !asked_ranks && job->fft.device == DEVICE_CPU;
}

static FftOptions options_of_job(const Case *job, int64_t asked_ranks, MPI_Comm comm) {
    FftOptions options = job->fft;
    if (!asked_ranks) options.threads = ranks_choose_threads(comm, options.threads);
    // A job for another machine is taken to span nodes, where ranks cannot share their buffer.
    return asked_ranks ? options : options_assume_sharing(options);
}

static Status check_poisson(const Case *job, int64_t asked_ranks, MPI_Comm comm) {
    const int ranks = asked_ranks ? narrow(asked_ranks) : ranks_count(comm);
    const FftOptions options = options_of_job(job, asked_ranks, comm);
    const Grid *grid = &job->poisson.grid;
    PoissonCost cost;
    TRY(poisson_cost(&job->poisson, &options, comm, ranks, &cost));
    if (runs_here(job, asked_ranks))
        TRY(memory_check_fits(comm, ranks_index(comm) < cost.busy_ranks ? cost.memory_bytes : 0));

    console_text(case_settings_text(job));
    log_info("\n# Grid: %s points", describe_shape(grid->dims, grid->points).text);
    log_info("# Method: %s", cost.method);
    print_layout(job, grid, ranks, cost.layout, cost.memory_bytes,
                 cost.memory_bytes * cost.busy_ranks);
    suggest_fast_sizes(grid);
    return STATUS_OK;
}

static Status check_flow(const Case *job, const Arguments *arguments, MPI_Comm comm) {
    const int64_t asked_ranks = arguments->ranks;
    const int ranks = asked_ranks ? narrow(asked_ranks) : ranks_count(comm);
    const FftOptions options = options_of_job(job, asked_ranks, comm);
    FlowCost cost;
    TRY(flow_check(&job->flow, comm));
    TRY(flow_cost(&job->flow, &options, comm, ranks, &cost));
    if (runs_here(job, asked_ranks)) TRY(memory_check_fits(comm, cost.memory_bytes));
    if (schedule_is_on(&job->output.spectra) || schedule_is_on(&job->output.statistics))
        TRY(spectra_check(&job->flow, cost.kept_modes));

    console_text(case_settings_text(job));
    print_cost(job, ranks, &cost);
    if (options.device == DEVICE_CPU) print_prediction(arguments->machine, ranks, cost.step);
    if (stepping_needs_petsc(&job->flow.stepping))
        log_info("#   that is rk4's step, of four right-hand sides; PETSc's steps take more");
    suggest_fast_sizes(&job->flow.grid);
    return STATUS_OK;
}

static Status check(Run *run, int argc, char **argv) {
    const unsigned options = OPTION_OUTPUT | OPTION_SET | OPTION_FROM | OPTION_OVERWRITE |
                             OPTION_RANKS | OPTION_GFLOPS | OPTION_LATENCY | OPTION_BANDWIDTH;
    TRY(arguments_parse(argc, argv, options, "one case", &run->arena, &run->arguments));
    TRY(case_load(&run->arguments.request, run->comm, &run->job));
    // The cost comes first, so that it can be seen before a parent has been run.
    TRY(run->job->equation == EQUATION_POISSON
            ? check_poisson(run->job, run->arguments.ranks, run->comm)
            : check_flow(run->job, &run->arguments, run->comm));
    return rehearse(run);
}

Status command_check(int argc, char **argv) {
    Run run = {.comm = MPI_COMM_WORLD};
    const Status status = check(&run, run_take_petsc_options(argc, argv), argv);
    log_set_sink(NULL, NULL); // PETSc would warn of options that only a step uses
    petsc_stop();
    folder_close(&run.folder);
    case_destroy(run.job);
    arena_free(&run.arena);
    return status;
}
