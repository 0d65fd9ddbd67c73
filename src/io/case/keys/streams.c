// Streams of snapshots.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "base/numbers.h"
#include "io/case/keys/reader.h"

enum { MAX_STREAMS = MAX_SAMPLED_GRIDS };
static const double plane_tolerance = 1e-3; // in spacings: lets 3.14159 stand for pi

// What a stream can hold besides scalars. Either name may be asked for.
typedef struct {
    const char *group, *dataset;
    Quantity quantity;
    int dims; // the only number that it exists in, or 0
} Offer;

static const Offer offers[] = {
    {"velocity", "u", {QUANTITY_VELOCITY, 0}, 0},
    {"velocity", "v", {QUANTITY_VELOCITY, 1}, 0},
    {"velocity", "w", {QUANTITY_VELOCITY, 2}, 3},
    {"vorticity", "vorticity", {QUANTITY_VORTICITY, 2}, 2},
    {"vorticity", "vorticity_x", {QUANTITY_VORTICITY, 0}, 3},
    {"vorticity", "vorticity_y", {QUANTITY_VORTICITY, 1}, 3},
    {"vorticity", "vorticity_z", {QUANTITY_VORTICITY, 2}, 3},
    {"pressure", "pressure", {QUANTITY_PRESSURE, 0}, 0},
    {"q_criterion", "q_criterion", {QUANTITY_Q_CRITERION, 0}, 0},
    {"magnetic", "bx", {QUANTITY_MAGNETIC, 0}, 0},
    {"magnetic", "by", {QUANTITY_MAGNETIC, 1}, 0},
    {"magnetic", "bz", {QUANTITY_MAGNETIC, 2}, 3},
};

bool streams_reserve(const char *name) {
    for (int i = 0; i < COUNT_OF(offers); i++)
        if (strcmp(name, offers[i].group) == 0 || strcmp(name, offers[i].dataset) == 0) return true;
    // whorl-post puts these beside the fields.
    return strcmp(name, "step") == 0 || strcmp(name, "settings") == 0 ||
           strcmp(name, "member") == 0;
}

static int list_offers(const FlowSettings *flow, Offer *list) {
    int count = 0;
    for (int i = 0; i < COUNT_OF(offers); i++)
        if ((!offers[i].dims || offers[i].dims == flow->grid.dims) &&
            (offers[i].quantity.kind != QUANTITY_MAGNETIC || flow->magnetic.present))
            list[count++] = offers[i];
    for (int i = 0; i < flow->scalar_count; i++)
        list[count++] =
            (Offer){flow->scalars[i].name, flow->scalars[i].name, {QUANTITY_SCALAR, i}, 0};
    return count;
}

static Status refuse_field(const Node *node, const Offer *list, int count) {
    Nearest nearest = {.typed = node->text};
    for (int i = 0; i < count; i++)
        if (i == 0 || strcmp(list[i].group, list[i - 1].group) != 0)
            nearest_offer(&nearest, list[i].group);
    return REFUSE(node, "this case has no field '%s'; %s", words_excerpt(node->text).text,
                  nearest_advice(&nearest, "field").text);
}

static Status add_dataset(const Node *node, const Offer *offer, SnapshotStream *stream) {
    for (int i = 0; i < stream->field_count; i++)
        if (strcmp(stream->fields[i].name, offer->dataset) == 0)
            return REFUSE(node, "'%s' is in the list twice", offer->dataset);
    SnapshotField *field = &stream->fields[stream->field_count++];
    snprintf(field->name, sizeof field->name, "%s", offer->dataset);
    field->quantity = offer->quantity;
    return STATUS_OK;
}

static Status read_field_name(Node *node, const Offer *list, int count, SnapshotStream *stream) {
    TRY(require_scalar(node, "the name of a field"));
    // Letter case matters only where it tells two names apart, as it may with scalars.
    int (*const comparisons[])(const char *, const char *) = {strcmp, strcasecmp};
    for (int pass = 0; pass < COUNT_OF(comparisons) && !node->meaning; pass++)
        for (int i = 0; i < count; i++) {
            const bool is_group = comparisons[pass](node->text, list[i].group) == 0;
            if (!is_group && comparisons[pass](node->text, list[i].dataset) != 0) continue;
            if (pass > 0 && list[i].quantity.kind == QUANTITY_SCALAR) continue;
            TRY(add_dataset(node, &list[i], stream));
            node->meaning = is_group ? list[i].group : list[i].dataset;
        }
    if (!node->meaning) return refuse_field(node, list, count);
    node->text = node->meaning;
    node->is_text = strcasecmp(node->text, "null") == 0;
    return STATUS_OK;
}

static Status read_fields(Reader *reader, const Key *key, Node *node, void *target) {
    (void)key;
    SnapshotStream *stream = target;
    Offer list[COUNT_OF(offers) + MAX_SCALARS];
    const int count = list_offers(&reader->job->flow, list);
    ALLOCATE(reader->arena, stream->fields, count);
    if (node->kind == NODE_SCALAR) TRY(node_wrap(reader->arena, node));
    if (node->kind != NODE_LIST || node->count == 0)
        return REFUSE(node, "needs a list of fields, as in [velocity, pressure]");
    FOR_CHILDREN(item, node) {
        TRY(read_field_name(item, list, count, stream));
    }
    return STATUS_OK;
}

static bool is_given(const Node *map, const char *name) {
    const Node *member = node_member(map, name);
    return member && member->kind != NODE_NULL;
}

static Status add_stream_default(Reader *reader, Node *map, const char *name, const char *yaml) {
    if (is_given(map, name)) return STATUS_OK;
    if (node_member(map, name)) node_detach(node_member(map, name));
    return add_default(reader, map, name, yaml);
}

// The defaults that are lists, or that a steady state needs.
static Status add_stream_defaults(Reader *reader, Node *map) {
    const FlowSettings *flow = &reader->job->flow;
    const char *evolved = flow->magnetic.present ? "velocity, magnetic" : "velocity";
    for (int i = 0; i < flow->scalar_count; i++)
        TRY(words_format(reader->arena, &evolved, "%s, '%s'", evolved, flow->scalars[i].name));
    TRY(words_format(reader->arena, &evolved, "[%s]", evolved));
    TRY(add_stream_default(reader, map, "fields", evolved));
    if (in_time.holds(reader->job) || is_given(map, "every")) return STATUS_OK;
    return add_stream_default(reader, map, "steps", "1");
}

static Status take_name(const OutputSettings *output, const Node *node, SnapshotStream *stream) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const char *name = node->text;
    if (!name[0] || name[0] == '-' || name[strspn(name, letters)] || strlen(name) >= NAME_SIZE)
        return REFUSE(node,
                      "'%s' cannot name a folder in the output; use up to %d letters, "
                      "digits, _ and -",
                      words_excerpt(name).text, NAME_SIZE - 1);
    // Some file systems ignore letter case.
    if (strcasecmp(name, "checkpoints") == 0 || strcasecmp(name, "STOP") == 0)
        return REFUSE(node, "the output folder already uses the name '%s'", name);
    for (int i = 0; i < output->stream_count; i++)
        if (strcasecmp(name, output->streams[i].name) == 0)
            return REFUSE(node, "two streams are named '%s'; give each a name of its own", name);
    snprintf(stream->name, sizeof stream->name, "%s", name);
    return STATUS_OK;
}

static Status take_points(const Grid *grid, const Node *node, SnapshotStream *stream) {
    for (int axis = 0; axis < 3; axis++) {
        if (stream->points[axis] == 0) stream->points[axis] = grid->points[axis];
        if (stream->points[axis] > grid->points[axis])
            return REFUSE(node, "has %" PRId64 " points along %c, more than the grid's %" PRId64,
                          stream->points[axis], 'x' + axis, grid->points[axis]);
    }
    return STATUS_OK;
}

static Status take_plane(Grid grid, const Node *node, const double *plane, SnapshotStream *stream) {
    const int axis = node->name[0] - 'x';
    grid.points[axis] = stream->points[axis];
    const double last = (double)grid.points[axis] - 1;
    const double place = (plane[axis] - grid.origin[axis]) / grid_spacing(&grid, axis);
    stream->plane_axis = axis;
    stream->plane_index = (int64_t)fmin(fmax(round(place), 0), last);
    if (fabs(place - (double)stream->plane_index) <= plane_tolerance) return STATUS_OK;
    return REFUSE(node,
                  "%.9g is not the coordinate of a plane of the grid, whose planes lie %.9g "
                  "apart from %.9g to %.9g; the nearest is %.9g",
                  plane[axis], grid_spacing(&grid, axis), grid.origin[axis],
                  grid_coordinate(&grid, axis, grid.points[axis] - 1),
                  grid_coordinate(&grid, axis, stream->plane_index));
}

static void note_sampled_grid(FlowSettings *flow, const SnapshotStream *stream) {
    SampledGrid *grid = &flow->sampled[flow->sampled_count++];
    memcpy(grid->points, stream->points, sizeof grid->points);
    for (int i = 0; i < stream->field_count; i++)
        grid->has_q |= stream->fields[i].quantity.kind == QUANTITY_Q_CRITERION;
}

static Status read_stream(Reader *reader, const Key *key, Node *node, OutputSettings *output) {
    const Grid *grid = &reader->job->flow.grid;
    StreamDraft draft = {.stream = {.schedule.start = -INFINITY, .plane_axis = -1}};
    if (node_is_blank(node)) node->kind = NODE_MAP;
    if (node->kind == NODE_MAP) TRY(add_stream_defaults(reader, node));
    TRY(read_section(reader, key->keys, node, &draft));
    TRY(take_name(output, node_member(node, "name"), &draft.stream));
    TRY(take_points(grid, node_member(node, "points"), &draft.stream));
    const Node *plane = node_member(node, "plane");
    if (plane) TRY(take_plane(*grid, plane->first, draft.plane, &draft.stream));
    note_sampled_grid(&reader->job->flow, &draft.stream);
    output->streams[output->stream_count++] = draft.stream;
    return STATUS_OK;
}

static Status read_streams(Reader *reader, const Key *key, Node *node, void *target) {
    OutputSettings *output = target;
    ALLOCATE(reader->arena, output->streams, MAX_STREAMS);
    if (node->kind != NODE_LIST) return read_stream(reader, key, node, output);
    if (node->count > MAX_STREAMS)
        return REFUSE(node, "passes the limit of %d streams", MAX_STREAMS);
    FOR_CHILDREN(item, node) {
        TRY(read_stream(reader, key, item, output));
    }
    return STATUS_OK;
}

const KeyType streams_type = {.read = read_streams};
const KeyType stream_fields_type = {read_fields, .schema = "\"type\": [\"array\", \"string\"], "
                                                           "\"items\": {\"type\": \"string\"}"};
