// A file that may have another resolution than the grid. The solver's term is resampled by all
// ranks together, and held until the solver has taken it.
#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "io/input/file_input.h"
#include "solver/inputs.h"
#include "solver/inputs/resample.h"

typedef struct {
    Input input;
    Input *stored; // on the file's own grid
    const char *place;
    Block held;        // of the loaded component; empty if the file has the grid's points
    ResampleLoss loss; // of the components so far
} ResampledInput;

static bool have_same_points(const Grid *a, const Grid *b) {
    return memcmp(a->points, b->points, sizeof a->points) == 0;
}

// The file's points that count towards one point of the grid: at least one, and all are used.
static Range share_of(int64_t point, int64_t points, int64_t stored_points) {
    const int64_t begin = point * stored_points / points;
    return (Range){begin, max64(begin + 1, (point + 1) * stored_points / points)};
}

// Adds the file's row (y, z) to the sums of a row of the region. `row` is room for it.
static Status add_row(const ResampledInput *self, int thread, int component, const Region *stored,
                      int64_t stored_points, const Region *region, double *row, double *sums) {
    const FieldSource *source = &self->stored->source;
    TRY(source->fill(source->context, thread, component, stored, 0, row));
    for (int64_t i = 0; i < region->count[0]; i++) {
        const Range xs = share_of(region->start[0] + i, self->input.grid->points[0], stored_points);
        for (int64_t x = xs.begin; x < xs.end; x++)
            sums[i] += row[x - stored->start[0]];
    }
    return STATUS_OK;
}

static Status add_rows(const ResampledInput *self, int thread, int component, const Grid *from,
                       const Region *region, Arena *scratch, double *sums) {
    const int64_t *points = self->input.grid->points, *stored = from->points;
    const int64_t first = share_of(region->start[0], points[0], stored[0]).begin;
    const int64_t end = share_of(region->start[0] + region->count[0] - 1, points[0], stored[0]).end;
    double *row = NULL;
    ALLOCATE(scratch, row, end - first);
    for (int64_t k = 0; k < region->count[2]; k++) {
        const Range zs = share_of(region->start[2] + k, points[2], stored[2]);
        for (int64_t z = zs.begin; z < zs.end; z++)
            for (int64_t j = 0; j < region->count[1]; j++) {
                const Range ys = share_of(region->start[1] + j, points[1], stored[1]);
                for (int64_t y = ys.begin; y < ys.end; y++)
                    TRY(add_row(self, thread, component,
                                &(Region){{first, y, z}, {end - first, 1, 1}}, stored[0], region,
                                row, sums + (k * region->count[1] + j) * region->count[0]));
            }
    }
    return STATUS_OK;
}

// Input.source: at each point of the grid, the sum of the file's values in its cell.
static Status fill_with_sums(void *context, int thread, int component, const Region *region,
                             double time, double *values) {
    const ResampledInput *self = context;
    if (region_size(region) == 0) return STATUS_OK;
    Grid from;
    TRY(file_input_grid(self->stored, component, &from));
    const FieldSource *source = &self->stored->source;
    if (have_same_points(&from, self->input.grid))
        return source->fill(source->context, thread, component, region, time, values);
    memset(values, 0, (size_t)region_size(region) * sizeof *values);
    Arena scratch = {0};
    const Status status = add_rows(self, thread, component, &from, region, &scratch, values);
    arena_free(&scratch);
    return status;
}

static WordList points_text(const Grid *grid) {
    WordList text = {0};
    for (int axis = 0; axis < grid->dims; axis++)
        words_list(&text, " x ", "%" PRId64, grid->points[axis]);
    return text;
}

static void report(const ResampledInput *self, const Grid *from) {
    const ResampleLoss *loss = &self->loss;
    WordList text = {0};
    words_list(&text, "", "%s: resampled from %s to %s points", self->place, points_text(from).text,
               points_text(self->input.grid).text);
    const double part = resample_lost_part(loss);
    if (part > inputs_noticeable)
        log_warning("%s, which dropped the shortest waves, %.3g%% of its variance", text.text,
                    100 * part);
    else
        log_info("%s, which dropped %.2g of its variance", text.text, part);
}

static void unload(void *context) {
    ResampledInput *self = context;
    arena_free(&self->held.arena);
    self->held = (Block){0};
}

static Status load(void *context, int component, const Region *own, MPI_Comm comm) {
    ResampledInput *self = context;
    unload(self);
    if (component == 0) self->loss = (ResampleLoss){0};
    Grid from;
    TRY(status_agree(comm, file_input_grid(self->stored, component, &from)));
    if (have_same_points(&from, self->input.grid)) return STATUS_OK;
    const Resampling job = {&self->stored->source, component, &from, self->input.grid, comm};
    const Status status = resample_field(&job, own, &self->held, &self->loss);
    self->stored->release(self->stored);
    if (status == STATUS_OK && component == self->input.components - 1) report(self, &from);
    return status;
}

static Status fill_loaded(void *context, int thread, int component, const Region *region,
                          double time, double *values) {
    const ResampledInput *self = context;
    const FieldSource *source = &self->stored->source;
    if (!self->held.values)
        return source->fill(source->context, thread, component, region, time, values);
    block_copy_out(&self->held, region, values);
    return STATUS_OK;
}

static Status check(Input *input, double time) {
    Input *stored = ((ResampledInput *)input->source.context)->stored;
    return stored->check(stored, time);
}

static void release(Input *input) {
    ResampledInput *self = input->source.context;
    unload(self);
    self->stored->release(self->stored);
}

Status input_from_file(Arena *arena, const Grid *grid, int components, const FileField *field,
                       const char *place, Input **created) {
    TRY(file_input_create(arena, grid, components, field, place, created));
    if (!field->resample) return STATUS_OK;
    ResampledInput *self = NULL;
    ALLOCATE(arena, self, 1);
    self->input =
        (Input){{fill_with_sums, self}, check, release, grid, components, .file = field->path};
    self->input.term = (FieldTerm){
        TERM_SAMPLED, {fill_loaded, self}, .is_from_file = true, .loader = {load, unload}};
    self->stored = *created;
    self->place = place;
    *created = &self->input;
    return STATUS_OK;
}
