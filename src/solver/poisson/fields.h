// The settings' fields on their way in, and the checks of u, whatever the method.
#pragma once

#include "solver/poisson/plan.h"

// Refuses fields that this grid cannot have.
Status fields_check(const PoissonSettings *settings);

// Collective. Loads the terms that need it. They stay loaded, as the output may ask for them again.
Status fields_load(const Poisson *poisson);

typedef struct {
    const Poisson *poisson;
    const Field *field;
} TermSum;

// The sum of the field's terms. If some are random, the values must hold their sum already, and
// the others are added to it. `terms` must outlive the source.
FieldSource fields_source(TermSum *terms);

// Collective. Refuses a u that has overflowed, and sets *error if the settings have `exact`.
Status fields_inspect(Poisson *poisson, PoissonError *error);
