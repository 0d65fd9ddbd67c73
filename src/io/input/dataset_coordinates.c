#include "io/input/dataset_coordinates.h"

#include <float.h>
#include <hdf5_hl.h>

#include "base/numbers.h"
#include "io/input/coordinate_lists.h"
#include "io/input/user_hdf.h"

static const double tolerated_spacings = 1e-3;

double coordinates_tolerance(const Coordinates *coordinates, double spacing) {
    return tolerated_spacings * fabs(spacing) + coordinates->round_off;
}

typedef struct {
    const UserArray *array;
    int index;
    char letter;
    int64_t count;
    double *scale_values;
    Status status;
    Coordinates found;
    // Of the list that `found` is from:
    Phrase name;
    int remoteness;
    bool has_letter, is_curved;
} Search;

// Whether it is a list of `count` numbers. MATLAB's lists are matrices of one row.
static bool is_list(hid_t dataset, int64_t count) {
    hsize_t shape[MOST_INDICES];
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    const bool has_count = H5Sget_simple_extent_npoints(space) == count;
    H5Sclose(space);
    for (int i = 0; i < rank && has_count; i++)
        if (shape[i] == (hsize_t)count) return true;
    return false;
}

// Even a file of doubles may hold coordinates that were worked out in single precision.
static double relative_round_off(const double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        if ((float)values[i] != values[i]) return 4 * DBL_EPSILON;
    return 2 * FLT_EPSILON;
}

static Status measure(hid_t dataset, const double *values, int64_t count, Coordinates *found) {
    double scale, offset;
    if (user_hdf_scaling(dataset, &scale, &offset) != STATUS_OK)
        return FAIL(STATUS_INPUT, "has a coordinate that %s", status_message());
    const double first = values[0] * scale + offset, last = values[count - 1] * scale + offset;
    const double spacing = (last - first) / (double)(count - 1);
    // Rounding never excuses a good part of a spacing, however far the box lies from zero.
    const double round_off =
        fmin(relative_round_off(values, count) * fmax(fabs(first), fabs(last)), fabs(spacing) / 8);
    *found =
        (Coordinates){true, isfinite(spacing) && spacing != 0, first, last, .round_off = round_off};
    const double tolerance = coordinates_tolerance(found, spacing);
    for (int64_t i = 0; i < count && found->are_even; i++)
        found->are_even =
            fabs(values[i] * scale + offset - first - (double)i * spacing) <= tolerance;
    return STATUS_OK;
}

static herr_t take_scale(hid_t dataset, unsigned index, hid_t scale, void *context) {
    (void)dataset, (void)index;
    Search *search = context;
    // Such a scale has a name and a length, and nothing was ever written to it.
    if (strstr(user_hdf_text(scale, "NAME").text, "not a netCDF variable") ||
        !is_list(scale, search->count) ||
        H5Dread(scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, search->scale_values) < 0)
        return 0;
    search->status = measure(scale, search->scale_values, search->count, &search->found);
    return 1;
}

static bool are_alike(const Coordinates *one, const Coordinates *other, int64_t count) {
    const double spacing = (one->last - one->first) / (double)(count - 1);
    const double tolerance = coordinates_tolerance(one, spacing) + other->round_off;
    return one->are_even == other->are_even && fabs(one->first - other->first) <= tolerance &&
           fabs(one->last - other->last) <= tolerance;
}

// As with lat(x) in an array over x and y.
static bool contradicts_names(const CoordinateList *list, const Search *search) {
    const UserArray *array = search->array;
    if (!list->is_tied || list->is_curved || list->letter < 'x' || list->letter == search->letter ||
        !array->letters[search->index])
        return false;
    for (int i = 0; i < array->rank; i++)
        if (array->letters[i] == list->letter && array->shape[i] > 1) return true;
    return false;
}

// The nearest list with the axis's letter wins. One with no letter serves only if there is none.
static Status take_list(const CoordinateList *list, void *context) {
    Search *search = context;
    if (contradicts_names(list, search))
        return FAIL(STATUS_INPUT,
                    "names an index %c, but the coordinate along it, '%s', stands for %c. Rename "
                    "one of them or, to go by the index's name, set coordinates: ignore",
                    search->letter, list->name, list->letter);
    const bool has_letter = list->letter == search->letter;
    if (!has_letter && (list->letter || !list->is_tied || list->is_curved)) return STATUS_OK;
    const bool is_best = !search->found.are_known || (has_letter && !search->has_letter);
    if (!is_best && (has_letter != search->has_letter || list->remoteness > search->remoteness))
        return STATUS_OK;
    Coordinates found;
    TRY(measure(list->dataset, list->values, search->count, &found));
    if (is_best) {
        search->found = found;
        search->name = words_excerpt(list->name);
        search->remoteness = list->remoteness;
        search->has_letter = has_letter;
        search->is_curved = list->is_curved;
    }
    if (is_best || are_alike(&search->found, &found, search->count)) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "may have '%s' or '%s' as its coordinates along %c, and they differ. Name the "
                "right one alone in the dataset's attribute `coordinates` or, to read the values "
                "as they lie, set coordinates: ignore",
                search->name.text, list->name, search->letter);
}

static Status take_best_list(Search *search) {
    TRY(coordinate_lists_visit(search->array, search->index, take_list, search));
    if (!search->is_curved) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "lies on a curved or turned grid: its coordinate '%s' changes along several "
                "indices. Interpolate it first or, to read the values as they lie, set "
                "coordinates: ignore",
                search->name.text);
}

static double fluidsim_length(const UserArray *array, char letter) {
    if (!strstr(array->name, "state_phys/")) return 0;
    const hid_t group = H5Gopen2(array->file, "info_simul/params/oper", H5P_DEFAULT);
    if (group < 0) return 0;
    const double length = user_hdf_number(group, (char[]){'L', letter, 0}, 0);
    H5Gclose(group);
    return length;
}

Status dataset_coordinates_find(const UserArray *array, int index, char letter,
                                Coordinates *found) {
    *found = (Coordinates){0};
    if (array->dataset <= 0) return STATUS_OK;
    Arena scratch = {0};
    Search search = {array, index, letter, .count = array->shape[index]};
    ALLOCATE(&scratch, search.scale_values, search.count);
    H5DSiterate_scales(array->dataset, (unsigned)index, NULL, take_scale, &search);
    arena_free(&scratch);
    TRY(search.status);
    if (!search.found.are_known) TRY(take_best_list(&search));
    *found = search.found;
    if (!found->are_known) found->length = fluidsim_length(array, letter);
    return STATUS_OK;
}
