// What a flow's grid makes of the fields that it is given, for callers outside the solver.
#pragma once

#include "fft/modes.h"
#include "solver/flow.h"

// Collective, and allocate no grid. They give the warnings that a run would give at its start,
// about formulas that are not periodic, have a jump or are aliased. `time` is that of the start.
Status inputs_review_flow(const FlowSettings *settings, double time, MPI_Comm comm);
Status inputs_review_poisson(const PoissonSettings *settings, MPI_Comm comm);

// Collective. For a resumed flow that started at `time`: notes again, silently, which of its
// initial formulas are not periodic.
Status inputs_recall(Flow *flow, double time);

// Not collective.
ModeSet inputs_kept_modes(const Flow *flow);

// Removing this part of a field's variance is worth a warning.
static const double inputs_noticeable = 1e-5;
