// The names that programs give to the indices of their arrays.
#pragma once

#include <stdbool.h>

// What `name` stands for: x, y or z, t for time, c for a vector's component, k for a wavenumber, or
// 0 if that is not known. xC, x_caa, x_hash_3f, xcoor, nx and lon are all x.
char index_letter(const char *name);

// The x, y or z in which `name` differs from another index's name, if it differs in nothing else;
// or 0. xi is x beside yi, but tells nothing beside eta.
char index_letter_by_contrast(const char *name, const char *other);

// x or y for CF's units of longitude or latitude, and else 0.
char index_letter_of_units(const char *units);

// Whether all of a dataset's name stands for x, y or z: Y, lat and x_coord do, and mean_x does not.
bool index_name_is_coordinate(const char *name);
