// What a case says of a field that comes from a file. docs/input-files.md defines each key.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The type of a raw file's numbers, in the order of the choices of the key `raw`.
typedef enum {
    RAW_FLOAT32,
    RAW_FLOAT64,
    RAW_FLOAT32_BE,
    RAW_FLOAT64_BE,
    RAW_UINT8,
    RAW_UINT16,
    RAW_INT16,
    RAW_INT32,
} RawType;

typedef enum { COORDINATES_USE, COORDINATES_IGNORE } CoordinateRule;

enum { MOST_LETTERS = 5 }; // x, y, z, c and t

typedef struct {
    const char *path;
    const char *datasets[3];     // by component; NULL for .npy and raw files
    bool is_packed;              // one array holds all the components of a vector
    char axes[MOST_LETTERS + 1]; // in lower case; "" if the case gives none
    bool has_frame, is_raw, resample;
    int64_t frame;
    RawType raw;
    CoordinateRule coordinates;
    double scale;
} FileField;
