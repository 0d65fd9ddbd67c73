#include "io/checkpoint/keeper.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/log.h"
#include "io/checkpoint/history.h"
#include "io/file/pin.h"

struct KeptCheckpoint {
    STAILQ_ENTRY(KeptCheckpoint) next;
    int64_t step;
    bool is_spared;
};

static Status identify(const char *folder, Tenure *tenure) {
    struct stat facts;
    Path place;
    if (stat(pin_route(folder).text, &facts) != 0 || !realpath(pin_route(folder).text, place.text))
        return file_failure("find", folder);
    tenure->folder_inode = facts.st_ino;
    tenure->folder_place = XXH3_64bits(place.text, strlen(place.text));
    return STATUS_OK;
}

// A renamed folder keeps its inode, and on file systems without lasting inodes it keeps its place.
// A copy has neither.
static bool is_same_folder(const Tenure *own, const Tenure *found) {
    return found->folder_place != 0 &&
           (found->folder_inode == own->folder_inode || found->folder_place == own->folder_place);
}

static Status holds_anothers(const char *folder, bool *is_foreign) {
    Tenure own = {0};
    TRY(identify(folder, &own));
    History history;
    const Status status = history_list(folder, MPI_COMM_SELF, &history);
    Seal seal = {0};
    for (int i = history.count - 1; i >= 0 && status == STATUS_OK; i--)
        if (seal_read(history_path(folder, history.steps[i]).text, &seal) == STATUS_OK) {
            *is_foreign = seal.tenure.folder_place != 0 && !is_same_folder(&own, &seal.tenure);
            break;
        }
    arena_free(&history.arena);
    return status;
}

Status keeper_separate(const char *folder, int64_t step) {
    const Path home = history_home(folder), next = path_of("%s" PARTIAL_SUFFIX, home.text);
    bool is_foreign = false;
    if (file_is_link(home.text)) TRY(holds_anothers(folder, &is_foreign));
    if (!is_foreign) return STATUS_OK;
    Path shared;
    if (!realpath(pin_route(home.text).text, shared.text)) return file_failure("find", home.text);
    Path own = path_of("%s/copy-1", shared.text);
    for (int number = 2; file_exists(own.text); number++)
        own = path_of("%s/copy-%d", shared.text, number);
    TRY(directory_make(own.text));
    const Path start = history_path(folder, step);
    if (step >= 0) TRY(file_share(start.text, path_of("%s/%s", own.text, basename(start.text)).text));
    TRY(file_remove(next.text));
    if (symlink(own.text, pin_route(next.text).text) != 0) return file_failure("make", next.text);
    log_warning("%s led to another run's checkpoints, so it now leads to %s", home.text, own.text);
    return file_move(next.text, home.text);
}

static Status enqueue(Keeper *keeper, int64_t step, bool is_spared) {
    KeptCheckpoint *kept = malloc(sizeof *kept);
    if (!kept) return FAIL(STATUS_MACHINE, "out of memory");
    *kept = (KeptCheckpoint){.step = step, .is_spared = is_spared};
    STAILQ_INSERT_TAIL(&keeper->queue, kept, next);
    keeper->count++;
    return STATUS_OK;
}

static KeptCheckpoint dequeue(Keeper *keeper) {
    KeptCheckpoint *first = STAILQ_FIRST(&keeper->queue);
    const KeptCheckpoint oldest = *first;
    STAILQ_REMOVE_HEAD(&keeper->queue, next);
    free(first);
    keeper->count--;
    return oldest;
}

static Status find_own(Keeper *keeper, const History *history) {
    int left = 0;
    for (int i = 0; i < history->count; i++) {
        const Path path = history_path(keeper->folder, history->steps[i]);
        Seal seal;
        if (seal_read(path.text, &seal) != STATUS_OK) continue;
        const bool is_own = is_same_folder(&keeper->tenure, &seal.tenure) && !file_is_link(path.text);
        const bool is_spared = !is_own || seal.tenure.keep > keeper->tenure.keep;
        if (is_own) TRY(enqueue(keeper, history->steps[i], is_spared || seal.permanent));
        left += is_spared && !seal.permanent;
    }
    if (left > 0)
        log_info("Checkpoints that will not be pruned: %d, from another folder, an older Whorl or "
                 "a higher checkpoint.keep",
                 left);
    return STATUS_OK;
}

Status keeper_open(Keeper *keeper, const char *folder, int keep) {
    *keeper = (Keeper){.folder = folder, .tenure.keep = keep};
    STAILQ_INIT(&keeper->queue);
    TRY(identify(folder, &keeper->tenure));
    History history;
    Status status = history_list(folder, MPI_COMM_SELF, &history);
    if (status == STATUS_OK) status = find_own(keeper, &history);
    arena_free(&history.arena);
    return status;
}

void keeper_free(Keeper *keeper) {
    while (keeper->count > 0)
        dequeue(keeper);
}

Tenure keeper_renewal(const Keeper *keeper, const Seal *earlier) {
    Tenure tenure = keeper->tenure;
    tenure.keep = is_same_folder(&tenure, &earlier->tenure) ? earlier->tenure.keep : INT64_MAX;
    return tenure;
}

// The user may have put another file in a checkpoint's place since it was written.
static Status remove_if_own(const Keeper *keeper, int64_t step) {
    const Path path = history_path(keeper->folder, step);
    Seal seal;
    const bool is_own = !file_is_link(path.text) && seal_read(path.text, &seal) == STATUS_OK &&
                        is_same_folder(&keeper->tenure, &seal.tenure);
    return is_own ? file_remove(path.text) : STATUS_OK;
}

Status keeper_add(Keeper *keeper, int64_t step, bool is_permanent) {
    TRY(enqueue(keeper, step, is_permanent));
    while (keeper->count > keeper->tenure.keep) {
        const KeptCheckpoint oldest = dequeue(keeper);
        if (!oldest.is_spared) TRY(remove_if_own(keeper, oldest.step));
    }
    return STATUS_OK;
}
