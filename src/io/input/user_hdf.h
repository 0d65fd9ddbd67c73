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

// Reads an attribute of up to `most` numbers, and returns their count: 0 if there is no such one.
int user_hdf_numbers(hid_t object, const char *name, int most, double *values);
// An attribute of one number, or else `absent`.
double user_hdf_number(hid_t object, const char *name, double absent);
// The start of an attribute that is one text, or else "".
Phrase user_hdf_text(hid_t object, const char *name);
