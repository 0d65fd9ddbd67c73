#include "io/file/hdf.h"

#include <hdf5.h>
#include <hdf5_hl.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/version.h"
#include "base/words.h"
#include "io/file/pin.h"

void hdf_start(void) {
    H5dont_atexit();
    H5open();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

const char *hdf_version(void) {
    return H5_VERSION;
}

int64_t element_bytes(Element element) {
    static const int64_t bytes[ELEMENT_OTHER + 1] = {8, 8, 4, 16, 8, 0};
    return bytes[element];
}

int64_t dataset_count(const Dataset *dataset) {
    int64_t count = 1;
    for (int i = 0; i < dataset->rank; i++)
        count *= dataset->shape[i];
    return count;
}

int64_t dataset_bytes(const Dataset *dataset) {
    return dataset_count(dataset) * element_bytes(dataset->element);
}

// The innermost error says most. HDF5 quotes the system's own words in the middle of it.
static herr_t report_innermost(unsigned depth, const H5E_error2_t *error, void *context) {
    static const char quote[] = "error message = '";
    const HdfFile *file = context;
    const char *reason = strstr(error->desc, quote);
    reason = reason ? reason + strlen(quote) : error->desc;
    if (depth == 0)
        status_set_message("could not %s %s: %.*s", file->verb, file->path.text,
                           (int)strcspn(reason, reason == error->desc ? "\n" : "'"), reason);
    return 0;
}

// Passes on the result of an HDF5 call, and records its failure.
static hid_t checked(HdfFile *file, hid_t result) {
    if (result < 0 && file->status == STATUS_OK) {
        file->status = FAIL(STATUS_MACHINE, "could not %s %s", file->verb, file->path.text);
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, report_innermost, file);
    }
    return result;
}

static void *allocate(HdfFile *file, Arena *arena, int64_t count, size_t size) {
    void *memory = file->status == STATUS_OK ? arena_allocate(arena, count, size) : NULL;
    if (!memory) file->status = STATUS_MACHINE;
    return memory;
}

// The 1.8 format checksums its own metadata and takes attributes of any size. Without buffers
// and pools, what is placed last lies last. Published files never change, so they need no lock.
static hid_t access_properties(void) {
    const hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_LATEST);
    H5Pset_sieve_buf_size(properties, 0);
    H5Pset_meta_block_size(properties, 0);
    H5Pset_small_data_block_size(properties, 0);
    H5Pset_file_locking(properties, false, true);
    return properties;
}

void hdf_create(HdfFile *file, const char *path, int64_t user_block) {
    *file = (HdfFile){.verb = "write", .path = path_of("%s", path)};
    const hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = access_properties();
    H5Pset_userblock(creation, (hsize_t)user_block);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    file->id = checked(file, H5Fcreate(pin_route(path).text, H5F_ACC_TRUNC, creation, access));
    H5Pclose(access);
    H5Pclose(creation);
}

static void open_file(HdfFile *file, const char *path, const char *verb, unsigned mode) {
    *file = (HdfFile){.verb = verb, .path = path_of("%s", path)};
    const hid_t access = access_properties();
    file->id = checked(file, H5Fopen(pin_route(path).text, mode, access));
    H5Pclose(access);
}

void hdf_open(HdfFile *file, const char *path) {
    open_file(file, path, "read", H5F_ACC_RDONLY);
}

void hdf_open_to_write(HdfFile *file, const char *path) {
    open_file(file, path, "write", H5F_ACC_RDWR);
}

Status hdf_close(HdfFile *file) {
    checked(file, H5Fclose(file->id));
    return file->status;
}

// The caller closes the type.
static hid_t type_of(Element element) {
    if (element == ELEMENT_INT64) return H5Tcopy(H5T_NATIVE_INT64);
    const bool single = element == ELEMENT_FLOAT || element == ELEMENT_COMPLEX_FLOAT;
    const hid_t real = single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    if (element == ELEMENT_DOUBLE || element == ELEMENT_FLOAT) return H5Tcopy(real);
    const hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * H5Tget_size(real));
    H5Tinsert(pair, "r", 0, real);
    H5Tinsert(pair, "i", H5Tget_size(real), real);
    return pair;
}

static hid_t text_type(void) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

bool hdf_has(HdfFile *file, const char *name) {
    return checked(file, H5Aexists(file->id, name)) > 0;
}

// Closes `type`, as get_attribute does.
static void set_attribute(HdfFile *file, const char *name, hid_t type, hsize_t count,
                          const void *values) {
    const hid_t space = H5Screate_simple(count == 1 ? 0 : 1, &count, NULL);
    const hid_t attribute =
        checked(file, H5Acreate2(file->id, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(file, H5Awrite(attribute, type, values));
    checked(file, H5Aclose(attribute));
    H5Sclose(space);
    H5Tclose(type);
}

static void get_attribute(HdfFile *file, const char *name, hid_t type, int count, void *values) {
    const hid_t attribute = checked(file, H5Aopen(file->id, name, H5P_DEFAULT));
    const hid_t space = H5Aget_space(attribute);
    checked(file,
            H5Sget_simple_extent_npoints(space) == count ? H5Aread(attribute, type, values) : -1);
    H5Sclose(space);
    H5Aclose(attribute);
    H5Tclose(type);
}

void hdf_set_numbers(HdfFile *file, const char *name, Element element, int count,
                     const void *values) {
    set_attribute(file, name, type_of(element), (hsize_t)count, values);
}

void hdf_get_numbers(HdfFile *file, const char *name, Element element, int count, void *values) {
    get_attribute(file, name, type_of(element), count, values);
}

void hdf_set_text(HdfFile *file, const char *name, const char *text) {
    set_attribute(file, name, text_type(), 1, (const void *)&text);
}

const char *hdf_get_text(HdfFile *file, const char *name, Arena *arena) {
    char *stored = NULL;
    get_attribute(file, name, text_type(), 1, (void *)&stored);
    const char *text = "";
    if (stored && words_format(arena, &text, "%s", stored) != STATUS_OK)
        file->status = STATUS_MACHINE;
    H5free_memory(stored);
    return text;
}

void hdf_add(HdfFile *file, const Dataset *dataset, const void *values) {
    hsize_t shape[3];
    for (int i = 0; i < dataset->rank; i++)
        shape[i] = (hsize_t)dataset->shape[i];
    const hid_t type = type_of(dataset->element);
    const hid_t space = H5Screate_simple(dataset->rank, shape, NULL);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, true);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    const hid_t id = checked(
        file, H5Dcreate2(file->id, dataset->name, type, space, links, creation, H5P_DEFAULT));
    if (values) checked(file, H5Dwrite(id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    checked(file, H5Dclose(id));
    H5Pclose(creation);
    H5Pclose(links);
    H5Sclose(space);
    H5Tclose(type);
}

static hid_t open_dataset(HdfFile *file, const char *name) {
    return checked(file, H5Dopen2(file->id, name, H5P_DEFAULT));
}

void hdf_read(HdfFile *file, const Dataset *dataset, void *values) {
    const hid_t id = open_dataset(file, dataset->name), type = type_of(dataset->element);
    checked(file, H5Dread(id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    H5Tclose(type);
    H5Dclose(id);
}

void hdf_attach_scale(HdfFile *file, const char *name, int dimension, const char *scale) {
    const hid_t data = open_dataset(file, name), coordinates = open_dataset(file, scale);
    if (H5DSis_scale(coordinates) == 0) checked(file, H5DSset_scale(coordinates, scale));
    checked(file, H5DSattach_scale(data, coordinates, (unsigned)dimension));
    checked(file, H5Dclose(coordinates));
    checked(file, H5Dclose(data));
}

int64_t hdf_offset(HdfFile *file, const char *name) {
    const hid_t id = open_dataset(file, name);
    const int64_t offset = checked(file, (int64_t)H5Dget_offset(id));
    H5Dclose(id);
    return offset;
}

// HDF5 finds room for a dataset when its first element is written.
int64_t hdf_place(HdfFile *file, const char *name) {
    const hid_t id = open_dataset(file, name), type = H5Dget_type(id), space = H5Dget_space(id);
    const hid_t one = H5Screate(H5S_SCALAR);
    H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[3]){0});
    checked(file, H5Dwrite(id, type, one, space, H5P_DEFAULT, (double[2]){0}));
    H5Sclose(one);
    H5Sclose(space);
    H5Tclose(type);
    checked(file, H5Dclose(id));
    return hdf_offset(file, name);
}

static Dataset describe(hid_t id, const char *name) {
    Dataset dataset = {.element = ELEMENT_OTHER};
    snprintf(dataset.name, sizeof dataset.name, "%s", name);
    const hid_t type = H5Dget_type(id), space = H5Dget_space(id);
    hsize_t shape[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    for (Element element = 0; element < ELEMENT_OTHER && rank <= 3; element++) {
        const hid_t known = type_of(element);
        if (H5Tequal(type, known) > 0) dataset.element = element;
        H5Tclose(known);
    }
    for (; dataset.rank < rank && rank <= 3; dataset.rank++)
        dataset.shape[dataset.rank] = (int64_t)shape[dataset.rank];
    H5Sclose(space);
    H5Tclose(type);
    return dataset;
}

// Only counts while there is no array to fill.
static herr_t list_link(hid_t root, const char *name, const H5L_info_t *link, void *context) {
    Contents *contents = context;
    if (link->type != H5L_TYPE_HARD) return 0;
    const hid_t id = H5Oopen(root, name, H5P_DEFAULT);
    if (id < 0) return -1;
    if (H5Iget_type(id) == H5I_DATASET) {
        if (contents->datasets) contents->datasets[contents->count] = describe(id, name);
        contents->count++;
    }
    return H5Oclose(id);
}

Contents hdf_contents(HdfFile *file, Arena *arena) {
    Contents counted = {0};
    checked(file, H5Lvisit(file->id, H5_INDEX_NAME, H5_ITER_INC, list_link, &counted));
    Contents contents = {.datasets = allocate(file, arena, counted.count, sizeof(Dataset))};
    if (contents.datasets)
        checked(file, H5Lvisit(file->id, H5_INDEX_NAME, H5_ITER_INC, list_link, &contents));
    return contents;
}

void hdf_set_provenance(HdfFile *file, const Provenance *provenance) {
    hdf_set_text(file, "whorl_version", version_number);
    hdf_set_text(file, "whorl_commit", version_commit);
    hdf_set_text(file, "settings", provenance->settings);
    if (provenance->parent && *provenance->parent) hdf_set_text(file, "parent", provenance->parent);
}

Provenance hdf_get_provenance(HdfFile *file, Arena *arena) {
    return (Provenance){hdf_get_text(file, "settings", arena),
                        hdf_has(file, "parent") ? hdf_get_text(file, "parent", arena) : NULL};
}

bool hdf_made_by_whorl(const char *path) {
    HdfFile file;
    hdf_open(&file, path);
    const bool marked = hdf_has(&file, "whorl_version");
    return hdf_close(&file) == STATUS_OK && marked;
}
