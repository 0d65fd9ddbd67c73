// The time schemes, as tables. stage.h gives their formulas.
#pragma once

#include "solver/flow/stage.h"

enum { MAX_STAGES = 4 };

typedef struct {
    int order, stages;
    double time[MAX_STAGES + 1]; // of each slope, as a part of the step, and then 1
    StageRule rules[MAX_STAGES];
    SchemeWeights weights;
    double stable_cfl; // with the two-thirds rule
    // The angle by which a step may turn an undamped wave in each part, at the default tolerance.
    double accurate_turn[PARTS];
    // For how many radians a field's rate of change is remembered. rk2 needs more, as its estimate
    // peaks just when a standing wave stops changing.
    double remembered_turn;
} Tableau;

// PETSc's schemes get that of rk4.
const Tableau *scheme_tableau(Scheme scheme);
