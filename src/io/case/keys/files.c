// The keys of a field that comes from a file.
#include <ctype.h>
#include <string.h>

#include "io/case/keys/reader.h"
#include "io/case/paths.h"
#include "io/input/indices.h"

static Status read_file(Reader *reader, const Key *key, Node *node, void *target) {
    (void)key;
    return read_path(reader, node, node->origin->folder, target);
}

// The target is the FileField. One name serves for all components.
static Status read_datasets(Reader *reader, const Key *key, Node *node, void *target) {
    FileField *file = target;
    const int components = field_components(reader);
    const bool is_list = components > 1 && node->kind == NODE_LIST;
    if (is_list) TRY(require_list(node, components, "names, one for each component"));
    for (int i = 0; i < components; i++) {
        Node *item = is_list ? node_item(node, i) : node;
        TRY(require_scalar(item, "the name of a dataset"));
        TRY(text_type.read(reader, key, item, &file->datasets[i]));
    }
    return STATUS_OK;
}

// Whether it has each axis with more than one point, and no other.
static bool covers_grid(const char *letters, const Grid *grid) {
    for (int axis = 0; axis < 3; axis++)
        if (grid->points[axis] > 1 && !strchr(letters, 'x' + axis)) return false;
    return true;
}

static Status read_axes(Reader *reader, const Key *key, Node *node, void *target) {
    (void)key;
    const Grid *grid = &reader->job->flow.grid;
    char *axes = target;
    TRY(require_scalar(node, "letters, as in zyx"));
    for (int i = 0; node->text[i]; i++) {
        const char letter = (char)tolower((unsigned char)node->text[i]);
        if (!strchr("xyzct", letter) || strchr(axes, letter))
            return REFUSE(node,
                          "must spell the indices with x, y, z, c and t, each at most once, as in "
                          "zyx or tcxyz, not '%s'",
                          words_excerpt(node->text).text);
        axes[i] = letter;
    }
    const Spelling own = indices_on_grid(axes, grid);
    if (!covers_grid(own.text, grid))
        return REFUSE(node, "needs a letter for each axis of the grid, and is '%s'", axes);
    // The default counts as not given: release 0.1 wrote it into the settings of every run.
    node->is_idle = strcmp(own.text, indices_on_grid("zyx", grid).text) == 0;
    TRY(words_format(reader->arena, &node->text, "%s", axes));
    return words_format(reader->arena, &node->meaning, "%s", own.text);
}

static bool is_npy(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && strcasecmp(suffix, ".npy") == 0;
}

static Status check_bare(const Node *node, const FileField *file) {
    const char *kind = file->is_raw ? "raw" : ".npy";
    if (file->datasets[0])
        return REFUSE(node_member(node, "dataset"), "a %s file holds one array; leave this out",
                      kind);
    if (!file->axes[0])
        return REFUSE(node,
                      "the key 'axes' is missing. A %s file does not name its indices, so "
                      "spell them, slowest first: NumPy's a[x, y, z] is xyz, and Fortran's "
                      "a(x, y, z) written raw is zyx",
                      kind);
    if (file->is_raw && file->is_packed && !strchr(file->axes, 'c'))
        return REFUSE(node_member(node, "axes"),
                      "needs a c for the vector's component, as in czyx");
    if (file->is_raw && file->resample)
        return REFUSE(node_member(node, "resample"),
                      "a raw file does not say its shape, so it must have the grid's");
    return STATUS_OK;
}

Status finish_file_field(const Reader *reader, const Node *node, FileField *file) {
    const Node *datasets = node_member(node, "dataset");
    file->has_frame = node_member(node, "frame") != NULL;
    file->is_raw = node_member(node, "raw") != NULL;
    file->is_packed = field_components(reader) > 1 && !(datasets && datasets->kind == NODE_LIST);
    if (file->is_raw || is_npy(file->path)) return check_bare(node, file);
    if (datasets) return STATUS_OK;
    return REFUSE(node, "the key 'dataset' is missing. Only a .npy file needs none, or one of bare "
                        "numbers whose type is given as `raw`");
}

const KeyType file_type = {read_file, .schema = "\"type\": \"string\"", .same = case_path_same};
const KeyType datasets_type = {read_datasets, .schema = "\"type\": [\"string\", \"array\"]"};
const KeyType axes_type = {read_axes,
                           .schema = "\"type\": \"string\", \"pattern\": \"^[xyzctXYZCT]{1,5}$\""};
