// The inside of a Flow, for the files of the solver.
#pragma once

#include <float.h>

#include "base/exact_sum.h"
#include "fft/device.h"
#include "solver/diagnostics/columns.h"
#include "solver/flow.h"
#include "solver/flow/stage.h"
#include "solver/forcing/forcing.h"
#include "solver/review/records.h"

// Arrays of modes are cells, as [column][mode][field], with room for Layout.slow_modes in each
// column. They hold the Fourier coefficients themselves, so inverse transforms need no factor. On
// a device they lie in its memory, and only kernels touch them.
typedef void ModeArray;

// One thread's lane of the largest sums of |u_i| / dx_i; infinite if anything was not finite.
typedef struct {
    _Alignas(64) char speeds[64];
} ThreadPeak;

// The series' last row, from which the next one's energy budget counts.
typedef struct {
    double has_row, time;
    double energy, rate; // the budget's terms that belong to that instant
    double residual;
    double work[MAX_GROUPS],
        random_power[MAX_GROUPS]; // of random forces: in all, and since the row before
} Budget;

// What the error control remembers of one group, from its last estimate.
typedef struct {
    double rate; // the rms of d/dt of the whole, at a recent peak
    double time, size[PARTS];
} RecentChange;

// One array of state.h: a field of one of the flow's arrays, which is zero beyond a k^2.
typedef struct {
    ModeArray *const *array;
    int field;
    double reach;
    char name[NAME_SIZE + sizeof "noise."];
} SavedArray;

struct Flow {
    Arena arena;
    MPI_Comm comm;
    const FlowSettings *settings;
    Equations equations;
    Sweeps *sweeps;
    const Layout *layout;
    const struct FlowKernels *kernels;
    Device device;
    int threads;
    int64_t column_bytes; // of an array of modes
    double cutoff[3];     // the largest kept wavenumber along x, y and z

    ModeArray *state;
    ModeArray *sum;    // a step's second array; between steps it is scratch
    ModeArray *stored; // the present stage, up to Equations.stage_reach
    // The formula forces at Forcing.time, not projected, and during a step the random ones.
    ModeArray *force;
    // The noise of a correlated random force, or the steady terms of a formula in t.
    ModeArray *force_memory;

    Clock clock;
    int64_t inherited_steps;
    double longest_step;
    double proposed_step; // by the error control; 0 if it has not yet
    RecentChange recent_change[MAX_GROUPS];
    Stage stage;
    // Whether the sweeps' buffer holds the state, ready for the next step's first plane sweep.
    bool is_loaded;
    double band_energy[MAX_GROUPS]; // mean square of the present stage, where it is needed
    Forcing forcing;
    Budget budget;
    Columns series_columns, spectra_columns;
    struct Bridge *bridge; // to PETSc; null, as are its unknowns, for the built-in schemes
    struct Unknowns *unknowns;

    ThreadPeak *peaks;
    ExactSum *sums; // [thread][sum_count], zero between uses
    int sum_count;
    int first_step_sum; // from here on, [group][STEP_*] gather through a whole step
    double *rows;       // [thread][batch rows][x]

    SavedArray arrays[2 * MAX_FIELDS];
    int array_count;
    Range *blocks; // the columns of each block of state.h
    int64_t block_count;
    char *staged_block;              // the host's copy of those columns, on a device
    double first_square[MAX_GROUPS]; // each group's first mean square that was measured, or 0
    // Whether a formula for the group's start or force is not periodic, which no grid resolves.
    bool has_jump[MAX_GROUPS];
    ResolutionRecord resolution;
    GrowthRecord growth[MAX_GROUPS];
    bool warned_of_resolution, warned_of_step, warned_of_precision;
};

// The spacing of the flow's reals, relative to their size.
static inline double flow_epsilon(const Flow *flow) {
    return flow->layout->variant.precision == PRECISION_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

// The first cell of a column.
ANYWHERE void *array_column(const Flow *flow, const ModeArray *array, int64_t column) {
    return (char *)array + column * flow->column_bytes;
}

// The least k^2 in a column.
ANYWHERE double column_least_k_squared(const Flow *flow, Column column) {
    const double *unit = flow->equations.wavenumber_unit;
    const double kx = unit[0] * (double)column.first_x,
                 ky = unit[1] * (double)mode_at(column.middle);
    return kx * kx + ky * ky;
}

// How many places of a column have a k^2 of at most `reach`, in some lane.
ANYWHERE int64_t column_places_within(const Flow *flow, Column column, double reach) {
    const double room = reach - column_least_k_squared(flow, column);
    if (room < 0) return 0;
    const double modes =
        sqrt(room) / flow->equations.wavenumber_unit[flow->equations.terms.dims - 1];
    return min64(column.mode_count, modes_within((int64_t)fmin(modes, (double)column.mode_count)));
}

// Fills the buffer, and the stored stage, from the state, unless they hold it already.
void flow_load(Flow *flow);

// Multiplies the fields in the buffer in a plane sweep, and returns this rank's largest speed.
double flow_multiply(Flow *flow);

// Collective. Loads and multiplies the state, and returns its largest speed on any rank.
double flow_first_products(Flow *flow);

// Carries out Flow.stage in a column sweep.
void flow_advance(Flow *flow);

// Collective. Leaves the state's nonlinear terms in `sum`, not projected. They have no aliasing
// error, and so cost two stages under phase shifting.
void flow_compute_nonlinear(Flow *flow, bool without_magnetic);

// Collective. The rate of change of fields that lie elsewhere, without aliasing error and with the
// forces at `time` but for the random ones. The visit of `load` puts the fields out, and that of
// `take` adds up Stage.weight times their slope. `speed` is flow_multiply's.
Status flow_slope_between(Flow *flow, double time, ColumnJob load, ColumnJob take, double *speed);

// Collective. Leaves the state's pressure in field 0 of `sum`.
Status flow_compute_pressure(Flow *flow);

// A pass over this rank's columns on all threads, with no transform: `cells` is null.
void flow_visit_columns(Flow *flow, void (*visit)(void *context, const ColumnBatch *batch),
                        void *context);

// Collective. The totals of the first `count` sums, which it clears.
void flow_total_sums(Flow *flow, int count, double *totals);

// Collective. Sweeps of a few fields with the same columns, on a grid no finer than the flow's.
Status flow_create_side_sweeps(const Flow *flow, const int64_t points[3], int fields,
                               Sweeps **created);

// Lists the arrays and blocks of state.h.
Status flow_list_state(Flow *flow);
