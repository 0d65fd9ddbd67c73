#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "base/version.h"
#include "io/checkpoint/checkpoint.h"

// This is all that HDF5 is asked of an unverified file, because a later
// format may be sealed in another way. It touches only structures that HDF5 checksums itself.
int64_t checkpoint_format_version(const char *path) {
    HdfFile file;
    int64_t version = 0;
    hdf_open(&file, path);
    hdf_get_numbers(&file, "format_version", ELEMENT_INT64, 1, &version);
    return hdf_close(&file) == STATUS_OK ? version : 0;
}

static Status refuse_newer(const char *path) {
    const int64_t version = checkpoint_format_version(path);
    if (version <= CHECKPOINT_FORMAT_VERSION) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "%s has format_version %" PRId64 ", and Whorl %s reads up to %d; use a newer Whorl",
                path, version, version_number, CHECKPOINT_FORMAT_VERSION);
}

// Passes on the outcome of one of the seal's checks.
static Status judge(Checkpoint *checkpoint, Status status) {
    checkpoint->damaged = status == STATUS_INPUT;
    if (!checkpoint->damaged) return status;
    return FAIL(status, "%s is damaged: %s", checkpoint->path.text, status_message());
}

static void read_facts(HdfFile *file, CheckpointFacts *facts) {
    hdf_get_numbers(file, "format_version", ELEMENT_INT64, 1, &facts->format_version);
    hdf_get_numbers(file, "time", ELEMENT_DOUBLE, 1, &facts->time);
    hdf_get_numbers(file, "step", ELEMENT_INT64, 1, &facts->step);
    hdf_get_numbers(file, "finished", ELEMENT_INT64, 1, &facts->finished);
    hdf_get_numbers(file, "dims", ELEMENT_INT64, 1, &facts->dims);
    const int dims = facts->dims == 2 ? 2 : 3;
    hdf_get_numbers(file, "points", ELEMENT_INT64, dims, facts->points);
    hdf_get_numbers(file, "length", ELEMENT_DOUBLE, dims, facts->length);
    hdf_get_numbers(file, "origin", ELEMENT_DOUBLE, dims, facts->origin);
}

static Status read_contents(HdfFile *file, Checkpoint *checkpoint) {
    read_facts(file, &checkpoint->facts);
    checkpoint->provenance = hdf_get_provenance(file, &checkpoint->arena);
    const Contents contents = hdf_contents(file, &checkpoint->arena);
    ALLOCATE(&checkpoint->arena, checkpoint->arrays, contents.count);
    for (int i = 0; i < contents.count; i++) {
        const Dataset *dataset = &contents.datasets[i];
        if (strncmp(dataset->name, CHECKPOINT_MODES, strlen(CHECKPOINT_MODES)) == 0)
            checkpoint->arrays[checkpoint->facts.array_count++] =
                (CheckpointArray){*dataset, hdf_offset(file, dataset->name)};
    }
    return record_read(&checkpoint->record, file, contents);
}

static Status read_metadata(Checkpoint *checkpoint) {
    const char *path = checkpoint->path.text;
    TRY(refuse_newer(path));
    TRY(judge(checkpoint, seal_read(path, &checkpoint->facts.seal)));
    TRY(judge(checkpoint, seal_check_metadata(path, &checkpoint->facts.seal)));
    HdfFile file;
    hdf_open(&file, path);
    const Status status = read_contents(&file, checkpoint);
    TRY(hdf_close(&file));
    return status;
}

static Status allocate_arrays(Checkpoint *checkpoint) {
    if (!checkpoint->arrays)
        ALLOCATE(&checkpoint->arena, checkpoint->arrays, checkpoint->facts.array_count);
    return STATUS_OK;
}

Status checkpoint_open(const char *path, MPI_Comm comm, Checkpoint *checkpoint) {
    *checkpoint = (Checkpoint){.comm = comm, .path = path_of("%s", path)};
    CheckpointFacts *facts = &checkpoint->facts;
    const Status status = ON_FIRST_RANK(comm, read_metadata(checkpoint));
    MPI_Bcast(&checkpoint->damaged, 1, MPI_C_BOOL, 0, comm);
    TRY(status);
    MPI_Bcast(facts, sizeof *facts, MPI_BYTE, 0, comm);
    TRY(judge(checkpoint, seal_check_data(path, &facts->seal, comm)));
    TRY(status_agree(comm, allocate_arrays(checkpoint)));
    MPI_Bcast(checkpoint->arrays, facts->array_count * (int)sizeof(CheckpointArray), MPI_BYTE, 0,
              comm);
    return record_broadcast(&checkpoint->record, comm);
}

void checkpoint_close(Checkpoint *checkpoint) {
    record_free(&checkpoint->record);
    arena_free(&checkpoint->arena);
}

Status checkpoint_peek(const char *path, Checkpoint *checkpoint) {
    *checkpoint = (Checkpoint){.comm = MPI_COMM_SELF, .path = path_of("%s", path)};
    return read_metadata(checkpoint);
}

Status checkpoint_read_facts(const char *path, CheckpointFacts *facts) {
    Checkpoint checkpoint;
    const Status status = checkpoint_peek(path, &checkpoint);
    *facts = checkpoint.facts;
    checkpoint_close(&checkpoint);
    return status;
}
