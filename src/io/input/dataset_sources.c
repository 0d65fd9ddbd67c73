#include "io/input/dataset_sources.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/input/user_hdf.h"

enum { DEEPEST = 8 };       // virtual datasets within one another; more is a cycle
enum { OTHER_FILES = 128 }; // that a rank may have open

typedef struct {
    char text[PATH_MAX];
} Name;

static Status check_dataset(hid_t dataset, const Slab *slab, int depth);

static bool try_path(Name *path, const char *folder, size_t length, const char *name) {
    const int size = snprintf(path->text, sizeof path->text, "%.*s%s%s", (int)length, folder,
                              length > 0 ? "/" : "", name);
    return size < (int)sizeof path->text && access(path->text, F_OK) == 0;
}

// Looks where HDF5 does: under each HDF5_VDS_PREFIX, beside the virtual dataset's file, in the
// working folder, and beside the file that a symbolic link leads to.
static bool find_source(hid_t dataset, const char *name, Name *path) {
    Name own = {""}, real = {""};
    H5Fget_name(dataset, own.text, sizeof own.text);
    if (strcmp(name, ".") == 0) return try_path(path, "", 0, own.text);
    if (name[0] == '/' && try_path(path, "", 0, name)) return true;
    if (name[0] == '/') name = basename(name);
    const char *prefixes = getenv("HDF5_VDS_PREFIX");
    for (; prefixes && *prefixes; prefixes += strspn(prefixes, ":")) {
        const size_t length = strcspn(prefixes, ":");
        if (try_path(path, prefixes, length, name)) return true;
        prefixes += length;
    }
    return try_path(path, own.text, (size_t)(basename(own.text) - own.text), name) ||
           try_path(path, "", 0, name) ||
           (realpath(own.text, real.text) &&
            try_path(path, real.text, (size_t)(basename(real.text) - real.text), name));
}

// Whether the source has the part that a mapping takes from it, and which part that is.
static bool holds_part(hid_t source, hid_t taken, hid_t filled, Slab *part) {
    const hid_t space = H5Dget_space(source);
    const int rank = H5Sget_simple_extent_dims(space, part->count, NULL);
    bool holds = H5Sget_simple_extent_npoints(space) >= H5Sget_select_npoints(filled);
    H5Sclose(space);
    if (H5Sget_select_type(taken) != H5S_SEL_HYPERSLABS) return holds;
    hsize_t last[MOST_INDICES];
    if (H5Sget_simple_extent_ndims(taken) != rank ||
        H5Sget_select_bounds(taken, part->start, last) < 0)
        return false;
    for (int i = 0; i < rank; i++) {
        holds = holds && last[i] < part->count[i];
        part->count[i] = last[i] + 1 - part->start[i];
    }
    return holds;
}

static Status check_part(hid_t source, hid_t creation, size_t mapping, hid_t filled, int depth) {
    Slab part = {0};
    const hid_t taken = H5Pget_virtual_srcspace(creation, mapping);
    const bool holds = holds_part(source, taken, filled, &part);
    H5Sclose(taken);
    if (!holds) return FAIL(STATUS_INPUT, "is smaller than the part that is taken from it");
    return check_dataset(source, &part, depth + 1);
}

static Status check_source(hid_t dataset, hid_t creation, size_t mapping, hid_t filled, int depth) {
    Name file_name = {""}, name = {""}, path;
    H5Pget_virtual_filename(creation, mapping, file_name.text, sizeof file_name.text);
    H5Pget_virtual_dsetname(creation, mapping, name.text, sizeof name.text);
    if (!find_source(dataset, file_name.text, &path))
        return FAIL(STATUS_INPUT, "is virtual, and its source %s is missing", file_name.text);
    hid_t file = 0, source = 0;
    Status status = user_hdf_open_file(path.text, &file);
    if (status == STATUS_OK) status = user_hdf_open_dataset(file, path.text, name.text, 0, &source);
    if (status != STATUS_OK)
        status_set_message("is virtual, and a source is missing: %s", status_message());
    else if ((status = check_part(source, creation, mapping, filled, depth)) != STATUS_OK)
        status_set_message("is virtual, and its source '%s' of %s %s", name.text, path.text,
                           status_message());
    if (source > 0) H5Dclose(source);
    if (file > 0) H5Fclose(file);
    return status;
}

static bool is_unlimited(hid_t filled) {
    hsize_t start[MOST_INDICES], stride[MOST_INDICES], count[MOST_INDICES], block[MOST_INDICES];
    if (H5Sget_select_type(filled) != H5S_SEL_HYPERSLABS || H5Sis_regular_hyperslab(filled) <= 0 ||
        H5Sget_regular_hyperslab(filled, start, stride, count, block) < 0)
        return false;
    for (int i = 0; i < H5Sget_simple_extent_ndims(filled); i++)
        if (count[i] == H5S_UNLIMITED || block[i] == H5S_UNLIMITED) return true;
    return false;
}

static bool touches(hid_t filled, const Slab *slab) {
    hsize_t last[MOST_INDICES];
    for (int i = 0; i < H5Sget_simple_extent_ndims(filled); i++)
        last[i] = slab->start[i] + slab->count[i] - 1;
    return H5Sselect_intersect_block(filled, slab->start, last) != 0;
}

// `unfilled` is the part of the slab for which no source has been seen yet.
static Status check_mapping(hid_t dataset, hid_t creation, size_t mapping, const Slab *slab,
                            hid_t unfilled, int depth) {
    const hid_t filled = H5Pget_virtual_vspace(creation, mapping);
    // Under an unlimited mapping, the dataset's own extent stops where the sources do.
    const bool has_end = !is_unlimited(filled);
    Status status = STATUS_OK;
    if (has_end && touches(filled, slab))
        status = check_source(dataset, creation, mapping, filled, depth);
    if (!has_end || H5Sget_select_type(filled) == H5S_SEL_ALL)
        H5Sselect_none(unfilled);
    else if (H5Sget_select_npoints(unfilled) > 0)
        H5Smodify_select(unfilled, H5S_SELECT_NOTB, filled);
    H5Sclose(filled);
    return status;
}

// HDF5 keeps each source open, and takes one that it then cannot open for a missing one.
static Status allow_open_files(hid_t creation, size_t mappings) {
    rlim_t files = 0;
    Name last = {""};
    for (size_t mapping = 0; mapping < mappings; mapping++) {
        Name name = {""};
        H5Pget_virtual_filename(creation, mapping, name.text, sizeof name.text);
        files += strcmp(name.text, last.text) != 0;
        last = name;
    }
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return STATUS_OK;
    const rlim_t needed = 3 * files + OTHER_FILES; // each component may have its own
    if (limit.rlim_cur >= needed) return STATUS_OK;
    limit.rlim_cur = limit.rlim_max;
    if (limit.rlim_max >= needed && setrlimit(RLIMIT_NOFILE, &limit) == 0) return STATUS_OK;
    return FAIL(STATUS_INPUT, "is virtual, with %llu source files, and so needs ulimit -n %llu",
                (unsigned long long)files, (unsigned long long)needed);
}

static Status check_virtual(hid_t dataset, hid_t creation, const Slab *slab, int depth) {
    if (depth > DEEPEST) return FAIL(STATUS_INPUT, "is its own source");
    size_t mappings = 0;
    H5Pget_virtual_count(creation, &mappings);
    TRY(allow_open_files(creation, mappings));
    const hid_t unfilled = H5Dget_space(dataset);
    H5Sselect_hyperslab(unfilled, H5S_SELECT_SET, slab->start, NULL, slab->count, NULL);
    Status status = STATUS_OK;
    for (size_t mapping = 0; mapping < mappings && status == STATUS_OK; mapping++)
        status = check_mapping(dataset, creation, mapping, slab, unfilled, depth);
    const long long missing = H5Sget_select_npoints(unfilled);
    H5Sclose(unfilled);
    if (status != STATUS_OK || missing == 0) return status;
    return FAIL(STATUS_INPUT, "is virtual, and %lld of its values are missing: they have no source",
                missing);
}

// HDF5 does report an external file that is absent, but not one that is too short.
static Status check_external(hid_t dataset, hid_t creation) {
    const hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
    hsize_t left = (hsize_t)H5Sget_simple_extent_npoints(space) * H5Tget_size(type);
    H5Tclose(type);
    H5Sclose(space);
    for (int i = 0; i < H5Pget_external_count(creation) && left > 0; i++) {
        Name name = {""};
        off_t offset = 0;
        hsize_t bytes = 0;
        H5Pget_external(creation, (unsigned)i, sizeof name.text - 1, name.text, &offset, &bytes);
        if (bytes > left) bytes = left;
        left -= bytes;
        struct stat facts;
        if (stat(name.text, &facts) == 0 && facts.st_size < offset + (off_t)bytes)
            return FAIL(STATUS_INPUT, "keeps its values in %s, whose end is missing", name.text);
    }
    return STATUS_OK;
}

static Status check_dataset(hid_t dataset, const Slab *slab, int depth) {
    const hid_t creation = H5Dget_create_plist(dataset);
    const Status status = H5Pget_layout(creation) == H5D_VIRTUAL
                              ? check_virtual(dataset, creation, slab, depth)
                              : check_external(dataset, creation);
    H5Pclose(creation);
    return status;
}

Status dataset_sources_check(const UserArray *array, const Slab *slab) {
    return array->dataset > 0 ? check_dataset(array->dataset, slab, 0) : STATUS_OK;
}
