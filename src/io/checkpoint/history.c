#include "io/checkpoint/history.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "io/checkpoint/ledger.h"

#define PREFIX "step-"
#define NAME_PATTERN "^" PREFIX "([0-9]{9}|[1-9][0-9]{9,17})\\.h5"
#define DAMAGED_SUFFIX ".damaged"

Path history_home(const char *folder) {
    return path_of("%s/checkpoints", folder);
}

Path history_path(const char *folder, int64_t step) {
    return path_of("%s/" PREFIX "%09" PRId64 ".h5", history_home(folder).text, step);
}

bool history_is_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return fnmatch(PREFIX "[0-9]*.h5*", slash ? slash + 1 : path, 0) == 0;
}

static Status list_steps(const char *folder, History *history) {
    Listing listing;
    TRY(directory_list(history_home(folder).text, NAME_PATTERN "$", &history->arena, &listing));
    ALLOCATE(&history->arena, history->steps, listing.count);
    for (; history->count < listing.count; history->count++)
        history->steps[history->count] =
            strtoll(listing.names[history->count] + strlen(PREFIX), NULL, 10);
    return STATUS_OK;
}

// A copy's outputs do not reach the checkpoints that were written after the copying.
static Status list_reached_steps(const char *folder, History *history) {
    TRY(list_steps(folder, history));
    if (!file_is_link(history_home(folder).text)) return STATUS_OK;
    Ledger ledger;
    TRY(ledger_read(folder, &ledger));
    int reached = 0;
    for (int i = 0; i < history->count; i++) {
        Seal seal;
        if (seal_read(history_path(folder, history->steps[i]).text, &seal) == STATUS_OK &&
            ledger_is_foreign(&ledger, &seal.tenure) && seal.tenure.serial > ledger.serial)
            history->passed_over++;
        else
            history->steps[reached++] = history->steps[i];
    }
    history->count = reached;
    return STATUS_OK;
}

static Status allocate_steps(History *history) {
    if (!history->steps) ALLOCATE(&history->arena, history->steps, history->count);
    return STATUS_OK;
}

Status history_list(const char *folder, MPI_Comm comm, History *history) {
    *history = (History){0};
    TRY(ON_FIRST_RANK(comm, list_reached_steps(folder, history)));
    MPI_Bcast(&history->count, 1, MPI_INT, 0, comm);
    TRY(status_agree(comm, allocate_steps(history)));
    MPI_Bcast(history->steps, history->count, MPI_INT64_T, 0, comm);
    return STATUS_OK;
}

Status history_count(const char *folder, int *count) {
    History history = {0};
    const Status status = list_steps(folder, &history);
    arena_free(&history.arena);
    *count = history.count;
    return status;
}

static Status open_step(const char *folder, int64_t step, MPI_Comm comm, Checkpoint *checkpoint) {
    TRY(checkpoint_open(history_path(folder, step).text, comm, checkpoint));
    checkpoint->damaged = checkpoint->facts.step != step;
    if (!checkpoint->damaged) return STATUS_OK;
    return FAIL(STATUS_INPUT, "%s is misnamed: it holds step %" PRId64, checkpoint->path.text,
                checkpoint->facts.step);
}

static Status open_newest(const char *folder, const History *history, MPI_Comm comm,
                          Checkpoint *checkpoint) {
    for (int i = history->count - 1; i >= 0; i--) {
        const Status status = open_step(folder, history->steps[i], comm, checkpoint);
        if (status == STATUS_OK || !checkpoint->damaged) return status;
        log_warning("%s", status_message());
        checkpoint_close(checkpoint);
    }
    return FAIL(STATUS_INPUT,
                "%s has no sound checkpoint; restore one from a backup, or start again with "
                "--overwrite",
                folder);
}

Status history_open_newest(const char *folder, MPI_Comm comm, Checkpoint *checkpoint, bool *found) {
    History history;
    Status status = history_list(folder, comm, &history);
    *found = history.count > 0;
    if (history.passed_over > 0)
        log_warning("%s leads to checkpoints that another folder's run has written, and that the "
                    "outputs here do not reach; they are not used",
                    history_home(folder).text);
    if (status == STATUS_OK && *found) status = open_newest(folder, &history, comm, checkpoint);
    arena_free(&history.arena);
    return status;
}

static Status check_parent_exists(const char *path, bool *is_folder) {
    *is_folder = file_is_folder(path);
    if (file_size(path) < 0)
        return FAIL(STATUS_INPUT, "initial.from names %s, which does not exist", path);
    if (*is_folder || history_is_name(path) || !file_starts_with(path, "\x89HDF")) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "initial.from names %s, an HDF5 file that is not a checkpoint; fields in such a "
                "file go under `initial`, as {file: PATH, dataset: NAME}",
                path);
}

Status history_refuse_unfinished(const char *folder, const Checkpoint *newest) {
    return FAIL(STATUS_INPUT,
                "the run in %s has not finished; finish it, or name one of its checkpoints, such "
                "as %s",
                folder, newest->path.text);
}

static Status open_finished(const char *folder, const History *history, MPI_Comm comm,
                            Checkpoint *parent) {
    if (history->count == 0)
        return FAIL(STATUS_INPUT, "initial.from names %s, which is not a run with a checkpoint",
                    folder);
    TRY(open_step(folder, history->steps[history->count - 1], comm, parent));
    return parent->facts.finished ? STATUS_OK : history_refuse_unfinished(folder, parent);
}

Status history_open_parent(const char *path, MPI_Comm comm, Checkpoint *parent) {
    bool is_folder = false;
    TRY(ON_FIRST_RANK(comm, check_parent_exists(path, &is_folder)));
    MPI_Bcast(&is_folder, 1, MPI_C_BOOL, 0, comm);
    if (!is_folder) return checkpoint_open(path, comm, parent);
    History history;
    Status status = history_list(path, comm, &history);
    if (status == STATUS_OK) status = open_finished(path, &history, comm, parent);
    arena_free(&history.arena);
    return status;
}

Status history_roll_back(const char *folder, int64_t step) {
    TRY(directory_make(history_home(folder).text));
    TRY(directory_remove_matching(history_home(folder).text, NAME_PATTERN "\\" PARTIAL_SUFFIX "$"));
    History history = {0};
    Status status = list_steps(folder, &history);
    for (int i = 0; i < history.count && status == STATUS_OK; i++) {
        if (history.steps[i] <= step) continue;
        const Path path = history_path(folder, history.steps[i]);
        const Path aside = path_of("%s" DAMAGED_SUFFIX, path.text);
        status = file_move(path.text, aside.text);
        if (status == STATUS_OK)
            log_warning("the damaged checkpoint is set aside as %s", aside.text);
    }
    arena_free(&history.arena);
    return status;
}

Status history_clear(const char *folder) {
    return directory_remove_matching(history_home(folder).text,
                                     NAME_PATTERN "(\\" DAMAGED_SUFFIX ")?$");
}
