#include "io/checkpoint/keeper.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "io/checkpoint/history.h"
#include "io/file/pin.h"

struct KeptCheckpoint {
    STAILQ_ENTRY(KeptCheckpoint) next;
    int64_t step;
    bool is_spared;
};

static Status holds_anothers(const char *folder, bool *is_foreign) {
    Ledger ledger;
    TRY(ledger_read(folder, &ledger));
    History history;
    const Status status = history_list(folder, MPI_COMM_SELF, &history);
    Seal seal = {0};
    for (int i = history.count - 1; i >= 0 && status == STATUS_OK; i--)
        if (seal_read(history_path(folder, history.steps[i]).text, &seal) == STATUS_OK) {
            *is_foreign = ledger_is_foreign(&ledger, &seal.tenure);
            break;
        }
    if (history.passed_over > 0) *is_foreign = true;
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
    if (step >= 0)
        TRY(file_share(start.text, path_of("%s/%s", own.text, basename(start.text)).text));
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
        const bool is_own = ledger_is_own(&keeper->ledger, &seal.tenure) &&
                            !file_is_link(path.text) &&
                            history->steps[i] > keeper->ledger.pruned_step;
        const bool is_spared = !is_own || seal.tenure.keep > keeper->keep;
        if (is_own) TRY(enqueue(keeper, history->steps[i], is_spared || seal.permanent));
        left += is_spared && !seal.permanent;
    }
    if (left > 0)
        log_info("Checkpoints that will not be pruned: %d, from another folder, an older Whorl, "
                 "a higher checkpoint.keep or a backup",
                 left);
    return STATUS_OK;
}

Status keeper_open(Keeper *keeper, const char *folder, int keep, int64_t resumed_step) {
    *keeper = (Keeper){.folder = folder, .keep = keep};
    STAILQ_INIT(&keeper->queue);
    TRY(ledger_read(folder, &keeper->ledger));
    // A run that has gone back writes those steps anew.
    if (keeper->ledger.pruned_step > resumed_step) {
        keeper->ledger.pruned_step = resumed_step;
        TRY(keeper_commit(keeper));
    }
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

Tenure keeper_next_tenure(Keeper *keeper, const Seal *earlier) {
    Ledger *ledger = &keeper->ledger;
    ledger->serial = ledger_next_serial(ledger);
    Tenure tenure = {keeper->keep, ledger->folder_inode, ledger->folder_place, ledger->serial};
    if (earlier)
        tenure.keep = ledger_is_own(ledger, &earlier->tenure) ? earlier->tenure.keep : INT64_MAX;
    return tenure;
}

// The user may have put another file in a checkpoint's place since it was written.
static Status remove_if_own(const Keeper *keeper, int64_t step) {
    const Path path = history_path(keeper->folder, step);
    Seal seal;
    const bool is_own = !file_is_link(path.text) && seal_read(path.text, &seal) == STATUS_OK &&
                        ledger_is_own(&keeper->ledger, &seal.tenure);
    return is_own ? file_remove(path.text) : STATUS_OK;
}

Status keeper_add(Keeper *keeper, int64_t step, bool is_permanent) {
    TRY(enqueue(keeper, step, is_permanent));
    while (keeper->count > keeper->keep) {
        const KeptCheckpoint oldest = dequeue(keeper);
        if (!oldest.is_spared) TRY(remove_if_own(keeper, oldest.step));
        keeper->ledger.pruned_step = oldest.step;
    }
    return STATUS_OK;
}

Status keeper_commit(const Keeper *keeper) {
    return ledger_write(keeper->folder, &keeper->ledger);
}
