#include "io/input/bare_array.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "io/input/indices.h"

enum { HEADER_BYTES = 4096, BUFFER_BYTES = 1 << 16 };
enum { CHEAP_GAP_BYTES = 4096 }; // to read through so many costs about as much as another call

// NumPy's names for the types.
static const char *const raw_codes[] = {
    [RAW_FLOAT32] = "<f4",    [RAW_FLOAT64] = "<f8", [RAW_FLOAT32_BE] = ">f4",
    [RAW_FLOAT64_BE] = ">f8", [RAW_UINT8] = "|u1",   [RAW_UINT16] = "<u2",
    [RAW_INT16] = "<i2",      [RAW_INT32] = "<i4"};

static hid_t half_type(void) {
    const hid_t type = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(type, 15, 10, 5, 0, 10);
    H5Tset_size(type, 2);
    H5Tset_ebias(type, 15);
    return type;
}

// The type that NumPy calls `code`, for the caller to close; 0 if it is not one of real numbers.
static hid_t type_of(const char *code) {
    const struct {
        const char *code;
        hid_t type;
    } types[] = {{"f4", H5T_IEEE_F32LE}, {"f8", H5T_IEEE_F64LE}, {"b1", H5T_STD_U8LE},
                 {"i1", H5T_STD_I8LE},   {"i2", H5T_STD_I16LE},  {"i4", H5T_STD_I32LE},
                 {"i8", H5T_STD_I64LE},  {"u1", H5T_STD_U8LE},   {"u2", H5T_STD_U16LE},
                 {"u4", H5T_STD_U32LE},  {"u8", H5T_STD_U64LE}};
    if (!code[0] || !strchr("<>|", code[0])) return 0;
    hid_t type = strcmp(code + 1, "f2") == 0 ? half_type() : 0;
    for (int i = 0; i < COUNT_OF(types); i++)
        if (strcmp(code + 1, types[i].code) == 0) type = H5Tcopy(types[i].type);
    if (type > 0 && code[0] == '>') H5Tset_order(type, H5T_ORDER_BE);
    return type;
}

// Gives the bytes that follow the header.
static Status open_numbers(const char *path, const char *code, UserArray *array, int64_t *bytes) {
    const hid_t type = type_of(code);
    if (type <= 0)
        return FAIL(STATUS_INPUT, "%s does not hold real numbers of up to 64 bits", path);
    array->type = type;
    array->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (array->descriptor < 0 || fstat(array->descriptor, &facts) != 0)
        return FAIL(STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    *bytes = facts.st_size - array->header_bytes;
    return STATUS_OK;
}

// A double, since a damaged header can overflow any integer.
static double array_bytes(const UserArray *array) {
    double bytes = (double)H5Tget_size(array->type);
    for (int i = 0; i < array->rank; i++)
        bytes *= (double)array->shape[i];
    return bytes;
}

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (4, 5), }
static const char *header_value(const char *header, const char *key) {
    const char *found = strstr(header, key), *colon = found ? strchr(found, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

static bool parse_shape(const char *text, UserArray *array) {
    if (*text++ != '(') return false;
    while (*(text += strspn(text, " ,L")) != ')') {
        char *end = NULL;
        const int64_t extent = strtoll(text, &end, 10);
        if (end == text || extent < 0 || array->rank == MOST_INDICES) return false;
        array->shape[array->rank++] = extent;
        text = end;
    }
    return true;
}

// The signature and two bytes of version come first, and then the header's length.
static bool parse_header(const unsigned char *start, UserArray *array, char code[8]) {
    const int length_bytes = start[6] == 1 ? 2 : 4;
    array->header_bytes = 8 + length_bytes;
    for (int i = 0; i < length_bytes; i++)
        array->header_bytes += (int64_t)start[8 + i] << 8 * i;
    const char *header = (const char *)start + 8 + length_bytes;
    const char *order = header_value(header, "fortran_order");
    array->is_column_major = *order == 'T';
    if (sscanf(header_value(header, "descr"), "%*['\"]%7[^'\"]", code) != 1) code[0] = 0;
    return (*order == 'T' || *order == 'F') && parse_shape(header_value(header, "shape"), array);
}

Status bare_array_open_npy(const char *path, UserArray *array) {
    unsigned char start[HEADER_BYTES + 1] = {0};
    FILE *stream = fopen(path, "rb");
    const size_t size = stream ? fread(start, 1, HEADER_BYTES, stream) : 0;
    if (stream) fclose(stream);
    char code[8] = "";
    if (size == 0 || !parse_header(start, array, code))
        return FAIL(STATUS_INPUT, "%s has a damaged .npy header", path);
    int64_t bytes = 0;
    TRY(open_numbers(path, code, array, &bytes));
    if ((double)bytes == array_bytes(array)) return STATUS_OK;
    return FAIL(STATUS_INPUT, "%s has %" PRId64 " bytes of data, but its shape %s needs %.0f; %s",
                path, bytes, user_array_shape(array).text, array_bytes(array),
                (double)bytes < array_bytes(array) ? "it was cut short"
                                                   : "were several arrays saved to it?");
}

static const char *guess_at_size(int64_t bytes, int64_t needed) {
    if (bytes == needed + 8) return "; Fortran adds 8 to a record, unless access='stream'";
    if (bytes == 2 * needed) return "; is `raw` the right type, or does `axes` lack a t?";
    if (2 * bytes == needed) return "; is `raw` the right type?";
    return bytes % needed == 0 ? "; if it holds several frames, add t to `axes` and set `frame`"
                               : "";
}

Status bare_array_open_raw(const FileField *field, int components, const Grid *grid,
                           UserArray *array) {
    int64_t bytes = 0;
    TRY(open_numbers(field->path, raw_codes[field->raw], array, &bytes));
    const Spelling spelling = indices_on_grid(field->axes, grid);
    int64_t *frames = NULL;
    for (const char *letter = spelling.text; *letter; letter++) {
        int64_t *extent = &array->shape[array->rank++];
        *extent = *letter == 't' ? 1 : *letter == 'c' ? components : grid->points[*letter - 'x'];
        if (*letter == 't') frames = extent;
    }
    const int64_t needed = (int64_t)array_bytes(array);
    if (frames && bytes % needed == 0) *frames = bytes / needed;
    if ((double)bytes == array_bytes(array)) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "%s has %" PRId64 " bytes, but the grid's shape %s needs %s%" PRId64 "%s",
                field->path, bytes, user_array_shape(array).text, frames ? "a multiple of " : "",
                needed, guess_at_size(bytes, needed));
}

// A slab's way through the file, by index from the fastest, in bytes.
typedef struct {
    int rank, descriptor;
    int64_t count[MOST_INDICES], stride[MOST_INDICES], size;
    int dense;    // so many of the fastest indices leave only cheap gaps,
    int64_t span; // and reach this far
    int64_t span_end, held_start, held_end;
    char held[BUFFER_BYTES], *out;
} Copy;

static Status copy_number(Copy *copy, int64_t offset) {
    if (offset + copy->size > copy->held_end) {
        const int64_t wanted = min64(BUFFER_BYTES, copy->span_end - offset);
        const ssize_t got = pread(copy->descriptor, copy->held, (size_t)wanted, offset);
        if (got < copy->size)
            return FAIL(STATUS_INPUT, "cannot be read: %s",
                        got < 0 ? strerror(errno) : "it has been cut short");
        copy->held_start = offset;
        copy->held_end = offset + got;
    }
    copy->out = mempcpy(copy->out, copy->held + offset - copy->held_start, (size_t)copy->size);
    return STATUS_OK;
}

// Copies the part that starts at `offset`, and in which the `levels` fastest indices run.
static Status copy_part(Copy *copy, int levels, int64_t offset) {
    if (levels == copy->dense) copy->span_end = offset + copy->span;
    if (levels == 0) return copy_number(copy, offset);
    for (int64_t i = 0; i < copy->count[levels - 1]; i++)
        TRY(copy_part(copy, levels - 1, offset + i * copy->stride[levels - 1]));
    return STATUS_OK;
}

Status bare_array_read(const UserArray *array, const Slab *slab, double *values) {
    Copy copy = {.descriptor = array->descriptor, .out = (char *)values};
    copy.span = copy.size = (int64_t)H5Tget_size(array->type);
    int64_t offset = array->header_bytes, stride = copy.size, total = 1;
    for (int place = 0; place < array->rank; place++) {
        const int i = array->is_column_major ? place : array->rank - 1 - place;
        const int64_t count = (int64_t)slab->count[i];
        if (count > 1) {
            if (copy.dense == copy.rank && stride - copy.span <= CHEAP_GAP_BYTES) {
                copy.dense++;
                copy.span += (count - 1) * stride;
            }
            copy.count[copy.rank] = count;
            copy.stride[copy.rank++] = stride;
        }
        offset += (int64_t)slab->start[i] * stride;
        stride *= array->shape[i];
        total *= count;
    }
    TRY(copy_part(&copy, copy.rank, offset));
    if (H5Tconvert(array->type, H5T_NATIVE_DOUBLE, (size_t)total, values, NULL, H5P_DEFAULT) < 0)
        return FAIL(STATUS_INPUT, "holds numbers that cannot be converted");
    return STATUS_OK;
}
