#include "io/input/placement.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "io/input/dataset_coordinates.h"

// A file's points along one axis, rising.
typedef struct {
    Coordinates coordinates;
    int64_t count;
    double low, spacing, tolerance;
} Points;

// So many of them are left out, at the low and the high end.
typedef struct {
    int low, high;
} Trim;

// The points that a file may have beyond the grid's: the end of a period, or both Dirichlet walls.
static Trim spare_points(const Grid *grid, int axis) {
    if (grid->boundaries[axis] == BOUNDARY_PERIODIC) return (Trim){0, 1};
    const int walls =
        grid->boundaries[axis] == BOUNDARY_DIRICHLET && grid->centering == CENTERING_NODE;
    return (Trim){walls, walls};
}

static Grid with_points(Grid grid, int axis, const Points *points, Trim trim) {
    grid.points[axis] = points->count - trim.low - trim.high;
    return grid;
}

// The ends decide, as the points between them are even. A shift by whole periods changes nothing.
static bool lie_on(const Grid *box, int axis, const Points *points, Trim trim) {
    const Grid grid = with_points(*box, axis, points, trim);
    if (grid.points[axis] < 1) return false;
    double shift = points->low - grid_coordinate(&grid, axis, -trim.low);
    const double stretch =
        (points->spacing - grid_spacing(&grid, axis)) * (double)(points->count - 1);
    if (grid.boundaries[axis] == BOUNDARY_PERIODIC) shift = remainder(shift, grid.length[axis]);
    return fabs(shift) <= points->tolerance && fabs(shift + stretch) <= points->tolerance;
}

// Whether the points fill the grid's box, and without which spare ones.
static bool fill_box(const Grid *grid, int axis, const Points *points, Trim *trim) {
    *trim = (Trim){0};
    const double length = points->coordinates.length;
    if (length > 0)
        return fabs(length - grid->length[axis]) <=
               coordinates_tolerance(&points->coordinates, length / (double)points->count);
    if (!points->coordinates.are_known || lie_on(grid, axis, points, *trim)) return true;
    *trim = spare_points(grid, axis);
    return lie_on(grid, axis, points, *trim);
}

// The shortest text within `error` of the value, which may be a multiple of pi.
static Phrase round_number(double value, double error) {
    Phrase text = {"0"};
    for (int digits = 1; digits <= 17 && fabs(value) > error; digits++) {
        snprintf(text.text, sizeof text.text, "%.*g", digits, value);
        const double rounded = strtod(text.text, NULL);
        if (fabs(rounded - value) <= error) return words_number(rounded);
        if (fabs(fabs(value) - PI) <= error) return value < 0 ? (Phrase){"-pi"} : (Phrase){"pi"};
        snprintf(text.text, sizeof text.text, "%.*g*pi", digits, value / PI);
        if (digits <= 3 && fabs(strtod(text.text, NULL) * PI - value) <= error) break;
    }
    return text;
}

// Adds the length and the origin along one axis with which the grid would have the file's points.
static void list_box(const Grid *grid, int axis, const Points *points, WordList *lengths,
                     WordList *origins) {
    Grid box = *grid;
    Trim trim = {0};
    if (points->coordinates.length > 0) {
        box.length[axis] = points->coordinates.length;
    } else if (!fill_box(grid, axis, points, &trim)) {
        if (points->count != grid->points[axis] + trim.low + trim.high) trim = (Trim){0};
        box = with_points(box, axis, points, trim);
        box.length[axis] = points->spacing * (double)grid_intervals(&box, axis);
        box.origin[axis] = 0;
        box.origin[axis] = points->low - grid_coordinate(&box, axis, -trim.low);
    }
    const double error = fmax(points->coordinates.round_off, 1e-14 * box.length[axis]);
    words_list(lengths, ", ", "%s", round_number(box.length[axis], error).text);
    words_list(origins, ", ", "%s", round_number(box.origin[axis], error).text);
}

static Status refuse_box(const Grid *grid, const Points points[3]) {
    WordList lengths = {0}, origins = {0}, centering = {0};
    Grid other = *grid;
    other.centering = grid->centering == CENTERING_CELL ? CENTERING_NODE : CENTERING_CELL;
    bool other_fits = true;
    for (int axis = 0; axis < grid->dims; axis++) {
        list_box(grid, axis, &points[axis], &lengths, &origins);
        other_fits = other_fits && fill_box(&other, axis, &points[axis], &(Trim){0});
    }
    if (other_fits)
        words_list(&centering, "", "grid.centering: %s, or with ",
                   other.centering == CENTERING_CELL ? "cell" : "node");
    return FAIL(STATUS_INPUT,
                "has the coordinates of another box. It fits with %sgrid.length: [%s] and "
                "grid.origin: [%s]; to read the values as they lie, set coordinates: ignore",
                centering.text, lengths.text, origins.text);
}

// What the case calls an axis. With axes: zx, the y of a 2D grid is the file's z.
static char given_letter(const FileField *field, const Grid *grid, int axis) {
    char given[4] = "";
    int count = 0;
    for (const char *letter = "xyz"; *letter; letter++)
        if (strchr(field->axes, *letter)) given[count++] = *letter;
    return (char)(count == grid->dims ? given[axis] : 'x' + axis);
}

static Status read_points(const UserArray *array, const FileField *field, const Grid *grid,
                          int axis, int index, Points *points) {
    *points = (Points){.count = index < 0 ? 1 : array->shape[index]};
    if (index < 0 || field->coordinates == COORDINATES_IGNORE) return STATUS_OK;
    char letter = array->letters[index];
    if (!letter) letter = given_letter(field, grid, axis);
    const Coordinates *found = &points->coordinates;
    TRY(dataset_coordinates_find(array, index, letter, &points->coordinates));
    if (found->are_known && !found->are_even)
        return FAIL(
            STATUS_INPUT,
            "has unevenly spaced coordinates along %c, and Whorl's grid is even. Interpolate "
            "it first or, to read the values as they lie, set coordinates: ignore",
            letter);
    points->low = fmin(found->first, found->last);
    points->spacing = fabs(found->last - found->first) / (double)(points->count - 1);
    points->tolerance = coordinates_tolerance(found, points->spacing);
    return STATUS_OK;
}

static Status place_axes(const UserArray *array, const FileField *field, Placement *placement) {
    const Grid grid = placement->grid;
    Points points[3];
    for (int axis = 0; axis < 3; axis++)
        TRY(read_points(array, field, &grid, axis, placement->indices.of_axis[axis],
                        &points[axis]));
    for (int axis = 0; axis < 3; axis++) {
        Trim trim;
        if (!fill_box(&grid, axis, &points[axis], &trim)) return refuse_box(&grid, points);
        placement->grid = with_points(placement->grid, axis, &points[axis], trim);
        placement->descends[axis] = points[axis].coordinates.last < points[axis].coordinates.first;
        placement->skipped[axis] = placement->descends[axis] ? trim.high : trim.low;
    }
    return STATUS_OK;
}

static Status pick_frame(const UserArray *array, const FileField *field, Placement *placement) {
    const int index = placement->indices.of_frame;
    const int64_t frames = index < 0 ? 1 : array->shape[index];
    if (frames > 1 && !field->has_frame)
        return FAIL(STATUS_INPUT,
                    "has %" PRId64 " frames; pick one with `frame`, which counts from "
                    "0, and is -1 for the last",
                    frames);
    placement->frame = field->frame < 0 ? field->frame + frames : field->frame;
    if (placement->frame >= 0 && placement->frame < frames) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "has no frame %" PRId64 ": it has %" PRId64 ", and `frame` counts from 0",
                field->frame, frames);
}

static Status refuse_trimmed(const Placement *placement) {
    WordList points = {0};
    for (int axis = 0; axis < placement->grid.dims; axis++)
        words_list(&points, ", ", "%" PRId64, placement->grid.points[axis]);
    return FAIL(
        STATUS_INPUT,
        "has points on both ends of the box, by its coordinates. Without those that the grid "
        "leaves out it fits grid.points: [%s]; set that, or resample: true",
        points.text);
}

// With `resample` any shape fits, so it no longer shows that an array is stored the other way
// round. Its proportions still can.
static bool looks_reversed(const UserArray *array, const Placement *placement, const Grid *grid) {
    const int last = grid->dims - 1, *index = placement->indices.of_axis;
    if (index[0] < 0 || index[last] < 0 || array->letters[index[0]] || array->letters[index[last]])
        return false;
    const int64_t *own = placement->grid.points, *wanted = grid->points;
    return (own[0] - own[last]) * (wanted[0] - wanted[last]) < 0;
}

Status placement_find(const UserArray *array, const FileField *field, int component, int components,
                      const Grid *grid, Placement *placement) {
    *placement = (Placement){.grid = *grid, .component = component};
    TRY(indices_find(array, field, components, grid, &placement->indices));
    TRY(place_axes(array, field, placement));
    bool is_trimmed = false, fits = true;
    for (int axis = 0; axis < 3; axis++) {
        const int index = placement->indices.of_axis[axis];
        is_trimmed =
            is_trimmed || (index >= 0 && placement->grid.points[axis] < array->shape[index]);
        fits = fits && placement->grid.points[axis] == grid->points[axis];
    }
    if (field->resample && !field->axes[0] && looks_reversed(array, placement, grid))
        return FAIL(STATUS_INPUT,
                    "has shape %s, whose proportions are the reverse of the grid's; "
                    "set axes: xyz, or axes: zyx if that is meant",
                    user_array_shape(array).text);
    if (fits || field->resample) return pick_frame(array, field, placement);
    return is_trimmed ? refuse_trimmed(placement)
                      : indices_refuse_shape(array, field, components, grid);
}

Slab placement_slab(const Placement *placement, const UserArray *array, const Region *region) {
    const Indices *indices = &placement->indices;
    Slab slab = {0};
    for (int i = 0; i < array->rank; i++)
        slab.count[i] = 1;
    if (indices->of_component >= 0)
        slab.start[indices->of_component] = (hsize_t)placement->component;
    if (indices->of_frame >= 0) slab.start[indices->of_frame] = (hsize_t)placement->frame;
    for (int axis = 0; axis < 3; axis++) {
        const int index = indices->of_axis[axis];
        if (index < 0) continue;
        const int64_t after =
            placement->grid.points[axis] - region->start[axis] - region->count[axis];
        const int64_t before = placement->descends[axis] ? after : region->start[axis];
        const int64_t start = placement->skipped[axis] + before;
        slab.start[index] = (hsize_t)start;
        slab.count[index] = (hsize_t)region->count[axis];
    }
    return slab;
}
