#include "solver/flow/equations.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

GroupSettings settings_of_group(const FlowSettings *settings, int group) {
    if (group == 0)
        return (GroupSettings){"velocity", &settings->velocity.initial, &settings->velocity.force};
    if (group == 1 && settings->magnetic.present)
        return (GroupSettings){"magnetic", &settings->magnetic.initial, &settings->magnetic.force};
    const ScalarSettings *scalar = &settings->scalars[group - 1 - settings->magnetic.present];
    return (GroupSettings){scalar->name, &scalar->initial, &scalar->force};
}

uint32_t group_name_hash(const FlowSettings *settings, int group) {
    const char *name = settings_of_group(settings, group).name;
    return XXH32(name, strlen(name), 0);
}

int force_varying_terms(const Force *force) {
    int count = 0;
    for (int t = 0; force->kind == FORCE_FIELD && t < force->field.term_count; t++)
        count += force->field.terms[t].depends_on_time;
    return count;
}

static void describe_products(Equations *equations) {
    const Terms terms = equations->terms;
    if (terms.dims == 2) {
        equations->products = equations->outputs = terms_first_flux(terms) + 2 * terms.scalars;
        return;
    }
    const int first = terms_first_folded(terms);
    equations->folded = 3 + 2 * terms.scalars;
    equations->fold_count = 2 + terms.scalars;
    equations->products = first + equations->folded;
    equations->outputs = first + equations->fold_count;
    equations->folds[0] = (Fold){first, first + 1};
    equations->folds[1] = (Fold){first + 1, first + 2};
    for (int s = 0; s < terms.scalars; s++)
        equations->folds[2 + s] = (Fold){first + 3 + 2 * s, first + 4 + 2 * s};
}

static RootLoss root_loss(PowerLoss loss) {
    if (loss.coefficient == 0) return (RootLoss){0};
    return (RootLoss){loss.laplacian_power,
                      pow(loss.coefficient, 1 / fabs((double)loss.laplacian_power))};
}

static void describe_linear_terms(const FlowSettings *settings, Equations *equations) {
    const VelocitySettings *velocity = &settings->velocity;
    Group *group = equations->groups;
    *group++ = (Group){velocity->viscosity, velocity->drag, root_loss(velocity->hyperviscosity),
                       .hypo = root_loss(velocity->hypoviscosity)};
    if (settings->magnetic.present)
        *group++ = (Group){.diffusivity = settings->magnetic.diffusivity};
    memcpy(equations->background, settings->magnetic.background, sizeof equations->background);
    memcpy(equations->rotation, velocity->rotation, sizeof equations->rotation);
    equations->beta = velocity->beta;
    equations->rotating = magnitude(velocity->rotation) > 0;
    equations->coupled = equations->rotating || velocity->beta != 0;
    for (int s = 0; s < settings->scalar_count; s++) {
        const ScalarSettings *scalar = &settings->scalars[s];
        *group++ = (Group){.diffusivity = scalar->diffusivity};
        memcpy(equations->gradient[s], scalar->gradient, sizeof scalar->gradient);
        memcpy(equations->buoyancy[s], scalar->buoyancy, sizeof scalar->buoyancy);
        equations->coupled |= magnitude(scalar->gradient) > 0 || magnitude(scalar->buoyancy) > 0;
    }
    equations->stage_reach = equations->coupled ? INFINITY : -1;
}

// A mode on an edge of a band is inside it, also when the box's length was typed to ten digits or
// the kernels round k^2 to single precision.
static void describe_band(const Equations *equations, const Force *force, Precision precision,
                          double band[2]) {
    const double slack = precision == PRECISION_SINGLE ? 1e-6 : 1e-9;
    const bool everywhere = force->kind == FORCE_LINEAR;
    const double low =
        fmax(everywhere ? 0 : force->band[0], equations_least_wavenumber(equations) / 2);
    band[0] = low * low * (1 - slack);
    band[1] = everywhere ? INFINITY : force->band[1] * force->band[1] * (1 + slack);
}

static void describe_forces(const FlowSettings *settings, Precision precision,
                            Equations *equations) {
    equations->force_reach = equations->memory_reach = -1;
    for (int g = 0; g < terms_groups(equations->terms); g++) {
        const Force *force = settings_of_group(settings, g).force;
        Group *group = &equations->groups[g];
        group->has_formula = force->kind == FORCE_FIELD;
        group->needs_band_energy = force->kind == FORCE_CONSTANT_POWER;
        group->has_gain = group->needs_band_energy || force->kind == FORCE_LINEAR;
        describe_band(equations, force, precision, group->band);
        const double reach = group->has_formula ? INFINITY : group->band[1];
        const int varying = force_varying_terms(force);
        if (group->has_gain) equations->stage_reach = fmax(equations->stage_reach, reach);
        if (group->has_formula || force->kind == FORCE_RANDOM)
            equations->force_reach = fmax(equations->force_reach, reach);
        if (force_is_correlated(force) || (varying > 0 && varying < force->field.term_count))
            equations->memory_reach = fmax(equations->memory_reach, reach);
        equations->has_varying_force |= varying > 0;
    }
}

void equations_make(const FlowSettings *settings, Precision precision, Equations *equations) {
    const Grid *grid = &settings->grid;
    *equations = (Equations){
        .terms = {grid->dims, settings->magnetic.present, settings->scalar_count},
        .normalization =
            1 / ((double)grid->points[0] * (double)grid->points[1] * (double)grid->points[2]),
    };
    for (int axis = 0; axis < grid->dims; axis++) {
        equations->wavenumber_unit[axis] = 2 * PI / grid->length[axis];
        equations->inverse_spacing[axis] = 1 / grid_spacing(grid, axis);
    }
    describe_products(equations);
    describe_linear_terms(settings, equations);
    describe_forces(settings, precision, equations);
}

Shape equations_shape(const Equations *equations, const Grid *grid) {
    static const Truncation truncations[] = {[DEALIAS_TWO_THIRDS] = KEEP_BOX,
                                             [DEALIAS_SPHERICAL] = KEEP_SPHERE,
                                             [DEALIAS_PHASE_SHIFT] = KEEP_WIDE_SPHERE};
    const int fields = terms_fields(equations->terms);
    Shape shape = {.dims = grid->dims,
                   .modes.truncation = truncations[grid->dealias],
                   .fields = (int)max64(fields, equations->outputs),
                   .plane_fields = (int)max64(fields, equations->products)};
    for (int axis = 0; axis < 3; axis++) {
        const int role = axis_of_grid(grid->dims, axis);
        shape.points[role] = shape.modes.points[role] = grid->points[axis];
    }
    return shape;
}

PlaneJob equations_plane_job(const Equations *equations) {
    return (PlaneJob){
        .inputs = terms_fields(equations->terms),
        .products = equations->products,
        .pointwise = true,
        .folded = equations->folded,
        .fold_count = equations->fold_count,
        .folds = equations->folds,
        .wavenumber_unit = {equations->wavenumber_unit[0], equations->wavenumber_unit[1]}};
}

double equations_least_wavenumber(const Equations *equations) {
    double least = INFINITY;
    for (int axis = 0; axis < equations->terms.dims; axis++)
        least = fmin(least, equations->wavenumber_unit[axis]);
    return least;
}

double equations_least_speed(const Equations *equations, double mean_square) {
    double least = INFINITY;
    for (int axis = 0; axis < equations->terms.dims; axis++)
        least = fmin(least, equations->inverse_spacing[axis]);
    return least * sqrt(mean_square);
}

bool equations_have_buoyancy(const Equations *equations) {
    for (int s = 0; s < equations->terms.scalars; s++)
        if (magnitude(equations->buoyancy[s]) > 0) return true;
    return false;
}

double equations_wave_frequency(const Equations *equations) {
    double buoyancy_squared = 0;
    for (int s = 0; s < equations->terms.scalars; s++)
        buoyancy_squared += magnitude(equations->gradient[s]) * magnitude(equations->buoyancy[s]);
    // Rossby waves have beta kx / k^2, which is largest at the least kx.
    return hypot(2 * magnitude(equations->rotation), sqrt(buoyancy_squared)) +
           fabs(equations->beta) / equations->wavenumber_unit[0];
}
