#include "solver/inputs.h"

#include "solver/flow/initial.h"

Status inputs_review_flow(const FlowSettings *settings, double time, MPI_Comm comm) {
    const Terms terms = {settings->grid.dims, settings->magnetic.present, settings->scalar_count};
    for (int g = 0; g < terms_groups(terms); g++) {
        TRY(survey_and_warn(&settings->grid, initial_named_start(settings, g), time, comm));
        TRY(survey_and_warn(&settings->grid, initial_named_force(settings, g), time, comm));
    }
    return STATUS_OK;
}

Status inputs_recall(Flow *flow, double time) {
    for (int g = 0; g < terms_groups(flow->equations.terms); g++) {
        Survey survey;
        TRY(survey_field(&flow->settings->grid, initial_named_start(flow->settings, g), time,
                         flow->comm, &survey));
        flow->has_jump[g] = flow->has_jump[g] || survey_is_open(&survey);
    }
    return STATUS_OK;
}

ModeSet inputs_kept_modes(const Flow *flow) {
    return flow->layout->shape.modes;
}
