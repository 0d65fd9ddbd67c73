// What an HDF5 file says about one index of a dataset: its name, and its coordinates.
#pragma once

#include "io/input/user_array.h"

// As index_letter, from a scale's CF `axis`, else the index's label, else a scale's name.
char dataset_scales_letter(hid_t dataset, int index);

typedef struct {
    bool are_known, are_even;
    double first, last; // in the order of the index
    double round_off;   // of one of them, as it is stored
    double length;      // of the box, if the file gives that in their place; else 0
} Coordinates;

// Takes them from an attached scale; else from a dataset beside this one that is named `letter`, as
// x is, or as JHTDB's xcoor; else takes the length from fluidsim's parameters. Finds none in a .npy
// or raw file.
Status dataset_scales_coordinates(const UserArray *array, int index, char letter,
                                  Coordinates *found);

// How far a coordinate may lie from a point of a grid, and still be that point.
double coordinates_tolerance(const Coordinates *coordinates, double spacing);
