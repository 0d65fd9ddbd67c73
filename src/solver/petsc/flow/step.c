// One step by PETSc. Each try starts afresh from the flow's state and clock, so that those and the
// proposed step are all that a checkpoint needs.
#include <float.h>

#include "solver/flow/health.h"
#include "solver/flow/pace.h"
#include "solver/forcing/limits.h"
#include "solver/petsc/flow/integrator.h"
#include "solver/petsc/flow/unknowns.h"

// A rejected step is tried again at no more than this part of its length, or after a wild stage.
static const double retry = 0.9, wild_retry = 0.1;
// The errors of steps add up, and the estimates of IMEX schemes are hopeful. With this part of the
// tolerance in each step, a flow's error after a turnover is about the tolerance.
static const double step_share = 0.1;
enum { MAX_REJECTIONS = 100, ROUND_OFFS = 50 };

// PETSc takes the rms over the unknowns of error / allowance. This makes that the rms over the box
// of each field's error, over the tolerance times the field's own rms.
static Status allow_error(Bridge *bridge) {
    Flow *flow = bridge->flow;
    const int groups = terms_groups(flow->equations.terms);
    Means means;
    flow_measure(flow, flow->state, means);
    double largest = 0, allowance[MAX_GROUPS];
    for (int g = 0; g < groups; g++)
        largest = fmax(largest, sqrt(means[g][MEAN_SQUARE]));
    // A field may be no more than another's round-off. A state of rest has no scale at all.
    const bool is_single = flow->layout->variant.precision == PRECISION_SINGLE;
    const double tolerance = step_share * flow->settings->stepping.tolerance;
    const double noise = is_single ? FLT_EPSILON : ROUND_OFFS * DBL_EPSILON;
    const double least = largest > 0 ? noise * largest : tolerance;
    for (int g = 0; g < groups; g++)
        allowance[g] = fmax(tolerance * sqrt(means[g][MEAN_SQUARE]), least) / sqrt(bridge->count);
    PetscScalar *values = NULL;
    TRY_PETSC(VecGetArrayWrite(bridge->integrator->allowance, &values));
    unknowns_fill(flow, allowance, values);
    return petsc_status(VecRestoreArrayWrite(bridge->integrator->allowance, &values));
}

// Where there is no error estimate, or none yet.
static Status unguided_step(Bridge *bridge, double stop, double *dt) {
    Clock next;
    TRY(pace_next_step(bridge->flow, flow_first_products(bridge->flow), stop, &next));
    *dt = fmin(next.pace, bridge->integrator->stable_dt);
    return STATUS_OK;
}

static Status wanted_step(Bridge *bridge, double stop, double *dt) {
    Flow *flow = bridge->flow;
    const Integrator *integrator = bridge->integrator;
    const Stepping *stepping = &flow->settings->stepping;
    const bool is_proposed = integrator->is_controlled && flow->proposed_step > 0;
    *dt = is_proposed ? flow->proposed_step : integrator->given_dt;
    if (*dt == 0) return unguided_step(bridge, stop, dt);
    if (stepping->max_dt > 0) *dt = fmin(*dt, stepping->max_dt);
    if (stepping->cfl > 0) *dt = fmin(*dt, stepping->cfl / flow_first_products(flow));
    if (!integrator->is_controlled || !flow->equations.has_varying_force) return STATUS_OK;
    // No error estimate sees a pulse of force that falls between the stages.
    flow_load(flow);
    return limits_of_forces(flow, stop, dt);
}

static Status try_step(Bridge *bridge, double dt, bool *is_accepted, PetscReal *proposed) {
    Integrator *integrator = bridge->integrator;
    TS method = integrator->method;
    integrator->dt = dt;
    integrator->first_speed = -1;
    integrator->is_wild = false;
    TRY_PETSC(system_pack(bridge, bridge->state));
    TRY_PETSC(TSSetTime(method, bridge->flow->clock.time));
    TRY_PETSC(TSSetTimeStep(method, dt));
    TRY_PETSC(TSRestartStep(method));
    const Status status = petsc_status(TSStep(method));
    TRY(bridge->failure);
    TRY(status);
    TSConvergedReason reason = TS_CONVERGED_ITERATING;
    TRY_PETSC(TSGetConvergedReason(method, &reason));
    *is_accepted = reason >= 0;
    return petsc_status(TSGetTimeStep(method, proposed));
}

static Status find_step(Bridge *bridge, double wanted, double stop, Clock *next) {
    Flow *flow = bridge->flow;
    const Integrator *integrator = bridge->integrator;
    const bool is_fixed = !integrator->is_controlled && wanted == integrator->given_dt;
    for (int tries = 0; tries <= MAX_REJECTIONS && wanted > 1e-13 * fabs(flow->clock.time);
         tries++) {
        *next = clock_advanced(&flow->clock, wanted, is_fixed, stop);
        bool is_accepted = false;
        TRY(try_step(bridge, next->dt, &is_accepted, &flow->proposed_step));
        if (!integrator->is_controlled) {
            const bool is_finite = is_accepted && isfinite(bridge->speed);
            TRY(health_check_speed(flow, is_finite ? integrator->first_speed : INFINITY));
        }
        if (is_accepted) return STATUS_OK;
        wanted = fmin(flow->proposed_step, (integrator->is_wild ? wild_retry : retry) * next->dt);
    }
    return FAIL(STATUS_NUMERICS,
                "at step %lld, t = %.6g, no step down to %.3g meets time.tolerance. The flow may "
                "be blowing up: raise grid.points or the viscosity, or else the tolerance",
                (long long)flow->clock.step, flow->clock.time, wanted);
}

static Status step(Bridge *bridge, double stop) {
    Flow *flow = bridge->flow;
    const Integrator *integrator = bridge->integrator;
    double wanted = 0;
    Clock next;
    TRY(wanted_step(bridge, stop, &wanted));
    if (integrator->allowance) TRY(allow_error(bridge));
    TRY(find_step(bridge, wanted, stop, &next));
    TRY_PETSC(system_unpack(bridge, bridge->state));
    next.cfl = integrator->first_speed * next.dt;
    flow->clock = next;
    flow->longest_step = fmax(flow->longest_step, next.dt);
    return petsc_status(TSMonitor(integrator->method, (PetscInt)min64(next.step, PETSC_MAX_INT),
                                  next.time, bridge->state));
}

Status bridge_step(Flow *flow, double stop) {
    return status_agree(flow->comm, step(flow->bridge, stop));
}
