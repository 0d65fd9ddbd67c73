// The names that users choose: of constants and of scalars.
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "base/numbers.h"
#include "io/case/keys/reader.h"

enum { MAX_NAME_LENGTH = 32 }; // leaves room for suffixes such as _variance

static Status require_free_identifier(const Node *node) {
    if (!words_is_identifier(node->name) || strlen(node->name) > MAX_NAME_LENGTH)
        return REFUSE(node,
                      "a name is up to %d letters, digits and underscores, and does not start "
                      "with a digit%s",
                      MAX_NAME_LENGTH,
                      node_is_blank(node) ? "; in {braces}, a comma starts a new key" : "");
    if (formula_reserves(node->name))
        return REFUSE(node, "formulas already use the name '%s'; choose another", node->name);
    return STATUS_OK;
}

Status locate_constant(Reader *reader, Node *node, void **base) {
    Constants *constants = &reader->constants;
    TRY(require_free_identifier(node));
    if (!constants->items) ALLOCATE(reader->arena, constants->items, node->parent->count);
    *base = &constants->items[constants->count++];
    return STATUS_OK;
}

static Status declare_constant(Reader *reader, const Key *key, Node *node, void *target) {
    (void)reader, (void)key;
    *(Constant *)target = (Constant){.name = node->name, .text = node->text};
    return require_scalar(node, "a number");
}

const KeyType constant_type = {declare_constant, .schema = "\"type\": [\"string\", \"number\"]"};

Status resolve_constants(Reader *reader, Node *node, void *target) {
    (void)target;
    Constants *constants = &reader->constants;
    for (int i = 0; i < constants->count; i++)
        if (formula_resolve(constants, &constants->items[i]) != STATUS_OK)
            return REFUSE(node_member(node, constants->culprit->name), "%s", status_message());
    FOR_CHILDREN(member, node) {
        Formula formula;
        TRY(read_formula(reader, member, 0, &formula));
    }
    return STATUS_OK;
}

static Status refuse_unused(const Node *node, const char *fault, const Nearest *used) {
    if (nearest_is_close(used))
        return REFUSE(node, "%s; the nearest in use is '%s'", fault, used->word);
    if (used->word) return REFUSE(node, "%s; those in use are %s", fault, used->offered.text);
    return REFUSE(node, "%s", fault);
}

// Else a slip in --set constants.NAME would make a whole sweep repeat one run.
Status require_added_constants_used(Reader *reader, const Node *constants) {
    const Constant *items = reader->constants.items;
    for (int i = 0; i < reader->constants.count; i++) {
        const Node *node = node_member(constants, items[i].name);
        if (!node->is_added || items[i].is_used) continue;
        Nearest nearest = {.typed = node->name};
        for (int j = 0; j < reader->constants.count; j++)
            if (items[j].is_used) nearest_offer(&nearest, items[j].name);
        return refuse_unused(node, "no formula uses this constant", &nearest);
    }
    return STATUS_OK;
}

Status locate_new_scalar(Reader *reader, Node *node, void **base) {
    FlowSettings *flow = &reader->job->flow;
    TRY(require_free_identifier(node));
    const WordList key = key_whereabouts(node->name);
    if (key.count > 0)
        return REFUSE(node, "a scalar cannot have the name of the key %s; choose another",
                      key.text);
    if (streams_reserve(node->name))
        return REFUSE(node, "the outputs already use the name '%s'; choose another", node->name);
    if (flow->scalar_count == MAX_SCALARS)
        return REFUSE(node, "passes the limit of %d scalars", MAX_SCALARS);
    ScalarSettings *scalar = *base = &flow->scalars[flow->scalar_count++];
    snprintf(scalar->name, sizeof scalar->name, "%s", node->name);
    return STATUS_OK;
}

static bool stays_zero(const ScalarSettings *scalar) {
    return scalar->initial.term_count == 0 && scalar->force.kind == FORCE_NONE &&
           magnitude(scalar->gradient) == 0;
}

// As for constants. A parent run may give any scalar its values.
Status require_added_scalars_used(const Reader *reader, const Node *scalars) {
    const FlowSettings *flow = &reader->job->flow;
    for (int i = 0; i < flow->scalar_count && !reader->job->from; i++) {
        const Node *node = node_member(scalars, flow->scalars[i].name);
        if (!node->is_added || !stays_zero(&flow->scalars[i])) continue;
        Nearest nearest = {.typed = node->name};
        for (int j = 0; j < flow->scalar_count; j++)
            if (!stays_zero(&flow->scalars[j])) nearest_offer(&nearest, flow->scalars[j].name);
        if (nearest.word)
            return refuse_unused(node, "this new scalar has no initial field, force or gradient",
                                 &nearest);
    }
    return STATUS_OK;
}

Status locate_scalar(Reader *reader, Node *node, void **base) {
    FlowSettings *flow = &reader->job->flow;
    for (int i = 0; i < flow->scalar_count; i++) {
        *base = &flow->scalars[i];
        if (strcmp(flow->scalars[i].name, node->name) == 0) return STATUS_OK;
    }
    const Key *section = key_find(case_key.keys, node->parent->name);
    return REFUSE(node, "%s", key_unknown(section->keys, node->name, flow).text);
}
