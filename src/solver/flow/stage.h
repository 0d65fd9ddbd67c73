// One stage of an exponential Runge-Kutta step, as the kernels see it.
//
// A mode obeys du/dt = -rate u + N, and N1, N2, ... are the slopes N at the stages. With h the
// step, E = exp(-rate h), and p1, p2, p3 the functions phi of pointwise/decay.h at rate h, the
// schemes are
//
//     rk4 (Cox and Matthews 2002), where E' and p1' belong to half the step
//         a = E' u + h/2 p1' N1      b = E' u + h/2 p1' N2      c = E' a + h/2 p1' (2 N3 - N1)
//         u = E u + h ((p1 - 3 p2 + 4 p3) N1 + (2 p2 - 4 p3) (N2 + N3) + (4 p3 - p2) N4)
//     rk3 (Heun's, after Hochbruck and Ostermann 2005), with ' for a third and " for two thirds
//         a = E' u + h/3 p1' N1      b = E" u + 2h/3 p1" N1 + 4h/3 p2" (N2 - N1)
//         u = E u + h (p1 N1 + 3/2 p2 (N3 - N1))
//     rk2 (Cox and Matthews 2002)
//         a = E u + h p1 N1          u = a + h p2 (N2 - N1)
//
// Each is exact for a constant N, so a force and a loss balance at any step.
//
// A step needs two arrays, because it overwrites the state. Before the last stage, `state` holds
// the new u but for the last slope's share, and `sum` holds a guess at it of lower order: c for
// rk4, E u + h (p1 N1 + 3 p2 (N2 - N1)) for rk3 and a for rk2. The guess's error is the step's
// estimate.
#pragma once

#include "solver/flow/equations.h"

typedef enum {
    RULE_FIRST, // of rk4 and rk3
    RULE_RK4_SECOND,
    RULE_RK4_THIRD,
    RULE_RK3_SECOND,
    RULE_RK2_FIRST,
    RULE_LAST,
} StageRule;

ANYWHERE bool rule_is_first(StageRule rule) {
    return rule == RULE_FIRST || rule == RULE_RK2_FIRST;
}

// A scheme's numbers that the kernels need.
typedef struct {
    double last_weight[2]; // the last slope's, as factors of p2 and p3
    // If a step turns a wave by an angle, the estimate is factor * angle^power of the wave's
    // change.
    double estimate_factor;
    int estimate_power;
    // A damped mode forgets its errors, so their square counts least_weight + 1 / (1 + memory rate
    // h).
    double memory, least_weight;
} SchemeWeights;

// The parts of a field whose errors are judged: all but its box mean, and three bands of modes, from
// 0.1, 0.3 and 0.9 of the cutoff. Those turn faster than the whole, and may be too faint to count in it.
enum { PART_WHOLE, PART_LOW, PART_HIGH, PART_TAIL, PARTS };

// Advection keeps renewing the tail, whose errors are therefore taken to add up over this many steps
// at most.
enum { TAIL_MEMORY = 100 };

// The mean squares that a step adds up for each group, if it estimates its error. All but the last
// have one for each part.
enum {
    STEP_CHANGE = 0,           // from the state to the first stage
    STEP_ERROR = PARTS,        // the estimate, weighted
    STEP_VARIANCE = 2 * PARTS, // of the new state
    STEP_SQUARE = 3 * PARTS,   // of the new state with its mean
    STEP_SUMS,
};

// exp(i k . shift) as a factor for each axis, in the variant's reals: cells by block for AXIS_X,
// and (real, imaginary) pairs by place for the others. All null for no shift.
typedef struct {
    void *factors[3];
} Phases;

// What a stage of a step does with its slope.
typedef struct {
    StageRule rule;
    SchemeWeights scheme;
    double dt, lead; // `lead` is the time from the step's start to the stage that is put out
    bool estimates;
} Recipe;

typedef struct {
    Recipe recipe;

    // For a slope outside a step:
    bool first;            // it replaces what `sum` holds
    double weight;         // its share
    bool with_sources;     // it holds the forces and couplings too
    bool without_magnetic; // a load puts out zeros for the magnetic field

    double gain[MAX_GROUPS]; // of each group's band force
    double fading[MAX_GROUPS][PARTS]; // the rate at which each part's rms has lately been falling
    Phases products_shift;   // of the grid on which the products were taken
    Phases stage_shift;      // of the grid on which the next ones will be
} Stage;
