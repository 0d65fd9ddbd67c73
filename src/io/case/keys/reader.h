// Reads the tree into the Case, key by key in the table's order, so that a key may rely on those
// before it. It fills the defaults into the tree, and notes there what each value means.
#pragma once

#include "io/case/keys/key.h"

struct Reader {
    Arena *arena;
    Case *job;
    Constants constants;
    struct FieldDraft *field; // the one being read
};

// reader.c
extern const KeyType section_type;
Status read_key(Reader *reader, const Key *key, Node *node, void *target);
// Reads the map `node`, whose keys' offsets count from `base`.
Status read_section(Reader *reader, const Key *keys, Node *node, void *base);
// Adds a default, given as YAML, to `map`.
Status add_default(Reader *reader, Node *map, const char *name, const char *yaml);
// Requires a list of `count` items, which are `what`.
Status require_list(const Node *node, int count, const char *what);

// values.c
extern const KeyType number_type, int_type, int64_type, boolean_type, choice_type, text_type,
    path_type, directory_type, band_type, threads_type;
// Requires a scalar that is not blank, and whose form `what` describes.
Status require_scalar(const Node *node, const char *what);
Status read_formula(Reader *reader, Node *node, unsigned variables, Formula *formula);
Status read_path(Reader *reader, Node *node, const char *folder, const char **path);

// duration.c
extern const KeyType duration_type;

// names.c: constants and scalars
extern const KeyType constant_type;
Status locate_constant(Reader *reader, Node *node, void **base);
Status resolve_constants(Reader *reader, Node *node, void *target);
Status require_added_constants_used(Reader *reader, const Node *constants);
Status require_added_scalars_used(const Reader *reader, const Node *scalars);
Status locate_new_scalar(Reader *reader, Node *node, void **base);
Status locate_scalar(Reader *reader, Node *node, void **base);

// fields.c
// What the keys of a field or a force fill in.
typedef struct {
    FileField file;
    RandomField random;
    Force force;
} TermDraft;
extern const KeyType field_type, force_type, sum_type;
int field_components(const Reader *reader); // of the field being read

// files.c
extern const KeyType file_type, datasets_type, axes_type;
// Completes a field whose keys, in the map `node`, have been read, and checks them together.
Status finish_file_field(const Reader *reader, const Node *node, FileField *file);

// streams.c
// What the keys of a snapshot stream fill in.
typedef struct {
    SnapshotStream stream;
    const char *name;
    double plane[3];
} StreamDraft;
extern const KeyType streams_type, stream_fields_type;
// Whether snapshots use this name for a dataset or a group of them.
bool streams_reserve(const char *name);

// rules.c: conditions, derived defaults, and checks that span keys
extern const KeyType points_type;
extern const Condition navier_stokes, poisson, in_2d, in_3d, with_magnetic, in_time;
Status derive_cfl(Reader *reader, const char **text);
Status derive_tolerance(Reader *reader, const char **text);
Status derive_directory(Reader *reader, const char **text);
Status derive_precision(Reader *reader, const char **text);
Status derive_snapshots(Reader *reader, const char **text);
Status check_grid(Reader *reader, Node *node, void *target);
Status note_magnetic(Reader *reader, Node *node, void *target);
Status note_vorticity(Reader *reader, Node *node, void *target);
Status check_coefficient(Reader *reader, Node *node, void *target);
Status check_poisson(Reader *reader, Node *node, void *target);
Status check_time(Reader *reader, Node *node, void *target);
Status check_steady(Reader *reader, Node *node, void *target);
Status check_case(Reader *reader, Node *node, void *target);
