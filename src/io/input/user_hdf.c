#include "io/input/user_hdf.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { CHUNK_CACHE_SLOTS = 521 };

// The first entry of HDF5's error stack says what went wrong; the others only pass it on.
static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *context) {
    if (depth == 0 && error->desc) *(Phrase *)context = words_excerpt(error->desc);
    return 0;
}

Phrase user_hdf_cause(void) {
    Phrase cause = {"HDF5 gives no cause"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, &cause);
    return cause;
}

// HDF5 has no code of its own for this, but says "bad version number for layout message".
static bool is_too_new(const Phrase *cause) {
    return strstr(cause->text, "version") != NULL;
}

static Status refuse_too_new(const char *path, const Phrase *cause) {
    return FAIL(STATUS_INPUT,
                "%s is too new for this program's HDF5 %d.%d.%d (%s). Save it in an older format, "
                "as h5py does without libver='latest', or build Whorl with a newer HDF5",
                path, H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, cause->text);
}

static bool heeds_locks;

// Some file systems refuse every lock. HDF5 then refuses the file or, if that is the source of a
// virtual dataset, reads zeros. Only this variable turns off the locks on such sources, and HDF5
// reads it once, as it starts; so it is set before main.
__attribute__((constructor)) static void turn_off_locks(void) {
    const char *rule = getenv("HDF5_USE_FILE_LOCKING");
    heeds_locks = !rule || (strcmp(rule, "FALSE") != 0 && strcmp(rule, "0") != 0);
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", true);
}

static bool is_being_written(const char *path) {
    if (!heeds_locks) return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return is_held;
}

Status user_hdf_open_file(const char *path, hid_t *file) {
    if (is_being_written(path))
        return FAIL(STATUS_INPUT, "%s is being written: another program has locked it", path);
    *file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (*file >= 0) return STATUS_OK;
    const Phrase cause = user_hdf_cause();
    if (is_too_new(&cause)) return refuse_too_new(path, &cause);
    return FAIL(STATUS_INPUT, "cannot open %s; is it damaged, or being written? (%s)", path,
                cause.text);
}

static herr_t note_dataset(hid_t group, const char *name, const H5L_info_t *link, void *context) {
    (void)link;
    WordList *names = context;
    const hid_t dataset = H5Dopen2(group, name, H5P_DEFAULT);
    if (dataset < 0) return 0;
    words_list(names, ", ", "%s", words_excerpt(name).text);
    H5Dclose(dataset);
    return names->is_full;
}

static Status refuse_missing(hid_t file, const char *path, const char *name, const Phrase *cause) {
    H5L_info_t link;
    char value[2 * PATH_MAX];
    const char *other = NULL, *target = NULL;
    if (H5Lget_info(file, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_EXTERNAL &&
        link.u.val_size <= sizeof value &&
        H5Lget_val(file, name, value, sizeof value, H5P_DEFAULT) >= 0 &&
        H5Lunpack_elink_val(value, link.u.val_size, NULL, &other, &target) >= 0)
        return FAIL(STATUS_INPUT, "'%s' of %s is a link to '%s' of %s, which cannot be opened (%s)",
                    name, path, target, other, cause->text);
    WordList names = {0};
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note_dataset, &names);
    return FAIL(STATUS_INPUT, "%s has no dataset '%s'; it has %s", path, name,
                names.count > 0 ? names.text : "none");
}

Status user_hdf_open_dataset(hid_t file, const char *path, const char *name, size_t cache_bytes,
                             hid_t *dataset) {
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    // A virtual dataset that grows with its sources then ends before the first missing value.
    H5Pset_virtual_view(access, H5D_VDS_FIRST_MISSING);
    if (cache_bytes > 0) H5Pset_chunk_cache(access, CHUNK_CACHE_SLOTS, cache_bytes, 0);
    *dataset = H5Dopen2(file, name, access);
    const Phrase cause = user_hdf_cause();
    H5Pclose(access);
    if (*dataset >= 0) return STATUS_OK;
    if (is_too_new(&cause) && !strstr(cause.text, "exist")) return refuse_too_new(path, &cause);
    return refuse_missing(file, path, name, &cause);
}

Status user_hdf_read(hid_t dataset, int rank, const hsize_t *start, const hsize_t *count,
                     double *values) {
    Status status = STATUS_OK;
    const hid_t stored = H5Dget_space(dataset), memory = H5Screate_simple(rank, count, NULL);
    if (H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, count, NULL) < 0 ||
        H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, stored, H5P_DEFAULT, values) < 0)
        status = FAIL(STATUS_INPUT, "cannot be read; is it damaged? (%s)", user_hdf_cause().text);
    H5Sclose(memory);
    H5Sclose(stored);
    return status;
}

// Only spaces part the numbers, since a comma may be a decimal one.
static bool parse_numbers(const char *text, int most, double *values, int *count) {
    for (char *end; *(text += strspn(text, " ")); text = end) {
        if (*count == most) return false;
        values[(*count)++] = strtod(text, &end);
        if (end == text || (*end && *end != ' ')) return false;
    }
    return true;
}

Status user_hdf_numbers(hid_t object, const char *name, int most, double *values, int *count) {
    *count = 0;
    if (H5Aexists(object, name) <= 0) return STATUS_OK;
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute), type = H5Aget_type(attribute);
    const hssize_t stored = H5Sget_simple_extent_npoints(space);
    const bool is_text = H5Tget_class(type) == H5T_STRING && stored == 1;
    if (stored > 0 && stored <= most && !is_text &&
        H5Aread(attribute, H5T_NATIVE_DOUBLE, values) >= 0)
        *count = (int)stored;
    H5Tclose(type);
    H5Sclose(space);
    H5Aclose(attribute);
    if (is_text) {
        const Phrase text = user_hdf_text(object, name);
        if (parse_numbers(text.text, most, values, count)) return STATUS_OK;
        return FAIL(STATUS_INPUT, "has the text '%s' as its %s, where a number is needed",
                    words_excerpt(text.text).text, name);
    }
    if (*count == stored) return STATUS_OK;
    if (most == 1) return FAIL(STATUS_INPUT, "has an attribute %s that is not one number", name);
    return FAIL(STATUS_INPUT, "has an attribute %s that is not a list of at most %d numbers", name,
                most);
}

Status user_hdf_scaling(hid_t object, double *scale, double *offset) {
    *scale = 1;
    *offset = 0;
    TRY(user_hdf_numbers(object, "scale_factor", 1, scale, &(int){0}));
    return user_hdf_numbers(object, "add_offset", 1, offset, &(int){0});
}

double user_hdf_number(hid_t object, const char *name, double absent) {
    double value = absent;
    return user_hdf_numbers(object, name, 1, &value, &(int){0}) == STATUS_OK ? value : absent;
}

static void read_text(hid_t attribute, hid_t type, size_t size, char *text) {
    if (H5Tis_variable_str(type) > 0) {
        char *stored = NULL;
        if (H5Aread(attribute, type, (void *)&stored) >= 0 && stored)
            snprintf(text, size, "%s", stored);
        H5free_memory(stored);
        return;
    }
    H5Tset_size(type, size);
    H5Tset_strpad(type, H5T_STR_NULLTERM);
    if (H5Aread(attribute, type, text) < 0) text[0] = 0;
}

void user_hdf_long_text(hid_t object, const char *name, size_t size, char *text) {
    text[0] = 0;
    if (H5Aexists(object, name) <= 0) return;
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const hid_t stored = H5Aget_type(attribute), type = H5Tcopy(stored);
    if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1)
        read_text(attribute, type, size, text);
    H5Tclose(type);
    H5Tclose(stored);
    H5Sclose(space);
    H5Aclose(attribute);
}

Phrase user_hdf_text(hid_t object, const char *name) {
    Phrase text;
    user_hdf_long_text(object, name, sizeof text.text, text.text);
    return text;
}
