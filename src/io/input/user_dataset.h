// A dataset in a user's HDF5 or netCDF-4 file, for user_array.h.
#pragma once

#include "io/input/user_array.h"

// `name` must outlive the array.
Status user_dataset_open(const char *path, const char *name, UserArray *array);
Status user_dataset_read(const UserArray *array, const Slab *slab, double *values);
