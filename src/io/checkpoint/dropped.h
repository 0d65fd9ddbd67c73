// What a branch cannot take over from its parent.
#pragma once

#include "io/checkpoint/checkpoint.h"

// Collective. Warns of the parent's fields that `flow` lacks, and of each field that has a
// noticeable part in modes that `flow` does not keep. That may read the parent's modes once more.
Status dropped_warn(const Checkpoint *parent, const Flow *flow);
