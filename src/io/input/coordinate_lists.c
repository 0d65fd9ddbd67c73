#include "io/input/coordinate_lists.h"

#include <hdf5_hl.h>
#include <limits.h>
#include <string.h>

#include "base/numbers.h"
#include "io/input/index_names.h"
#include "io/input/user_hdf.h"

char coordinate_declared_letter(hid_t coordinate) {
    char letter = index_letter(user_hdf_text(coordinate, "axis").text);
    if (!letter) letter = index_letter(user_hdf_text(coordinate, "standard_name").text);
    if (!letter) letter = index_letter_of_units(user_hdf_text(coordinate, "units").text);
    return letter;
}

char coordinate_letter(hid_t coordinate, const char *name) {
    const char declared = coordinate_declared_letter(coordinate);
    if (declared) return declared;
    return index_letter(basename(name));
}

typedef struct {
    const UserArray *array;
    int index;
    ListVisit visit;
    void *context;
    double *values; // room for one line along the index
    int remoteness;
    bool wants_aliases; // names such as Y, lat or xcoor, in place of x, y and z
    Status status;
} Search;

typedef struct {
    hid_t dataset;
    int rank, long_count; // of its indices, and of those with more than one element
    hsize_t shape[MOST_INDICES];
} Candidate;

static herr_t is_attached(hid_t candidate, unsigned own, hid_t scale, void *context) {
    (void)candidate, (void)own;
    const Search *search = context;
    return H5DSis_attached(search->array->dataset, scale, (unsigned)search->index) > 0;
}

// Whether the candidate's index `own` is the same netCDF dimension as the array's `index`.
static bool shares_dimension(const Candidate *candidate, int own, const UserArray *array,
                             int index) {
    Search search = {.array = array, .index = index};
    return H5DSiterate_scales(candidate->dataset, (unsigned)own, NULL, is_attached, &search) > 0;
}

// The array's index that the candidate's `own` stands for, or -1 if the file does not show it.
// Without dimensions a mesh is matched as NumPy broadcasts it, from the last index.
static int tied_index(const Candidate *candidate, int own, const UserArray *array) {
    for (int index = 0; index < array->rank; index++)
        if (shares_dimension(candidate, own, array, index)) return index;
    const int lead = array->rank - candidate->rank;
    if (candidate->long_count < 2 || lead < 0) return -1;
    for (int i = 0; i < candidate->rank; i++)
        if (candidate->shape[i] != (hsize_t)array->shape[lead + i]) return -1;
    return lead + own;
}

// Reads the first `count` values along `own`, at the start of every other index.
static bool read_line(const Candidate *candidate, int own, hsize_t count, double *values) {
    Slab slab = {0};
    for (int i = 0; i < candidate->rank; i++)
        slab.count[i] = i == own ? count : 1;
    return user_hdf_read(candidate->dataset, candidate->rank, slab.start, slab.count, values) ==
           STATUS_OK;
}

static bool changes_across(const Candidate *candidate, int own) {
    for (int i = 0; i < candidate->rank; i++) {
        double pair[2];
        if (i != own && candidate->shape[i] > 1 && read_line(candidate, i, 2, pair) &&
            pair[0] != pair[1])
            return true;
    }
    return false;
}

static bool is_monotonic(const double *values, hsize_t count) {
    const double direction = values[count - 1] - values[0];
    for (hsize_t i = 1; i < count; i++)
        if (!((values[i] - values[i - 1]) * direction > 0)) return false;
    return true;
}

// Some fields have a mesh's name: velocity/y beside velocity/x, or a sea floor's depth(y, x).
static bool is_another_field(const Candidate *candidate, const char *name, const UserArray *array) {
    if (candidate->long_count < 2) return false;
    if (index_name_is_coordinate(basename(array->name))) return true;
    return candidate->long_count == 2 && index_letter(name) == 'z' && !strchr("zZ", name[0]);
}

static Status offer_lines(const Search *search, const Candidate *candidate, const char *name) {
    const UserArray *array = search->array;
    const hsize_t count = (hsize_t)array->shape[search->index];
    if (search->remoteness > 0 && is_another_field(candidate, name, array)) return STATUS_OK;
    for (int own = 0; own < candidate->rank; own++) {
        if (candidate->shape[own] != count) continue;
        const int tied = tied_index(candidate, own, array);
        const bool fits = tied < 0 ? candidate->long_count == 1 : tied == search->index;
        if (!fits || !read_line(candidate, own, count, search->values) ||
            !is_monotonic(search->values, count))
            continue;
        const CoordinateList list = {.dataset = candidate->dataset,
                                     .name = name,
                                     .letter = coordinate_letter(candidate->dataset, name),
                                     .is_tied = tied >= 0,
                                     .is_curved = changes_across(candidate, own),
                                     .remoteness = search->remoteness,
                                     .values = search->values};
        TRY(search->visit(&list, search->context));
    }
    return STATUS_OK;
}

static bool is_same_dataset(hid_t one, hid_t other) {
    char paths[2][PATH_MAX] = {"", ""};
    H5Iget_name(one, paths[0], PATH_MAX);
    H5Iget_name(other, paths[1], PATH_MAX);
    return strcmp(paths[0], paths[1]) == 0;
}

// Returns whether there is such a dataset.
static bool offer(Search *search, hid_t group, const char *name) {
    Candidate candidate = {.dataset = H5Dopen2(group, name, H5P_DEFAULT)};
    if (candidate.dataset < 0) return false;
    const hid_t space = H5Dget_space(candidate.dataset);
    candidate.rank = H5Sget_simple_extent_dims(space, candidate.shape, NULL);
    H5Sclose(space);
    for (int i = 0; i < candidate.rank; i++)
        candidate.long_count += candidate.shape[i] > 1;
    if (search->status == STATUS_OK && !is_same_dataset(candidate.dataset, search->array->dataset))
        search->status = offer_lines(search, &candidate, name);
    H5Dclose(candidate.dataset);
    return true;
}

// Cuts "/a/b" to "/a", and that to "", which stands for the root. False if it is that already.
static bool go_up(WordList *path) {
    char *slash = strrchr(path->text, '/');
    if (slash) *slash = 0;
    return slash != NULL;
}

static WordList own_path(const UserArray *array) {
    WordList path = {0};
    words_list(&path, "", "%s%s", array->name[0] == '/' ? "" : "/", array->name);
    return path;
}

static hid_t open_group(const Search *search, const WordList *parent, const char *name) {
    WordList path = {0};
    words_list(&path, "", "%s/%s", parent->text, name);
    return H5Gopen2(search->array->file, path.text, H5P_DEFAULT);
}

// By CF's rule, a name means the nearest such dataset on the way to the root.
static void offer_declared(Search *search) {
    char names[4096], *rest = names;
    user_hdf_long_text(search->array->dataset, "coordinates", sizeof names, names);
    for (const char *name; (name = strsep(&rest, " ,\t\n"));) {
        WordList path = own_path(search->array);
        for (bool is_found = !*name; !is_found && go_up(&path);) {
            const hid_t group = open_group(search, &path, ".");
            is_found = offer(search, group, name);
            H5Gclose(group);
        }
    }
}

static herr_t offer_by_name(hid_t group, const char *name, const H5L_info_t *link, void *context) {
    (void)link;
    Search *search = context;
    const bool is_alias = strlen(name) != 1 || !strchr("xyz", name[0]);
    if (is_alias == search->wants_aliases && index_name_is_coordinate(name))
        offer(search, group, name);
    return 0;
}

static void offer_members(Search *search, hid_t group) {
    for (int pass = 0; pass < 2; pass++) {
        search->remoteness++;
        search->wants_aliases = pass == 1;
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, offer_by_name, search);
    }
}

static void offer_neighbours(Search *search) {
    static const char *const groups[] = {".", "grid", "mesh", "coords", "coordinates"};
    for (WordList path = own_path(search->array); go_up(&path);)
        for (int i = 0; i < COUNT_OF(groups); i++) {
            const hid_t group = open_group(search, &path, groups[i]);
            if (group < 0) continue;
            offer_members(search, group);
            H5Gclose(group);
        }
}

Status coordinate_lists_visit(const UserArray *array, int index, ListVisit visit, void *context) {
    if (array->shape[index] < 2) return STATUS_OK;
    Arena scratch = {0};
    Search search = {array, index, visit, .context = context};
    ALLOCATE(&scratch, search.values, array->shape[index]);
    offer_declared(&search);
    offer_neighbours(&search);
    arena_free(&scratch);
    return search.status;
}
