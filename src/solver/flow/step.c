// The stage loop.
#include "solver/flow/accuracy.h"
#include "solver/flow/health.h"
#include "solver/flow/pace.h"
#include "solver/flow/schemes.h"
#include "solver/flow/shifts.h"
#include "solver/petsc/bridge.h"

// Overwrites the state, whose products are in the buffer, with that at `next`.
static Status run_stages(Flow *flow, const Clock *next) {
    const Tableau *tableau = scheme_tableau(flow->settings->stepping.scheme);
    Recipe *recipe = &flow->stage.recipe;
    recipe->scheme = tableau->weights;
    recipe->dt = next->dt;
    for (int index = 0; index < tableau->stages; index++) {
        if (index > 0) flow_multiply(flow);
        recipe->rule = tableau->rules[index];
        recipe->lead = next->dt * tableau->time[index + 1];
        const double part = tableau->time[index];
        TRY(forcing_prepare_stage(flow,
                                  part == 1 ? next->time : flow->clock.time + part * next->dt));
        if (recipe->rule == RULE_LAST)
            shifts_move_on(flow, next->step, 0);
        else
            shifts_move_on(flow, flow->clock.step, index + 1);
        flow_advance(flow);
    }
    return STATUS_OK;
}

static Status step_by_tableau(Flow *flow, double stop) {
    // The first products do not depend on the step, and tell how long it may be.
    Clock next;
    TRY(pace_next_step(flow, flow_first_products(flow), stop, &next));
    flow->stage.recipe.estimates = health_is_due(&next) || (flow->settings->stepping.dt == 0 &&
                                                            accuracy_wants_estimate(flow, &next));
    forcing_begin_step(flow, next.dt);
    TRY(run_stages(flow, &next));
    flow->clock = next;
    forcing_end_step(flow);
    if (flow->stage.recipe.estimates) accuracy_propose_step(flow);
    return STATUS_OK;
}

Status flow_step(Flow *flow, double stop) {
    if (flow->clock.step == 0) TRY(health_review(flow));
    TRY(flow->bridge ? bridge_step(flow, stop) : step_by_tableau(flow, stop));
    return health_is_due(&flow->clock) ? health_review(flow) : STATUS_OK;
}
