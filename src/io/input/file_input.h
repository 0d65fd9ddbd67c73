// What a resampled input needs of the input that reads its file.
#pragma once

#include "io/input/input.h"

// As input_from_file, but with `resample` the regions are those of the file's own grid.
Status file_input_create(Arena *arena, const Grid *grid, int components, const FileField *field,
                         const char *place, Input **created);

// The case's box, with as many points as the file has for this component. Opens the file.
Status file_input_grid(Input *input, int component, Grid *grid);
