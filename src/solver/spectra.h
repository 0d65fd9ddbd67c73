// Spectra of the present state, by shell. docs/diagnostics.md defines them.
#pragma once

#include "solver/flow.h"

// The columns after time and k. They depend on the settings alone, as do the shells.
int spectra_count(const Flow *flow);
const char *spectra_name(const Flow *flow, int column);

// Shell j lies at k = j * width.
typedef struct {
    int64_t count;
    double width;
} Shells;

// Not collective. Refuses a box so long and thin that its shells are too many.
Status spectra_shells(const Flow *flow, Shells *shells);

// The same refusal without a flow. `kept_modes` is that of FlowCost.
Status spectra_check(const FlowSettings *settings, const int64_t kept_modes[3]);

// Collective. Fills values[column][shell]. Fails as flow_step does if the state is not finite.
Status spectra_measure(Flow *flow, double *values);
