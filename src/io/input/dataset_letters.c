#include "io/input/dataset_letters.h"

#include <hdf5_hl.h>
#include <string.h>

#include "io/input/coordinate_lists.h"
#include "io/input/index_names.h"
#include "io/input/user_hdf.h"

typedef struct {
    char declared, named; // the letters from CF's attributes, and from the first name that has one
    Phrase name;          // the first that it has
} Naming;

static void note_name(Naming *naming, const char *name) {
    if (!naming->named) naming->named = index_letter(name);
    if (!naming->name.text[0]) naming->name = words_excerpt(name);
}

static herr_t note_scale(hid_t dataset, unsigned index, hid_t scale, void *context) {
    (void)dataset, (void)index;
    Naming *naming = context;
    if (!naming->declared) naming->declared = coordinate_declared_letter(scale);
    char path[256] = "";
    H5Iget_name(scale, path, sizeof path);
    note_name(naming, basename(path));
    note_name(naming, user_hdf_text(scale, "NAME").text);
    return 0;
}

// Not H5DSget_label, which takes for granted that the labels are of variable length.
static void note_label(hid_t dataset, int index, Naming *naming) {
    if (H5Aexists(dataset, "DIMENSION_LABELS") <= 0) return;
    const hid_t attribute = H5Aopen(dataset, "DIMENSION_LABELS", H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (H5Tget_class(type) == H5T_STRING && count > index && count <= MOST_INDICES) {
        char *labels[MOST_INDICES] = {0};
        Phrase fixed[MOST_INDICES] = {0};
        const hid_t wanted = H5Tcopy(type);
        const bool is_variable = H5Tis_variable_str(type) > 0;
        if (!is_variable) H5Tset_size(wanted, sizeof *fixed);
        if (!is_variable) H5Tset_strpad(wanted, H5T_STR_NULLTERM);
        H5Aread(attribute, wanted, is_variable ? (void *)labels : (void *)fixed);
        note_name(naming, labels[index] ? labels[index] : fixed[index].text);
        for (int i = 0; i < count; i++)
            H5free_memory(labels[i]);
        H5Tclose(wanted);
    }
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
}

typedef struct {
    char letter;
    int remoteness;
    bool is_disputed; // as along a slanted section, with both lon(i) and lat(i)
} Vote;

static Status note_list(const CoordinateList *list, void *context) {
    Vote *vote = context;
    if (!list->is_tied || list->is_curved || !list->letter) return STATUS_OK;
    if (!vote->letter) *vote = (Vote){list->letter, .remoteness = list->remoteness};
    if (list->remoteness == vote->remoteness && list->letter != vote->letter)
        vote->is_disputed = true;
    return STATUS_OK;
}

Status dataset_letters_read(UserArray *array) {
    Naming namings[MOST_INDICES] = {0};
    for (int i = 0; i < array->rank; i++) {
        note_label(array->dataset, i, &namings[i]);
        H5DSiterate_scales(array->dataset, (unsigned)i, NULL, note_scale, &namings[i]);
    }
    for (int i = 0; i < array->rank; i++) {
        char *letter = &array->letters[i];
        *letter = namings[i].declared;
        if (!*letter) *letter = namings[i].named;
        for (int other = 0; other < array->rank && !*letter; other++)
            *letter = index_letter_by_contrast(namings[i].name.text, namings[other].name.text);
        if (*letter) continue;
        Vote vote = {0};
        TRY(coordinate_lists_visit(array, i, note_list, &vote));
        if (!vote.is_disputed) *letter = vote.letter;
    }
    return STATUS_OK;
}
