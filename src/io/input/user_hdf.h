// The calls to HDF5 that the readers of users' files share. Callers hold the `hdf5` lock, and have
// turned off HDF5's printing of errors.
#pragma once

#include <hdf5.h>

#include "base/words.h"

// Both open read-only and without a lock, also in the files that links lead to. They refuse with
// the cause. `cache_bytes` is the room for chunks, or 0 for HDF5's default.
Status user_hdf_open_file(const char *path, hid_t *file);
Status user_hdf_open_dataset(hid_t file, const char *path, const char *name, size_t cache_bytes,
                             hid_t *dataset);

// Why the last call to HDF5 failed.
Phrase user_hdf_cause(void);

// Reads a box of a dataset's numbers. The message of a failure follows the dataset's title.
Status user_hdf_read(hid_t dataset, int rank, const hsize_t *start, const hsize_t *count,
                     double *values);

// Reads an attribute of up to `most` numbers, which may be spelled in a text. `count` is 0 if it is
// absent or empty. Refuses anything else, with a message that follows the object's title.
Status user_hdf_numbers(hid_t object, const char *name, int most, double *values, int *count);
// netCDF's scale_factor and add_offset, or 1 and 0. Refuses as user_hdf_numbers does.
Status user_hdf_scaling(hid_t object, double *scale, double *offset);
// An attribute of one number, or else `absent`.
double user_hdf_number(hid_t object, const char *name, double absent);
// The start of an attribute that is one text, or else "".
Phrase user_hdf_text(hid_t object, const char *name);
void user_hdf_long_text(hid_t object, const char *name, size_t size, char *text);
