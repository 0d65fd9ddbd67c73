// What `whorl run` holds for any equation. command.c loads the case and locks its folder; the
// equation's own code then makes every check that it can, and only after that calls run_begin.
#pragma once

#include "cli/arguments.h"
#include "io/output/folder.h"

typedef struct {
    MPI_Comm comm;
    Arguments arguments;
    Case *job;
    FftOptions fft; // the case's, with the threads chosen
    Folder folder;  // on rank 0
    bool has_begun;
    Arena arena;
} Run;

// Collective. Claims the folder, clears it for --overwrite, and starts settings.yaml and run.log.
// `resumed_step` is that of the checkpoint from which the run goes on, or -1.
Status run_begin(Run *run, int64_t resumed_step);

// Collective. Starts or resumes a flow, and steps it until it ends or has to stop.
Status run_flow(Run *run);

// Collective. Solves a Poisson case, unless its folder holds the solution already.
Status run_poisson(Run *run);
