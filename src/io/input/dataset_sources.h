// Datasets whose values lie in other files: virtual ones, and those with external storage. HDF5
// reads what is missing from them as zeros, and reports nothing.
#pragma once

#include "io/input/user_array.h"

// Refuses the slab unless all of its values are there. The message follows the array's title.
Status dataset_sources_check(const UserArray *array, const Slab *slab);
