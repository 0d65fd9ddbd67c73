// whorl check: all that can be said about a case without running it.
#include "base/log.h"
#include "base/numbers.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/describe.h"
#include "cli/preflight.h"
#include "fft/line/line.h"
#include "solver/inputs.h"
#include "solver/poisson.h"

const char check_help[] =
    "Usage: whorl check CASE [--set KEY=VALUE]... [--ranks P] [MACHINE]...\n\n"
    "Validates a case, and prints its settings with the defaults filled in, its layout, its\n"
    "memory and its cost. Writes nothing.\n\n"
    "  --set KEY=VALUE   change a key of the case, as for whorl run\n"
    "  --ranks P         describe a job of P ranks, which may be meant for another machine\n\n"
    "The predicted step time rests on three figures for one rank, which whorl bench step "
    "measures:\n\n"
    "  --gflops G        its speed in the sweeps (default 25)\n"
    "  --latency US      microseconds a message (default 2)\n"
    "  --bandwidth GB    GB/s that it sends while all others do (default 0.4)\n";

// One core of a cluster whose nodes have 64, and a link of 200 Gbit/s.
static const Machine typical_machine = {.gflops = 25, .latency = 2, .bandwidth = 0.4};

static Status check_parent(const Case *job, MPI_Comm comm, Checkpoint *parent) {
    // A parent that is still to be run does not make the case wrong.
    if (preflight_open_parent(job, comm, parent) != STATUS_OK) {
        log_warning("this case cannot start yet: %s", status_message());
        return STATUS_OK;
    }
    TRY(checkpoint_check_parent(parent, &job->flow));
    return preflight_check_times(job, case_start_time(job, parent->facts.time), parent->path.text);
}

static Status check_start(const Case *job, MPI_Comm comm) {
    if (!job->from) return preflight_check_times(job, case_start_time(job, 0), "the initial state");
    Checkpoint parent = {0};
    const Status status = check_parent(job, comm, &parent);
    checkpoint_close(&parent);
    return status;
}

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
    TRY(ON_FIRST_RANK(comm, case_check_inputs(job)));
    TRY(inputs_review_poisson(&job->poisson, comm));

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
    TRY(ON_FIRST_RANK(comm, case_check_inputs(job)));
    TRY(check_start(job, comm));
    TRY(inputs_review_flow(&job->flow, case_start_time(job, 0), comm));

    console_text(case_settings_text(job));
    print_cost(job, ranks, &cost);
    if (options.device == DEVICE_CPU) print_prediction(arguments->machine, ranks, cost.step);
    if (stepping_needs_petsc(&job->flow.stepping))
        log_info("#   that is rk4's step, of four right-hand sides; PETSc's steps take more");
    suggest_fast_sizes(&job->flow.grid);
    return STATUS_OK;
}

Status command_check(int argc, char **argv) {
    Arena arena = {0};
    Arguments arguments;
    Case *job = NULL;
    Status status = arguments_parse(
        argc, argv, OPTION_SET | OPTION_RANKS | OPTION_GFLOPS | OPTION_LATENCY | OPTION_BANDWIDTH,
        "one case", &arena, &arguments);
    if (status == STATUS_OK) status = case_load(&arguments.request, MPI_COMM_WORLD, &job);
    if (status == STATUS_OK)
        status = job->equation == EQUATION_POISSON
                     ? check_poisson(job, arguments.ranks, MPI_COMM_WORLD)
                     : check_flow(job, &arguments, MPI_COMM_WORLD);
    case_destroy(job);
    arena_free(&arena);
    return status;
}
