#include "solver/flow/schemes.h"

// A kept mode turns by at most 2 pi / 3 times the CFL number in a step. rk4 is stable up to a turn
// of 2.83 and rk3 up to 1.73. rk2 always amplifies a little, so its steps are short.
//
// A step that turns a wave by the angle a changes its energy by a^6/72 in rk4, a^4/12 in rk3 and
// a^4/4 in rk2. The accurate turns keep that below 1% over 1000 radians, and in the tail
// over TAIL_MEMORY steps. The weights of damped modes allow about as much over the time in which
// they forget, up to turns of 0.42, 0.25 and 0.12.
static const Tableau tableaux[] = {
    [SCHEME_RK4] = {.order = 4,
                    .stages = 4,
                    .time = {0, 0.5, 0.5, 1, 1},
                    .rules = {RULE_FIRST, RULE_RK4_SECOND, RULE_RK4_THIRD, RULE_LAST},
                    .weights = {{-1, 4}, 1. / 12, 2, 300, 1. / 16},
                    .stable_cfl = 1.3,
                    .accurate_turn = {0.21, 0.23, 0.23, 0.33},
                    .remembered_turn = 1},
    [SCHEME_RK3] = {.order = 3,
                    .stages = 3,
                    .time = {0, 1. / 3, 2. / 3, 1},
                    .rules = {RULE_FIRST, RULE_RK3_SECOND, RULE_LAST},
                    .weights = {{1.5, 0}, 1. / 6, 2, 14000, 1. / 1000},
                    .stable_cfl = 0.8,
                    .accurate_turn = {0.045, 0.047, 0.047, 0.17},
                    .remembered_turn = 1},
    [SCHEME_RK2] = {.order = 2,
                    .stages = 2,
                    .time = {0, 1, 1},
                    .rules = {RULE_RK2_FIRST, RULE_LAST},
                    .weights = {{1, 0}, 1. / 2, 1, 3000, 1. / 16},
                    .stable_cfl = 0.25,
                    .accurate_turn = {0.031, 0.033, 0.033, 0.12},
                    .remembered_turn = 5},
};

const Tableau *scheme_tableau(Scheme scheme) {
    return &tableaux[scheme == SCHEME_PETSC ? SCHEME_RK4 : scheme];
}

double stepping_stable_cfl(Scheme scheme, Dealias dealias) {
    // Phase shifting keeps modes that are sqrt(2) times as short. It gets a margin beyond that, as
    // no estimate sees the aliases that it leaves.
    return scheme_tableau(scheme)->stable_cfl * (dealias == DEALIAS_PHASE_SHIFT ? 0.6 : 1);
}

double stepping_default_tolerance(Scheme scheme) {
    return scheme == SCHEME_PETSC ? 1e-8 : 1e-3;
}
