// Where the values of one component of a field lie in a user's array.
#pragma once

#include "io/input/indices.h"
#include "solver/field.h"

typedef struct {
    Indices indices;
    // The case's box, with as many points as the file has in it. They differ only with `resample`.
    Grid grid;
    int64_t skipped[3]; // by axis: stored points before the grid's first, in the order of storage
    bool descends[3];
    int64_t component, frame;
} Placement;

// Refuses an array that does not fit the grid, and names the setting that would fit. The message
// follows the array's title.
Status placement_find(const UserArray *array, const FileField *field, int component, int components,
                      const Grid *grid, Placement *placement);

// The elements that hold a region of the placement's grid.
Slab placement_slab(const Placement *placement, const UserArray *array, const Region *region);
