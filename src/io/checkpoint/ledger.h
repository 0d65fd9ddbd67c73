// What a run folder remembers of its own checkpoints. It lies beside the outputs, so a copy of the
// folder has it as it was then, even if `checkpoints` is a link. Nothing here is collective.
#pragma once

#include "io/checkpoint/seal.h"

typedef struct {
    uint64_t folder_inode, folder_place; // as in a Tenure; they are found afresh, not stored
    int64_t serial;                      // of the last checkpoint written; 0 if there is none
    int64_t pruned_step;                 // pruning is done with the steps up to this one, or -1
} Ledger;

// The folder must exist, but need not have a ledger yet.
Status ledger_read(const char *folder, Ledger *ledger);
Status ledger_write(const char *folder, const Ledger *ledger);

// Higher than any that this folder, or an earlier one in its place, has given out.
int64_t ledger_next_serial(const Ledger *ledger);

// Whether a checkpoint names this folder as its writer, or another. Those of release 0.1 name none.
bool ledger_is_own(const Ledger *ledger, const Tenure *tenure);
bool ledger_is_foreign(const Ledger *ledger, const Tenure *tenure);
