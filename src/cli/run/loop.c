// The run loop. Only outputs and the end shape the steps: checkpoints and early stops take the
// state as they find it.
#include <inttypes.h>

#include "base/log.h"
#include "base/timer.h"
#include "cli/describe.h"
#include "cli/run/progress.h"
#include "cli/run/simulation.h"

// Items of the record.
#define START_TIME "run/start_time"
#define CHECKPOINT_SECONDS "run/checkpoint_seconds"

Loop loop_create(Simulation *simulation) {
    Run *run = simulation->run;
    const Case *job = run->job;
    const Clock *clock = flow_clock(simulation->flow);
    const Schedule permanent = {.every = job->checkpoint.keep_every, .start = clock->time};
    Loop loop = {.simulation = simulation,
                 .run = run,
                 .clock = clock,
                 .record = &simulation->resumed.record,
                 .ordinary = alarm_set(&job->checkpoint.schedule, clock->time),
                 .permanent = alarm_set(&permanent, clock->time),
                 .start_time = clock->time,
                 .is_permanent = simulation->resumed.facts.seal.permanent,
                 .saved_step = simulation->is_resumed ? clock->step : -1};
    // The state that this process starts from needs no checkpoint.
    alarm_rings(&loop.ordinary, clock);
    alarm_rings(&loop.permanent, clock);

    double measured = 0;
    record_get(loop.record, CHECKPOINT_SECONDS, ELEMENT_DOUBLE, 1, &measured);
    record_get(loop.record, START_TIME, ELEMENT_DOUBLE, 1, &loop.start_time);
    loop.stopping = stopping_create(run->comm, job->output.directory, run->arguments.max_steps,
                                    job->walltime, job->checkpoint.walltime,
                                    (double)checkpoint_bytes(simulation->flow), measured);
    return loop;
}

static Status note_run(const Loop *loop) {
    TRY(record_put(loop->record, START_TIME, ELEMENT_DOUBLE, 1, &loop->start_time));
    if (!loop->stopping.cost_is_measured) return STATUS_OK;
    return record_put(loop->record, CHECKPOINT_SECONDS, ELEMENT_DOUBLE, 1,
                      &loop->stopping.checkpoint_cost);
}

static Status settle_folder(Loop *loop, bool finished, Path *present) {
    Folder *folder = &loop->run->folder;
    *present = folder_present_path(folder);
    TRY(folder_set_stage(folder, FOLDER_RUNNING));
    if (loop->saved_step != loop->clock->step)
        TRY(keeper_add(&loop->simulation->keeper, loop->clock->step, loop->is_permanent));
    TRY(keeper_commit(&loop->simulation->keeper));
    return finished ? folder_set_stage(folder, FOLDER_FINISHED) : STATUS_OK;
}

// A run that has taken no step writes the checkpoint that it resumed from again.
static Tenure tenure_of(const Loop *loop) {
    Simulation *simulation = loop->simulation;
    const bool renews = simulation->is_resumed && simulation->steps == 0;
    return keeper_next_tenure(&simulation->keeper, renews ? &simulation->resumed.facts.seal : NULL);
}

static Status save(Loop *loop, bool finished) {
    Simulation *simulation = loop->simulation;
    Run *run = loop->run;
    TRY(outputs_mark(simulation->outputs, loop->record));
    if (finished) TRY(outputs_write_final(simulation->outputs, loop->record));

    const double started = timer_now();
    const Path path = history_path(run->job->output.directory, loop->clock->step);
    const CheckpointSource source = {.flow = simulation->flow,
                                     .grid = &run->job->flow.grid,
                                     .record = loop->record,
                                     .provenance = simulation->provenance,
                                     .finished = finished,
                                     .permanent = loop->is_permanent,
                                     .tenure = tenure_of(loop)};
    TRY(ON_FIRST_RANK(run->comm, note_run(loop)));
    TRY(outputs_sync(simulation->outputs));
    TRY(checkpoint_write(path.text, &source, run->comm));
    Path folder = {""};
    TRY(ON_FIRST_RANK(run->comm, settle_folder(loop, finished, &folder)));
    loop->saved_step = loop->clock->step;

    const double seconds = timer_now() - started;
    simulation->checkpoint_seconds += seconds;
    stopping_note_checkpoint(&loop->stopping, seconds);
    log_info("%s t = %s: %s (%s)", finished ? "Finished at" : "Checkpoint at",
             words_number(loop->clock->time).text,
             history_path(folder.text, loop->clock->step).text, describe_seconds(seconds).text);
    return STATUS_OK;
}

static Status stop_early(Loop *loop, StopReason reason) {
    if (reason == STOP_WALLTIME && loop->simulation->steps == 0)
        return FAIL(STATUS_MACHINE,
                    "the wall time is too short for one step: starting took %s; raise "
                    "run.walltime, or the job's time limit",
                    describe_seconds(stopping_elapsed()).text);
    if (loop->saved_step != loop->clock->step) TRY(save(loop, false));
    flow_log_verdicts(loop->simulation->flow);
    return stopping_conclude(&loop->stopping, reason);
}

void loop_note_step(Loop *loop, double seconds) {
    loop->simulation->step_seconds += seconds;
    loop->simulation->steps++;
    loop->is_permanent = alarm_rings(&loop->permanent, loop->clock);
    loop->is_scheduled = alarm_rings(&loop->ordinary, loop->clock) || loop->is_permanent;
}

Status loop_pause(Loop *loop) {
    const int64_t steps = loop->simulation->steps;
    const Verdict verdict = stopping_poll(&loop->stopping, steps);
    if (verdict.reason != STOP_NONE) return stop_early(loop, (StopReason)verdict.reason);
    const bool is_due = loop->is_scheduled || (verdict.checkpoint_is_due && steps > 0);
    return is_due ? save(loop, false) : STATUS_OK;
}

Status loop_finish(Loop *loop) {
    TRY(save(loop, true));
    flow_log_verdicts(loop->simulation->flow);
    return STATUS_OK;
}

Status simulation_loop(Simulation *simulation) {
    Loop loop = loop_create(simulation);
    const double end = loop.run->job->end_time;
    Progress progress = progress_create(loop.start_time, end, loop.clock);
    for (;;) {
        TRY(outputs_write_due(simulation->outputs));
        if (time_has_reached(loop.clock->time, end)) return loop_finish(&loop);
        TRY(loop_pause(&loop));

        const double started = timer_now();
        TRY(flow_step(simulation->flow, outputs_next_stop(simulation->outputs)));
        loop_note_step(&loop, timer_now() - started);
        TRY(flow_check_growth(simulation->flow, end));
        progress_update(&progress, loop.clock);
    }
}
