// Which of a folder's checkpoints a run may remove. For rank 0 alone.
//
// A checkpoint's seal names the run folder that wrote it, and the checkpoint.keep in force then. A
// run prunes only those of its own folder, and none that a higher setting has kept. Pruning deals
// with each step once, so a checkpoint that the user puts back stays.
#pragma once

#include <sys/queue.h>

#include "io/checkpoint/ledger.h"

typedef struct KeptCheckpoint KeptCheckpoint;

// Start from {0}.
typedef struct {
    const char *folder;
    Ledger ledger;
    int keep;
    STAILQ_HEAD(, KeptCheckpoint) queue; // its newest, oldest first
    int64_t count;
} Keeper;

// If `checkpoints` is a link to those of another run, as after `cp -a`, points it at a new folder
// among them. That gets the checkpoint of `step`, unless `step` is negative.
Status keeper_separate(const char *folder, int64_t step);

// Finds the run's own checkpoints, in a folder that exists. `resumed_step` is negative for a new
// run. Free the keeper whatever the outcome.
Status keeper_open(Keeper *keeper, const char *folder, int keep, int64_t resumed_step);
void keeper_free(Keeper *keeper);

// The tenure for the next checkpoint. If that is an earlier one written again, `earlier` is its
// seal, and otherwise NULL.
Tenure keeper_next_tenure(Keeper *keeper, const Seal *earlier);

// Call once a new checkpoint is whole. Removes those that it makes too many.
Status keeper_add(Keeper *keeper, int64_t step, bool is_permanent);
// Call after every checkpoint, new or written again, and after keeper_add.
Status keeper_commit(const Keeper *keeper);
