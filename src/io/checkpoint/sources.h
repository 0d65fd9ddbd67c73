// What a run started from, so that a later job can tell if that has been replaced. A source that is
// gone does not count as replaced, and nor does a parent that has only been extended or pruned.
#pragma once

#include "base/words.h"
#include "io/case/case.h"
#include "io/checkpoint/checkpoint.h"

// Collective. Notes the initial files and the parent, which may be NULL, in a new run's record.
Status sources_note(const Case *job, const Checkpoint *parent, MPI_Comm comm, Record *record);

// Collective. Lists, on rank 0, those that have been replaced since they were noted.
WordList sources_list_replaced(const Case *job, const Checkpoint *resumed);

// For a run that is about to be extended. Notes the end that it had, by which its branches will
// still know it once that checkpoint has been pruned.
Status sources_note_end(Checkpoint *finished);
