#include "solver/field.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool region_contains(const Region *outer, const Region *inner) {
    for (int axis = 0; axis < 3; axis++)
        if (inner->start[axis] < outer->start[axis] ||
            inner->start[axis] + inner->count[axis] > outer->start[axis] + outer->count[axis])
            return false;
    return true;
}

PositionText region_position(const Grid *grid, const Region *region, int64_t offset) {
    char coordinates[64] = "", indices[88] = "";
    for (int axis = 0; axis < grid->dims; axis++) {
        const int64_t index = region->start[axis] + offset % region->count[axis];
        offset /= region->count[axis];
        const char *comma = axis ? ", " : "";
        size_t used = strlen(coordinates);
        snprintf(coordinates + used, sizeof coordinates - used, "%s%c = %.6g", comma, 'x' + axis,
                 grid_coordinate(grid, axis, index));
        used = strlen(indices);
        snprintf(indices + used, sizeof indices - used, "%si%c = %" PRId64, comma, 'x' + axis,
                 index);
    }
    PositionText position;
    snprintf(position.text, sizeof position.text, "%s (%s)", coordinates, indices);
    return position;
}
