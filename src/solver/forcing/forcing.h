// The forces of a flow, from the host's side. docs/physics.md defines them.
//
// A force proportional to the field is a gain on the stored stage. A formula force lies in
// Flow.force, and so does a random one, which is constant during a step.
#pragma once

#include "solver/flow.h"
#include "solver/flow/equations.h"

// What one group's force remembers from step to step. Checkpoints hold it.
typedef struct {
    // For how long a random force has acted, and the integrals of its power and its band's mean
    // square.
    double age, work, band_square_integral;
    double strength; // the mean square of a correlated random force
    double peak;     // the largest amplitude so far of a formula in t
} ForceHistory;

// What follows from the settings, and for a formula from Forcing.time.
typedef struct {
    double mean_square;         // of a formula
    double loss_rate;           // the mean over the force's modes
    double freedoms, k_squared; // of a random force: its real numbers, and their mean k^2
    double power_before;        // during a step: the part of its power that the first state gives
    double sampled, kept;       // variances of a formula's steady terms
    bool warned;
} ForceSummary;

typedef struct {
    ForceHistory history[MAX_GROUPS];
    ForceSummary summary[MAX_GROUPS];
    double time;    // at which Flow.force holds the formulas in t; NaN if at none
    Sweeps *sweeps; // for those formulas, as the flow's own are busy
} Forcing;

// Allocates no grid. Refuses a band that holds none of the kept `modes`.
Status forcing_check(const FlowSettings *settings, const Equations *equations,
                     const ModeSet *modes);

// The rest are collective.

// Transforms the steady formulas.
Status forcing_create(Flow *flow);

// For a run that is not resumed, once its fields are set. Refuses a band that holds no energy.
Status forcing_start(Flow *flow);

// Brings the formulas in Flow.force to `time`.
Status forcing_sample(Flow *flow, double time);

// Also sets the gains, for the stage that was last put out.
Status forcing_prepare_stage(Flow *flow, double time);

// Draw the random forces of a step, and account for them once the clock has moved on.
void forcing_begin_step(Flow *flow, double dt);
void forcing_end_step(Flow *flow);

// Not collective. The factor of a force proportional to a field, given its band's mean square.
double force_gain(const Force *force, double band_square);
