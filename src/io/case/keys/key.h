// The form of the table of keys, which is in table.c. That table drives reading, defaults,
// suggestions, --set, settings.yaml, resuming, the reference case, the schema and the manual.
#pragma once

#include <stddef.h>

#include "io/case/store.h"

typedef struct Key Key;
typedef struct Reader Reader;

typedef struct {
    // Reads one value into `target`, which has `size` bytes.
    Status (*read)(Reader *reader, const Key *key, Node *node, void *target);
    size_t size;
    const char *schema; // JSON for the value; NULL if its keys or choices say it all
    bool (*same)(const char *meaning, const char *other); // NULL for equal text
} KeyType;

// When a key applies. Where it does not, it is refused.
typedef struct {
    bool (*holds)(const Case *job);
    const char *text; // follows "only"
} Condition;

enum {
    REQUIRED = 1 << 0,
    USUAL = 1 << 1,               // its alternative is the one taken when none is given
    MAY_CHANGE = 1 << 2,          // on resuming, and so may the keys below it,
    FIXED = 1 << 3,               // except these
    IDLE = 1 << 4,                // is not compared on resuming
    PER_AXIS = 1 << 5,            // a list with a value for each axis; a field with such components
    OR_FOR_ALL = 1 << 6,          // or one value for all of them
    LIST_OF = 1 << 7,             // may be a list of things that have `keys`
    ANY_NAME = 1 << 8,            // stands for the names that users choose; last in its section
    ZERO_COUNTS = 1 << 9,         // a field for which 0 is not the same as none
    FREE_IF_UNRECORDED = 1 << 10, // may change on resuming a run whose release lacked the key
};

typedef enum { ANY_SIGN, POSITIVE, NOT_NEGATIVE } Sign;

struct Key {
    const char *name; // NULL ends a section
    const KeyType *type;
    size_t offset; // of its target, from its section's
    const char *help;
    const char *fallback; // the default, as YAML
    const char *example;  // for the reference, if it has no fallback or a dull one
    unsigned flags;
    int alternative; // keys of one section with different numbers here exclude each other
    const Condition *only;
    Sign sign;                  // of a real number
    int64_t least, most;        // of a whole number
    const char *const *choices; // in the order of the target's enum, ending with NULL
    const Key *keys;

    // Gives a default that depends on earlier keys, as plain text, or leaves it NULL.
    Status (*derive)(Reader *reader, const char **text);
    // With ANY_NAME: finds what `offset` counts from for this name, or refuses the name.
    Status (*locate)(Reader *reader, Node *node, void **base);
    // Runs once the value has been read.
    Status (*check)(Reader *reader, Node *node, void *target);
};

// The whole file, as a section whose target is the Case.
extern const Key case_key;
// The keys of a FIELD, and of a force, when they are maps.
extern const Key field_keys[], force_keys[];

// The key with this name, or else the section's ANY_NAME key, or else NULL.
const Key *key_find(const Key *keys, const char *name);

// Where in the table a key has this name, as a dotted path; empty if nowhere.
WordList key_whereabouts(const char *name);

// Says that `name` is none of `keys`, nor of the scalars of `flow` (if given), and what is.
WordList key_unknown(const Key *keys, const char *name, const FlowSettings *flow);

static inline bool keys_exclude(const Key *a, const Key *b) {
    return a->alternative && b->alternative && a->alternative != b->alternative;
}
