// A flow's scheduled outputs. docs/outputs.md describes them. Functions that return a Status are
// collective.
#pragma once

#include "io/case/case.h"
#include "io/checkpoint/record.h"

typedef struct {
    const OutputSettings *settings;
    const Grid *grid;
    Flow *flow;
    Provenance provenance;
    MPI_Comm comm;
    bool has_finished; // the files are as the run's end left them
    bool takes_no_step; // it is resumed at its end, so what is rolled back is not made again
} OutputContext;

typedef struct Outputs Outputs;

// Not collective. Refuses schedules that a run between those times cannot keep.
Status outputs_check(const OutputSettings *settings, double from, double to);

// Takes up where `record` says that the outputs stood, and changes no file. The flow's clock must
// be set. Destroy them whatever the outcome.
Status outputs_create(const OutputContext *context, const Record *record, double end_time,
                      Outputs **created);
void outputs_destroy(Outputs *outputs); // accepts NULL

// Makes the files what they were then: none has anything later, and each exists.
Status outputs_roll_back(Outputs *outputs);

// Call once for each state, the first included.
Status outputs_write_due(Outputs *outputs);

// The time that the next step must not pass.
double outputs_next_stop(const Outputs *outputs);

// Notes in `record` where the outputs stand.
Status outputs_mark(const Outputs *outputs, Record *record);
// Then adds the present state to each output that lacks it, due or not. A run that is extended
// rolls that back.
Status outputs_write_final(Outputs *outputs, Record *record);
// Makes what was written last through a crash. Call before a checkpoint that counts on it.
Status outputs_sync(Outputs *outputs);

typedef struct {
    const char *name;
    double seconds;
} OutputTime;

int outputs_count(const Outputs *outputs);
OutputTime outputs_time(const Outputs *outputs, int index);
