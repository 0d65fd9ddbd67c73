// The one table of functions behind which the solver's arithmetic is compiled for each variant.
#pragma once

#include "solver/flow/data.h"
#include "solver/flow/means.h"
#include "solver/random.h"

// One term of a Combination: factor * d(field)/d(axis), or with no axis factor * field.
enum { NO_AXIS = -1 };
typedef struct {
    double factor;
    int field, axis;
} Derivative;

typedef struct {
    Flow *flow;
    const ModeArray *array;
    Derivative terms[2];
    bool apart; // each term is an output of its own
} Combination;

// The fields of one group in an array.
typedef struct {
    Flow *flow;
    ModeArray *array;
    int group, component;
} Target;

typedef struct {
    Target target;
    const ModeArray *from; // null for zeros
} Assignment;

typedef struct {
    Target target;
    RandomKey key;
    double peak, least; // wavenumbers
    double factor;      // of each mode's modulus
} RandomTerm;

// A step of a random force, from two fresh draws in its band:
//
//     noise  += decay noise + renewal first
//     target  = from_ends (the noise before + the noise after) + from_second second
typedef struct {
    Target target;
    ModeArray *noise; // null for a white force
    RandomKey key;
    double decay, renewal, from_ends, from_second;
} RandomStep;

// One end of a step, with its random force in the target.
typedef struct {
    Target target;
    double dt;
    bool is_before;
} StepEnd;

// Sums over the kept modes of a band, with both of each opposite pair.
enum { BAND_MODES, BAND_K_SQUARED, BAND_LOSS_RATE, BAND_SUMS };

// The box mean of the state times the target, shell by shell.
typedef struct {
    Target target;
    bool of_curl; // of their curls instead
    double shell_width;
    int64_t shell_count;
    ExactSum *shells; // [thread][shell]
} Correlation;

// A mode halfway between two shells goes to the outer one, whatever the round-off.
ANYWHERE int64_t shell_of(double k_squared, double width) {
    return (int64_t)(sqrt(k_squared) / width + (0.5 + 1e-9));
}

// The bins of a PDF are centred on the mean. The outermost take all that lies beyond them.
enum { BINS_PER_DEVIATION = 8, PDF_BINS = 2 * 32 * BINS_PER_DEVIATION + 1 };

// One field of the state, its derivative, or its increment.
typedef struct {
    Flow *flow;
    int field, axis;
    Phases separation; // none for no increment
    double scale;      // 1 over its standard deviation
    int64_t *counts;   // [thread][PDF_BINS], or null
} Probe;

// What `advance` reports to the lookahead for each field of each mode.
enum { ADVANCE_WORK = 5 };

typedef void ColumnKernel(void *context, const ColumnBatch *batch);

typedef struct FlowKernels {
    // The context is the Flow.
    void (*multiply)(void *context, const RowBatch *batch);
    void (*multiply_absorbed)(void *context, const RowBatch *batch); // the stress that p absorbed
    ColumnKernel *load;             // puts the state out as a stage
    ColumnKernel *advance;          // carries out Flow.stage
    ColumnKernel *slope;            // adds Stage.weight times the slope to `sum`
    ColumnKernel *restore_absorbed; // and so the slope that the absorbed stress gives
    ColumnKernel *pressure;         // from that whole slope, into field 0 of `sum`

    // The context is a Target.
    ColumnKernel *absorb;      // adds the one input to the component, and its variance to sums[0]
    ColumnKernel *uncurl;      // 2D: turns a vorticity in component 0 into its velocity
    ColumnKernel *project;     // makes a vector solenoidal
    ColumnKernel *measure;     // adds the means of every group of the array to sums[group][MEAN_*]
    ColumnKernel *survey_band; // adds to sums[BAND_*]

    ColumnKernel *combine;      // puts out a Combination
    ColumnKernel *assign;       // carries out an Assignment
    ColumnKernel *random_field; // adds a RandomTerm, and its mean square for factor 1 to sums[0]
    ColumnKernel *draw_force;   // carries out a RandomStep
    // At a StepEnd: adds its share of the force's power to sums[0], and the band's mean square to
    // sums[1]. After the step it also clears the force.
    ColumnKernel *weigh_force;
    ColumnKernel *correlate; // adds up a Correlation

    // The context is a Probe.
    ColumnKernel *probe; // puts it out less its mean, adding mean and variance to sums[0] and [1]
    // Counts its points, and adds their scaled third and fourth powers to sums[0] and [1].
    void (*tally)(void *context, const RowBatch *batch);
} FlowKernels;
