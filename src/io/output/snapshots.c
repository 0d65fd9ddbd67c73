// A stream of snapshots: NAME/000000.h5, ... and the index NAME.xdmf. Its mark's size is the next
// number. Users may move old snapshots away, so the index lists those that are there.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/words.h"
#include "io/file/field_file.h"
#include "io/file/pin.h"
#include "io/file/xdmf.h"
#include "io/output/kind.h"

#define NAME_PATTERN "^([0-9]{6}|[1-9][0-9]{6,17})\\.h5"
// A snapshot that is later than the run's checkpoint waits as 000005.h5.aside-TIME.
#define ASIDE ".aside-"
#define ASIDE_PATTERN NAME_PATTERN "\\" ASIDE "[-+.e0-9]+$"
#define INDEX_SUFFIX ".xdmf"

// The index is replaced whole. To keep that cheap in a long movie of small frames, it waits until
// the frames that it lacks hold this fraction of its own size.
enum { INDEX_SHARE = 16 };

typedef struct {
    Xdmf index;
    int64_t unlisted_bytes;
    bool has_none_aside; // so that each checkpoint need not list the folder
} Stream;

Path snapshots_name(const char *stream, int64_t number) {
    return path_of("%s/%06" PRId64 ".h5", stream, number);
}

static Path snapshot_path(const char *folder, const char *stream, int64_t number) {
    return path_of("%s/%s", folder, snapshots_name(stream, number).text);
}

bool snapshots_owns(const char *folder, const char *stream, int64_t number) {
    Arena arena = {0};
    HdfFile file;
    hdf_open(&file, snapshot_path(folder, stream, number).text);
    const bool named =
        strcmp(hdf_get_text(&file, "name", &arena), snapshots_name(stream, number).text) == 0;
    arena_free(&arena);
    return hdf_close(&file) == STATUS_OK && named;
}

static int64_t number_of(const Listing *listing, int index) {
    return strtoll(listing->names[index], NULL, 10);
}

Path snapshots_index_path(const char *folder, const char *stream) {
    return path_of("%s/%s" INDEX_SUFFIX, folder, stream);
}

Status snapshots_list(const char *folder, const char *stream, Arena *arena, Listing *files) {
    return directory_list(path_of("%s/%s", folder, stream).text, NAME_PATTERN "$", arena, files);
}

static const char *folder_of(const Output *output) {
    return output->context->settings->directory;
}

static Path home_of(const Output *output) {
    return path_of("%s/%s", folder_of(output), output->name);
}

static Status create(Output *output, Arena *arena) {
    output->state = arena_allocate(arena, 1, sizeof(Stream));
    return output->state ? STATUS_OK : STATUS_MACHINE;
}

static void destroy(Output *output) {
    xdmf_free(&((Stream *)output->state)->index);
}

static Status add_to_index(Output *output, const char *path) {
    const char *folder = folder_of(output);
    return xdmf_add(&((Stream *)output->state)->index, folder, path + strlen(folder) + 1);
}

static Status publish_index(Output *output) {
    Stream *stream = output->state;
    stream->unlisted_bytes = 0;
    return xdmf_publish(&stream->index, snapshots_index_path(folder_of(output), output->name).text);
}

static Status set_aside(const Output *output, int64_t number) {
    if (!snapshots_owns(folder_of(output), output->name, number)) return STATUS_OK;
    const Path path = snapshot_path(folder_of(output), output->name, number);
    HdfFile file;
    double time = 0;
    hdf_open(&file, path.text);
    hdf_get_numbers(&file, "time", ELEMENT_DOUBLE, 1, &time);
    TRY(hdf_close(&file));
    return file_move(path.text, path_of("%s" ASIDE "%s", path.text, words_number(time).text).text);
}

static Status roll_back_listed(Output *output, const Listing *listing) {
    const Path home = home_of(output);
    int i = 0;
    for (; i < listing->count && number_of(listing, i) < output->mark.size; i++)
        if (add_to_index(output, path_of("%s/%s", home.text, listing->names[i]).text) != STATUS_OK)
            log_warning("%s; it is left out of the index", status_message());
    // The index goes first, so that it never names a file that is not there.
    TRY(publish_index(output));
    for (; i < listing->count; i++)
        TRY(set_aside(output, number_of(listing, i)));
    return STATUS_OK;
}

static Status roll_back(Output *output) {
    const Path home = home_of(output);
    const Path index = snapshots_index_path(folder_of(output), output->name);
    if (!output->stream && !file_exists(index.text)) return STATUS_OK; // dropped, and cleared
    TRY(directory_make(home.text));
    TRY(directory_remove_matching(home.text, NAME_PATTERN "\\" PARTIAL_SUFFIX "$"));
    Arena arena = {0};
    Listing listing;
    Status status = snapshots_list(folder_of(output), output->name, &arena, &listing);
    if (status == STATUS_OK) status = roll_back_listed(output, &listing);
    arena_free(&arena);
    return status;
}

static const char *field_name(void *context, int field) {
    return ((const Output *)context)->stream->fields[field].name;
}

static Status produce(void *context, int field, const FieldSink *sink) {
    const Output *output = context;
    return flow_sample(output->context->flow, output->stream->fields[field].quantity,
                       output->stream->points, sink);
}

static void annotate(void *context, HdfFile *file) {
    const Output *output = context;
    const Clock *clock = flow_clock(output->context->flow);
    hdf_set_text(file, "name", snapshots_name(output->name, output->mark.size).text);
    hdf_set_numbers(file, "time", ELEMENT_DOUBLE, 1, &clock->time);
    hdf_set_numbers(file, "step", ELEMENT_INT64, 1, &clock->step);
}

static Status check_vacant(const char *path) {
    if (!file_exists(path)) return STATUS_OK;
    return FAIL(STATUS_MACHINE, "%s is in the way of the next snapshot; move it and run again",
                pin_present_path(path).text);
}

// The user may have moved the stream's folder away, with all that the index lists.
static Status remake_home_if_gone(Output *output) {
    const Path home = home_of(output);
    if (file_exists(home.text)) return STATUS_OK;
    xdmf_free(&((Stream *)output->state)->index);
    TRY(roll_back(output));
    log_warning("%s is gone; a new one goes on from here", pin_present_path(home.text).text);
    return STATUS_OK;
}

static Status list(Output *output, const char *path) {
    Stream *stream = output->state;
    TRY(add_to_index(output, path));
    stream->unlisted_bytes += file_size(path);
    const bool worthwhile = stream->unlisted_bytes * INDEX_SHARE >= (int64_t)stream->index.length;
    return worthwhile ? publish_index(output) : STATUS_OK;
}

static Status write_snapshot(Output *output) {
    const OutputContext *context = output->context;
    const SnapshotStream *stream = output->stream;
    const Path path = snapshot_path(folder_of(output), output->name, output->mark.size);
    FieldFilePlan plan = {.path = path.text,
                          .provenance = &context->provenance,
                          .grid = *context->grid,
                          .plane_axis = stream->plane_axis,
                          .plane_index = stream->plane_index,
                          .precision = stream->precision,
                          .threads = flow_options(context->flow)->threads,
                          .field_count = stream->field_count,
                          .name = field_name,
                          .produce = produce,
                          .annotate = annotate,
                          .context = output};
    memcpy(plan.grid.points, stream->points, sizeof plan.grid.points);
    TRY(flow_check_health(context->flow));
    TRY(ON_FIRST_RANK(context->comm, remake_home_if_gone(output)));
    TRY(ON_FIRST_RANK(context->comm, check_vacant(path.text)));
    TRY(field_file_write(&plan, context->comm));
    output->mark.size++;
    return ON_FIRST_RANK(context->comm, list(output, path.text));
}

static Status drop_passed(const Output *output) {
    const Path home = home_of(output);
    const double now = flow_clock(output->context->flow)->time;
    Arena arena = {0};
    Listing aside;
    Status status = directory_list(home.text, ASIDE_PATTERN, &arena, &aside);
    for (int i = 0; i < aside.count && status == STATUS_OK; i++)
        if (time_has_reached(now, strtod(strchr(aside.names[i], '-') + 1, NULL)))
            status = file_remove(path_of("%s/%s", home.text, aside.names[i]).text);
    ((Stream *)output->state)->has_none_aside = aside.count == 0;
    arena_free(&arena);
    return status;
}

static Status sync_stream(Output *output) {
    const Stream *stream = output->state;
    if (stream->unlisted_bytes > 0) TRY(publish_index(output));
    return output->stream && !stream->has_none_aside ? drop_passed(output) : STATUS_OK;
}

const OutputKind snapshots_kind = {create, roll_back, write_snapshot, sync_stream, destroy};

Status snapshots_list_streams(const char *folder, Arena *arena, Listing *streams) {
    Listing indexes;
    TRY(directory_list(folder, "^[^.].{0,62}\\" INDEX_SUFFIX "$", arena, &indexes));
    *streams = (Listing){0, indexes.names};
    for (int i = 0; i < indexes.count; i++) {
        const char *index = indexes.names[i];
        const int length = (int)(strlen(index) - strlen(INDEX_SUFFIX));
        const Path home = path_of("%s/%.*s", folder, length, index);
        if (!file_is_folder(home.text) || !xdmf_made_by_whorl(path_of("%s/%s", folder, index).text))
            continue;
        const char *name = NULL;
        Listing files;
        TRY(words_format(arena, &name, "%.*s", length, index));
        TRY(snapshots_list(folder, name, arena, &files));
        // A stream that has been renamed or copied is the user's.
        bool is_own = files.count == 0;
        for (int j = 0; j < files.count && !is_own; j++)
            is_own = snapshots_owns(folder, name, number_of(&files, j));
        if (is_own) streams->names[streams->count++] = name;
    }
    return STATUS_OK;
}

Status snapshots_clear(const char *folder, const char *stream) {
    const Path home = path_of("%s/%s", folder, stream);
    Arena arena = {0};
    Listing listing;
    Status status = snapshots_list(folder, stream, &arena, &listing);
    for (int i = 0; i < listing.count && status == STATUS_OK; i++)
        if (snapshots_owns(folder, stream, number_of(&listing, i)))
            status = file_remove(path_of("%s/%s", home.text, listing.names[i]).text);
    arena_free(&arena);
    TRY(status);
    TRY(directory_remove_matching(home.text,
                                  ASIDE_PATTERN "|" NAME_PATTERN "\\" PARTIAL_SUFFIX "$"));
    TRY(file_remove(snapshots_index_path(folder, stream).text));
    file_discard(home.text); // unless it holds anybody else's files
    return STATUS_OK;
}
