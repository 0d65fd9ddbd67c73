// Box means of the present state. docs/diagnostics.md defines them.
#pragma once

#include "solver/state.h"

// The columns after step, time and dt. They depend on the settings alone.
int series_count(const Flow *flow);
const char *series_name(const Flow *flow, int column);

// Collective. Fills one value for each column. Fails as flow_step does if the state is not finite.
// The budget's residual and a random force's injection cover the time since the last state that
// was measured.
Status series_measure(Flow *flow, double *values);

// What the next row needs of the last. It is not among the flow's items, as it must be saved when
// the rows are counted: a run's final row is taken back if the run is extended.
SavedItem series_memory(Flow *flow);
