// An HDF5 file whose large arrays all ranks write at once.
//
// Rank 0 lays the file out. Then every thread of every rank writes its own bytes straight to their
// place, so each write answers for itself: MPI-IO's collective writes can lose data on a full disk
// and still report success. The file gets its name only when it is whole and synced.
#pragma once

#include "io/file/hdf.h"

// The arrays lie one after another from `data_offset`.
typedef struct {
    File file;
    int64_t data_offset;
} SharedFile;

// Thread-safe. `offset` counts bytes from the start of the first array.
Status shared_file_put(const SharedFile *shared, int64_t offset, const void *data, int64_t bytes);

typedef struct {
    const char *path;
    int64_t user_block;
    const Provenance *provenance;
    int array_count;
    const Dataset *arrays;

    // On rank 0, once the arrays exist: adds the attributes and small datasets.
    void (*describe)(void *context, HdfFile *file);
    // Collective: writes the arrays. Bytes that are left out read as zero.
    Status (*fill)(void *context, const SharedFile *shared);
    // Optional. On rank 0, once all ranks have written. It may write through `shared` alone.
    Status (*finish)(void *context, const SharedFile *shared);
    void *context;
} SharedFilePlan;

// Collective. A failure leaves no file, and any earlier one at that path as it was.
Status shared_file_write(const SharedFilePlan *plan, MPI_Comm comm);
