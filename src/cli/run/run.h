// What `whorl run` holds for any equation. command.c loads the case and locks its folder; the
// equation's own code then makes every check that it can, and only after that calls run_begin.
#pragma once

#include "cli/arguments.h"
#include "io/output/folder.h"

// How far to go. `whorl check` rehearses: it takes a run's path, but stops short of run_begin,
// takes no lock and writes nothing.
typedef enum {
    REHEARSAL_NONE,
    REHEARSAL_WITH_FIELDS,
    REHEARSAL_WITHOUT_FIELDS, // stops before a grid is allocated
} Rehearsal;

typedef struct {
    MPI_Comm comm;
    Arguments arguments;
    Case *job;
    FftOptions fft; // the case's, with the threads chosen
    Folder folder;  // on rank 0
    Rehearsal rehearsal;
    bool has_skipped_fields; // a rehearsal without fields got as far as needing them
    bool has_begun;
    Arena arena;
} Run;

// Ask before allocating a grid.
static inline bool run_skips_fields(Run *run) {
    run->has_skipped_fields = run->rehearsal == REHEARSAL_WITHOUT_FIELDS;
    return run->has_skipped_fields;
}

// Hands PETSc the arguments after --, and returns how many come before.
int run_take_petsc_options(int argc, char **argv);

// Collective. Opens the folder of the loaded case, and runs that case.
Status run_case(Run *run);

// Collective. Claims the folder, clears it for --overwrite, and starts settings.yaml and run.log.
// `resumed_step` is that of the checkpoint from which the run goes on, or -1.
Status run_begin(Run *run, int64_t resumed_step);

// Collective. Starts or resumes a flow, and steps it until it ends or has to stop.
Status run_flow(Run *run);

// Collective. Solves a Poisson case, unless its folder holds the solution already.
Status run_poisson(Run *run);
