// One checkpoint file: the whole state of a run, in a form that does not depend on ranks or
// threads. docs/checkpoints.md gives the format. Functions that return a Status are collective.
#pragma once

#include "io/checkpoint/record.h"
#include "io/checkpoint/seal.h"
#include "solver/state.h"

enum { CHECKPOINT_FORMAT_VERSION = 1 };

// The group of the arrays, and the prefix of the flow's items in the record.
#define CHECKPOINT_MODES "modes/"
#define CHECKPOINT_FLOW "flow/"

typedef struct {
    Flow *flow;
    const Grid *grid;
    Record *record; // gains the flow's items; only rank 0's is written
    Provenance provenance;
    bool finished;  // the run has reached its end
    bool permanent; // pruning must spare it
    Tenure tenure;
} CheckpointSource;

// Refuses a state that is not finite. A failure leaves any earlier file at `path` as it was.
Status checkpoint_write(const char *path, const CheckpointSource *source, MPI_Comm comm);

// The size of a checkpoint's modes, which is nearly all of it.
int64_t checkpoint_bytes(const Flow *flow);

// What a checkpoint says about itself.
typedef struct {
    Seal seal;
    int64_t format_version, step, finished;
    double time;
    int64_t dims, points[3];
    double length[3], origin[3];
    int array_count;
} CheckpointFacts;

typedef struct {
    Dataset dataset;
    int64_t offset;
} CheckpointArray;

typedef struct {
    MPI_Comm comm;
    Path path;
    bool damaged; // why checkpoint_open failed, if it did so with STATUS_INPUT
    CheckpointFacts facts;
    CheckpointArray *arrays;
    Provenance provenance; // on rank 0
    Record record;
    Arena arena;
} Checkpoint;

// Verifies every byte, and reads all but the modes. A damaged file, or one of a newer format, is
// STATUS_INPUT. Close it whatever the outcome.
Status checkpoint_open(const char *path, MPI_Comm comm, Checkpoint *checkpoint);
void checkpoint_close(Checkpoint *checkpoint); // accepts {0}

// Not collective, and verifies nothing. 0 for a file that does not say.
int64_t checkpoint_format_version(const char *path);

// Not collective. As checkpoint_open, with the metadata verified but not the modes.
Status checkpoint_peek(const char *path, Checkpoint *checkpoint);

// Not collective. The facts alone, likewise.
Status checkpoint_read_facts(const char *path, CheckpointFacts *facts);

// Puts a new flow with the same settings in the state that the checkpoint holds.
Status checkpoint_resume(const Checkpoint *checkpoint, Flow *flow, const Grid *grid);

// Not collective. Refuses a parent with another box, or with a field that `settings` also sets.
Status checkpoint_check_parent(const Checkpoint *parent, const FlowSettings *settings);

// Gives a new flow the fields that it shares with `parent`, at any resolution and origin.
// flow_start comes next.
Status checkpoint_branch(const Checkpoint *parent, Flow *flow, const Grid *grid);

static inline Element checkpoint_element(SavedType type) {
    return type == SAVED_INT64 ? ELEMENT_INT64 : ELEMENT_DOUBLE;
}

// Not collective. Room for the largest of this rank's blocks; NULL if there is none to be had.
double *checkpoint_block_buffer(const Flow *flow, Arena *arena);
