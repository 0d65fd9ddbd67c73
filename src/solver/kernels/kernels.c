// The solver's kernels for one variant.
#include "solver/kernels/kernels.h"

#include "solver/kernels/draws.h"
#include "solver/kernels/fields.h"
#include "solver/kernels/means.h"
#include "solver/kernels/moments.h"
#include "solver/kernels/stepping.h"

extern const FlowKernels VARIANT_NAME(flow_kernels);
const FlowKernels VARIANT_NAME(flow_kernels) = {
    .multiply = multiply,
    .multiply_absorbed = multiply_absorbed,
    .load = load,
    .advance = advance,
    .slope = slope,
    .restore_absorbed = restore_absorbed,
    .pressure = pressure,
    .absorb = absorb,
    .uncurl = uncurl,
    .project = project_column,
    .measure = measure,
    .survey_band = survey_band,
    .combine = combine,
    .assign = assign,
    .random_field = random_field,
    .draw_force = draw_force,
    .weigh_force = weigh_force,
    .correlate = correlate,
    .probe = probe,
    .tally = tally,
};

// PETSc works on the CPU alone.
#ifndef ISA_device
#include "solver/kernels/packing.h"

extern const PackingKernels VARIANT_NAME(packing_kernels);
const PackingKernels VARIANT_NAME(packing_kernels) = {
    .pack = pack_state,
    .unpack = unpack_state,
    .load = load_packed,
    .slope = slope_packed,
    .fill = fill_packed,
};
#endif
