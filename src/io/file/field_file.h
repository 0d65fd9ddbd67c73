// Real fields on a grid, in an HDF5 file that xarray opens as it is. They are written as they are
// computed, so no whole field is ever held.
#pragma once

#include "fft/options.h"
#include "io/file/hdf.h"
#include "solver/field.h"
#include "solver/grid.h"

typedef struct {
    const char *path;
    const Provenance *provenance;
    Grid grid;
    int plane_axis; // -1 for the whole box; else that axis keeps the one point `plane_index`
    int64_t plane_index;
    Precision precision;
    int threads; // that may call a sink at once

    int field_count;
    const char *(*name)(void *context, int field);
    // Collective: sends the whole of one field to `sink`.
    Status (*produce)(void *context, int field, const FieldSink *sink);
    // On rank 0, before the fields are written: sets further root attributes.
    void (*annotate)(void *context, HdfFile *file);
    void *context;
} FieldFilePlan;

// Collective. Beside the fields, which are [z][y][x], come the coordinates x, y and z, and the root
// attributes `origin` (the first point) and `spacing`, each with three entries.
Status field_file_write(const FieldFilePlan *plan, MPI_Comm comm);
