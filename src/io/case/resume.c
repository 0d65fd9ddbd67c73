// Compares two cases by what their values mean, not by how they are spelled.
#include <string.h>

#include "base/log.h"
#include "io/case/keys/reader.h"

typedef struct {
    Arena *arena;
    bool is_logging; // the second pass, once nothing has been refused
    WordList refused;
} Comparison;

static const Node *if_it_counts(const Node *node) {
    return node && !node->is_idle ? node : NULL;
}

static bool same_value(const Node *before, const Node *now) {
    if (!before || !now || before->kind != now->kind || before->count != now->count) return false;
    if (now->kind == NODE_SCALAR) {
        const KeyType *type = now->key->type;
        return type->same ? type->same(before->meaning, now->meaning)
                          : strcmp(before->meaning, now->meaning) == 0;
    }
    for (before = before->first, now = now->first; now; before = before->next, now = now->next)
        if (!same_value(before, now)) return false;
    return true;
}

// With `by_meaning`, for values that are spelled alike but use a constant that changed.
static Status describe(Arena *arena, const Node *node, bool by_meaning, const char **text) {
    *text = "not set";
    if (!node) return STATUS_OK;
    if (!by_meaning) return tree_write(arena, node, true, text);
    WordList meanings = {0};
    FOR_CHILDREN(item, node) {
        words_list(&meanings, ", ", "%s", words_excerpt(item->meaning).text);
    }
    if (node->kind == NODE_LIST) return words_format(arena, text, "[%s]", meanings.text);
    *text = node->meaning;
    return STATUS_OK;
}

static Status note_change(Comparison *comparison, const Node *before, const Node *now,
                          bool may_change) {
    const char *was = NULL, *is = NULL;
    for (int by_meaning = 0; by_meaning < 2 && (!was || strcmp(was, is) == 0); by_meaning++) {
        TRY(describe(comparison->arena, before, by_meaning, &was));
        TRY(describe(comparison->arena, now, by_meaning, &is));
    }
    const WordList path = node_path(now ? now : before);
    if (!may_change)
        words_list(&comparison->refused, "", "\n  %s: was %s, now %s", path.text,
                   words_excerpt(was).text, words_excerpt(is).text);
    else if (comparison->is_logging)
        log_info("changed on resuming: %s was %s, and is now %s", path.text, was, is);
    return STATUS_OK;
}

static bool holds_keys(const Node *node) {
    return node->kind == NODE_MAP || (node->kind == NODE_LIST && node->key->flags & LIST_OF);
}

// Either node may be missing.
static Status compare(Comparison *comparison, const Node *before, const Node *now,
                      bool may_change) {
    before = if_it_counts(before);
    now = if_it_counts(now);
    const Node *either = now ? now : before;
    if (!either) return STATUS_OK;
    if (before && before->is_default && before->key->flags & FREE_IF_UNRECORDED) may_change = true;
    may_change = (may_change || either->key->flags & MAY_CHANGE) && !(either->key->flags & FIXED);
    if (!holds_keys(either) || (before && now && before->kind != now->kind))
        return same_value(before, now) ? STATUS_OK
                                       : note_change(comparison, before, now, may_change);
    int index = 0;
    for (const Node *child = before ? before->first : NULL; child; child = child->next) {
        const Node *match = child->name ? node_member(now, child->name) : node_item(now, index++);
        TRY(compare(comparison, child, match, may_change));
    }
    index = 0;
    for (const Node *child = now ? now->first : NULL; child; child = child->next)
        if (!(child->name ? node_member(before, child->name) : node_item(before, index++)))
            TRY(compare(comparison, NULL, child, may_change));
    return STATUS_OK;
}

// The one map whose order matters: it sets the order of columns and of sums.
static bool scalars_moved(const FlowSettings *before, const FlowSettings *now) {
    for (int i = 0; i < now->scalar_count; i++)
        if (strcmp(before->scalars[i].name, now->scalars[i].name) != 0) return true;
    return false;
}

static Status compare_cases(const Case *before, const char *earlier, const Case *now) {
    Comparison comparison = {.arena = &before->store->arena};
    TRY(compare(&comparison, before->store->root, now->store->root, false));
    const int changed_keys = comparison.refused.count;
    case_list_changed_files(now->store, earlier, &comparison.refused);
    if (comparison.refused.count > changed_keys && !strstr(earlier, " coordinates: "))
        words_list(&comparison.refused, "",
                   "\n  If the file is the same, release 0.1 misread it: it ignored coordinates, "
                   "_Unsigned and most names of indices. For coordinates, coordinates: ignore does "
                   "the same");
    if (comparison.refused.count == 0 && scalars_moved(&before->flow, &now->flow))
        words_list(&comparison.refused, "", "\n  physics.scalars: their order differs");
    if (comparison.refused.count == 0) {
        comparison.is_logging = true;
        return compare(&comparison, before->store->root, now->store->root, false);
    }
    const char *folder = now->output.directory;
    if (before->equation == EQUATION_POISSON || now->equation == EQUATION_POISSON)
        return FAIL(STATUS_INPUT,
                    "%s holds a run with other settings:%s\nUse a new folder (-o NEW_FOLDER), or "
                    "replace that run with --overwrite",
                    folder, comparison.refused.text);
    return FAIL(STATUS_INPUT, "cannot resume the run in %s, whose settings differ:%s", folder,
                comparison.refused.text);
}

Status case_check_resume(const Case *job, const char *earlier) {
    const CaseRequest request = {.path = "the settings of the earlier run"};
    Case *before = NULL;
    TRY(case_from_text(&request, earlier, strlen(earlier), &before));
    const Status status = compare_cases(before, earlier, job);
    case_destroy(before);
    return status;
}
