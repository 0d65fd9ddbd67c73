// What an HDF5 file calls the indices of a dataset.
#pragma once

#include "io/input/user_array.h"

// Sets the array's `letters`. Each comes from a scale's CF attributes; else from the index's label
// or a scale's name; else from the coordinates that are tied to the index.
Status dataset_letters_read(UserArray *array);
