// What a kind of output must provide. outputs.c lists the kinds and decides when each is due.
#pragma once

#include "io/output/outputs.h"
#include "io/output/schedule.h"
#include "solver/state.h"

// How far an output had got. A checkpoint holds one for each.
typedef struct {
    int64_t step; // of the state last written; -1 before the first
    int64_t size; // in the kind's own measure
    int64_t hash; // by which the kind knows its file again
} Mark;

typedef struct Output Output;

typedef struct {
    // Every rank calls this first, and it touches no file. Sets `state`.
    Status (*create)(Output *output, Arena *arena);
    // Rank 0: makes the files what they were at the mark, or begins them.
    Status (*roll_back)(Output *output);
    // Collective: adds the present state, and updates the mark's size and hash.
    Status (*write)(Output *output);
    // Rank 0: makes all that was written last through a crash.
    Status (*sync)(Output *output);
    void (*destroy)(Output *output);
} OutputKind;

struct Output {
    const OutputKind *kind;
    const OutputContext *context;
    char name[NAME_SIZE + 8];     // of its file or folder
    const SnapshotStream *stream; // snapshots only
    void *state;
    SavedItem memory; // doubles that are saved with the mark, if `create` names any
    Mark mark;
    int64_t final_size; // the mark's size if it counted the outputs of an end at this state
    bool keeps_final; // the mark counts the unscheduled output of the run's end
    Alarm alarm;
    double seconds;
};

// Renames a file that is in an output's way, and warns that it `did` something.
Status output_set_aside(const char *path, const char *did);

extern const OutputKind series_kind, spectra_kind, statistics_kind, snapshots_kind;

#define SERIES_FILE "series.csv"
#define SERIES_LEADING_COLUMNS "step,time,dt"
#define SPECTRA_FILE "spectra.csv"
#define SPECTRA_LEADING_COLUMNS "time,k"
#define STATISTICS_FILE "statistics.h5"

// The names of the streams that Whorl has written in `folder`.
Status snapshots_list_streams(const char *folder, Arena *arena, Listing *streams);
// The names of one stream's files, in order.
Status snapshots_list(const char *folder, const char *stream, Arena *arena, Listing *files);
// Removes what Whorl wrote of one stream.
Status snapshots_clear(const char *folder, const char *stream);
// From the output folder.
Path snapshots_name(const char *stream, int64_t number);
// Whether Whorl wrote that file under that very name. Copies, and what other programs derive from a
// snapshot, bear its attributes too.
bool snapshots_owns(const char *folder, const char *stream, int64_t number);
Path snapshots_index_path(const char *folder, const char *stream);
