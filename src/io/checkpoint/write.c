#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "io/checkpoint/checkpoint.h"
#include "io/file/shared_file.h"

typedef struct {
    const CheckpointSource *source;
    MPI_Comm comm;
    Dataset *arrays;
    double *block;
    Seal seal;
} Writer;

static Dataset array_of(const Flow *flow, int array) {
    const bool single = flow_options(flow)->precision == PRECISION_SINGLE;
    Dataset dataset = {.element = single ? ELEMENT_COMPLEX_FLOAT : ELEMENT_COMPLEX_DOUBLE,
                       .rank = 3};
    snprintf(dataset.name, sizeof dataset.name, CHECKPOINT_MODES "%s",
             flow_array_name(flow, array));
    flow_array_shape(flow, dataset.shape);
    return dataset;
}

int64_t checkpoint_bytes(const Flow *flow) {
    const Dataset first = array_of(flow, 0);
    return flow_array_count(flow) * dataset_bytes(&first);
}

double *checkpoint_block_buffer(const Flow *flow, Arena *arena) {
    int64_t modes = 0;
    for (int64_t i = 0; i < flow_block_count(flow); i++) {
        const ModeBlock block = flow_block(flow, i);
        modes = max64(modes, block.count[0] * block.count[1] * block.count[2]);
    }
    return arena_allocate(arena, 2 * modes, sizeof(double));
}

static void describe(void *context, HdfFile *file) {
    const CheckpointSource *source = ((const Writer *)context)->source;
    const Clock *clock = flow_clock(source->flow);
    const Grid *grid = source->grid;
    const int64_t version = CHECKPOINT_FORMAT_VERSION, finished = source->finished;
    hdf_set_numbers(file, "format_version", ELEMENT_INT64, 1, &version);
    hdf_set_numbers(file, "time", ELEMENT_DOUBLE, 1, &clock->time);
    hdf_set_numbers(file, "step", ELEMENT_INT64, 1, &clock->step);
    hdf_set_numbers(file, "finished", ELEMENT_INT64, 1, &finished);
    hdf_set_numbers(file, "dims", ELEMENT_INT64, 1, &(int64_t){grid->dims});
    hdf_set_numbers(file, "points", ELEMENT_INT64, grid->dims, grid->points);
    hdf_set_numbers(file, "length", ELEMENT_DOUBLE, grid->dims, grid->length);
    hdf_set_numbers(file, "origin", ELEMENT_DOUBLE, grid->dims, grid->origin);
    record_write(source->record, file);
}

static Status write_block(Writer *writer, const SharedFile *shared, int array, int64_t index) {
    const Dataset *dataset = &writer->arrays[array];
    const ModeBlock block = flow_block(writer->source->flow, index);
    const int64_t line_bytes = writer->seal.line_bytes, count = block.count[1];
    flow_get_modes(writer->source->flow, array, index, writer->block);
    if (dataset->element == ELEMENT_COMPLEX_FLOAT)
        narrow_to_floats(writer->block, 2 * block.count[0] * count * block.count[2]);
    for (int64_t i = 0; i < block.count[0]; i++) {
        const char *lines = (const char *)writer->block + i * count * line_bytes;
        const int64_t plane = array * dataset->shape[0] + block.start[0] + i;
        const int64_t first = plane * dataset->shape[1] + block.start[1];
        writer->seal.data_checksum += seal_hash_lines(lines, first, count, line_bytes);
        TRY(shared_file_put(shared, first * line_bytes, lines, count * line_bytes));
    }
    return STATUS_OK;
}

static Status fill(void *context, const SharedFile *shared) {
    Writer *writer = context;
    const Flow *flow = writer->source->flow;
    Status status = STATUS_OK;
    for (int array = 0; array < flow_array_count(flow); array++)
        for (int64_t i = 0; i < flow_block_count(flow) && status == STATUS_OK; i++)
            status = write_block(writer, shared, array, i);
    MPI_Allreduce(MPI_IN_PLACE, &writer->seal.data_checksum, 1, MPI_UINT64_T, MPI_SUM,
                  writer->comm);
    return status;
}

static Status finish(void *context, const SharedFile *shared) {
    Writer *writer = context;
    writer->seal.data_offset = shared->data_offset;
    return seal_write(&writer->seal, &shared->file);
}

static Status prepare(Writer *writer, Arena *arena) {
    Flow *flow = writer->source->flow;
    for (int i = 0; i < flow_item_count(); i++) {
        const SavedItem item = flow_item(flow, i);
        TRY(record_put(writer->source->record, path_of(CHECKPOINT_FLOW "%s", item.name).text,
                       checkpoint_element(item.type), item.count, item.values));
    }
    ALLOCATE(arena, writer->arrays, flow_array_count(flow));
    for (int array = 0; array < flow_array_count(flow); array++)
        writer->arrays[array] = array_of(flow, array);
    writer->seal.data_bytes = checkpoint_bytes(flow);
    writer->seal.line_bytes = writer->arrays->shape[2] * element_bytes(writer->arrays->element);
    writer->seal.permanent = writer->source->permanent;
    writer->seal.tenure = writer->source->tenure;
    writer->block = checkpoint_block_buffer(flow, arena);
    return writer->block ? STATUS_OK : STATUS_MACHINE;
}

Status checkpoint_write(const char *path, const CheckpointSource *source, MPI_Comm comm) {
    TRY(flow_check_health(source->flow));
    Arena arena = {0};
    Writer writer = {.source = source, .comm = comm};
    Status status = status_agree(comm, prepare(&writer, &arena));
    const SharedFilePlan plan = {.path = path,
                                 .user_block = SEAL_BYTES,
                                 .provenance = &source->provenance,
                                 .array_count = flow_array_count(source->flow),
                                 .arrays = writer.arrays,
                                 .describe = describe,
                                 .fill = fill,
                                 .finish = finish,
                                 .context = &writer};
    if (status == STATUS_OK) status = shared_file_write(&plan, comm);
    arena_free(&arena);
    return status;
}
