#include "solver/petsc/flow/system.h"

#include "solver/petsc/flow/unknowns.h"
#include "solver/petsc/session.h"

// Of the default methods, apart from GMRES's basis.
enum { INTEGRATOR_VECTORS = 30, NEWTON_VECTORS = 13 };

Status bridge_check(const FlowSettings *settings, const Equations *equations,
                    const Layout *layout) {
    for (int g = 0; g < terms_groups(equations->terms); g++) {
        const GroupSettings group = settings_of_group(settings, g);
        if (group.force->kind == FORCE_RANDOM)
            return FAIL(STATUS_INPUT,
                        "forcing.%s: a random force is drawn anew for each step, and time.scheme: "
                        "petsc would bias it by rejecting steps; use rk4, rk3 or rk2",
                        group.name);
    }
    if (stepping_is_steady(&settings->stepping) && layout->variant.precision == PRECISION_SINGLE)
        return FAIL(STATUS_INPUT, "steady takes its Jacobian from differences, which need "
                                  "run.precision: double");
    return petsc_check(bridge_key(settings),
                       unknowns_estimate(&layout->shape.modes, equations->terms));
}

double bridge_memory(const FlowSettings *settings, const Layout *layout,
                     const Equations *equations) {
    const double bytes = sizeof(double) *
                         unknowns_estimate(&layout->shape.modes, equations->terms) /
                         ((double)layout->plane_parts * layout->row_parts);
    const bool is_steady = stepping_is_steady(&settings->stepping);
    return bytes * (is_steady ? NEWTON_VECTORS + newton_restart(bytes) : INTEGRATOR_VECTORS);
}

static Status create_vectors(Bridge *bridge) {
    Flow *flow = bridge->flow;
    int64_t count = flow->unknowns->count;
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT64_T, MPI_SUM, flow->comm);
    TRY(petsc_check(bridge_key(flow->settings), (double)count));
    bridge->count = (PetscInt)count;
    return petsc_status(
        VecCreateMPI(flow->comm, (PetscInt)flow->unknowns->count, bridge->count, &bridge->state));
}

static Status allocate(Flow *flow) {
    ALLOCATE(&flow->arena, flow->bridge, 1);
    flow->bridge->flow = flow;
    TRY(unknowns_create(flow));
    ALLOCATE(&flow->arena, flow->bridge->rates, flow->unknowns->count);
    unknowns_fill(flow, NULL, flow->bridge->rates);
    return STATUS_OK;
}

Status bridge_create(Flow *flow) {
    TRY(petsc_start());
    TRY(status_agree(flow->comm, allocate(flow)));
    TRY(status_agree(flow->comm, create_vectors(flow->bridge)));
    const bool is_steady = stepping_is_steady(&flow->settings->stepping);
    return status_agree(flow->comm, (is_steady ? newton_create : integrator_create)(flow->bridge));
}

void bridge_destroy(Bridge *bridge) {
    if (!bridge) return;
    integrator_destroy(bridge->integrator);
    newton_destroy(bridge->newton);
    (void)MatDestroy(&bridge->jacobian);
    (void)VecDestroy(&bridge->state);
}

PetscErrorCode system_slope(Bridge *bridge, double time, bool with_losses, Vec fields, Vec slope) {
    const PetscScalar *in = NULL;
    PetscScalar *out = NULL;
    PetscFunctionBeginUser;
    PetscCall(VecGetArrayRead(fields, &in));
    PetscCall(VecGetArrayWrite(slope, &out));
    if (bridge->failure == STATUS_OK)
        bridge->failure = unknowns_slope(bridge->flow, time, with_losses, in, out, &bridge->speed);
    PetscCall(VecRestoreArrayWrite(slope, &out));
    PetscCall(VecRestoreArrayRead(fields, &in));
    if (bridge->failure != STATUS_OK) PetscCall(VecSet(slope, 0));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode system_pack(Bridge *bridge, Vec fields) {
    PetscScalar *values = NULL;
    const PetscErrorCode code = VecGetArrayWrite(fields, &values);
    if (code) return code;
    unknowns_pack(bridge->flow, values);
    return VecRestoreArrayWrite(fields, &values);
}

PetscErrorCode system_unpack(Bridge *bridge, Vec fields) {
    const PetscScalar *values = NULL;
    const PetscErrorCode code = VecGetArrayRead(fields, &values);
    if (code) return code;
    unknowns_unpack(bridge->flow, values);
    return VecRestoreArrayRead(fields, &values);
}

PetscErrorCode system_scale(Bridge *bridge, const double *factors, Vec in, Vec out) {
    const PetscScalar *from = NULL;
    PetscScalar *to = NULL;
    PetscFunctionBeginUser;
    PetscCall(VecGetArrayRead(in, &from));
    PetscCall(VecGetArrayWrite(out, &to));
    unknowns_scale(bridge->flow, factors, from, to);
    PetscCall(VecRestoreArrayWrite(out, &to));
    PetscCall(VecRestoreArrayRead(in, &from));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode system_lengths(Bridge *bridge, Vec fields, double lengths[MAX_GROUPS]) {
    const PetscScalar *values = NULL;
    const PetscErrorCode code = VecGetArrayRead(fields, &values);
    if (code) return code;
    unknowns_lengths(bridge->flow, values, lengths);
    return VecRestoreArrayRead(fields, &values);
}

PetscErrorCode system_add_losses(Bridge *bridge, double factor, Vec addend, Vec in, Vec out) {
    const PetscScalar *added = NULL, *from = NULL;
    PetscScalar *to = NULL;
    PetscFunctionBeginUser;
    PetscCall(VecGetArrayRead(addend, &added));
    PetscCall(VecGetArrayRead(in, &from));
    PetscCall(VecGetArrayWrite(out, &to));
    const double *rates = bridge->rates;
    const int64_t count = bridge->flow->unknowns->count;
#pragma omp parallel for simd schedule(static) num_threads(bridge->flow->threads)
    for (int64_t i = 0; i < count; i++)
        to[i] = factor * added[i] + rates[i] * from[i];
    PetscCall(VecRestoreArrayWrite(out, &to));
    PetscCall(VecRestoreArrayRead(in, &from));
    PetscCall(VecRestoreArrayRead(addend, &added));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static void divide(void *context, const double *in, double *out) {
    const Bridge *bridge = context;
    const double *rates = bridge->rates, shift = bridge->shift, nil = bridge->nil;
    const int64_t count = bridge->flow->unknowns->count;
#pragma omp parallel for simd schedule(static) num_threads(bridge->flow->threads)
    for (int64_t i = 0; i < count; i++)
        out[i] = in[i] / (rates[i] + shift + (rates[i] == 0 ? nil : 0));
    if (bridge->gains) unknowns_scale(bridge->flow, bridge->gains, out, out);
}

static PetscErrorCode divide_by_diagonal(PC preconditioner, Vec in, Vec out) {
    Bridge *bridge = NULL;
    const PetscErrorCode code = PCShellGetContext(preconditioner, (void *)&bridge);
    return code ? code : petsc_map_vector(divide, bridge, in, out);
}

Status system_precondition(Bridge *bridge, KSP krylov) {
    PC preconditioner = NULL;
    TRY_PETSC(KSPGetPC(krylov, &preconditioner));
    TRY_PETSC(PCSetType(preconditioner, PCSHELL));
    TRY_PETSC(PCShellSetName(preconditioner, "the inverse of the diagonal linear terms"));
    TRY_PETSC(PCShellSetContext(preconditioner, bridge));
    return petsc_status(PCShellSetApply(preconditioner, divide_by_diagonal));
}

bool system_has_option(const char *name) {
    PetscBool is_given = PETSC_FALSE;
    return PetscOptionsHasName(NULL, NULL, name, &is_given) == PETSC_SUCCESS && is_given;
}
