// A region is a few rows of one plane. Plain [z][y][x] data is read just so. In chunks, or with z
// running fastest, those rows are spread over far more of the file, so each thread reads ahead into
// a window. The window grows with what the thread has used, which keeps it below the thread's share
// of the field however many threads and ranks there are.
#include "io/input/file_input.h"

#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"
#include "io/input/dataset_sources.h"
#include "io/input/placement.h"
#include "io/input/user_dataset.h"

enum { LEAST_WINDOW = 1 << 17, MOST_WINDOW = 1 << 23, WINDOWS_PER_GRID = 8 }; // in points

typedef struct {
    bool is_open;
    UserArray array;
    Placement placement;
} Component;

typedef struct {
    Input input;
    FileField field;
    const char *place;
    Component components[3];
} FileInput;

typedef struct {
    Region box;
    Arena arena;
    double *values;            // as they are stored
    int64_t corner, stride[3]; // lead from the box's first point to the others
    int64_t capacity, points_used;
} Window;

typedef struct {
    Worker worker;
    Window windows[3];
} FileWorker;

// Whether `axis` runs faster than `other` in the file.
static bool is_faster(const Component *own, int axis, int other) {
    const int *index = own->placement.indices.of_axis;
    if (index[axis] < 0 || index[other] < 0) return false;
    return own->array.is_column_major ? index[axis] < index[other] : index[axis] > index[other];
}

// The first end of a chunk along `axis` that is not before `point`. Without chunks there is none.
static int64_t chunk_end(const Component *own, int axis, int64_t point) {
    const Placement *placement = &own->placement;
    const int index = placement->indices.of_axis[axis];
    const int64_t chunk = index < 0 ? 0 : own->array.chunk[index];
    if (chunk == 0) return INT64_MAX;
    const int64_t skipped = placement->skipped[axis];
    if (!placement->descends[axis]) return round_up(point + skipped, chunk) - skipped;
    return point + (skipped + placement->grid.points[axis] - point) % chunk;
}

// Stretches `box` along `axis` to at most `reach` points, ending with a chunk where it can.
static void stretch(Region *box, int axis, int64_t reach, const Component *own) {
    const int64_t start = box->start[axis];
    const int64_t end = min64(start + reach, chunk_end(own, axis, start + box->count[axis]));
    box->count[axis] =
        max64(box->count[axis], min64(end, own->placement.grid.points[axis]) - start);
}

static Region box_to_read(const Component *own, const Window *window, const Region *region) {
    const Grid *grid = &own->placement.grid;
    Region box = *region;
    const bool has_rows = !is_faster(own, 1, 0) && !is_faster(own, 2, 0) && !is_faster(own, 2, 1);
    if (has_rows && !own->array.is_scattered) return box;
    const int64_t most = min64(MOST_WINDOW, grid_size(grid) / WINDOWS_PER_GRID);
    const int64_t budget = max64(LEAST_WINDOW, min64(window->points_used / 2, most));
    const int64_t rows = budget / (box.count[0] * box.count[2]);
    if (rows < grid->points[1]) {
        stretch(&box, 1, rows, own);
        return box;
    }
    box.start[1] = 0;
    box.count[1] = grid->points[1];
    stretch(&box, 2, budget / (box.count[0] * box.count[1]), own);
    return box;
}

static Status refuse(const FileInput *self, int component) {
    return FAIL(STATUS_INPUT, "%s: %s %s", self->place,
                user_array_title(&self->field, component).text, status_message());
}

static Status open_array(FileInput *self, int component) {
    Component *own = &self->components[component];
    const Grid *grid = self->input.grid;
    const int components = self->input.components;
    if (user_array_open(&self->field, component, components, grid, &own->array) != STATUS_OK)
        return FAIL(STATUS_INPUT, "%s: %s", self->place, status_message());
    if (placement_find(&own->array, &self->field, component, components, grid, &own->placement) !=
        STATUS_OK)
        return refuse(self, component);
    const int64_t *points = own->placement.grid.points;
    const Region whole = {.count = {points[0], points[1], points[2]}};
    const Slab slab = placement_slab(&own->placement, &own->array, &whole);
    if (dataset_sources_check(&own->array, &slab) != STATUS_OK) return refuse(self, component);
    return STATUS_OK;
}

static Status open_component(FileInput *self, int component) {
    Component *own = &self->components[component];
    if (own->is_open) return STATUS_OK;
    Status status = STATUS_OK;
    H5E_BEGIN_TRY {
        status = open_array(self, component);
    }
    H5E_END_TRY;
    own->is_open = status == STATUS_OK;
    if (!own->is_open) user_array_close(&own->array);
    return status;
}

static void set_box(Window *window, const Component *own, const Region *box) {
    window->box = *box;
    window->corner = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t stride = 1;
        for (int other = 0; other < 3; other++)
            if (is_faster(own, other, axis)) stride *= box->count[other];
        if (own->placement.descends[axis]) window->corner += (box->count[axis] - 1) * stride;
        window->stride[axis] = own->placement.descends[axis] ? -stride : stride;
    }
}

static Status move_window(FileInput *self, int component, Window *window, const Region *region) {
    TRY(open_component(self, component));
    const Component *own = &self->components[component];
    const Region box = box_to_read(own, window, region);
    window->box = (Region){0};
    if (region_size(&box) > window->capacity) {
        arena_free(&window->arena);
        window->capacity = 0;
        ALLOCATE(&window->arena, window->values, region_size(&box));
        window->capacity = region_size(&box);
    }
    const Slab slab = placement_slab(&own->placement, &own->array, &box);
    Status status = STATUS_OK;
    H5E_BEGIN_TRY {
        status = user_array_read(&own->array, &slab, window->values);
    }
    H5E_END_TRY;
    if (status != STATUS_OK) return refuse(self, component);
    set_box(window, own, &box);
    return STATUS_OK;
}

static void copy_out(const Window *window, const Region *region, double *values) {
    const int64_t *stride = window->stride;
    const double *corner = window->values + window->corner;
    for (int axis = 0; axis < 3; axis++)
        corner += (region->start[axis] - window->box.start[axis]) * stride[axis];
    for (int64_t k = 0; k < region->count[2]; k++)
        for (int64_t j = 0; j < region->count[1]; j++)
            for (int64_t i = 0; i < region->count[0]; i++)
                *values++ = corner[i * stride[0] + j * stride[1] + k * stride[2]];
}

static bool is_missing(const Packing *packing, double stored) {
    for (int i = 0; i < packing->mark_count; i++)
        if (stored == packing->marks[i]) return true;
    return false;
}

static Status unpack(const FileInput *self, int component, const Region *region, double *values) {
    const Component *own = &self->components[component];
    const Packing packing = own->array.packing;
    const double scale = self->field.scale;
    for (int64_t i = 0; i < region_size(region); i++) {
        const double stored = values[i];
        const bool wraps = packing.wrap != 0 && (stored < packing.least || stored > packing.most);
        const double number = wraps ? stored + packing.wrap : stored;
        values[i] = (number * packing.scale + packing.offset) * scale;
        if (isfinite(values[i]) && !is_missing(&packing, stored)) continue;
        status_set_message("has %s at %s",
                           isnan(stored) ? "a NaN, which is not finite,"
                           : is_missing(&packing, stored)
                               ? "a missing value (the dataset's fill value or missing_value)"
                               : "a value that is not finite",
                           region_position(&own->placement.grid, region, i).text);
        return refuse(self, component);
    }
    return STATUS_OK;
}

static Status fill(void *context, int thread, int component, const Region *region, double time,
                   double *values) {
    (void)time;
    if (region_size(region) == 0) return STATUS_OK;
    FileInput *self = context;
    void *worker = NULL;
    TRY(input_worker(&self->input, thread, sizeof(FileWorker), &worker));
    Window *window = &((FileWorker *)worker)->windows[component];
    Status status = STATUS_OK;
    if (!region_contains(&window->box, region)) {
#pragma omp critical(hdf5)
        status = move_window(self, component, window, region);
    }
    TRY(status);
    window->points_used += region_size(region);
    copy_out(window, region, values);
    return unpack(self, component, region, values);
}

Status file_input_grid(Input *input, int component, Grid *grid) {
    FileInput *self = input->source.context;
    Status status = STATUS_OK;
#pragma omp critical(hdf5)
    status = open_component(self, component);
    *grid = self->components[component].placement.grid;
    return status;
}

static Status check(Input *input, double time) {
    (void)time;
    const FileInput *self = input->source.context;
    for (int component = 0; component < input->components; component++) {
        TRY(file_input_grid(input, component, &(Grid){0}));
        bool has_gaps = false;
#pragma omp critical(hdf5)
        has_gaps = user_dataset_has_gaps(&self->components[component].array);
        // Only a warning, since a user may have meant the zeros around what was written.
        if (has_gaps)
            log_warning("%s: all or part of %s was never written, and reads as its fill value",
                        self->place, user_array_title(&self->field, component).text);
    }
    return STATUS_OK;
}

static void release(Input *input) {
    FileInput *self = input->source.context;
    for (FileWorker *worker; (worker = input_pop_worker(input)); free(worker))
        for (int component = 0; component < input->components; component++)
            arena_free(&worker->windows[component].arena);
#pragma omp critical(hdf5)
    for (int component = 0; component < input->components; component++) {
        user_array_close(&self->components[component].array);
        self->components[component].is_open = false;
    }
}

Status file_input_create(Arena *arena, const Grid *grid, int components, const FileField *field,
                         const char *place, Input **created) {
    FileInput *self = NULL;
    ALLOCATE(arena, self, 1);
    self->input = (Input){{fill, self}, check, release, grid, components, .file = field->path};
    self->input.term = (FieldTerm){TERM_SAMPLED, self->input.source, .is_from_file = true};
    self->field = *field;
    self->place = place;
    *created = &self->input;
    return STATUS_OK;
}
