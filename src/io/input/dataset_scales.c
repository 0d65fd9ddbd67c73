#include "io/input/dataset_scales.h"

#include <float.h>
#include <hdf5_hl.h>
#include <stdio.h>

#include "base/numbers.h"
#include "io/input/index_names.h"
#include "io/input/user_hdf.h"

static const double tolerated_spacings = 1e-3;

static char scale_letter(hid_t scale) {
    char path[256] = "";
    H5Iget_name(scale, path, sizeof path);
    const char letter = index_letter(basename(path));
    if (letter) return letter;
    return index_letter(user_hdf_text(scale, "NAME").text);
}

typedef struct {
    char by_axis, by_name;
} Letters;

static herr_t note_letters(hid_t dataset, unsigned index, hid_t scale, void *context) {
    (void)dataset, (void)index;
    Letters *letters = context;
    if (!letters->by_axis) letters->by_axis = index_letter(user_hdf_text(scale, "axis").text);
    if (!letters->by_name) letters->by_name = scale_letter(scale);
    return 0;
}

// Not H5DSget_label, which takes for granted that the labels are of variable length.
static char label_letter(hid_t dataset, int index) {
    if (H5Aexists(dataset, "DIMENSION_LABELS") <= 0) return 0;
    const hid_t attribute = H5Aopen(dataset, "DIMENSION_LABELS", H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    char letter = 0;
    if (H5Tget_class(type) == H5T_STRING && count > index && count <= MOST_INDICES) {
        char *labels[MOST_INDICES] = {0};
        Phrase fixed[MOST_INDICES] = {0};
        const hid_t wanted = H5Tcopy(type);
        const bool is_variable = H5Tis_variable_str(type) > 0;
        if (!is_variable) H5Tset_size(wanted, sizeof *fixed);
        if (!is_variable) H5Tset_strpad(wanted, H5T_STR_NULLTERM);
        H5Aread(attribute, wanted, is_variable ? (void *)labels : (void *)fixed);
        letter = index_letter(labels[index] ? labels[index] : fixed[index].text);
        for (int i = 0; i < count; i++)
            H5free_memory(labels[i]);
        H5Tclose(wanted);
    }
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return letter;
}

char dataset_scales_letter(hid_t dataset, int index) {
    Letters letters = {0};
    H5DSiterate_scales(dataset, (unsigned)index, NULL, note_letters, &letters);
    if (letters.by_axis) return letters.by_axis;
    const char by_label = label_letter(dataset, index);
    if (by_label) return by_label;
    return letters.by_name;
}

double coordinates_tolerance(const Coordinates *coordinates, double spacing) {
    return tolerated_spacings * fabs(spacing) + coordinates->round_off;
}

typedef struct {
    int64_t count;
    double *values;
    Coordinates found;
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
static double relative_round_off(const Search *search) {
    for (int64_t i = 0; i < search->count; i++)
        if ((float)search->values[i] != search->values[i]) return 4 * DBL_EPSILON;
    return 2 * FLT_EPSILON;
}

static void take_coordinates(hid_t dataset, Search *search) {
    double *values = search->values;
    // Such a scale has a name and a length, and nothing was ever written to it.
    if (strstr(user_hdf_text(dataset, "NAME").text, "not a netCDF variable") ||
        !is_list(dataset, search->count) ||
        H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        return;
    const double scale = user_hdf_number(dataset, "scale_factor", 1);
    const double offset = user_hdf_number(dataset, "add_offset", 0);
    const double first = values[0] * scale + offset;
    const double last = values[search->count - 1] * scale + offset;
    const double spacing = (last - first) / (double)(search->count - 1);
    // Rounding never excuses a good part of a spacing, however far the box lies from zero.
    const double round_off =
        fmin(relative_round_off(search) * fmax(fabs(first), fabs(last)), fabs(spacing) / 8);
    Coordinates found = {true, isfinite(spacing) && spacing != 0, first, last,
                         .round_off = round_off};
    const double tolerance = coordinates_tolerance(&found, spacing);
    for (int64_t i = 0; i < search->count && found.are_even; i++)
        found.are_even =
            fabs(values[i] * scale + offset - first - (double)i * spacing) <= tolerance;
    search->found = found;
}

static herr_t take_scale(hid_t dataset, unsigned index, hid_t scale, void *context) {
    (void)dataset, (void)index;
    Search *search = context;
    take_coordinates(scale, search);
    return search->found.are_known;
}

static bool is_monotonic(const Search *search) {
    const double direction = search->found.last - search->found.first;
    for (int64_t i = 1; i < search->count; i++)
        if (!((search->values[i] - search->values[i - 1]) * direction > 0)) return false;
    return true;
}

// Only its name ties such a list to the dataset, so it must also look like coordinates.
static void take_neighbour(const UserArray *array, char letter, const char *ending,
                           Search *search) {
    const char *own = basename(array->name);
    WordList name = {0};
    words_list(&name, "", "%.*s%c%s", (int)(own - array->name), array->name, letter, ending);
    if (search->found.are_known || strcmp(name.text, array->name) == 0) return;
    const hid_t dataset = H5Dopen2(array->file, name.text, H5P_DEFAULT);
    if (dataset < 0) return;
    take_coordinates(dataset, search);
    if (search->found.are_known && !is_monotonic(search)) search->found = (Coordinates){0};
    H5Dclose(dataset);
}

static double fluidsim_length(const UserArray *array, char letter) {
    if (!strstr(array->name, "state_phys/")) return 0;
    const hid_t group = H5Gopen2(array->file, "info_simul/params/oper", H5P_DEFAULT);
    if (group < 0) return 0;
    const double length = user_hdf_number(group, (char[]){'L', letter, 0}, 0);
    H5Gclose(group);
    return length;
}

Status dataset_scales_coordinates(const UserArray *array, int index, char letter,
                                  Coordinates *found) {
    *found = (Coordinates){0};
    if (array->dataset <= 0) return STATUS_OK;
    Arena scratch = {0};
    Search search = {.count = array->shape[index]};
    ALLOCATE(&scratch, search.values, search.count);
    H5DSiterate_scales(array->dataset, (unsigned)index, NULL, take_scale, &search);
    take_neighbour(array, letter, "", &search);
    take_neighbour(array, letter, "coor", &search);
    arena_free(&scratch);
    *found = search.found;
    if (!found->are_known) found->length = fluidsim_length(array, letter);
    return STATUS_OK;
}
