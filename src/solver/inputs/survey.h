// Whether the grid can hold a field's formulas, and the warnings if it cannot.
#pragma once

#include <mpi.h>

#include "solver/field.h"

// A field of the settings, whose key is section.name.
typedef struct {
    const char *section, *name;
    const Field *field;
    int components;
} NamedField;

typedef enum {
    FLAW_END_JUMP, // not periodic
    FLAW_END_KINK, // periodic in its value, but not in its slope
    FLAW_JUMP,     // within the box, which aliases on any grid
    FLAW_ALIASING,
    FLAW_COUNT,
} Flaw;

// The size of each flaw along each axis, as a part of its component's range, or for a kink of the
// steepest slope. It is 0 if it is too small to matter, or follows from a flaw that is listed.
typedef struct {
    double sizes[FLAW_COUNT][3];
} Survey;

// Collective, with the same result on any ranks. Evaluates the formulas along at most a few hundred
// lines, so it can miss a feature that is much smaller than the box.
Status survey_field(const Grid *grid, NamedField field, double time, MPI_Comm comm, Survey *survey);

// Whether a formula is not periodic.
bool survey_is_open(const Survey *survey);

// Warns of each flaw, and returns whether there was one.
bool survey_warn(const Grid *grid, NamedField field, const Survey *survey);

// Collective. Both in one.
Status survey_and_warn(const Grid *grid, NamedField field, double time, MPI_Comm comm);
