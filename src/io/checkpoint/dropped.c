#include "io/checkpoint/dropped.h"

#include <fcntl.h>
#include <float.h>
#include <string.h>

#include "base/exact_sum.h"
#include "base/log.h"
#include "base/words.h"
#include "solver/inputs.h"

// A field's mean square, in the parts that its mean, the other kept modes and the rest hold.
enum { PART_MEAN, PART_KEPT, PART_DROPPED, PARTS };

typedef struct {
    const Checkpoint *parent;
    ModeSet kept;
    File file;
    void *piece; // whole lines, as the file holds them
    int64_t piece_lines;
    ExactSum sums[PARTS];
} Tally;

static const char *name_of(const CheckpointArray *array) {
    return array->dataset.name + strlen(CHECKPOINT_MODES);
}

// How many places of the line (x, middle) are kept.
static int64_t kept_places(const ModeSet *kept, int64_t x, int64_t middle) {
    return modes_within(modes_reach(kept, AXIS_SLOW, (int64_t[3]){x, mode_at(middle)}));
}

static void add_line(Tally *tally, const CheckpointArray *array, int64_t line, const void *values) {
    const int64_t *shape = array->dataset.shape, x = line / shape[1];
    const int64_t kept = kept_places(&tally->kept, x, line % shape[1]);
    const bool single = array->dataset.element == ELEMENT_COMPLEX_FLOAT;
    double parts[PARTS] = {0};
    for (int64_t i = 0; i < 2 * shape[2]; i++) {
        const double value = single ? ((const float *)values)[i] : ((const double *)values)[i];
        parts[i >= 2 * kept        ? PART_DROPPED
              : line == 0 && i < 2 ? PART_MEAN
                                   : PART_KEPT] += value * value;
    }
    // Modes with kx > 0 stand for their conjugates too.
    for (int part = 0; part < PARTS; part++)
        exact_sum_add(&tally->sums[part], (x > 0 ? 2 : 1) * parts[part]);
}

// Adds this rank's share of an array's lines.
static Status add_array(Tally *tally, const CheckpointArray *array) {
    MPI_Comm comm = tally->parent->comm;
    const int64_t *shape = array->dataset.shape, bytes = tally->parent->facts.seal.line_bytes;
    const Range lines =
        range_share((Range){0, shape[0] * shape[1]}, 1, ranks_index(comm), ranks_count(comm));
    for (int64_t first = lines.begin; first < lines.end; first += tally->piece_lines) {
        const int64_t count = min64(tally->piece_lines, lines.end - first);
        TRY(file_read(&tally->file, array->offset + first * bytes, tally->piece, count * bytes));
        for (int64_t i = 0; i < count; i++)
            add_line(tally, array, first + i, (const char *)tally->piece + i * bytes);
    }
    return STATUS_OK;
}

static Status add_arrays(Tally *tally, const CheckpointArray *const *arrays, int count,
                         Arena *arena) {
    const int64_t line_bytes = tally->parent->facts.seal.line_bytes;
    tally->piece_lines = divide_up(PIECE_BYTES, line_bytes);
    tally->piece = arena_allocate(arena, tally->piece_lines, (size_t)line_bytes);
    if (!tally->piece) return STATUS_MACHINE;
    TRY(file_open(&tally->file, tally->parent->path.text, O_RDONLY));
    for (int i = 0; i < count; i++)
        TRY(add_array(tally, arrays[i]));
    return STATUS_OK;
}

static void warn_of_parts(const char *name, const double parts[PARTS], double epsilon) {
    const double dropped = parts[PART_DROPPED], variance = parts[PART_KEPT] + dropped;
    const double square = variance + parts[PART_MEAN];
    if (dropped <= inputs_noticeable * variance + 100 * epsilon * epsilon * square) return;
    WordList share = {0};
    words_list(&share, "", "%.3g%% of the mean square", 100 * dropped / square);
    if (variance < 0.99 * square)
        words_list(&share, " and ", "%.3g%% of the variance", 100 * dropped / variance);
    log_warning(
        "initial.from: this grid keeps fewer modes than the parent's, which removed %s of %s",
        share.text, name);
}

// `arrays` are the components of one field.
static Status warn_of_modes(const Checkpoint *parent, const ModeSet *kept, const char *name,
                            const CheckpointArray *const *arrays, int count) {
    const Dataset *first = &arrays[0]->dataset;
    if (kept_places(kept, first->shape[0] - 1, first->shape[1] - 1) >= first->shape[2])
        return STATUS_OK;
    Tally tally = {.parent = parent, .kept = *kept};
    Arena arena = {0};
    const Status status = file_close(&tally.file, add_arrays(&tally, arrays, count, &arena));
    arena_free(&arena);
    TRY(status_agree(parent->comm, status));
    double parts[PARTS];
    exact_sum_totals(parent->comm, tally.sums, 1, PARTS, PARTS, parts);
    warn_of_parts(name, parts, first->element == ELEMENT_COMPLEX_FLOAT ? FLT_EPSILON : DBL_EPSILON);
    return STATUS_OK;
}

static bool evolves(const Flow *flow, const char *name) {
    for (int array = 0; array < flow_evolved_array_count(flow); array++)
        if (strcmp(name, flow_array_name(flow, array)) == 0) return true;
    return false;
}

// The velocity or the magnetic field for their components, and else the array's own name.
static const char *field_of(const CheckpointArray *array, int64_t dims) {
    static const char *const components[][3] = {{"u", "v", "w"}, {"bx", "by", "bz"}};
    for (int v = 0; v < COUNT_OF(components); v++)
        for (int c = 0; c < min64(dims, 3); c++)
            if (strcmp(name_of(array), components[v][c]) == 0) return v ? "magnetic" : "velocity";
    return name_of(array);
}

// Lists the arrays of the field that has the parent's array `index`. Returns how many there are.
static int list_components(const Checkpoint *parent, int index, const CheckpointArray *arrays[3]) {
    const char *field = field_of(&parent->arrays[index], parent->facts.dims);
    int count = 0;
    for (int i = 0; i < parent->facts.array_count && count < 3; i++)
        if (strcmp(field_of(&parent->arrays[i], parent->facts.dims), field) == 0)
            arrays[count++] = &parent->arrays[i];
    return count;
}

Status dropped_warn(const Checkpoint *parent, const Flow *flow) {
    const ModeSet kept = inputs_kept_modes(flow);
    for (int i = 0; i < parent->facts.array_count; i++) {
        const CheckpointArray *arrays[3] = {0};
        const int count = list_components(parent, i, arrays);
        if (count == 0 || arrays[0] != &parent->arrays[i]) continue;
        const char *field = field_of(arrays[0], parent->facts.dims);
        if (evolves(flow, name_of(arrays[0])))
            TRY(warn_of_modes(parent, &kept, field, arrays, count));
        else if (strchr(field, '.')) // a random force's noise, which a branch draws afresh
            log_info("The parent's %s is left behind", field);
        else
            log_warning(
                "initial.from: the parent's field %s is left behind, as this case's physics "
                "has none of that name",
                field);
    }
    return STATUS_OK;
}
