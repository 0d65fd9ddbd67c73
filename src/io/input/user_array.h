// An array of numbers in a user's file, whatever the format, and what the file says about it. Every
// format needs HDF5 to convert its numbers, so callers hold the `hdf5` lock.
#pragma once

#include <hdf5.h>

#include "base/words.h"
#include "io/input/file_field.h"
#include "solver/grid.h"

enum { MOST_INDICES = H5S_MAX_RANK, MOST_MARKS = 16 };

// How stored numbers become values, by netCDF's conventions.
typedef struct {
    double scale, offset;
    // With _Unsigned, `wrap` is added to the integers outside [least, most].
    double wrap, least, most;
    int mark_count;
    double marks[MOST_MARKS]; // stored numbers that stand for missing values
} Packing;

typedef struct {
    int rank;
    int64_t shape[MOST_INDICES]; // as NumPy or h5py reports it
    char letters[MOST_INDICES];  // what the file calls each index, as in index_letter; else 0
    int64_t chunk[MOST_INDICES]; // 0 unless it is stored in chunks
    bool is_column_major;        // the first index runs fastest
    bool is_scattered;           // in chunks or other files, so that small reads are slow
    Packing packing;

    // A dataset in an HDF5 file:
    hid_t file, dataset; // 0 while closed
    const char *name;
    // A .npy or raw file:
    hid_t type; // 0 while closed
    int descriptor;
    int64_t header_bytes;
} UserArray;

// A box of an array's elements, by index.
typedef struct {
    hsize_t start[MOST_INDICES], count[MOST_INDICES];
} Slab;

// Opens, read-only, the array that holds one component. A raw file takes its shape from the grid.
// After a failure the array must still be closed.
Status user_array_open(const FileField *field, int component, int components, const Grid *grid,
                       UserArray *array);
void user_array_close(UserArray *array); // accepts {0}

// Reads the slab's numbers in the order of storage, and does not unpack them. The message of a
// failure follows the array's title.
Status user_array_read(const UserArray *array, const Slab *slab, double *values);

// "dataset 'u' of in.h5", or "u.npy".
WordList user_array_title(const FileField *field, int component);
// "(3, 64, 64)".
WordList user_array_shape(const UserArray *array);
