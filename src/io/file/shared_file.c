#include "io/file/shared_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "io/file/pin.h"

Status shared_file_put(const SharedFile *shared, int64_t offset, const void *data, int64_t bytes) {
    return file_write(&shared->file, shared->data_offset + offset, data, bytes);
}

static Status lay_out(const SharedFilePlan *plan, const char *partial, int64_t *data_offset) {
    // A new inode, out of reach of any rank of a killed job that has yet to die.
    TRY(file_remove(partial));
    HdfFile file;
    hdf_create(&file, partial, plan->user_block);
    for (int i = 0; i < plan->array_count; i++)
        hdf_add(&file, &plan->arrays[i], NULL);
    plan->describe(plan->context, &file);
    hdf_set_provenance(&file, plan->provenance);
    TRY(hdf_close(&file));

    // Closing makes HDF5 forget the holes that it has left, and might put a small array in.
    hdf_open_to_write(&file, partial);
    bool consecutive = true;
    for (int64_t i = 0, bytes = 0; i < plan->array_count; i++) {
        const int64_t offset = hdf_place(&file, plan->arrays[i].name);
        if (i == 0) *data_offset = offset;
        consecutive = consecutive && offset == *data_offset + bytes;
        bytes += dataset_bytes(&plan->arrays[i]);
    }
    TRY(hdf_close(&file));
    if (consecutive) return STATUS_OK;
    return FAIL(STATUS_MACHINE, "HDF5 %s left gaps between the arrays of %s", hdf_version(),
                plan->path);
}

// An NFS client may send a whole cached page for a write to part of it, and so undo another
// node's. It does not for a synchronous write. HDF5's writes are not such, so they all come first.
static int sharing_flags(const char *path, MPI_Comm comm) {
    struct statfs system;
    const bool nfs = statfs(pin_route(path).text, &system) == 0 && system.f_type == NFS_SUPER_MAGIC;
    return nfs && ranks_count(comm) > 1 ? O_DSYNC : 0;
}

static Status sync_and_close(File *file) {
    return file_close(file, file_sync(file));
}

static Status publish(const SharedFilePlan *plan, SharedFile *shared) {
    if (plan->finish) TRY(plan->finish(plan->context, shared));
    TRY(sync_and_close(&shared->file));
    return file_move(shared->file.path.text, plan->path);
}

static Status write_in_turns(const SharedFilePlan *plan, MPI_Comm comm, const char *partial,
                             SharedFile *shared) {
    TRY(ON_FIRST_RANK(comm, lay_out(plan, partial, &shared->data_offset)));
    MPI_Bcast(&shared->data_offset, 1, MPI_INT64_T, 0, comm);
    const int flags = O_RDWR | sharing_flags(partial, comm);
    TRY(status_agree(comm, file_open(&shared->file, partial, flags)));

    Status status = plan->fill(plan->context, shared);
    if (status == STATUS_OK && ranks_index(comm) > 0) status = sync_and_close(&shared->file);
    TRY(status_agree(comm, status));
    return ON_FIRST_RANK(comm, publish(plan, shared));
}

Status shared_file_write(const SharedFilePlan *plan, MPI_Comm comm) {
    const Path partial = path_of("%s" PARTIAL_SUFFIX, plan->path);
    SharedFile shared = {0};
    const Status status = write_in_turns(plan, comm, partial.text, &shared);
    if (status != STATUS_OK && ranks_index(comm) == 0) file_discard(partial.text);
    return file_close(&shared.file, status);
}
