// The equations as plain numbers: which fields there are, what is multiplied and what acts on them.
//
// The nonlinear terms are divergences of fluxes. The pressure absorbs one diagonal term of the
// stress T = u u - B B (Basdevant 1983), with B the whole magnetic field. With E = u x B, the
// products are, in this order:
//
//     3D    Txz Tyz | Ex Ey Ez | w theta ... | Txx-Tzz Txy Tyy-Tzz | u theta, v theta ...
//     2D    Txy Tyy-Txx | Ez | u theta, v theta ...
//
// In 3D the plane sweep folds the last two sets into horizontal divergences, two for the stress and
// one for each scalar.
#pragma once

#include "fft/sweeps.h"
#include "solver/settings.h"

enum { MAX_GROUPS = 2 + MAX_SCALARS, MAX_FIELDS = 6 + MAX_SCALARS };

// What decides the shape of a kernel. Kernels are specialised by passing constants.
typedef struct {
    int dims;
    bool magnetic;
    int scalars;
} Terms;

// Fields are the velocity's components, the magnetic field's, then the scalars.
ANYWHERE int terms_first_scalar(Terms terms) {
    return terms.dims * (terms.magnetic ? 2 : 1);
}

ANYWHERE int terms_fields(Terms terms) {
    return terms_first_scalar(terms) + terms.scalars;
}

ANYWHERE int terms_vectors(Terms terms) {
    return terms.magnetic ? 2 : 1;
}

ANYWHERE int terms_groups(Terms terms) {
    return terms_vectors(terms) + terms.scalars;
}

// A group is one vector or one scalar.
ANYWHERE int group_components(Terms terms, int group) {
    return group < terms_vectors(terms) ? terms.dims : 1;
}

ANYWHERE int group_first_field(Terms terms, int group) {
    const int vectors = terms_vectors(terms);
    return group < vectors ? group * terms.dims : terms_first_scalar(terms) + group - vectors;
}

// Where the scalars' products start, and in 3D the folded ones.
enum { FIRST_ELECTRIC = 2 };

ANYWHERE int terms_first_flux(Terms terms) {
    return FIRST_ELECTRIC + (terms.magnetic ? 2 * terms.dims - 3 : 0);
}

ANYWHERE int terms_first_folded(Terms terms) {
    return terms_first_flux(terms) + terms.scalars;
}

// The loss rate (root k^2)^power, or for a negative power (root / k^2)^-power. A high power's
// coefficient would underflow in single precision, but its root does not.
typedef struct {
    int power;
    double root;
} RootLoss;

typedef struct {
    // Losses, which the time schemes take exactly.
    double diffusivity, drag;
    RootLoss hyper, hypo;
    // A random force, or one proportional to the field, acts where k^2 lies in this band.
    double band[2];
    bool has_gain, needs_band_energy, has_formula;
} Group;

typedef struct {
    Terms terms;
    Group groups[MAX_GROUPS];
    double wavenumber_unit[3], inverse_spacing[3]; // by x, y, z
    double inverse_cutoff[3]; // 1 over the largest kept wavenumber, or 0 if that is 0
    double normalization;     // of a forward transform

    double background[3], rotation[3], beta;
    double gradient[MAX_SCALARS][3], buoyancy[MAX_SCALARS][3];
    bool rotating, coupled; // coupled: by rotation, beta, a gradient or buoyancy

    // The k^2 up to which the flow's optional arrays are in use, or -1 if they are not.
    double stage_reach, force_reach, memory_reach;
    bool has_varying_force; // a formula in t

    int products, outputs; // of the plane sweep
    int folded, fold_count;
    Fold folds[2 + MAX_SCALARS];
} Equations;

void equations_make(const FlowSettings *settings, Precision precision, Equations *equations);

// What the sweeps must hold for these equations on this grid.
Shape equations_shape(const Equations *equations, const Grid *grid);

// The plane sweep of a stage, still without its visit.
PlaneJob equations_plane_job(const Equations *equations);

// The smallest 2 pi / length.
double equations_least_wavenumber(const Equations *equations);

// A lower bound on the largest sum of |u_i| / dx_i of a vector with this mean square.
double equations_least_speed(const Equations *equations, double mean_square);

bool equations_have_buoyancy(const Equations *equations);

// The highest frequency of rotation, buoyancy and beta.
double equations_wave_frequency(const Equations *equations);

// A group's part of the settings.
typedef struct {
    const char *name;
    const Field *initial;
    const Force *force;
} GroupSettings;
GroupSettings settings_of_group(const FlowSettings *settings, int group);

// Tells one group's random numbers from another's, whatever other groups there are.
uint32_t group_name_hash(const FlowSettings *settings, int group);

// How many terms of a formula force depend on time.
int force_varying_terms(const Force *force);

static inline bool force_is_correlated(const Force *force) {
    return force->kind == FORCE_RANDOM && force->correlation_time > 0;
}
