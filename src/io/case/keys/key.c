#include "io/case/keys/key.h"

#include <ctype.h>
#include <string.h>

#include "base/nearest.h"

const Key *key_find(const Key *keys, const char *name) {
    for (const Key *key = keys; key->name; key++)
        if (key->flags & ANY_NAME || strcmp(key->name, name) == 0) return key;
    return NULL;
}

// Looks exactly `depth` sections down.
static bool find_path(const Key *keys, const char *name, int depth, WordList *path) {
    for (const Key *key = keys; key && key->name; key++) {
        const WordList above = *path;
        words_list(path, ".", "%s", key->name);
        if (depth == 0 ? !(key->flags & ANY_NAME) && strcmp(key->name, name) == 0
                       : find_path(key->keys, name, depth - 1, path))
            return true;
        *path = above;
    }
    return false;
}

WordList key_whereabouts(const char *name) {
    enum { DEEPEST = 3 }; // as in forcing.velocity.random.band; below that, keys only recur
    WordList path = {0};
    for (int depth = 0; depth <= DEEPEST; depth++)
        if (find_path(case_key.keys, name, depth, &path)) break;
    return path;
}

WordList key_unknown(const Key *keys, const char *name, const FlowSettings *flow) {
    Nearest nearest = {.typed = name};
    for (const Key *key = keys; key->name; key++)
        if (!(key->flags & ANY_NAME)) nearest_offer(&nearest, key->name);
    for (int i = 0; flow && i < flow->scalar_count; i++)
        nearest_offer(&nearest, flow->scalars[i].name);

    WordList text = {0};
    words_list(&text, "", "unknown key '%s'", words_excerpt(name).text);
    if (flow) words_list(&text, ", ", "and not a name in physics.scalars");
    words_list(&text, "; ", "%s", nearest_advice(&nearest, "key").text);
    const WordList elsewhere = key_whereabouts(name);
    if (elsewhere.count > 0) words_list(&text, ". ", "Did you mean %s?", elsewhere.text);
    if (isdigit((unsigned char)name[0]))
        words_list(&text, ". ",
                   "In {braces} a comma starts a new key; the decimal mark is a point");
    if (strchr(name, ':')) words_list(&text, ". ", "A key's colon needs a space after it");
    return text;
}
