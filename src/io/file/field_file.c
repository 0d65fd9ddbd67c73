#include "io/file/field_file.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "io/file/shared_file.h"

// Of a thread's values for one write.
enum { GATHER_BYTES = 2 << 20 };

// Values that follow one another in the file, from its value number `first`.
typedef struct {
    alignas(64) char *bytes;
    int64_t first, count;
} Gather;

typedef struct {
    const FieldFilePlan *plan;
    MPI_Comm comm;
    Region kept;
    Dataset *fields;
    double *coordinates;
    Gather *gathers; // by thread
    int64_t capacity, value_bytes;
    const SharedFile *shared;
    int64_t field_start; // the file's value number of the field being written
} Writer;

static void describe(void *context, HdfFile *file) {
    const Writer *writer = context;
    const Grid *grid = &writer->plan->grid;
    double origin[3] = {0, 0, 0}, spacing[3] = {1, 1, 1};
    for (int axis = 0; axis < grid->dims; axis++) {
        Dataset scale = {.element = ELEMENT_DOUBLE, .rank = 1, .shape = {writer->kept.count[axis]}};
        scale.name[0] = (char)('x' + axis);
        for (int64_t i = 0; i < scale.shape[0]; i++)
            writer->coordinates[i] = grid_coordinate(grid, axis, writer->kept.start[axis] + i);
        hdf_add(file, &scale, writer->coordinates);
        for (int field = 0; field < writer->plan->field_count; field++)
            hdf_attach_scale(file, writer->fields[field].name, grid->dims - 1 - axis, scale.name);
        origin[axis] = writer->coordinates[0];
        spacing[axis] = grid_spacing(grid, axis);
    }
    hdf_set_numbers(file, "origin", ELEMENT_DOUBLE, 3, origin);
    hdf_set_numbers(file, "spacing", ELEMENT_DOUBLE, 3, spacing);
    writer->plan->annotate(writer->plan->context, file);
}

static Status flush(const Writer *writer, Gather *gather) {
    const int64_t bytes = gather->count * writer->value_bytes;
    gather->count = 0;
    return shared_file_put(writer->shared, gather->first * writer->value_bytes, gather->bytes,
                           bytes);
}

static Status gather_row(const Writer *writer, Gather *gather, int64_t first, const double *values,
                         int64_t count) {
    if (first != gather->first + gather->count || gather->count + count > writer->capacity) {
        TRY(flush(writer, gather));
        gather->first = first;
    }
    void *end = gather->bytes + gather->count * writer->value_bytes;
    if (writer->plan->precision == PRECISION_DOUBLE)
        memcpy(end, values, (size_t)count * sizeof *values);
    else
        for (int64_t i = 0; i < count; i++)
            ((float *)end)[i] = (float)values[i];
    gather->count += count;
    return STATUS_OK;
}

static int64_t index_in(const Region *box, int64_t x, int64_t y, int64_t z) {
    return ((z - box->start[2]) * box->count[1] + y - box->start[1]) * box->count[0] + x -
           box->start[0];
}

static Status take(void *context, int thread, const Region *region, const double *values) {
    const Writer *writer = context;
    const Region *kept = &writer->kept;
    Range both[3];
    for (int axis = 0; axis < 3; axis++) {
        both[axis] = (Range){max64(region->start[axis], kept->start[axis]),
                             min64(region->start[axis] + region->count[axis],
                                   kept->start[axis] + kept->count[axis])};
        if (range_size(both[axis]) <= 0) return STATUS_OK;
    }
    for (int64_t z = both[2].begin; z < both[2].end; z++)
        for (int64_t y = both[1].begin; y < both[1].end; y++)
            for (int64_t x = both[0].begin; x < both[0].end; x += writer->capacity)
                TRY(gather_row(
                    writer, &writer->gathers[thread], writer->field_start + index_in(kept, x, y, z),
                    values + index_in(region, x, y, z), min64(both[0].end - x, writer->capacity)));
    return STATUS_OK;
}

static Status fill(void *context, const SharedFile *shared) {
    Writer *writer = context;
    const FieldFilePlan *plan = writer->plan;
    writer->shared = shared;
    for (int field = 0; field < plan->field_count; field++) {
        writer->field_start = field * dataset_count(writer->fields);
        TRY(plan->produce(plan->context, field, &(FieldSink){take, writer}));
    }
    for (int thread = 0; thread < plan->threads; thread++)
        TRY(flush(writer, &writer->gathers[thread]));
    return STATUS_OK;
}

static Status prepare(Writer *writer, Arena *arena) {
    const FieldFilePlan *plan = writer->plan;
    int64_t *count = writer->kept.count;
    Dataset dataset = {.element =
                           plan->precision == PRECISION_SINGLE ? ELEMENT_FLOAT : ELEMENT_DOUBLE,
                       .rank = plan->grid.dims};
    for (int axis = 0; axis < 3; axis++) {
        writer->kept.start[axis] = axis == plan->plane_axis ? plan->plane_index : 0;
        count[axis] = axis == plan->plane_axis ? 1 : plan->grid.points[axis];
        if (axis < dataset.rank) dataset.shape[dataset.rank - 1 - axis] = count[axis];
    }
    ALLOCATE(arena, writer->fields, plan->field_count);
    for (int field = 0; field < plan->field_count; field++) {
        snprintf(dataset.name, sizeof dataset.name, "%s", plan->name(plan->context, field));
        writer->fields[field] = dataset;
    }
    ALLOCATE(arena, writer->coordinates, max64(count[0], max64(count[1], count[2])));

    writer->value_bytes = element_bytes(dataset.element);
    const int64_t share = dataset_count(&dataset) / ranks_count(writer->comm) / plan->threads;
    writer->capacity = min64(max64(count[0], share), GATHER_BYTES / writer->value_bytes);
    ALLOCATE(arena, writer->gathers, plan->threads);
    for (int thread = 0; thread < plan->threads; thread++)
        ALLOCATE(arena, writer->gathers[thread].bytes, writer->capacity * writer->value_bytes);
    return STATUS_OK;
}

Status field_file_write(const FieldFilePlan *plan, MPI_Comm comm) {
    Arena arena = {0};
    Writer writer = {.plan = plan, .comm = comm};
    Status status = status_agree(comm, prepare(&writer, &arena));
    const SharedFilePlan file = {.path = plan->path,
                                 .provenance = plan->provenance,
                                 .array_count = plan->field_count,
                                 .arrays = writer.fields,
                                 .describe = describe,
                                 .fill = fill,
                                 .context = &writer};
    if (status == STATUS_OK) status = shared_file_write(&file, comm);
    arena_free(&arena);
    return status;
}
