// Tells a file's format by its first bytes, and says what to do with one that Whorl does not read.
#include "io/input/user_array.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/shell.h"
#include "io/input/bare_array.h"
#include "io/input/user_dataset.h"

typedef struct {
    char bytes[16];
} Signature;

static Status read_signature(const char *path, Signature *signature) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return FAIL(STATUS_INPUT, "%s is not a file", path);
    FILE *stream = fopen(path, "rb");
    if (!stream) return FAIL(STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    const size_t size = fread(signature->bytes, 1, sizeof signature->bytes, stream);
    fclose(stream);
    return size > 0 ? STATUS_OK : FAIL(STATUS_INPUT, "%s is empty", path);
}

static bool starts_with(const Signature *signature, const char *start) {
    return strncmp(signature->bytes, start, strlen(start)) == 0;
}

// The command comes last and on its own line, to be copied.
static Status refuse_convertible(const char *path, const char *format) {
    const char *folder = path[0] == '-' ? "./" : ""; // or it would be taken for an option
    char source[PATH_MAX + 8], target[PATH_MAX + 16];
    snprintf(source, sizeof source, "%s%s", folder, path);
    snprintf(target, sizeof target, "%s.h5", source);
    return FAIL(STATUS_INPUT,
                "%s is %s, which Whorl does not read. Convert it, and give the new file as "
                "`file`:\n  whorl-post convert %s -o %s",
                path, format, shell_word(source).text, shell_word(target).text);
}

static Status refuse_format(const char *path, const Signature *signature) {
    const char *suffix = strrchr(path, '.');
    if (starts_with(signature, "CDF\1") || starts_with(signature, "CDF\2"))
        return refuse_convertible(path, "a netCDF-3 file");
    if (starts_with(signature, "CDF\5"))
        return FAIL(STATUS_INPUT, "%s is a CDF-5 file; netCDF's nccopy -k nc4 converts it", path);
    if (starts_with(signature, "PK\3\4"))
        return FAIL(STATUS_INPUT,
                    "%s is a zip archive, as .npz files are; unzip it, and give one "
                    "of the .npy files in it",
                    path);
    // Version 4 has no signature.
    if (starts_with(signature, "MATLAB 5") || (suffix && strcasecmp(suffix, ".mat") == 0))
        return refuse_convertible(path, "a MATLAB file from before -v7.3");
    return FAIL(STATUS_INPUT,
                "%s is not an HDF5 or netCDF-4 file, nor a .npy file. If it holds bare numbers, "
                "give their type as `raw` and their order as `axes`",
                path);
}

Status user_array_open(const FileField *field, int component, int components, const Grid *grid,
                       UserArray *array) {
    *array = (UserArray){.packing.scale = 1};
    const char *path = field->path, *name = field->datasets[component];
    Signature signature = {0};
    TRY(read_signature(path, &signature));
    const bool is_npy = starts_with(&signature, "\x93NUMPY");
    const bool is_hdf5 = !is_npy && H5Fis_hdf5(path) != 0;
    if (field->is_raw && (is_npy || is_hdf5))
        return FAIL(STATUS_INPUT, "%s is %s file, not bare numbers; leave out `raw`", path,
                    is_npy ? "a .npy" : "an HDF5");
    if (field->is_raw) return bare_array_open_raw(field, components, grid, array);
    if (!is_npy && !is_hdf5) return refuse_format(path, &signature);
    if (is_npy == (name != NULL))
        return FAIL(STATUS_INPUT, "%s holds %s data, which its name does not show; rename it", path,
                    is_npy ? ".npy" : "HDF5");
    return is_npy ? bare_array_open_npy(path, array) : user_dataset_open(path, name, array);
}

void user_array_close(UserArray *array) {
    if (array->dataset > 0) H5Dclose(array->dataset);
    if (array->file > 0) H5Fclose(array->file);
    if (array->type > 0) {
        H5Tclose(array->type);
        close(array->descriptor);
    }
    *array = (UserArray){0};
}

Status user_array_read(const UserArray *array, const Slab *slab, double *values) {
    return array->type > 0 ? bare_array_read(array, slab, values)
                           : user_dataset_read(array, slab, values);
}

WordList user_array_title(const FileField *field, int component) {
    WordList title = {0};
    if (field->datasets[component])
        words_list(&title, "", "dataset '%s' of", field->datasets[component]);
    words_list(&title, " ", "%s", field->path);
    return title;
}

WordList user_array_shape(const UserArray *array) {
    WordList extents = {0}, shape = {0};
    for (int i = 0; i < array->rank; i++)
        words_list(&extents, ", ", "%" PRId64, array->shape[i]);
    words_list(&shape, "", "(%s)", extents.text);
    return shape;
}
