// The coordinates that an HDF5 file gives along one index of a dataset.
#pragma once

#include "io/input/user_array.h"

typedef struct {
    bool are_known, are_even;
    double first, last; // in the order of the index
    double round_off;   // of one of them, as it is stored
    double length;      // of the box, if the file gives that in their place; else 0
} Coordinates;

// Takes them from an attached scale; else from the nearest of coordinate_lists.h for the axis
// `letter`; else takes the length from fluidsim's parameters. Finds none in a .npy or raw file.
// Refuses lists that leave them in doubt, with a message that follows the array's title.
Status dataset_coordinates_find(const UserArray *array, int index, char letter, Coordinates *found);

// How far a coordinate may lie from a point of a grid, and still be that point.
double coordinates_tolerance(const Coordinates *coordinates, double spacing);
