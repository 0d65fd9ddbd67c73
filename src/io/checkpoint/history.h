// The checkpoints of one run: checkpoints/step-000000123.h5 in its `folder`.
#pragma once

#include "io/checkpoint/checkpoint.h"

Path history_home(const char *folder);
Path history_path(const char *folder, int64_t step);
// Whether the last part of `path` is a checkpoint's name.
bool history_is_name(const char *path);

typedef struct {
    int count;
    int64_t *steps;  // rising
    int passed_over; // checkpoints that are not this run's, and so not listed; on rank 0
    Arena arena;
} History;

// Collective. If the folder is a copy whose `checkpoints` still links to the original's, what the
// original has written since is passed over. Free the arena whatever the outcome.
Status history_list(const char *folder, MPI_Comm comm, History *history);

// Collective, and changes nothing. Opens the newest sound checkpoint, and warns of each damaged
// one on the way. Having none at all is not a failure; having only damaged ones is.
Status history_open_newest(const char *folder, MPI_Comm comm, Checkpoint *checkpoint, bool *found);

// Collective. Opens what initial.from names: a checkpoint, or the folder of a finished run.
Status history_open_parent(const char *path, MPI_Comm comm, Checkpoint *parent);
// Its failure for a folder whose run is under way.
Status history_refuse_unfinished(const char *folder, const Checkpoint *newest);

// These are for one rank to call.

// Those that history_list passes over count too.
Status history_count(const char *folder, int *count);
// Makes the folder, removes half-written files, and sets aside every checkpoint after `step`.
Status history_roll_back(const char *folder, int64_t step);
// Removes them all, oldest first.
Status history_clear(const char *folder);
