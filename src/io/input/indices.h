// Which index of a user's array is which: by the file's names, the case's `axes`, and the default.
#pragma once

#include "io/input/user_array.h"

// Each is an index of the array, or -1 where the array has none of more than one element.
typedef struct {
    int of_axis[3], of_component, of_frame;
} Indices;

// Refuses an array whose indices are ambiguous, too many or too few, or that `axes` contradicts.
// Does not compare extents with the grid's. The message follows the array's title.
Status indices_find(const UserArray *array, const FileField *field, int components,
                    const Grid *grid, Indices *indices);

// Refuses the array for its shape, and names the `axes` that would fit, if any would.
Status indices_refuse_shape(const UserArray *array, const FileField *field, int components,
                            const Grid *grid);

// The letters of `axes` in the grid's own terms. Those of axes with one point are left out, and an
// array's x and z, or y and z, are the x and y of a 2D grid.
typedef struct {
    char text[MOST_INDICES + 1];
} Spelling;
Spelling indices_on_grid(const char *axes, const Grid *grid);
