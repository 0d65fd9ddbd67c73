// Numbers, choices, text and paths.
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/nearest.h"
#include "io/case/keys/reader.h"
#include "io/case/paths.h"

Status require_scalar(const Node *node, const char *what) {
    if (node->kind == NODE_NULL || node_is_blank(node))
        return REFUSE(node, "has no value; it needs %s", what);
    if (node->kind == NODE_LIST) return REFUSE(node, "needs %s, not a list", what);
    if (node->kind == NODE_MAP)
        return REFUSE(node, "needs %s, not keys; text with a colon goes in quotes", what);
    return STATUS_OK;
}

Status read_formula(Reader *reader, Node *node, unsigned variables, Formula *formula) {
    TRY(require_scalar(node, variables ? "a formula" : "a number"));
    const Status status = formula_compile(&reader->constants, node->text, variables, formula);
    if (status != STATUS_OK) return (node_set_message(node, "%s", status_message()), status);
    node->meaning = formula->text;
    if (!formula->has_names) node->text = formula->text;
    return STATUS_OK;
}

static Status read_number(Reader *reader, const Key *key, Node *node, void *target) {
    Formula formula;
    TRY(read_formula(reader, node, 0, &formula));
    if (key->sign == POSITIVE && formula.value <= 0)
        return REFUSE(node, "must be positive, and is %s", formula.text);
    if (key->sign == NOT_NEGATIVE && formula.value < 0)
        return REFUSE(node, "must not be negative, and is %s", formula.text);
    *(double *)target = formula.value;
    return STATUS_OK;
}

static Status read_int64(Reader *reader, const Key *key, Node *node, void *target) {
    Formula formula;
    TRY(read_formula(reader, node, 0, &formula));
    if (formula.value != floor(formula.value))
        return REFUSE(node, "must be a whole number (an integer), and is %s", formula.text);
    if (formula.value < (double)key->least)
        return REFUSE(node, "must be at least %" PRId64 ", and is %s", key->least, formula.text);
    if (formula.value > (double)key->most)
        return REFUSE(node, "must be at most %" PRId64 ", and is %s", key->most, formula.text);
    *(int64_t *)target = (int64_t)formula.value;
    return STATUS_OK;
}

static Status read_int(Reader *reader, const Key *key, Node *node, void *target) {
    int64_t value = 0;
    TRY(read_int64(reader, key, node, &value));
    *(int *)target = (int)value;
    return STATUS_OK;
}

static Status read_threads(Reader *reader, const Key *key, Node *node, void *target) {
    TRY(require_scalar(node, "auto or a number"));
    if (strcasecmp(node->text, "auto") != 0) return read_int(reader, key, node, target);
    node->meaning = node->text = "auto";
    return STATUS_OK;
}

static Status read_band(Reader *reader, const Key *key, Node *node, void *target) {
    double *band = target;
    TRY(require_list(node, 2, "wavenumbers, as in [low, high]"));
    TRY(read_number(reader, key, node->first, &band[0]));
    TRY(read_number(reader, key, node->first->next, &band[1]));
    if (band[1] > 0 && band[0] <= band[1]) return STATUS_OK;
    return REFUSE(node, "needs [low, high], with high positive and not below low");
}

static Status read_boolean(Reader *reader, const Key *key, Node *node, void *target) {
    (void)reader, (void)key;
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    TRY(require_scalar(node, "true or false"));
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(node->text, words[i]) != 0) continue;
        *(bool *)target = i % 2;
        node->meaning = node->text = words[i % 2];
        return STATUS_OK;
    }
    return REFUSE(node, "must be true or false, not '%s'", words_excerpt(node->text).text);
}

static Status read_choice(Reader *reader, const Key *key, Node *node, void *target) {
    (void)reader;
    WordList choices = {0};
    Nearest nearest = {.typed = node->text};
    for (int i = 0; key->choices[i]; i++) {
        if (node->kind == NODE_SCALAR && strcasecmp(node->text, key->choices[i]) == 0) {
            *(int *)target = i;
            node->meaning = node->text = key->choices[i];
            return STATUS_OK;
        }
        words_list(&choices, key->choices[i + 1] ? ", " : " or ", "%s", key->choices[i]);
        nearest_offer(&nearest, key->choices[i]);
    }
    TRY(require_scalar(node, choices.text));
    if (!nearest_is_close(&nearest))
        return REFUSE(node, "must be %s, not '%s'", choices.text, words_excerpt(node->text).text);
    return REFUSE(node, "must be %s, not '%s'; the nearest is '%s'", choices.text,
                  words_excerpt(node->text).text, nearest.word);
}

static Status read_text(Reader *reader, const Key *key, Node *node, void *target) {
    (void)reader, (void)key;
    if (!node_is_blank(node)) TRY(require_scalar(node, "text"));
    node->is_text = true;
    *(const char **)target = node->meaning = node->text;
    return STATUS_OK;
}

Status read_path(Reader *reader, Node *node, const char *folder, const char **path) {
    TRY(require_scalar(node, "a path"));
    CasePath resolved;
    TRY(case_path_resolve(reader->arena, folder, node->text, &resolved));
    if (strlen(resolved.recorded) >= PATH_MAX) return REFUSE(node, "the path is too long");
    *path = resolved.usable;
    node->meaning = node->text = resolved.recorded;
    node->is_text = true;
    return STATUS_OK;
}

static Status read_run_path(Reader *reader, const Key *key, Node *node, void *target) {
    (void)key;
    return read_path(reader, node, "", target);
}

// It is never compared, so it need not show what was typed.
static Status read_directory(Reader *reader, const Key *key, Node *node, void *target) {
    TRY(read_run_path(reader, key, node, target));
    TRY(words_format(reader->arena, &node->text, "%s", node->text));
    case_path_tidy((char *)node->text);
    return STATUS_OK;
}

#define TEXT_SCHEMA "\"type\": [\"string\", \"number\"]"
#define WHOLE_SCHEMA "\"type\": [\"integer\", \"string\"]"

const KeyType number_type = {read_number, sizeof(double), .schema = TEXT_SCHEMA};
const KeyType int_type = {read_int, sizeof(int), .schema = WHOLE_SCHEMA};
const KeyType int64_type = {read_int64, sizeof(int64_t), .schema = WHOLE_SCHEMA};
const KeyType threads_type = {read_threads, .schema = WHOLE_SCHEMA};
const KeyType band_type = {read_band, .schema = "\"type\": \"array\", \"minItems\": 2, "
                                                "\"maxItems\": 2, \"items\": {" TEXT_SCHEMA "}"};
const KeyType boolean_type = {read_boolean, .schema = "\"type\": \"boolean\""};
const KeyType choice_type = {read_choice, .size = sizeof(int)};
const KeyType text_type = {read_text, .schema = TEXT_SCHEMA};
const KeyType path_type = {read_run_path, .schema = TEXT_SCHEMA, .same = case_path_same};
const KeyType directory_type = {read_directory, .schema = TEXT_SCHEMA};
