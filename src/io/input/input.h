// Sources of field values: formulas, and arrays in users' files. A source does no work, and
// opens nothing, until it is asked for values.
#pragma once

#include <stdbool.h>

#include "base/memory.h"
#include "base/words.h"
#include "expr/formula.h"
#include "io/input/file_field.h"
#include "solver/field.h"
#include "solver/grid.h"

typedef struct Input Input;

// What one thread keeps between its calls to one input. Each kind has a struct that starts with it.
typedef struct Worker {
    struct Worker *next;
    int thread;
} Worker;

// Each kind has a struct that starts with this, and that is the context of `source`.
struct Input {
    // Gives any region on any rank. For a resampled file these are not the solver's values, but
    // sums of the file's own over each cell of the grid, which serve to tell whether it has
    // changed.
    FieldSource source;
    // Looks for what is wrong without reading the whole field. `time` is NaN if it is unknown.
    Status (*check)(Input *input, double time);
    // Gives back files and memory. The input can still be used, and then takes them again.
    void (*release)(Input *input);
    const Grid *grid;
    int components;
    const char *file; // NULL for formulas
    FieldFormula formula;
    FieldTerm term; // of a file: what the solver takes
    Worker *_Atomic workers;

    // For the owner:
    Input *next;
    const char *lasting_key; // names a file that is still needed after the start; else NULL
};

// `places` start the messages about each component. What the arguments point at must live as long
// as `arena`.
Status input_from_formulas(Arena *arena, const Grid *grid, int components, const Formula *formulas,
                           const char *const *places, Input **created);

Status input_from_file(Arena *arena, const Grid *grid, int components, const FileField *field,
                       const char *place, Input **created);

// For the kinds of input:

// The worker of `thread`, which is made of `size` zero bytes at first. Thread-safe.
Status input_worker(Input *input, int thread, size_t size, void **worker);
// Takes one worker away, for the caller to free. NULL when none is left.
void *input_pop_worker(Input *input);
