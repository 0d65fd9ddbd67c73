// Looks at a formula between the grid's points and across the ends of the box, where its samples
// say nothing: sin(30 y) on 32 points has exactly the samples of -sin(2 y).
#pragma once

#include "solver/field.h"

// The sum of a field's formulas, for one component, time and axis.
typedef struct {
    const Grid *grid;
    const Field *field;
    int component, axis;
    double time;
} Probing;

// Each is the largest that has been seen, so that findings combine exactly in any order. Values
// that are not finite are passed over.
enum {
    FOUND_HIGHEST,
    FOUND_MINUS_LOWEST,
    FOUND_SLOPE,
    FOUND_END_JUMP, // in the value, from one end of a periodic axis to the other
    FOUND_END_KINK, // and in the slope
    FOUND_JUMP,     // within the box
    FOUND_MISFIT,   // between the formula and the Fourier series through its samples
    FOUND_COUNT,
};
typedef double Findings[FOUND_COUNT];

// Not collective. Probes share `part` of `parts` of a fixed set of lines along the axis, and raises
// `found`, which starts at -infinity, to what they show.
Status probe_axis(const Probing *probing, int part, int parts, Findings found);
