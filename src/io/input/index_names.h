// The names that programs give to the indices of their arrays.
#pragma once

// What `name` stands for: x, y or z, t for time, c for a vector's component, k for a wavenumber, or
// 0 if that is not known. xC, x_caa, x_hash_3f, xcoor, nx and lon are all x.
char index_letter(const char *name);
