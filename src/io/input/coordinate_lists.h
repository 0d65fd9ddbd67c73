// The datasets that hold another's coordinates without being attached to it as scales: those that
// its CF attribute `coordinates` names, and those with a name such as x, Y or lat near it.
#pragma once

#include "io/input/user_array.h"

// The values along one index of a list, or of a mesh such as meshgrid makes.
typedef struct {
    hid_t dataset; // open during the visit only
    const char *name;
    char letter;    // as coordinate_letter
    bool is_tied;   // the file shows which index it runs along; else only its length fits
    bool is_curved; // a mesh that changes along other indices too
    int remoteness; // 0 if `coordinates` names it; grows with each group upwards, and for an alias
    const double *values; // as they are stored; they rise or fall throughout
} CoordinateList;

typedef Status (*ListVisit)(const CoordinateList *list, void *context);

// Visits each one that may run along `index`, in order of remoteness.
Status coordinate_lists_visit(const UserArray *array, int index, ListVisit visit, void *context);

// As index_letter, from a coordinate's CF attributes `axis`, `standard_name` or `units`.
char coordinate_declared_letter(hid_t coordinate);
// The same, or else from its name.
char coordinate_letter(hid_t coordinate, const char *name);
