// A dataset in a user's HDF5 or netCDF-4 file, for user_array.h.
#pragma once

#include "io/input/user_array.h"

// `name` must outlive the array.
Status user_dataset_open(const char *path, const char *name, UserArray *array);
Status user_dataset_read(const UserArray *array, const Slab *slab, double *values);

// Whether all of it, or some of its chunks, were never written. False for a .npy or raw file.
bool user_dataset_has_gaps(const UserArray *array);
