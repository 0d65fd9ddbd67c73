// Starts or resumes a flow. The whole state is built, and every refusal made, before the folder is
// touched.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "base/shell.h"
#include "cli/describe.h"
#include "cli/preflight.h"
#include "cli/run/simulation.h"
#include "cli/run/stopping.h"
#include "io/checkpoint/sources.h"
#include "io/output/schedule.h"
#include "solver/device_check.h"
#include "solver/inputs.h"

// What the planner chose, and for which job. A resumed run of that size need not choose again.
typedef struct {
    int64_t ranks, threads, decomposition, transpose, chunks;
} Plan;

enum { PLAN_NUMBERS = sizeof(Plan) / sizeof(int64_t) };

static FftOptions recall_plan(const Simulation *simulation) {
    const Run *run = simulation->run;
    Plan plan = {0};
    record_get(&simulation->resumed.record, "run/plan", ELEMENT_INT64, PLAN_NUMBERS, &plan);
    bool same_job = plan.ranks == ranks_count(run->comm) && plan.threads == run->fft.threads;
    MPI_Bcast(&same_job, 1, MPI_C_BOOL, 0, run->comm); // ranks can differ in their threads
    FftOptions options = run->fft;
    if (!same_job || options.device != DEVICE_CPU) return options;
    if (options.decomposition == DECOMPOSITION_AUTO)
        options.decomposition = (Decomposition)plan.decomposition;
    if (options.transpose == TRANSPOSE_AUTO) options.transpose = (TransposeKind)plan.transpose;
    if (options.transpose == plan.transpose) options.chunks = (int)plan.chunks;
    return options;
}

// Only the planner's choices: what the case fixed, or a short job left open, stays auto.
static Plan plan_to_remember(const Run *run, const FftOptions *options) {
    return (Plan){ranks_count(run->comm), options->threads,
                  run->fft.decomposition == DECOMPOSITION_AUTO ? options->decomposition
                                                               : DECOMPOSITION_AUTO,
                  run->fft.transpose == TRANSPOSE_AUTO ? options->transpose : TRANSPOSE_AUTO,
                  options->chunks};
}

static Status create_flow(Simulation *simulation, double time) {
    const Run *run = simulation->run;
    const FlowSettings *settings = &run->job->flow;
    FftOptions options = recall_plan(simulation);
    const int64_t max_steps = run->arguments.max_steps;
    TRY(device_self_check(&options, settings->grid.dims, run->comm));
    TRY(flow_plan(settings, run->job->end_time - time, max_steps < 0 ? INFINITY : (double)max_steps,
                  run->comm, &options));
    TRY(flow_create(settings, &options, run->comm, &simulation->flow));

    const Plan plan = plan_to_remember(run, &options);
    const FftOptions *chosen = flow_options(simulation->flow);
    FlowCost cost;
    TRY(flow_cost(settings, chosen, run->comm, ranks_count(run->comm), &cost));
    log_info("%s points on %s of %s; %s",
             describe_shape(settings->grid.dims, settings->grid.points).text,
             describe_count(plan.ranks, "rank").text, describe_count(plan.threads, "thread").text,
             cost.layout);
    if (plan.ranks > 1) log_info("Transpose: %s", transpose_names[chosen->transpose]);
    return ON_FIRST_RANK(run->comm, record_put(&simulation->resumed.record, "run/plan",
                                               ELEMENT_INT64, PLAN_NUMBERS, &plan));
}

static bool is_steady(const Case *job) {
    return stepping_is_steady(&job->flow.stepping);
}

static Status check_can_start(const Run *run) {
    const Folder *folder = &run->folder;
    TRY(folder_check_names(folder, run->job, false));
    if (folder->has_results && !run->arguments.overwrite) {
        // Any that are there were passed over: this is a copy, and the original has gone on.
        int checkpoints = 0;
        TRY(history_count(folder->path, &checkpoints));
        const bool is_outrun_copy = folder->stage == FOLDER_RUNNING && checkpoints > 0;
        if (folder->stage != FOLDER_STARTING && !is_outrun_copy)
            return FAIL(STATUS_INPUT,
                        "%s holds results but no checkpoint to resume from; choose another folder "
                        "with -o, or replace them with --overwrite",
                        folder->path);
        if (folder->settings && case_check_resume(run->job, folder->settings) != STATUS_OK)
            return FAIL(STATUS_INPUT,
                        "%s\nThat run left no checkpoint; use a new folder (-o NEW_FOLDER), or "
                        "replace its results with --overwrite",
                        status_message());
        log_info("The run in %s left no checkpoint, so it starts again", folder->path);
    }
    return STATUS_OK;
}

static Status start_at(Simulation *simulation, const Checkpoint *parent) {
    const Run *run = simulation->run;
    const Case *job = run->job;
    const double time = case_start_time(job, parent ? parent->facts.time : 0);
    if (is_steady(job)) run->job->end_time = time;
    TRY(preflight_check_times(job, time, parent ? parent->path.text : "the initial state"));
    TRY(ON_FIRST_RANK(run->comm, case_check_inputs(job)));
    if (run_skips_fields(simulation->run)) return inputs_review_flow(&job->flow, time, run->comm);
    TRY(create_flow(simulation, time));
    if (parent) TRY(checkpoint_branch(parent, simulation->flow, &job->flow.grid));
    const Status status = flow_start(simulation->flow, time);
    case_release_inputs(job);
    TRY(status);
    return sources_note(job, parent, run->comm, &simulation->resumed.record);
}

// The jobs of a chain are checked before the first has run.
static bool parent_may_yet_come(const Run *run) {
    bool may_come = !file_exists(run->job->from) || file_is_folder(run->job->from);
    MPI_Bcast(&may_come, 1, MPI_C_BOOL, 0, run->comm);
    return may_come;
}

static Status branch(Simulation *simulation, Checkpoint *parent) {
    Run *run = simulation->run;
    const Status status = preflight_open_parent(run->job, run->comm, parent);
    if (status == STATUS_INPUT && run->rehearsal && parent_may_yet_come(run)) {
        log_warning("this case cannot start yet: %s", status_message());
        run->awaits_parent = true;
        return STATUS_OK;
    }
    TRY(status);
    TRY(checkpoint_check_parent(parent, &run->job->flow));
    const CheckpointFacts *facts = &parent->facts;
    TRY(status_agree(run->comm,
                     words_format(&run->arena, &simulation->provenance.parent,
                                  "%s (%s points, step %" PRId64 ", t = %s)", parent->path.text,
                                  describe_shape((int)facts->dims, facts->points).text, facts->step,
                                  words_number(facts->time).text)));
    log_info("Branching from %s", simulation->provenance.parent);
    return start_at(simulation, parent);
}

static Status start(Simulation *simulation) {
    const Run *run = simulation->run;
    TRY(ON_FIRST_RANK(run->comm, check_can_start(run)));
    if (!run->job->from) return start_at(simulation, NULL);
    Checkpoint parent = {0};
    const Status status = branch(simulation, &parent);
    checkpoint_close(&parent);
    return status;
}

static Status check_can_resume(const Simulation *simulation, bool *is_done) {
    const Case *job = simulation->run->job;
    const Folder *folder = &simulation->run->folder;
    const Checkpoint *checkpoint = &simulation->resumed;
    const Status status = case_check_resume(job, checkpoint->provenance.settings);
    if (status == STATUS_INPUT)
        return FAIL(
            status,
            "%s\nTo branch from it, add --from %s -o NEW_FOLDER; to replace it, add --overwrite",
            status_message(),
            shell_word(folder->stage == FOLDER_FINISHED ? folder->path : checkpoint->path.text)
                .text);
    TRY(status);
    TRY(preflight_check_times(job, checkpoint->facts.time, checkpoint->path.text));
    *is_done = folder->stage == FOLDER_FINISHED && folder->settings &&
               strcmp(folder->settings, case_settings_text(job)) == 0 &&
               time_has_reached(checkpoint->facts.time, job->end_time);
    return folder_check_names(folder, job, true);
}

// A finished run would pass for the answer to the new input. An unfinished one may be in a chain of
// jobs, which a refusal would break.
static Status judge_sources(const Simulation *simulation, const WordList *replaced) {
    if (replaced->count == 0) return STATUS_OK;
    const Folder *folder = &simulation->run->folder;
    const char *verb = replaced->count == 1 ? "has" : "have";
    if (simulation->resumed.facts.finished && folder->stage != FOLDER_RUNNING)
        return FAIL(
            STATUS_INPUT,
            "%s %s been replaced since the finished run in %s started. To start afresh, add "
            "--overwrite, or keep that run and give another folder with -o",
            replaced->text, verb, folder->path);
    log_warning(
        "%s %s been replaced since this run started, and it goes on from its checkpoint all "
        "the same. To start afresh, add --overwrite",
        replaced->text, verb);
    return STATUS_OK;
}

static Status resume(Simulation *simulation, bool *is_done) {
    const Run *run = simulation->run;
    const Checkpoint *checkpoint = &simulation->resumed;
    if (is_steady(run->job)) run->job->end_time = checkpoint->facts.time;
    TRY(ON_FIRST_RANK(run->comm, check_can_resume(simulation, is_done)));
    const WordList replaced = sources_list_replaced(run->job, checkpoint);
    TRY(ON_FIRST_RANK(run->comm, judge_sources(simulation, &replaced)));
    MPI_Bcast(is_done, 1, MPI_C_BOOL, 0, run->comm);
    log_info("%s %s: step %" PRId64 ", t = %s", *is_done ? "Finished earlier, in" : "Resuming from",
             checkpoint->path.text, checkpoint->facts.step,
             words_number(checkpoint->facts.time).text);
    if (*is_done || run_skips_fields(simulation->run)) return STATUS_OK;
    simulation->provenance.parent = checkpoint->provenance.parent;
    TRY(create_flow(simulation, checkpoint->facts.time));
    TRY(inputs_recall(simulation->flow, case_start_time(run->job, 0)));
    return checkpoint_resume(checkpoint, simulation->flow, &run->job->flow.grid);
}

static Status create_outputs(Simulation *simulation) {
    Run *run = simulation->run;
    const Case *job = run->job;
    bool has_finished = simulation->is_resumed && run->folder.stage == FOLDER_FINISHED;
    MPI_Bcast(&has_finished, 1, MPI_C_BOOL, 0, run->comm);
    const OutputContext context = {&job->output,           &job->flow.grid, simulation->flow,
                                   simulation->provenance, run->comm,       has_finished};
    return outputs_create(&context, &simulation->resumed.record, job->end_time,
                          &simulation->outputs);
}

static Status open_history(Simulation *simulation, int64_t step) {
    const Case *job = simulation->run->job;
    if (simulation->resumed.facts.finished) TRY(sources_note_end(&simulation->resumed));
    TRY(history_roll_back(job->output.directory, step));
    return keeper_open(&simulation->keeper, job->output.directory, job->checkpoint.keep,
                       simulation->is_resumed ? step : -1);
}

static Status open_folder(Simulation *simulation) {
    Run *run = simulation->run;
    const int64_t step = flow_clock(simulation->flow)->step;
    TRY(run_begin(run, simulation->is_resumed ? step : -1));
    TRY(ON_FIRST_RANK(run->comm, open_history(simulation, step)));
    TRY(outputs_roll_back(simulation->outputs));
    simulation->start_seconds = stopping_elapsed();
    return STATUS_OK;
}

static Status simulate(Simulation *simulation) {
    const Run *run = simulation->run;
    TRY(flow_check(&run->job->flow, run->comm));
    if (!run->arguments.overwrite)
        TRY(history_open_newest(run->job->output.directory, run->comm, &simulation->resumed,
                                &simulation->is_resumed));
    bool is_done = false;
    TRY(simulation->is_resumed ? resume(simulation, &is_done) : start(simulation));
    if (is_done || run->has_skipped_fields || run->awaits_parent) return STATUS_OK;
    TRY(create_outputs(simulation));
    if (run->rehearsal) return STATUS_OK;
    TRY(open_folder(simulation));

    const Status status =
        is_steady(run->job) ? simulation_find_steady(simulation) : simulation_loop(simulation);
    if (status != STATUS_MACHINE) simulation_report_time(simulation);
    if (status == STATUS_NUMERICS || status == STATUS_INPUT) simulation_explain_failure(simulation);
    return status;
}

Status run_flow(Run *run) {
    Simulation simulation = {.run = run, .provenance.settings = case_settings_text(run->job)};
    const Status status = simulate(&simulation);
    keeper_free(&simulation.keeper);
    outputs_destroy(simulation.outputs);
    flow_destroy(simulation.flow);
    checkpoint_close(&simulation.resumed);
    return status;
}
