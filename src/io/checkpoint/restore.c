// From a checkpoint into a flow. The arrays of a coarser grid are a corner of a finer grid's, so
// one reader serves for resuming and for a branch at any resolution.
#include <fcntl.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/dropped.h"

typedef struct {
    const Checkpoint *checkpoint;
    Flow *flow;
    File file;
    double *block;
    void *piece; // whole lines, as the file holds them
    int64_t piece_lines;
    double turn[3]; // the phase that a moved origin gives mode 1 of each index
} Reader;

static const char *name_of(const CheckpointArray *array) {
    return array->dataset.name + strlen(CHECKPOINT_MODES);
}

static const CheckpointArray *find_array(const Checkpoint *checkpoint, const char *name) {
    for (int i = 0; i < checkpoint->facts.array_count; i++)
        if (strcmp(name_of(&checkpoint->arrays[i]), name) == 0) return &checkpoint->arrays[i];
    return NULL;
}

// Reads `lines` of plane `x` into lines of `length` modes at `to`.
static Status read_lines(const Reader *reader, const CheckpointArray *array, int64_t x, Range lines,
                         int64_t length, double *to) {
    const int64_t *shape = array->dataset.shape;
    const int64_t line_bytes = reader->checkpoint->facts.seal.line_bytes;
    const bool single = array->dataset.element == ELEMENT_COMPLEX_FLOAT;
    for (int64_t first = lines.begin; first < lines.end; first += reader->piece_lines) {
        const int64_t count = min64(reader->piece_lines, lines.end - first);
        TRY(file_read(&reader->file, array->offset + (x * shape[1] + first) * line_bytes,
                      reader->piece, count * line_bytes));
        for (int64_t line = 0; line < count; line++, to += 2 * length)
            for (int64_t i = 0, at = 2 * line * shape[2]; i < 2 * min64(length, shape[2]); i++)
                to[i] = single ? ((const float *)reader->piece)[at + i]
                               : ((const double *)reader->piece)[at + i];
    }
    return STATUS_OK;
}

static double signed_mode(int64_t index) {
    const int64_t size = (index + 1) / 2;
    return (double)(index % 2 ? size : -size);
}

static void move_origin(const Reader *reader, const ModeBlock *block) {
    const double *turn = reader->turn;
    if (turn[0] == 0 && turn[1] == 0 && turn[2] == 0) return;
    double *mode = reader->block;
    for (int64_t x = block->start[0]; x < block->start[0] + block->count[0]; x++)
        for (int64_t y = block->start[1]; y < block->start[1] + block->count[1]; y++)
            for (int64_t z = 0; z < block->count[2]; z++, mode += 2) {
                const double phase =
                    turn[0] * (double)x + turn[1] * signed_mode(y) + turn[2] * signed_mode(z);
                const double real = mode[0], imaginary = mode[1];
                mode[0] = real * cos(phase) - imaginary * sin(phase);
                mode[1] = real * sin(phase) + imaginary * cos(phase);
            }
}

static Status read_array(const Reader *reader, const CheckpointArray *stored, int array) {
    const int64_t *shape = stored->dataset.shape;
    for (int64_t index = 0; index < flow_block_count(reader->flow); index++) {
        const ModeBlock block = flow_block(reader->flow, index);
        const int64_t plane_values = 2 * block.count[1] * block.count[2];
        const Range lines = {block.start[1], min64(block.start[1] + block.count[1], shape[1])};
        memset(reader->block, 0, (size_t)(block.count[0] * plane_values) * sizeof(double));
        for (int64_t i = 0; i < min64(block.count[0], shape[0] - block.start[0]); i++)
            TRY(read_lines(reader, stored, block.start[0] + i, lines, block.count[2],
                           reader->block + i * plane_values));
        move_origin(reader, &block);
        flow_set_modes(reader->flow, array, index, reader->block);
    }
    return STATUS_OK;
}

static Status read_arrays(Reader *reader, int count, Arena *arena) {
    const int64_t line_bytes = reader->checkpoint->facts.seal.line_bytes;
    reader->piece_lines = divide_up(PIECE_BYTES, line_bytes);
    reader->piece = arena_allocate(arena, reader->piece_lines, (size_t)line_bytes);
    reader->block = checkpoint_block_buffer(reader->flow, arena);
    if (!reader->piece || !reader->block) return STATUS_MACHINE;
    TRY(file_open(&reader->file, reader->checkpoint->path.text, O_RDONLY));
    for (int array = 0; array < count; array++) {
        const CheckpointArray *stored =
            find_array(reader->checkpoint, flow_array_name(reader->flow, array));
        if (stored) TRY(read_array(reader, stored, array));
    }
    return STATUS_OK;
}

// Sets those of the flow's first `count` arrays that the checkpoint has.
static Status set_arrays(const Checkpoint *checkpoint, Flow *flow, const Grid *grid, int count) {
    Reader reader = {.checkpoint = checkpoint, .flow = flow};
    for (int axis = 0; axis < grid->dims; axis++) {
        const double moved = grid->origin[axis] - checkpoint->facts.origin[axis];
        reader.turn[axis == grid->dims - 1 ? 2 : axis] = 2 * PI * moved / grid->length[axis];
    }
    Arena arena = {0};
    const Status status = file_close(&reader.file, read_arrays(&reader, count, &arena));
    arena_free(&arena);
    TRY(status_agree(checkpoint->comm, status));
    flow_modes_changed(flow);
    return STATUS_OK;
}

Status checkpoint_resume(const Checkpoint *checkpoint, Flow *flow, const Grid *grid) {
    int64_t shape[3];
    flow_array_shape(flow, shape);
    for (int array = 0; array < flow_array_count(flow); array++) {
        const char *name = flow_array_name(flow, array);
        const CheckpointArray *stored = find_array(checkpoint, name);
        if (!stored || memcmp(stored->dataset.shape, shape, sizeof shape) != 0)
            return FAIL(STATUS_INPUT,
                        "%s has no array %s of this run's shape; branch from it with --from and a "
                        "new folder",
                        checkpoint->path.text, name);
    }
    for (int i = 0; i < flow_item_count(); i++) {
        const SavedItem item = flow_item(flow, i);
        record_get(&checkpoint->record, path_of(CHECKPOINT_FLOW "%s", item.name).text,
                   checkpoint_element(item.type), item.count, item.values);
    }
    return set_arrays(checkpoint, flow, grid, flow_array_count(flow));
}

static Status check_set_once(const Checkpoint *parent, const Field *initial, const char *array,
                             const char *key) {
    const bool is_set = initial->term_count > 0, is_inherited = find_array(parent, array);
    if (!is_set && !is_inherited)
        log_warning("%s has no field %s, so it starts at zero; set initial.%s beside initial.from, "
                    "or with --set after --from",
                    parent->path.text, key, key);
    if (!is_set || !is_inherited) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "initial.%s cannot stand beside initial.from, because %s has that field too", key,
                parent->path.text);
}

Status checkpoint_check_parent(const Checkpoint *parent, const FlowSettings *settings) {
    const Grid *grid = &settings->grid;
    if (parent->facts.dims != grid->dims)
        return FAIL(STATUS_INPUT,
                    "%s is %dD and this case is %dD; a branch cannot change the dimension",
                    parent->path.text, (int)parent->facts.dims, grid->dims);
    for (int axis = 0; axis < grid->dims; axis++)
        if (fabs(parent->facts.length[axis] / grid->length[axis] - 1) > 1e-12)
            return FAIL(STATUS_INPUT,
                        "grid.length along %c is %.15g, but %.15g in %s; a branch cannot change "
                        "the box",
                        "xyz"[axis], grid -> length[axis], parent -> facts.length[axis],
                        parent->path.text);
    const VelocitySettings *velocity = &settings->velocity;
    TRY(check_set_once(parent, &velocity->initial, "u",
                       velocity->initial_is_vorticity ? "vorticity" : "velocity"));
    if (settings->magnetic.present)
        TRY(check_set_once(parent, &settings->magnetic.initial, "bx", "magnetic"));
    for (int i = 0; i < settings->scalar_count; i++) {
        const ScalarSettings *scalar = &settings->scalars[i];
        TRY(check_set_once(parent, &scalar->initial, scalar->name, scalar->name));
    }
    return STATUS_OK;
}

Status checkpoint_branch(const Checkpoint *parent, Flow *flow, const Grid *grid) {
    TRY(dropped_warn(parent, flow));
    int64_t inherited = 0;
    record_get(&parent->record, CHECKPOINT_FLOW "inherited_steps", ELEMENT_INT64, 1, &inherited);
    flow_inherit_steps(flow, inherited + parent->facts.step);
    return set_arrays(parent, flow, grid, flow_evolved_array_count(flow));
}
