// A case file, read, checked and with its defaults filled in. docs/case-keys.md defines each key.
#pragma once

#include "fft/options.h"
#include "solver/sample.h"
#include "solver/settings.h"

typedef enum { EQUATION_NAVIER_STOKES, EQUATION_POISSON } Equation;

// Never due if both `every` and `steps` are 0.
typedef struct {
    double every;
    int64_t steps;
    double start; // a time; -infinity if none was given
} Schedule;

// One dataset of a snapshot: `fields: [velocity]` makes u, v and w.
typedef struct {
    char name[NAME_SIZE];
    Quantity quantity;
} SnapshotField;

typedef struct {
    char name[NAME_SIZE]; // of its folder
    Schedule schedule;
    int field_count;
    SnapshotField *fields;
    int64_t points[3];
    int plane_axis;      // -1 for the whole box
    int64_t plane_index; // among `points`
    Precision precision;
} SnapshotStream;

typedef struct {
    const char *directory;
    Schedule series, spectra, statistics;
    int stream_count;
    SnapshotStream *streams;
} OutputSettings;

typedef struct {
    double walltime; // seconds between checkpoints, or 0 if `schedule` decides
    Schedule schedule;
    int keep;
    double keep_every; // 0 for none
} CheckpointSettings;

typedef struct {
    const char *name, *title;
    Equation equation;
    FlowSettings flow;       // EQUATION_NAVIER_STOKES
    PoissonSettings poisson; // EQUATION_POISSON
    const char *from;        // initial.from, or NULL
    double start_time;       // initial.time, or NaN
    double end_time;
    OutputSettings output;
    CheckpointSettings checkpoint;
    double walltime; // run.walltime in seconds; 0 for none
    FftOptions fft;  // threads is run.threads, with 0 for auto
    struct CaseStore *store;
} Case;

// A case as the command line gives it.
typedef struct {
    const char *path; // a YAML file, or a folder that holds case.yaml
    int assignment_count;
    const char *const *assignments; // each --set KEY=VALUE
    const char *directory;          // -o, or NULL
    const char *from;               // --from, or NULL
} CaseRequest;

// Collective: rank 0 reads the file, and every rank gets the same case or the same failure. The
// files of forces and of Poisson's fields are read through once, for the checksums that
// case_check_resume compares. Those under `initial` are not opened until their sources are asked
// for values.
Status case_load(const CaseRequest *request, MPI_Comm comm, Case **loaded);
void case_destroy(Case *job); // accepts NULL

// Not collective, and allocates no grid. Checks that each file and dataset that the fields name is
// there with the grid's shape, and that formulas are finite at a sample of the grid's points. Not
// for a resumed run, whose initial files may be gone.
Status case_check_inputs(const Case *job);

// Closes the files, and frees the buffers, that sampling the fields has left. Call it once the
// initial fields are in. A field that is sampled later takes them again.
void case_release_inputs(const Case *job);

// The case in force as YAML that runs as it is, from any folder. The case owns the text.
const char *case_settings_text(const Case *job);

// The files that the case's fields read, ending with NULL.
const char *const *case_input_files(const Case *job);

// The file of each field under `initial` that has one, by index from 0, and then NULL.
const char *case_initial_file(const Case *job, int index);
// Collective. Reads that field through, for a checksum of its values.
Status case_sum_initial_file(const Case *job, int index, MPI_Comm comm, uint64_t *checksum);

// Checks that this case may continue a run whose case_settings_text was `earlier`. Logs each
// permitted change; refuses any other, naming the keys and the way to branch.
Status case_check_resume(const Case *job, const char *earlier);

// initial.time, or else the parent's, or without a parent 0.
double case_start_time(const Case *job, double parent_time);
