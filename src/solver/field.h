// How real fields enter and leave the solver: a few rows at a time, through callbacks, so that
// neither side needs a whole physical field.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"
#include "expr/enclosure.h"
#include "solver/grid.h"

// A box of grid points, by axis x, y, z. Its values are stored [z][y][x].
typedef struct {
    int64_t start[3], count[3];
} Region;

static inline int64_t region_size(const Region *region) {
    return region->count[0] * region->count[1] * region->count[2];
}

bool region_contains(const Region *outer, const Region *inner);

// Names the point that lies `offset` values into `region`, by coordinates and by indices.
typedef struct {
    char text[160];
} PositionText;
PositionText region_position(const Grid *grid, const Region *region, int64_t offset);

// Both callbacks run on several threads at once, with `thread` below FftOptions.threads. Each
// point is visited once, by one rank. A thread's successive regions mostly follow one another.
// A source that depends on time is also asked, by any rank, for single points.
typedef struct {
    Status (*fill)(void *context, int thread, int component, const Region *region, double time,
                   double *values);
    void *context;
} FieldSource;

typedef struct {
    Status (*take)(void *context, int thread, const Region *region, const double *values);
    void *context;
} FieldSink;

// What a formula offers beyond its samples. All is zero for a term that is not one.
typedef struct {
    // Its value anywhere, which need not be finite. Takes the source's context, on thread 0.
    Status (*evaluate)(void *context, int component, const double position[3], double time,
                       double *value);
    // Its bounds over the box that a region spans, between two times. Likewise on thread 0.
    Status (*enclose)(void *context, int component, const Region *region, double from, double to,
                      Enclosure *bounds);
    bool has_moving_jump[3]; // by component
    unsigned axes[3];        // of each component: bit i is set if it depends on axis i
} FieldFormula;

// For a source that the ranks work out together, as they do a resampled file. All is zero for any
// other. Both take the source's context.
typedef struct {
    // Collective. Until the next call, the source gives this component, within this rank's `own`.
    Status (*load)(void *context, int component, const Region *own, MPI_Comm comm);
    void (*unload)(void *context); // frees the memory
} FieldLoader;

// Has a spectrum like k^4 exp(-2 (k/peak)^2).
typedef struct {
    double energy, peak;
    int64_t seed;
} RandomField;

typedef enum { TERM_SAMPLED, TERM_RANDOM } TermKind;

typedef struct {
    TermKind kind;
    FieldSource source;   // TERM_SAMPLED
    bool depends_on_time; // TERM_SAMPLED
    RandomField random;   // TERM_RANDOM
    FieldFormula formula; // TERM_SAMPLED
    FieldLoader loader;   // TERM_SAMPLED
    bool is_from_file;
} FieldTerm;

// A scalar or vector field: the sum of its terms, and so zero without any.
typedef struct {
    int term_count;
    FieldTerm *terms;
} Field;
