// Fields and forces: formulas, files, random fields, and sums of them.
#include <string.h>

#include "io/case/keys/reader.h"

typedef struct FieldDraft {
    Field *field;
    int components;
    bool zero_counts, is_initial;
} FieldDraft;

static const char per_component[] = "formulas, one for each component";

static int most_terms(const Node *node) {
    int count = 1;
    for (const Node *term = node_item(node_member(node, "sum"), 0); term; term = term->next)
        count += most_terms(term);
    return count;
}

int field_components(const Reader *reader) {
    return reader->field->components;
}

static void add_term(Reader *reader, FieldTerm term) {
    Field *field = reader->field->field;
    field->terms[field->term_count++] = term;
}

static void add_input(Reader *reader, Input *input, FieldTerm term) {
    Input **end = &reader->job->store->inputs;
    while (*end)
        end = &(*end)->next;
    *end = input;
    add_term(reader, term);
}

static Status read_formulas(Reader *reader, Node *node) {
    const Case *job = reader->job;
    const int components = reader->field->components;
    const bool is_list = components > 1 && strcmp(node->text, "0") != 0;
    if (is_list) TRY(require_list(node, components, per_component));
    const unsigned time = job->equation == EQUATION_POISSON ? 0 : VARIABLE_T;
    const unsigned space = (1U << job->flow.grid.dims) - 1;

    Formula formulas[3];
    const char *places[3];
    unsigned used = 0;
    bool is_zero = true;
    for (int i = 0; i < components; i++) {
        Node *item = is_list ? node_item(node, i) : node;
        TRY(read_formula(reader, item, space | time, &formulas[i]));
        TRY(words_format(reader->arena, &places[i], "%s: '%s'", node_place(item).text,
                         words_excerpt(item->text).text));
        used |= formulas[i].variables;
        is_zero = is_zero && !used && formulas[i].value == 0;
    }
    node->is_idle = is_zero && !reader->field->zero_counts;
    if (node->is_idle) return STATUS_OK;
    Input *input = NULL;
    TRY(input_from_formulas(reader->arena, &job->flow.grid, components, formulas, places, &input));
    add_input(reader, input,
              (FieldTerm){TERM_SAMPLED, input->source, .depends_on_time = used & VARIABLE_T,
                          .formula = input->formula});
    return STATUS_OK;
}

static Status add_file(Reader *reader, const Node *node, FileField *file) {
    TRY(finish_file_field(reader, node, file));
    const char *place = NULL;
    Input *input = NULL;
    TRY(words_format(reader->arena, &place, "%s", node_place(node).text));
    TRY(input_from_file(reader->arena, &reader->job->flow.grid, reader->field->components, file,
                        place, &input));
    add_input(reader, input, input->term);
    if (reader->field->is_initial) return STATUS_OK;
    return words_format(reader->arena, &input->lasting_key, "%s", node_path(node).text);
}

static Status read_term(Reader *reader, const Key *keys, Node *node, TermDraft *draft) {
    if (node->kind != NODE_MAP) return read_formulas(reader, node);
    TRY(read_section(reader, keys, node, draft));
    if (draft->file.path) return add_file(reader, node, &draft->file);
    if (keys == field_keys && node_member(node, "random"))
        add_term(reader, (FieldTerm){TERM_RANDOM, .random = draft->random});
    return STATUS_OK;
}

static Status read_sum(Reader *reader, const Key *key, Node *node, void *target) {
    (void)target;
    if (node->kind != NODE_LIST || node->count == 0) return REFUSE(node, "needs a list of fields");
    FOR_CHILDREN(term, node) {
        TRY(read_term(reader, key->keys, term, &(TermDraft){0}));
    }
    return STATUS_OK;
}

static Status read_terms(Reader *reader, const Key *key, Node *node, Field *field,
                         TermDraft *draft) {
    // A field that is named beside `from` must not pass for one that was left out.
    const bool is_beside_from = node_member(node->parent, "from") != NULL;
    FieldDraft whole = {field, key->flags & PER_AXIS ? reader->job->flow.grid.dims : 1,
                        key->flags & ZERO_COUNTS || is_beside_from,
                        strcmp(node->parent->name, "initial") == 0};
    ALLOCATE(reader->arena, field->terms, most_terms(node));
    reader->field = &whole;
    const Status status = read_term(reader, key->keys, node, draft);
    reader->field = NULL;
    return status;
}

static Status read_field(Reader *reader, const Key *key, Node *node, void *target) {
    return read_terms(reader, key, node, target, &(TermDraft){0});
}

static Status read_force(Reader *reader, const Key *key, Node *node, void *target) {
    TermDraft draft = {0};
    TRY(read_terms(reader, key, node, &draft.force.field, &draft));
    draft.force.kind = node_member(node, "constant_power") ? FORCE_CONSTANT_POWER
                       : node_member(node, "random")       ? FORCE_RANDOM
                       : node_member(node, "linear")       ? FORCE_LINEAR
                       : draft.force.field.term_count > 0  ? FORCE_FIELD
                                                           : FORCE_NONE;
    *(Force *)target = draft.force;
    return STATUS_OK;
}

const KeyType field_type = {read_field, .schema = "\"$ref\": \"#/definitions/field\""};
const KeyType force_type = {read_force, .schema = "\"$ref\": \"#/definitions/force\""};
const KeyType sum_type = {read_sum, .schema = "\"type\": \"array\", \"minItems\": 1, "
                                              "\"items\": {\"$ref\": \"#/definitions/field\"}"};
