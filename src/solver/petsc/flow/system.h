// The flow as PETSc sees it: du/dt = N(u, t) - rates u, on the vectors of unknowns.h.
#pragma once

#include <petscts.h>

#include "solver/petsc/bridge.h"
#include "solver/petsc/calls.h"

typedef struct Bridge {
    Flow *flow;
    Vec state;
    double *rates;
    PetscInt count; // on all ranks
    Mat jacobian;
    double shift;        // the preconditioner divides by shift + rates,
    double nil;          // and where a rate is zero this stands in for it
    const double *gains; // null, or a factor for each group that the preconditioner then applies
    Status failure; // of a slope; later ones are zero, and the caller asks once PETSc has returned
    double speed;   // of the last slope's fields

    struct Integrator *integrator; // one or the other
    struct Newton *newton;
} Bridge;

// The right-hand side, or without the losses N alone.
PetscErrorCode system_slope(Bridge *bridge, double time, bool with_losses, Vec fields, Vec slope);

// Between a vector and the flow's state.
PetscErrorCode system_pack(Bridge *bridge, Vec fields);
PetscErrorCode system_unpack(Bridge *bridge, Vec fields);

// Multiplies each group by its factor, and finds each group's length. Both need Unknowns.groups.
PetscErrorCode system_scale(Bridge *bridge, const double *factors, Vec in, Vec out);
PetscErrorCode system_lengths(Bridge *bridge, Vec fields, double lengths[MAX_GROUPS]);

// out = factor addend + rates in
PetscErrorCode system_add_losses(Bridge *bridge, double factor, Vec addend, Vec in, Vec out);

// Makes the inverse of the diagonal terms the preconditioner.
Status system_precondition(Bridge *bridge, KSP krylov);

// Whether the user gave an option, which then counts as used.
bool system_has_option(const char *name);

Status integrator_create(Bridge *bridge);
void integrator_destroy(struct Integrator *integrator); // accepts NULL

// How many vectors GMRES keeps, if each takes these bytes on a rank.
int newton_restart(double vector_bytes);
Status newton_create(Bridge *bridge);
void newton_destroy(struct Newton *newton); // accepts NULL
