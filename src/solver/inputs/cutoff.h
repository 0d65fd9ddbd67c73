// Warnings of random fields and forces' bands that reach beyond the kept modes. Both keep the
// energy or power that was asked for, but put it in other modes than the user had in mind.
#pragma once

#include "solver/inputs/survey.h"

// The kept wavevectors: a box or an ellipsoid with these half axes. An axis that has 0 keeps only
// its mean, and is taken to be left out on purpose.
typedef struct {
    double wavenumber[3];
    bool is_box;
} Cutoff;

void cutoff_warn_of_random_terms(const Cutoff *cutoff, NamedField field);

// The band is in k^2, as in Group.band, and holds `kept` of the grid's modes. `unit` is the least
// wavenumber along each axis.
void cutoff_warn_of_band(const Cutoff *cutoff, const char *name, const double unit[3],
                         const double band[2], double kept);
