// Files that hold one array as a plain run of numbers: NumPy's .npy files, and raw ones.
#pragma once

#include "io/input/user_array.h"

// Both fill in an array for user_array.h, and refuse a file of the wrong size.
Status bare_array_open_npy(const char *path, UserArray *array);
// The shape is the grid's, in the order of `axes`. Along t it has as many frames as the file holds.
Status bare_array_open_raw(const FileField *field, int components, const Grid *grid,
                           UserArray *array);

Status bare_array_read(const UserArray *array, const Slab *slab, double *values);
