#include "io/input/user_dataset.h"

#include <math.h>
#include <strings.h>

#include "base/numbers.h"
#include "io/input/dataset_letters.h"
#include "io/input/user_hdf.h"

enum { CHUNK_CACHE_BYTES = 1 << 20 };
// What netCDF leaves, with no attribute to say so, in reals that were never written.
static const double netcdf_default_fill = 9.969209968386869e36;

typedef struct {
    H5T_class_t kind;
    size_t bytes;
    bool is_signed;
} NumberType;

// h5py stores booleans as an enumeration.
static Status read_type(hid_t dataset, NumberType *number) {
    const hid_t type = H5Dget_type(dataset);
    *number = (NumberType){H5Tget_class(type), H5Tget_size(type), H5Tget_sign(type) == H5T_SGN_2};
    H5Tclose(type);
    if (number->kind == H5T_FLOAT || number->kind == H5T_INTEGER || number->kind == H5T_ENUM)
        return STATUS_OK;
    return FAIL(STATUS_INPUT, "does not hold real numbers");
}

// What HDF5 gives for values that were never written, if that can be told from data. Zero cannot,
// nor can netCDF's default for bytes, which netCDF itself counts as data.
static bool read_hdf5_fill(hid_t creation, NumberType number, double *fill) {
    if (number.kind == H5T_ENUM || H5Pget_fill_value(creation, H5T_NATIVE_DOUBLE, fill) < 0)
        return false;
    const double netcdf_byte_fill = number.is_signed ? -127 : 255;
    return *fill != 0 && (number.bytes > 1 || *fill != netcdf_byte_fill);
}

// netCDF-3 has only signed integers, and marks those that are meant to be unsigned.
static void read_signedness(hid_t dataset, NumberType number, Packing *packing) {
    const Phrase is_unsigned = user_hdf_text(dataset, "_Unsigned");
    if (number.kind != H5T_INTEGER ||
        strcasecmp(is_unsigned.text, number.is_signed ? "true" : "false") != 0)
        return;
    const double range = ldexp(1, 8 * (int)number.bytes);
    packing->wrap = number.is_signed ? range : -range;
    packing->least = 0;
    packing->most = range / 2 - 1;
}

static Status read_marks(hid_t dataset, hid_t creation, NumberType number, Packing *packing) {
    double *marks = packing->marks;
    int missing_count = 0;
    marks[0] = netcdf_default_fill;
    TRY(user_hdf_numbers(dataset, "_FillValue", 1, &marks[0], &(int){0}));
    TRY(user_hdf_numbers(dataset, "missing_value", MOST_MARKS - 2, &marks[1], &missing_count));
    packing->mark_count = 1 + missing_count;
    if (read_hdf5_fill(creation, number, &marks[packing->mark_count])) packing->mark_count++;
    // A mark may have another type than the data: 1e20 as a double, or 255 for the byte -1.
    for (double *mark = marks; mark < marks + packing->mark_count; mark++) {
        if (number.kind == H5T_FLOAT && number.bytes == sizeof(float)) *mark = (float)*mark;
        if (packing->wrap > 0 ? *mark > packing->most : *mark < packing->least)
            *mark -= packing->wrap;
    }
    return STATUS_OK;
}

static Status read_packing(hid_t dataset, hid_t creation, NumberType number, Packing *packing) {
    TRY(user_hdf_scaling(dataset, &packing->scale, &packing->offset));
    read_signedness(dataset, number, packing);
    return read_marks(dataset, creation, number, packing);
}

static Status check_filters(hid_t creation) {
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return FAIL(STATUS_INPUT,
                        "needs the filter '%s' (%d), which this HDF5 lacks; save it with gzip, or "
                        "set HDF5_PLUGIN_PATH",
                        name, filter);
    }
    return STATUS_OK;
}

static void read_shape(hid_t creation, UserArray *array) {
    hsize_t shape[MOST_INDICES], chunk[MOST_INDICES] = {0};
    const hid_t space = H5Dget_space(array->dataset);
    array->rank = H5Sget_simple_extent_dims(space, shape, NULL);
    H5Sclose(space);
    const H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_CHUNKED) H5Pget_chunk(creation, MOST_INDICES, chunk);
    array->is_scattered = layout == H5D_CHUNKED || layout == H5D_VIRTUAL;
    for (int i = 0; i < array->rank; i++) {
        array->shape[i] = (int64_t)shape[i];
        array->chunk[i] = (int64_t)chunk[i];
    }
}

// `chunk_bytes` is 0 unless the chunks are compressed.
static Status study(hid_t creation, UserArray *array, size_t *chunk_bytes) {
    NumberType number;
    TRY(read_type(array->dataset, &number));
    TRY(check_filters(creation));
    read_shape(creation, array);
    TRY(dataset_letters_read(array));
    TRY(read_packing(array->dataset, creation, number, &array->packing));
    *chunk_bytes = H5Pget_nfilters(creation) > 0 ? number.bytes : 0;
    for (int i = 0; i < array->rank; i++)
        *chunk_bytes *= (size_t)array->chunk[i];
    return STATUS_OK;
}

Status user_dataset_open(const char *path, const char *name, UserArray *array) {
    array->name = name;
    TRY(user_hdf_open_file(path, &array->file));
    TRY(user_hdf_open_dataset(array->file, path, name, 0, &array->dataset));
    size_t chunk_bytes = 0;
    const hid_t creation = H5Dget_create_plist(array->dataset);
    const Status status = study(creation, array, &chunk_bytes);
    H5Pclose(creation);
    if (status != STATUS_OK)
        return FAIL(status, "dataset '%s' of %s %s", name, path, status_message());
    if (chunk_bytes == 0) return STATUS_OK;
    // Reopened with room for a chunk, which HDF5 would else unpack for each read.
    H5Dclose(array->dataset);
    return user_hdf_open_dataset(array->file, path, name, chunk_bytes + CHUNK_CACHE_BYTES,
                                 &array->dataset);
}

Status user_dataset_read(const UserArray *array, const Slab *slab, double *values) {
    return user_hdf_read(array->dataset, array->rank, slab->start, slab->count, values);
}

static bool lacks_chunks(const UserArray *array) {
    int64_t needed = 1;
    for (int i = 0; i < array->rank; i++)
        needed *= divide_up(array->shape[i], array->chunk[i]);
    hsize_t stored = 0;
    const hid_t space = H5Dget_space(array->dataset);
    const bool is_counted = H5Dget_num_chunks(array->dataset, space, &stored) >= 0;
    H5Sclose(space);
    return is_counted && (int64_t)stored < needed;
}

bool user_dataset_has_gaps(const UserArray *array) {
    if (array->dataset <= 0) return false;
    if (array->chunk[0] > 0) return lacks_chunks(array);
    return !array->is_scattered && H5Dget_storage_size(array->dataset) == 0;
}
