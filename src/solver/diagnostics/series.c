#include "solver/series.h"

#include <math.h>

#include "solver/flow/health.h"
#include "solver/kernels/kernels.h"

// What a row is made from.
typedef struct {
    Means means;
    double injection[MAX_GROUPS];
    double lorentz_work;
} Measures;

static double injection(const Flow *flow, const double *means, int group) {
    const Force *force = settings_of_group(flow->settings, group).force;
    if (force->kind == FORCE_RANDOM) return flow->budget.random_power[group];
    return means[MEAN_WITH_FORCE] + force_gain(force, means[MEAN_IN_BAND]) * means[MEAN_IN_BAND];
}

// Compares the energy's change since the last row with the terms of its budget. A random force's
// work is known exactly, and the trapezoidal rule integrates the rest.
static void close_budget(Flow *flow, const Measures *measures) {
    const Terms terms = flow->equations.terms;
    Budget *budget = &flow->budget;
    const double span = flow->clock.time - budget->time;
    if (budget->has_row && span == 0) return;
    for (int g = 0; g < terms_groups(terms); g++) {
        const ForceHistory *history = &flow->forcing.history[g];
        budget->random_power[g] =
            means_ratio(history->work - budget->work[g], budget->has_row ? span : history->age);
        budget->work[g] = history->work;
    }
    const double *velocity = measures->means[0];
    const double random_power = budget->random_power[0], energy = velocity[MEAN_SQUARE] / 2;
    double rate = injection(flow, velocity, 0) - random_power + measures->lorentz_work -
                  means_loss(&flow->equations.groups[0], velocity);
    for (int g = terms_vectors(terms); g < terms_groups(terms); g++)
        rate += measures->means[g][MEAN_WITH_VELOCITY];
    budget->residual = budget->has_row ? (energy - budget->energy) / span - random_power -
                                             (rate + budget->rate) / 2
                                       : 0;
    budget->has_row = true;
    budget->time = flow->clock.time;
    budget->energy = energy;
    budget->rate = rate;
}

static void put_scales(const Flow *flow, const double *means, Columns *row) {
    const int dims = flow->equations.terms.dims;
    const double viscosity = flow->settings->velocity.viscosity;
    // Those of isotropic turbulence: the variance of one component and of its own derivative.
    const double variance = means[MEAN_VARIANCE] / dims;
    const double slope_variance = means[MEAN_GRADIENT] / (dims * (dims + 2));
    const double eta = sqrt(means_ratio(viscosity, sqrt(means[MEAN_GRADIENT])));
    double k_max = INFINITY;
    for (int axis = 0; axis < dims; axis++)
        if (flow->cutoff[axis] > 0) k_max = fmin(k_max, flow->cutoff[axis]);
    columns_put(row, NULL, "taylor_reynolds",
                means_ratio(variance, viscosity * sqrt(slope_variance)));
    columns_put(row, NULL, "integral_scale",
                (dims == 3 ? 0.75 * PI : 2) *
                    means_ratio(means[MEAN_LENGTH], means[MEAN_VARIANCE]));
    columns_put(row, NULL, "kolmogorov_scale", eta);
    columns_put(row, NULL, "kmax_eta", eta > 0 ? k_max * eta : 0);
}

static void put_velocity(const Flow *flow, const Measures *measures, Columns *row) {
    const Group *group = &flow->equations.groups[0];
    const double *means = measures->means[0];
    columns_put(row, NULL, "energy", means[MEAN_SQUARE] / 2);
    columns_put(row, NULL, "enstrophy", means[MEAN_GRADIENT] / 2);
    columns_put(row, NULL, "dissipation", means_loss(group, means));
    columns_put(row, NULL, "injection", measures->injection[0]);
    if (flow->equations.terms.dims == 3)
        columns_put(row, NULL, "helicity", means[MEAN_INVARIANT]);
    else
        columns_put(row, NULL, "palinstrophy", means[MEAN_INVARIANT] / 2);
    put_scales(flow, means, row);
    columns_put(row, NULL, "cfl", flow->clock.cfl);
    columns_put(row, NULL, "budget_residual", flow->budget.residual);
    columns_put(row, NULL, "viscous_loss", group->diffusivity * means[MEAN_GRADIENT]);
    if (group->hyper.power != 0)
        columns_put(row, NULL, "hyperviscous_loss", means[MEAN_HYPER_LOSS]);
    if (group->hypo.power != 0) columns_put(row, NULL, "hypoviscous_loss", means[MEAN_HYPO_LOSS]);
    if (group->drag != 0) columns_put(row, NULL, "drag_loss", group->drag * means[MEAN_SQUARE]);
}

static void put_coupled_group(const Flow *flow, const Measures *measures, int group, Columns *row) {
    const Equations *equations = &flow->equations;
    const GroupSettings settings = settings_of_group(flow->settings, group);
    const char *name = settings.name;
    const double *means = measures->means[group];
    const int s = group - terms_vectors(equations->terms);
    if (s < 0)
        columns_put(row, name, "energy", means[MEAN_SQUARE] / 2);
    else
        columns_put(row, name, "variance", means[MEAN_VARIANCE]);
    columns_put(row, name, "dissipation", means_loss(&equations->groups[group], means));
    if (settings.force->kind != FORCE_NONE)
        columns_put(row, name, "injection", measures->injection[group]);
    if (s < 0) {
        columns_put(row, name, equations->terms.dims == 3 ? "helicity" : "potential_squared",
                    means[MEAN_INVARIANT]);
        columns_put(row, NULL, "cross_helicity", means[MEAN_WITH_VELOCITY]);
        columns_put(row, NULL, "lorentz_work", measures->lorentz_work);
        return;
    }
    const double *up = equations->gradient[s], *lift = equations->buoyancy[s];
    const double slope = magnitude(up),
                 stiffness = up[0] * lift[0] + up[1] * lift[1] + up[2] * lift[2];
    if (slope > 0) columns_put(row, name, "production", 0 - means[MEAN_UP_GRADIENT]);
    if (magnitude(lift) > 0) columns_put(row, name, "buoyancy_work", means[MEAN_WITH_VELOCITY]);
    if (stiffness > 0)
        columns_put(row, name, "potential_energy",
                    stiffness / (slope * slope) * means[MEAN_VARIANCE] / 2);
}

static void put_row(const Flow *flow, const Measures *measures, Columns *row) {
    put_velocity(flow, measures, row);
    for (int group = 1; group < terms_groups(flow->equations.terms); group++)
        put_coupled_group(flow, measures, group, row);
}

void series_list_columns(const Flow *flow, Columns *columns) {
    put_row(flow, &(Measures){0}, columns);
}

int series_count(const Flow *flow) {
    return flow->series_columns.count;
}

const char *series_name(const Flow *flow, int column) {
    return flow->series_columns.names[column];
}

SavedItem series_memory(Flow *flow) {
    return (SavedItem){"budget", SAVED_DOUBLE, sizeof flow->budget / sizeof(double), &flow->budget};
}

// Advection only moves energy about, so the nonlinear terms' whole work is the magnetic field's.
static void measure_lorentz_work(Flow *flow, double *work) {
    flow_compute_nonlinear(flow, false);
    Correlation one_shell = {{flow, flow->sum, 0, 0}, false, INFINITY, flow->sum_count, flow->sums};
    flow_visit_columns(flow, flow->kernels->correlate, &one_shell);
    flow_total_sums(flow, 1, work);
}

Status series_measure(Flow *flow, double *values) {
    Measures measures = {0};
    TRY(forcing_sample(flow, flow->clock.time));
    TRY(health_measure(flow, measures.means));
    if (flow->equations.terms.magnetic) measure_lorentz_work(flow, &measures.lorentz_work);
    close_budget(flow, &measures);
    for (int group = 0; group < terms_groups(flow->equations.terms); group++)
        measures.injection[group] = injection(flow, measures.means[group], group);
    put_row(flow, &measures, &(Columns){.values = values});
    return STATUS_OK;
}
