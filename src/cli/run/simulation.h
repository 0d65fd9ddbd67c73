// A flow on its way through `whorl run`: start.c sets it up, loop.c steps it or steady.c solves it,
// and report.c tells how it went. Every rank calls each of these.
#pragma once

#include "cli/run/run.h"
#include "cli/run/stopping.h"
#include "io/checkpoint/history.h"
#include "io/checkpoint/keeper.h"
#include "io/output/outputs.h"
#include "io/output/schedule.h"

typedef struct {
    Run *run;
    Flow *flow;
    Outputs *outputs;
    Provenance provenance;
    bool is_resumed;
    Checkpoint resumed; // {0} for a new run; its record goes on into later checkpoints
    Keeper keeper;      // on rank 0

    // Of this process:
    int64_t steps;
    double start_seconds, step_seconds, checkpoint_seconds;
} Simulation;

// What a run does between its steps, be they in time or Newton's.
typedef struct {
    Simulation *simulation;
    Run *run;
    const Clock *clock;
    Record *record;
    Alarm ordinary, permanent;
    double start_time;  // of the run as a whole
    bool is_permanent;  // whether the present state's checkpoint is to be kept for good
    int64_t saved_step; // -1 while there is no checkpoint
    bool is_scheduled;  // whether the checkpoints' schedule asks for the present state
    Stopping stopping;
} Loop;

Loop loop_create(Simulation *simulation);

// Call once, before anything else. Fails if a resumed run has to stop before its first step.
Status loop_begin(Loop *loop, bool needs_steps);

// Call after each step, with the time that it took.
void loop_note_step(Loop *loop, double seconds);

// Call before each step. Writes a checkpoint if one is due, and fails if the run has to stop.
Status loop_pause(Loop *loop);

// Writes the final outputs and checkpoint.
Status loop_finish(Loop *loop);

// Begins the run's work in its folder, and rolls the outputs back to the state.
Status simulation_open_folder(Simulation *simulation);

Status simulation_loop(Simulation *simulation);
Status simulation_find_steady(Simulation *simulation); // in its place, for `steady`

void simulation_report_time(const Simulation *simulation);

// Adds to a blow-up's message the kept checkpoints, and the command that branches from one.
void simulation_explain_failure(const Simulation *simulation);
