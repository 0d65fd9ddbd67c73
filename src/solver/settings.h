// What the solver is asked to compute. docs/case-keys.md defines each setting. A term whose
// coefficient is zero is absent. Vectors run x, y, z.
#pragma once

#include "solver/field.h"
#include "solver/grid.h"

enum { MAX_SCALARS = 32, MAX_SAMPLED_GRIDS = 32, NAME_SIZE = 64 };

typedef enum {
    FORCE_NONE,
    FORCE_FIELD,
    FORCE_CONSTANT_POWER,
    FORCE_RANDOM,
    FORCE_LINEAR,
} ForceKind;

typedef struct {
    ForceKind kind;
    Field field;             // FORCE_FIELD
    double power, band[2];   // FORCE_CONSTANT_POWER, FORCE_RANDOM
    double correlation_time; // FORCE_RANDOM
    int64_t seed;            // FORCE_RANDOM
    double rate;             // FORCE_LINEAR
} Force;

// The loss coefficient * (-laplacian)^laplacian_power.
typedef struct {
    int laplacian_power;
    double coefficient;
} PowerLoss;

typedef struct {
    double viscosity, drag, rotation[3], beta;
    PowerLoss hyperviscosity, hypoviscosity;
    Field initial;
    bool initial_is_vorticity; // 2D: `initial` is the scalar vorticity
    Force force;
} VelocitySettings;

typedef struct {
    bool present;
    double diffusivity, background[3];
    Field initial;
    Force force;
} MagneticSettings;

typedef struct {
    char name[NAME_SIZE];
    double diffusivity, gradient[3], buoyancy[3];
    Field initial;
    Force force;
} ScalarSettings;

typedef enum { SCHEME_RK4, SCHEME_RK3, SCHEME_RK2, SCHEME_PETSC } Scheme;

typedef struct {
    Scheme scheme;
    double dt;           // fixed; 0 for an automatic step
    double cfl;          // an upper bound; 0 for none
    double max_dt;       // 0 for none
    double tolerance;    // 0 for stepping_default_tolerance
    const char *tableau; // SCHEME_PETSC: an explicit one, by PETSc's name, in place of the default
    double steady_tolerance; // if not 0, the flow is for steady_solve and takes no steps in time
} Stepping;

static inline bool stepping_is_steady(const Stepping *stepping) {
    return stepping->steady_tolerance > 0;
}

static inline bool stepping_needs_petsc(const Stepping *stepping) {
    return stepping->scheme == SCHEME_PETSC || stepping_is_steady(stepping);
}

// A CFL number at which the scheme is stable with this dealiasing.
double stepping_stable_cfl(Scheme scheme, Dealias dealias);

double stepping_default_tolerance(Scheme scheme);

// A grid that flow_sample will be asked for, so that its memory can be counted.
typedef struct {
    int64_t points[3];
    bool has_q;
} SampledGrid;

typedef struct {
    Grid grid;
    VelocitySettings velocity;
    MagneticSettings magnetic;
    int scalar_count;
    ScalarSettings scalars[MAX_SCALARS];
    Stepping stepping;
    int sampled_count;
    SampledGrid sampled[MAX_SAMPLED_GRIDS];
} FlowSettings;

typedef enum { LAPLACIAN_SPECTRAL, LAPLACIAN_FINITE_DIFFERENCE } Laplacian;

typedef struct {
    Grid grid;
    Field source;
    Field coefficient; // 1 if it has no terms
    Field exact;       // none if it has no terms
    double screening, tolerance;
    Laplacian laplacian;
    bool remove_mean, gradient, inputs;
} PoissonSettings;
