// The first bytes of a checkpoint, which vouch for all the others. They are checked without HDF5,
// which can crash or hang on a damaged file. docs/checkpoints.md gives the format.
#pragma once

#include "io/file/files.h"

// The HDF5 user block.
enum { SEAL_BYTES = 512 };
// Modes move between memory and the file in pieces of about this size.
enum { PIECE_BYTES = 4 << 20 };

// Whose a checkpoint is, and for how long it is kept. All 0 if it does not say.
typedef struct {
    int64_t keep;                        // checkpoint.keep when it was written
    uint64_t folder_inode, folder_place; // the run folder's inode, and a hash of its real path
    int64_t serial;                      // rises with each checkpoint that the folder writes
} Tenure;

typedef struct {
    char signature[16];
    int64_t file_bytes;
    int64_t data_offset, data_bytes; // the arrays of modes; the rest is metadata
    int64_t line_bytes;              // of one run of an array's last index
    int64_t permanent;               // 1 if pruning must spare it
    uint64_t data_checksum, metadata_checksum;
    Tenure tenure;
    char unused[SEAL_BYTES - 80 - sizeof(Tenure)];
    uint64_t own_checksum;
} Seal;

// The part of the data checksum, a plain sum, that is due to `count` lines from line `first`.
// Lines of zeros add nothing, so they need not be written.
uint64_t seal_hash_lines(const void *lines, int64_t first, int64_t count, int64_t line_bytes);

// Completes a seal that describes the data, and writes it.
Status seal_write(Seal *seal, const File *file);

// In these, STATUS_INPUT means damage, and the message says only what kind.
Status seal_read(const char *path, Seal *seal);
Status seal_check_metadata(const char *path, const Seal *seal);
Status seal_check_data(const char *path, const Seal *seal, MPI_Comm comm); // collective
