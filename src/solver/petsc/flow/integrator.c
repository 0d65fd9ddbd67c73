#include "solver/petsc/flow/integrator.h"

#include <string.h>

#include "base/log.h"
#include "solver/petsc/flow/unknowns.h"

// No step is right at this CFL number, and the next stages might overflow.
static const double wild_cfl = 1e6;

static PetscErrorCode explicit_part(TS method, PetscReal time, Vec fields, Vec slope,
                                    void *context) {
    (void)method;
    Bridge *bridge = context;
    Integrator *integrator = bridge->integrator;
    const PetscErrorCode code = system_slope(bridge, time, integrator->is_explicit, fields, slope);
    MPI_Allreduce(MPI_IN_PLACE, &bridge->speed, 1, MPI_DOUBLE, MPI_MAX, bridge->flow->comm);
    if (integrator->first_speed < 0) integrator->first_speed = bridge->speed;
    integrator->is_wild |= !(bridge->speed * integrator->dt < wild_cfl);
    return code;
}

static PetscErrorCode check_stage(TS method, PetscReal time, Vec fields, PetscBool *is_sound) {
    (void)time, (void)fields;
    Bridge *bridge = NULL;
    const PetscErrorCode code = TSGetApplicationContext(method, (void *)&bridge);
    if (!code) *is_sound = bridge->integrator->is_wild ? PETSC_FALSE : PETSC_TRUE;
    return code;
}

static PetscErrorCode implicit_part(TS method, PetscReal time, Vec fields, Vec change, Vec residual,
                                    void *context) {
    (void)method, (void)time;
    return system_add_losses(context, 1, change, fields, residual);
}

static PetscErrorCode note_shift(TS method, PetscReal time, Vec fields, Vec change, PetscReal shift,
                                 Mat jacobian, Mat same, void *context) {
    (void)method, (void)time, (void)fields, (void)change, (void)jacobian, (void)same;
    ((Bridge *)context)->shift = shift;
    return PETSC_SUCCESS;
}

static PetscErrorCode apply_jacobian(Mat jacobian, Vec in, Vec out) {
    Bridge *bridge = NULL;
    const PetscErrorCode code = MatShellGetContext(jacobian, (void *)&bridge);
    return code ? code : system_add_losses(bridge, bridge->shift, in, in, out);
}

// The implicit part is linear and diagonal, so one division solves a stage exactly.
static Status split_off_losses(Bridge *bridge, TS method) {
    const PetscInt own = (PetscInt)bridge->flow->unknowns->count;
    TRY_PETSC(MatCreateShell(bridge->flow->comm, own, own, bridge->count, bridge->count, bridge,
                             &bridge->jacobian));
    TRY_PETSC(MatShellSetOperation(bridge->jacobian, MATOP_MULT, (ShellOperation *)apply_jacobian));
    TRY_PETSC(TSSetIFunction(method, NULL, implicit_part, bridge));
    TRY_PETSC(TSSetIJacobian(method, bridge->jacobian, bridge->jacobian, note_shift, bridge));
    SNES stage = NULL;
    KSP linear = NULL;
    TRY_PETSC(TSGetSNES(method, &stage));
    TRY_PETSC(SNESSetType(stage, SNESKSPONLY));
    TRY_PETSC(SNESGetKSP(stage, &linear));
    TRY_PETSC(KSPSetType(linear, KSPPREONLY));
    return system_precondition(bridge, linear);
}

static Status refuse_clock_options(void) {
    static const char *const taken[][2] = {{"-ts_init_time", "initial.time"},
                                           {"-ts_max_time", "time.end"},
                                           {"-ts_exact_final_time", "time.end"},
                                           {"-ts_max_steps", "--max-steps"},
                                           {"-ts_time_span", "the output keys"}};
    for (int i = 0; i < COUNT_OF(taken); i++)
        if (system_has_option(taken[i][0]))
            return FAIL(STATUS_INPUT, "Whorl keeps the clock, so use %s in place of %s",
                        taken[i][1], taken[i][0]);
    return STATUS_OK;
}

static Status choose_type(const Stepping *stepping, Integrator *integrator) {
    static const struct {
        const char *name;
        bool is_explicit;
    } types[] = {{TSARKIMEX, false}, {TSROSW, false}, {TSEIMEX, false},
                 {TSRK, true},       {TSSSP, true},   {TSEULER, true}};
    char name[64];
    snprintf(name, sizeof name, "%s", stepping->tableau ? TSRK : TSARKIMEX);
    TRY_PETSC(PetscOptionsGetString(NULL, NULL, "-ts_type", name, sizeof name, NULL));
    for (int i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(name, types[i].name) != 0) continue;
        integrator->is_explicit = types[i].is_explicit;
        TRY_PETSC(TSSetType(integrator->method, name));
        if (stepping->tableau) TRY_PETSC(TSRKSetType(integrator->method, stepping->tableau));
        return petsc_status(TSARKIMEXSetType(integrator->method, TSARKIMEX4));
    }
    return FAIL(STATUS_INPUT,
                "-ts_type %s is not among the explicit and IMEX types: use arkimex, rosw, eimex, "
                "rk, ssp or euler",
                name);
}

// Sets what the options may not change, and describes the result.
static Status settle_method(TS method, char *name, size_t size) {
    TSType type = NULL;
    const char *tableau = "";
    PetscBool is_fully_implicit = PETSC_FALSE;
    TRY_PETSC(TSGetType(method, &type));
    if (strcmp(type, TSRK) == 0) TRY_PETSC(TSRKGetType(method, &tableau));
    if (strcmp(type, TSROSW) == 0) TRY_PETSC(TSRosWGetType(method, &tableau));
    if (strcmp(type, TSARKIMEX) == 0) {
        TRY_PETSC(TSARKIMEXGetType(method, &tableau));
        TRY_PETSC(TSARKIMEXGetFullyImplicit(method, &is_fully_implicit));
    }
    if (is_fully_implicit)
        return FAIL(STATUS_INPUT, "-ts_arkimex_fully_implicit cannot be used: only the diagonal "
                                  "linear terms are solved for");
    snprintf(name, size, "%s%s%s", type, *tableau ? " " : "", tableau);
    // PETSc takes a step back by subtraction, which would leave the round-off of a wild one.
    TRY_PETSC(TSSetMaxStepRejections(method, 0));
    TRY_PETSC(TSSetErrorIfStepFails(method, PETSC_FALSE));
    TRY_PETSC(TSSetMaxTime(method, PETSC_MAX_REAL / 2));
    return petsc_status(TSSetExactFinalTime(method, TS_EXACTFINALTIME_STEPOVER));
}

static Status control_error(Bridge *bridge, const char *name) {
    Integrator *integrator = bridge->integrator;
    Flow *flow = bridge->flow;
    TRY_PETSC(TSSetFunctionDomainError(integrator->method, check_stage));
    if (system_has_option("-ts_atol") || system_has_option("-ts_rtol")) {
        log_info("Steps: PETSc's %s, to -ts_atol and -ts_rtol in each unknown", name);
        return STATUS_OK;
    }
    log_info("Steps: PETSc's %s, to a tolerance of %g", name, flow->settings->stepping.tolerance);
    TRY_PETSC(VecDuplicate(bridge->state, &integrator->allowance));
    return petsc_status(TSSetTolerances(integrator->method, 0, integrator->allowance, 0, NULL));
}

static Status choose_control(Bridge *bridge, const char *name) {
    Integrator *integrator = bridge->integrator;
    const Stepping *stepping = &bridge->flow->settings->stepping;
    TSAdapt adapt = NULL;
    TSAdaptType type = NULL;
    TRY_PETSC(TSGetAdapt(integrator->method, &adapt));
    TRY_PETSC(PetscOptionsGetReal(NULL, NULL, "-ts_dt", &integrator->given_dt, NULL));
    if (system_has_option("-ts_dt") && (stepping->dt > 0 || !(integrator->given_dt > 0)))
        return FAIL(STATUS_INPUT, "-ts_dt must be positive, and cannot stand beside time.dt");
    if (stepping->dt > 0) {
        integrator->given_dt = stepping->dt;
        TRY_PETSC(TSAdaptSetType(adapt, TSADAPTNONE));
    }
    TRY_PETSC(TSAdaptGetType(adapt, &type));
    integrator->is_controlled = type && strcmp(type, TSADAPTNONE) != 0;
    if (integrator->is_controlled) return control_error(bridge, name);
    if (integrator->given_dt > 0 || stepping->cfl > 0)
        log_info("Steps: PETSc's %s, %s%s", name,
                 integrator->given_dt > 0 ? "fixed" : "at time.cfl",
                 stepping->tolerance > 0 ? ", so time.tolerance has no effect" : "");
    else
        log_warning("PETSc's %s runs without an error estimate, so time.tolerance has no effect "
                    "and the steps are only a guess; set time.dt or time.cfl to suit it",
                    name);
    return STATUS_OK;
}

// Half of Euler's limit, which leaves the other half to advection.
static double stable_dt(const Bridge *bridge) {
    double fastest = 0;
    for (int64_t i = 0; i < bridge->flow->unknowns->count; i++)
        fastest = fmax(fastest, bridge->rates[i]);
    MPI_Allreduce(MPI_IN_PLACE, &fastest, 1, MPI_DOUBLE, MPI_MAX, bridge->flow->comm);
    return 1 / fastest;
}

Status integrator_create(Bridge *bridge) {
    Flow *flow = bridge->flow;
    ALLOCATE(&flow->arena, bridge->integrator, 1);
    Integrator *integrator = bridge->integrator;
    TRY(refuse_clock_options());
    TRY_PETSC(TSCreate(flow->comm, &integrator->method));
    TS method = integrator->method;
    TRY(choose_type(&flow->settings->stepping, integrator));
    TRY_PETSC(TSSetApplicationContext(method, bridge));
    TRY_PETSC(TSSetSolution(method, bridge->state));
    TRY_PETSC(TSSetRHSFunction(method, NULL, explicit_part, bridge));
    if (!integrator->is_explicit) TRY(split_off_losses(bridge, method));
    integrator->stable_dt = integrator->is_explicit ? stable_dt(bridge) : INFINITY;
    TRY_PETSC(TSSetFromOptions(method));
    char name[128];
    TRY(settle_method(method, name, sizeof name));
    TRY(choose_control(bridge, name));
    TRY_PETSC(TSSetUp(method));
    return petsc_status(TSViewFromOptions(method, NULL, "-ts_view"));
}

void integrator_destroy(Integrator *integrator) {
    if (!integrator) return;
    (void)TSDestroy(&integrator->method);
    (void)VecDestroy(&integrator->allowance);
}
