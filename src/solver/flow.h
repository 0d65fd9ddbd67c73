// An incompressible flow, with its magnetic field and scalars, advanced in time.
//
// Functions that return a Status are collective, and return the same one on every rank.
#pragma once

#include "fft/model.h"
#include "fft/options.h"
#include "solver/clock.h"
#include "solver/settings.h"

typedef struct Flow Flow;

// Allocates no grid. Refuses settings that cannot be run.
Status flow_check(const FlowSettings *settings, MPI_Comm comm);

// What the busiest of `ranks` ranks would need.
typedef struct {
    char layout[256];      // for people: instruction set, decomposition and shares
    int64_t kept_modes[3]; // the largest kept index on each axis
    double memory_bytes;
    Load step;
} FlowCost;

// Allocates no grid. The ranks of `comm` only agree on the instruction set.
Status flow_cost(const FlowSettings *settings, const FftOptions *options, MPI_Comm comm, int ranks,
                 FlowCost *cost);

// Settles the decomposition and transpose that `options` leaves at auto by timing them, if a run
// over `duration`, or of `most_steps`, is long enough to repay that.
Status flow_plan(const FlowSettings *settings, double duration, double most_steps, MPI_Comm comm,
                 FftOptions *options);

// The flow starts at rest, at time 0. `settings` must outlive it. A grid that cannot fit in memory
// is refused before it is allocated.
Status flow_create(const FlowSettings *settings, const FftOptions *options, MPI_Comm comm,
                   Flow **created);
void flow_destroy(Flow *flow); // collective; accepts NULL

// The options in force, with nothing left `auto`.
const FftOptions *flow_options(const Flow *flow);

// Starts the clock at `time` and sets every field that has initial terms. The others keep their
// modes: zero, or what flow_set_modes has put there. Not for a resumed run.
Status flow_start(Flow *flow, double time);

// Takes one step, shortened if need be to end exactly on `stop`. After a blow-up, which is
// STATUS_NUMERICS, the state is of no use.
Status flow_step(Flow *flow, double stop);

// Fails as flow_step does if the state is not finite, or has grown as only an unstable step makes
// it. Ask before replacing a checkpoint.
Status flow_check_health(Flow *flow);

// Collective. Fails with the cause if the flow grows without bound,
// so that its ever shorter steps would never reach `end`. Ask after each step.
Status flow_check_growth(const Flow *flow, double end);

// Collective, at the end of a job. Logs when, so far, the grid was too coarse for the flow.
void flow_log_verdicts(Flow *flow);

const Clock *flow_clock(const Flow *flow);

// This rank's seconds inside sweeps so far.
typedef struct {
    double planes, columns, transposes;
} FlowTimes;
FlowTimes flow_times(const Flow *flow);
