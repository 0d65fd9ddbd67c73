// Newton's method on N(u) - rates u = 0, with GMRES on differences of that residual.
//
// The Jacobian is singular along the means that nothing damps, and along the translations that the
// force allows. The residual has no part in the first, so no Krylov vector has. In the second its
// part is of second order, which a linear solve to a modest tolerance leaves alone.
//
// PETSc sees each group divided by its scales (scales.h). They must stay fixed while it solves, so
// when the iterate has outgrown them the solve is ended, and another goes on from there.
#include <string.h>

#include "base/log.h"
#include "solver/petsc/flow/scales.h"
#include "solver/petsc/flow/system.h"
#include "solver/petsc/flow/unknowns.h"
#include "solver/steady.h"

enum { MAX_STEPS = 50, SHORTEST_RESTART = 20, LONGEST_RESTART = 1000, MAX_KRYLOV = 2000 };

static const double basis_bytes = 0x1p29; // on a rank: restarts slow GMRES badly
// A linear solve ends at this part of its residual, or of the residual that would end the search.
static const double linear_tolerance = 1e-5, linear_margin = 1e-3;
// Below this part of the terms, it would chase round-off a long way along a translation.
static const double round_off = 4e-15;
static const double difference = 1e-7; // over each field's scale
static const double largest_drift = 8; // of a scale, as a factor, before it is replaced

// The scales in force, and what follows from them.
typedef struct {
    double field[MAX_GROUPS], change[MAX_GROUPS];
    double over_field[MAX_GROUPS], over_change[MAX_GROUPS], change_over_field[MAX_GROUPS];
} Scaling;

typedef struct Newton {
    SNES method;
    Vec fields, slope; // not scaled
    SteadyWatch *watch;
    void *context;

    Iterate iterate;
    Scales scales; // that suit it
    Scaling scaling;
    double peaks[MAX_GROUPS];

    PetscInt steps, most_steps;
    PetscInt krylov_iterations; // of the present solve
    double best;
    int best_group; // which had the largest residual then
    bool has_converged, needs_scaling;
} Newton;

static int group_count(const Bridge *bridge) {
    return terms_groups(bridge->flow->equations.terms);
}

static PetscErrorCode residual(SNES method, Vec scaled, Vec scaled_slope, void *context) {
    (void)method;
    Bridge *bridge = context;
    const Newton *newton = bridge->newton;
    PetscFunctionBeginUser;
    PetscCall(system_scale(bridge, newton->scaling.field, scaled, newton->fields));
    PetscCall(system_slope(bridge, bridge->flow->clock.time, true, newton->fields, newton->slope));
    PetscCall(system_scale(bridge, newton->scaling.over_change, newton->slope, scaled_slope));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static void adopt_scales(Bridge *bridge) {
    const Scales *scales = &bridge->newton->scales;
    Scaling *scaling = &bridge->newton->scaling;
    for (int g = 0; g < group_count(bridge); g++) {
        scaling->field[g] = scales->field[g];
        scaling->change[g] = scales->change[g];
        scaling->over_field[g] = 1 / scaling->field[g];
        scaling->over_change[g] = 1 / scaling->change[g];
        scaling->change_over_field[g] = scaling->change[g] / scaling->field[g];
    }
    bridge->gains = scaling->change_over_field;
    bridge->nil = scales->flow_rate;
}

static bool has_outgrown_scales(const Bridge *bridge) {
    const Newton *newton = bridge->newton;
    double drift = 0;
    for (int g = 0; g < group_count(bridge); g++) {
        drift = fmax(drift, fabs(log(newton->scales.field[g] / newton->scaling.field[g])));
        drift = fmax(drift, fabs(log(newton->scales.change[g] / newton->scaling.change[g])));
    }
    return drift > log(largest_drift);
}

static Status bound_linear_solves(const Bridge *bridge) {
    const Newton *newton = bridge->newton;
    const double wanted = linear_margin * bridge->flow->settings->stepping.steady_tolerance;
    KSP krylov = NULL;
    PetscReal relative = 0, absolute = 0, divergence = 0;
    PetscInt limit = 0;
    if (system_has_option("-ksp_atol")) return STATUS_OK;
    // The round-off in a mean that nothing damps is a residual that no step can remove.
    double terms = INFINITY, noise = 0;
    for (int g = 0; g < group_count(bridge); g++) {
        terms = fmin(terms, newton->scales.terms[g] / newton->scaling.change[g]);
        noise = fmax(noise, newton->scales.noise[g] / newton->scaling.change[g]);
    }
    const double enough = fmax(fmax(wanted, round_off) * terms, noise);
    TRY_PETSC(SNESGetKSP(newton->method, &krylov));
    TRY_PETSC(KSPGetTolerances(krylov, &relative, &absolute, &divergence, &limit));
    return petsc_status(KSPSetTolerances(krylov, relative, enough, divergence, limit));
}

// Finds the scales of the flow's state, which Newton.fields and Newton.slope must hold too.
static Status measure_iterate(Bridge *bridge) {
    Newton *newton = bridge->newton;
    Iterate *iterate = &newton->iterate;
    TRY_PETSC(system_lengths(bridge, newton->slope, iterate->change));
    TRY_PETSC(system_add_losses(bridge, 0, newton->fields, newton->fields, newton->slope));
    TRY_PETSC(system_lengths(bridge, newton->slope, iterate->losses));
    flow_measure(bridge->flow, bridge->flow->state, iterate->means);
    newton->scales = scales_of_iterate(bridge->flow, iterate, newton->peaks);
    return STATUS_OK;
}

static double residual_of(const Newton *newton, int group) {
    const double residual = newton->iterate.change[group] / newton->scales.terms[group];
    return isnan(residual) ? INFINITY : residual;
}

// The search is as far from its end as its worst group.
static Status judge(Bridge *bridge, int64_t krylov_iterations) {
    Newton *newton = bridge->newton;
    int worst = 0;
    for (int g = 1; g < group_count(bridge); g++)
        if (residual_of(newton, g) > residual_of(newton, worst)) worst = g;
    const double largest = residual_of(newton, worst);
    if (largest <= newton->best) {
        newton->best = largest;
        newton->best_group = worst;
    }
    newton->has_converged = largest <= bridge->flow->settings->stepping.steady_tolerance;
    return newton->watch(newton->context,
                         &(SteadyProgress){newton->iterate.change[worst], largest,
                                           krylov_iterations, newton->has_converged});
}

// Makes the result of a Newton step the flow's state.
static Status take_step(Bridge *bridge) {
    Newton *newton = bridge->newton;
    Vec scaled = NULL, scaled_slope = NULL;
    TRY_PETSC(SNESGetSolution(newton->method, &scaled));
    TRY_PETSC(SNESGetFunction(newton->method, &scaled_slope, NULL, NULL));
    TRY_PETSC(system_scale(bridge, newton->scaling.field, scaled, newton->fields));
    TRY_PETSC(system_scale(bridge, newton->scaling.change, scaled_slope, newton->slope));
    TRY_PETSC(system_unpack(bridge, newton->fields));
    TRY(measure_iterate(bridge));
    const PetscInt before = newton->krylov_iterations;
    TRY_PETSC(SNESGetLinearSolveIterations(newton->method, &newton->krylov_iterations));
    newton->steps++;
    bridge->flow->clock.step++;
    TRY(judge(bridge, newton->krylov_iterations - before));
    newton->needs_scaling =
        !newton->has_converged && newton->steps < newton->most_steps && has_outgrown_scales(bridge);
    return bound_linear_solves(bridge);
}

static PetscErrorCode test_convergence(SNES method, PetscInt iteration, PetscReal size,
                                       PetscReal step, PetscReal change,
                                       SNESConvergedReason *reason, void *context) {
    (void)method, (void)size, (void)step, (void)change;
    Bridge *bridge = context;
    if (bridge->failure == STATUS_OK && iteration > 0) bridge->failure = take_step(bridge);
    *reason = bridge->failure != STATUS_OK    ? SNES_DIVERGED_FUNCTION_DOMAIN
              : bridge->newton->has_converged ? SNES_CONVERGED_FNORM_ABS
              : bridge->newton->needs_scaling ? SNES_CONVERGED_ITS
                                              : SNES_CONVERGED_ITERATING;
    return PETSC_SUCCESS;
}

int newton_restart(double vector_bytes) {
    return (int)fmin(fmax(basis_bytes / vector_bytes, SHORTEST_RESTART), LONGEST_RESTART);
}

static Status choose_linear_solver(Bridge *bridge, SNES method) {
    const double vector_bytes =
        sizeof(double) * (double)bridge->count / ranks_count(bridge->flow->comm);
    KSP krylov = NULL;
    TRY_PETSC(SNESGetKSP(method, &krylov));
    TRY_PETSC(KSPSetType(krylov, KSPGMRES));
    TRY_PETSC(KSPGMRESSetRestart(krylov, newton_restart(vector_bytes)));
    TRY_PETSC(KSPGMRESSetCGSRefinementType(krylov, KSP_GMRES_CGS_REFINE_IFNEEDED));
    TRY_PETSC(KSPSetTolerances(krylov, linear_tolerance, 0, 1e30, MAX_KRYLOV));
    TRY(system_precondition(bridge, krylov));
    return petsc_status(KSPSetPCSide(krylov, PC_RIGHT));
}

static Status review_options(void) {
    static const char *const tolerances[] = {"-snes_atol", "-snes_rtol", "-snes_stol"};
    for (int i = 0; i < COUNT_OF(tolerances); i++)
        if (system_has_option(tolerances[i]))
            return FAIL(STATUS_INPUT, "steady.tolerance ends the search, so use it in place of %s",
                        tolerances[i]);
    char type[64] = "";
    TRY_PETSC(PetscOptionsGetString(NULL, NULL, "-snes_type", type, sizeof type, NULL));
    const bool is_trust_region = strcmp(type, SNESNEWTONTR) == 0;
    if (strcmp(type, SNESNEWTONTRDC) == 0 || (is_trust_region && !TRUST_REGION_IS_MATRIX_FREE))
        return FAIL(STATUS_INPUT,
                    "-snes_type %s needs the Jacobian's transpose in this version of PETSc, and "
                    "differences do not give it; use newtonls",
                    type);
    if (!is_trust_region || system_has_option("-snes_tr_delta0")) return STATUS_OK;
    // A region that starts small cuts GMRES short, and may never grow from its poor steps.
    return petsc_status(PetscOptionsSetValue(NULL, "-snes_tr_delta0", "10"));
}

static Status create_vectors(Bridge *bridge) {
    Newton *newton = bridge->newton;
    PetscScalar *scratch = NULL;
    TRY_PETSC(VecDuplicate(bridge->state, &newton->fields));
    TRY_PETSC(VecDuplicate(bridge->state, &newton->slope));
    TRY_PETSC(VecGetArrayWrite(newton->slope, &scratch));
    const Status status = unknowns_list_groups(bridge->flow, scratch);
    TRY_PETSC(VecRestoreArrayWrite(newton->slope, &scratch));
    return status_agree(bridge->flow->comm, status);
}

Status newton_create(Bridge *bridge) {
    TRY(review_options());
    ALLOCATE(&bridge->flow->arena, bridge->newton, 1);
    Newton *newton = bridge->newton;
    TRY(create_vectors(bridge));
    TRY_PETSC(SNESCreate(bridge->flow->comm, &newton->method));
    SNES method = newton->method;
    Vec slope = NULL;
    TRY_PETSC(VecDuplicate(bridge->state, &slope));
    const PetscErrorCode code = SNESSetFunction(method, slope, residual, bridge);
    (void)VecDestroy(&slope);
    TRY_PETSC(code);
    TRY_PETSC(MatCreateSNESMF(method, &bridge->jacobian));
    TRY_PETSC(MatMFFDSetFunctionError(bridge->jacobian, difference));
    TRY_PETSC(MatSetFromOptions(bridge->jacobian));
    TRY_PETSC(
        SNESSetJacobian(method, bridge->jacobian, bridge->jacobian, MatMFFDComputeJacobian, NULL));
    TRY_PETSC(SNESSetType(method, SNESNEWTONLS));
    TRY_PETSC(SNESSetTolerances(method, 0, 0, 0, MAX_STEPS, PETSC_MAX_INT));
    // A linear solve that falls short still gives a direction of descent.
    TRY_PETSC(SNESSetMaxLinearSolveFailures(method, PETSC_MAX_INT));
    TRY(choose_linear_solver(bridge, method));
    TRY_PETSC(SNESSetFromOptions(method));
    TRY_PETSC(SNESGetTolerances(method, NULL, NULL, NULL, &newton->most_steps, NULL));
    return petsc_status(SNESSetConvergenceTest(method, test_convergence, bridge, NULL));
}

void newton_destroy(Newton *newton) {
    if (!newton) return;
    (void)SNESDestroy(&newton->method);
    (void)VecDestroy(&newton->fields);
    (void)VecDestroy(&newton->slope);
}

static Status judge_start(Bridge *bridge) {
    const Newton *newton = bridge->newton;
    TRY_PETSC(system_pack(bridge, newton->fields));
    TRY_PETSC(system_slope(bridge, bridge->flow->clock.time, true, newton->fields, newton->slope));
    TRY(bridge->failure);
    TRY(measure_iterate(bridge));
    return judge(bridge, -1);
}

// From the flow's state, until the search ends or needs new scales.
static Status solve_on_present_scales(Bridge *bridge) {
    Newton *newton = bridge->newton;
    PetscInt evaluations = 0;
    adopt_scales(bridge);
    newton->needs_scaling = false;
    newton->krylov_iterations = 0;
    TRY(bound_linear_solves(bridge));
    TRY_PETSC(SNESGetTolerances(newton->method, NULL, NULL, NULL, NULL, &evaluations));
    TRY_PETSC(SNESSetTolerances(newton->method, 0, 0, 0, newton->most_steps - newton->steps,
                                evaluations));
    TRY_PETSC(system_pack(bridge, newton->fields));
    TRY_PETSC(system_scale(bridge, newton->scaling.over_field, newton->fields, bridge->state));
    const Status status = petsc_status(SNESSolve(newton->method, NULL, bridge->state));
    TRY(bridge->failure);
    return status;
}

// Tells of groups that have met the tolerance only as far as round-off lets them.
static void tell_of_round_off(const Bridge *bridge) {
    const Newton *newton = bridge->newton;
    const double tolerance = bridge->flow->settings->stepping.steady_tolerance;
    for (int g = 0; g < group_count(bridge); g++)
        if (newton->scales.is_round_off[g] &&
            newton->iterate.change[g] > tolerance * newton->iterate.losses[g])
            log_info("The rate of change of %s, %.3g, is within the round-off of larger terms that "
                     "cancel in its equation; its own losses are %.3g",
                     settings_of_group(bridge->flow->settings, g).name, newton->iterate.change[g],
                     newton->iterate.losses[g]);
}

static Status fail_to_converge(const Bridge *bridge) {
    const Newton *newton = bridge->newton;
    const FlowSettings *settings = bridge->flow->settings;
    SNESConvergedReason reason = SNES_CONVERGED_ITERATING;
    TRY_PETSC(SNESGetConvergedReason(newton->method, &reason));
    return FAIL(STATUS_NUMERICS,
                "Newton's method did not converge (%s): the best residual was %.3g, in %s, and "
                "steady.tolerance is %g. Start nearer to a steady state: step in time first, or "
                "take a smaller stride in the parameter. A force with a mean needs physics.drag",
                SNESConvergedReasons[reason], newton->best,
                settings_of_group(settings, newton->best_group).name,
                settings->stepping.steady_tolerance);
}

static Status search(Bridge *bridge) {
    const Newton *newton = bridge->newton;
    TRY(judge_start(bridge));
    while (!newton->has_converged) {
        TRY(solve_on_present_scales(bridge));
        if (!newton->has_converged && !newton->needs_scaling) return fail_to_converge(bridge);
    }
    tell_of_round_off(bridge);
    return STATUS_OK;
}

Status steady_solve(Flow *flow, SteadyWatch *watch, void *context) {
    Newton *newton = flow->bridge->newton;
    newton->watch = watch;
    newton->context = context;
    newton->best = INFINITY;
    newton->steps = 0;
    memset(newton->peaks, 0, sizeof newton->peaks);
    return status_agree(flow->comm, search(flow->bridge));
}
