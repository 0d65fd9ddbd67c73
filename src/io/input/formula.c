// muparser does the parsing. The pass before it respells what muparser lacks (`**`, `1d-3`,
// `sin (x)`), and refuses what muparser would misread (`1,5` is 5 to it, `x=5` assigns, and
// `0 < x < 2` is always true).
#include "io/input/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/numbers.h"
#include "base/words.h"
#include "io/input/evaluator.h"

enum { MAX_DEPTH = 256 };

typedef struct {
    Constants *constants;
    unsigned allowed;
    const char *typed, *next;
    FILE *respelled;
    int depth;
    bool after_value, has_compared[MAX_DEPTH];
    Formula *formula;
} Scan;

static const char digits[] = "0123456789", spaces[] = " \t\r\n";
static const char *const variable_names[] = {"x", "y", "z", "t"};

static bool is_named(const char *name, const char *text, size_t length) {
    return strncmp(name, text, length) == 0 && !name[length];
}

unsigned formula_variable(const char *name, size_t length) {
    for (int i = 0; i < COUNT_OF(variable_names); i++)
        if (is_named(variable_names[i], name, length)) return 1U << i;
    return 0;
}

static const char *function_named(const char *name, size_t length) {
    for (int i = 0; evaluator_function(i); i++)
        if (is_named(evaluator_function(i), name, length)) return evaluator_function(i);
    return NULL;
}

bool formula_reserves(const char *name) {
    const size_t length = strlen(name);
    return formula_variable(name, length) || function_named(name, length) ||
           strcmp(name, "pi") == 0;
}

static Status refuse(const Scan *scan, const char *cause) {
    return FAIL(STATUS_INPUT, "cannot read '%s': %s", words_excerpt(scan->typed).text, cause);
}

// The same, with the first `length` characters of the rest of the formula named before the cause.
static Status refuse_token(const Scan *scan, size_t length, const char *cause) {
    status_set_message("'%.*s' %s", (int)min64((int64_t)length, 64), scan->next, cause);
    return refuse(scan, status_message());
}

// Writes `text` for the next `length` characters that were typed.
static void put(Scan *scan, const char *text, size_t length, bool is_value) {
    fputs(text, scan->respelled);
    scan->next += length;
    scan->after_value = is_value;
}

static void put_value(Scan *scan, double value, size_t length) {
    char text[sizeof(Phrase) + 2];
    snprintf(text, sizeof text, value < 0 ? "(%s)" : "%s", words_number(value).text);
    put(scan, text, length, true);
}

static size_t number_length(const char *text) {
    size_t length = strspn(text, digits);
    if (text[length] == '.') length += 1 + strspn(text + length + 1, digits);
    if (length == 1 && text[0] == '.') return 0;
    if (length == 0 || !text[length] || !strchr("eEdD", text[length])) return length;
    const size_t power = length + 1 + (text[length + 1] == '+' || text[length + 1] == '-');
    return isdigit((unsigned char)text[power]) ? power + strspn(text + power, digits) : length;
}

static Status scan_number(Scan *scan, size_t length) {
    char text[128];
    if (length >= sizeof text) return refuse_token(scan, length, "has too many digits");
    snprintf(text, sizeof text, "%.*s", (int)length, scan->next);
    char *fortran_power = strpbrk(text, "dD");
    if (fortran_power) *fortran_power = 'e';
    const double value = strtod(text, NULL);
    if (!isfinite(value)) return refuse_token(scan, length, "is not finite");
    put_value(scan, value, length);
    return STATUS_OK;
}

static Status refuse_name(const Scan *scan, size_t length) {
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)length, scan->next);
    if (strcasecmp(typed, "nan") == 0 || strcasecmp(typed, "inf") == 0)
        return refuse_token(scan, length, "is not a finite number");
    Nearest nearest = {.typed = typed};
    for (int i = 0; i < scan->constants->count; i++)
        nearest_offer(&nearest, scan->constants->items[i].name);
    nearest_offer(&nearest, "pi");
    for (int i = 0; i < COUNT_OF(variable_names); i++)
        if (scan->allowed & 1U << i) nearest_offer(&nearest, variable_names[i]);
    for (int i = 0; evaluator_function(i); i++)
        nearest_offer(&nearest, evaluator_function(i));
    status_set_message("is not a constant, a variable or a function; %s",
                       nearest_advice(&nearest, "name").text);
    return refuse_token(scan, length, status_message());
}

static Status scan_variable(Scan *scan, unsigned variable) {
    if (!scan->allowed) return refuse_token(scan, 1, "varies, and this value must be constant");
    if (!(scan->allowed & variable))
        return refuse_token(scan, 1,
                            variable == VARIABLE_T       ? "does not exist: this case has no time"
                            : scan->allowed & VARIABLE_Y ? "does not exist on a 2D grid"
                                                         : "does not exist on a 1D grid");
    scan->formula->variables |= variable;
    put(scan, (char[]){*scan->next, '\0'}, 1, true);
    return STATUS_OK;
}

static Status scan_name(Scan *scan, size_t length) {
    const char *name = scan->next;
    scan->formula->has_names = true;
    if (formula_variable(name, length)) return scan_variable(scan, formula_variable(name, length));
    if (function_named(name, length)) {
        if (name[length + strspn(name + length, spaces)] != '(')
            return refuse_token(scan, length, "is a function, and needs parentheses");
        put(scan, function_named(name, length), length, false);
        return STATUS_OK;
    }
    if (is_named("pi", name, length)) {
        put_value(scan, PI, length);
        return STATUS_OK;
    }
    for (int i = 0; i < scan->constants->count; i++) {
        Constant *constant = &scan->constants->items[i];
        if (!is_named(constant->name, name, length)) continue;
        if (constant->state == CONSTANT_STARTED)
            return refuse_token(scan, length, "is defined in terms of itself");
        TRY(formula_resolve(scan->constants, constant));
        constant->is_used = true;
        put_value(scan, constant->value, length);
        return STATUS_OK;
    }
    return refuse_name(scan, length);
}

static Status refuse_symbol(const Scan *scan) {
    const char *text = scan->next;
    if (strstr(text, NO_BREAK_SPACE) == text)
        return refuse(scan, "it has a no-break space; type a plain one in its place");
    if (*text == '=') return refuse(scan, "a formula cannot assign; == compares");
    if (*text == '.' && words_identifier_length(text + 1))
        return refuse_token(scan, 1 + words_identifier_length(text + 1), "is not a finite number");
    size_t length = 1;
    while ((text[length] & 0xC0) == 0x80) // the rest of a UTF-8 character
        length++;
    return refuse_token(scan, length, "is not a character that formulas use");
}

// Follows parentheses, commas and comparisons. `symbol` is a respelled one's first character.
static Status track(Scan *scan, char symbol) {
    if (symbol == ',' && scan->depth == 0)
        return refuse(scan, "a comma is not part of a number; the decimal mark is a point, as in "
                            "1.5, and a list goes in [brackets]");
    scan->depth += (symbol == '(') - (symbol == ')');
    if (scan->depth < 0) return refuse(scan, "a ')' has no '(' before it");
    if (scan->depth == MAX_DEPTH) return refuse(scan, "its parentheses pass the limit of nesting");
    bool *has_compared = &scan->has_compared[scan->depth];
    if (strchr("(,?:&|", symbol)) *has_compared = false;
    if (!strchr("<>=!", symbol)) return STATUS_OK;
    if (*has_compared) return refuse(scan, "comparisons do not chain; write a < x && x < b");
    *has_compared = true;
    return STATUS_OK;
}

static Status scan_symbol(Scan *scan) {
    static const char *const pairs[][2] = {{"**", "^"},  {"&&", "&"},  {"||", "|"}, {"<=", "<="},
                                           {">=", ">="}, {"==", "=="}, {"!=", "!="}};
    const char single[] = {*scan->next, '\0'};
    const char *symbol = strchr("+-*/^<>?:,()", *single) ? single : NULL;
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (strncmp(scan->next, pairs[i][0], 2) == 0) symbol = pairs[i][1];
    if (!symbol) return refuse_symbol(scan);
    TRY(track(scan, *symbol));
    put(scan, symbol, symbol == single ? 1 : 2, *symbol == ')');
    return STATUS_OK;
}

static Status scan_all(Scan *scan) {
    while (*(scan->next += strspn(scan->next, spaces))) {
        const size_t number = number_length(scan->next), name = words_identifier_length(scan->next);
        if (scan->after_value && (number || name || *scan->next == '('))
            return refuse_token(scan, (size_t)max64((int64_t)(number + name), 1),
                                "needs an operator, such as *, before it");
        TRY(number ? scan_number(scan, number) : name ? scan_name(scan, name) : scan_symbol(scan));
        if (ftell(scan->respelled) > EVALUATOR_MAX_LENGTH) {
            status_set_message("with its constants written out it passes the limit of %d "
                               "characters; split it with {sum: [...]}",
                               EVALUATOR_MAX_LENGTH);
            return refuse(scan, status_message());
        }
    }
    if (scan->depth > 0) return refuse(scan, "a '(' is not closed");
    return scan->after_value ? STATUS_OK : refuse(scan, "it ends where a value should follow");
}

static Status evaluate(const Scan *scan, const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    if (!*end) return STATUS_OK;
    Variables variables = {0};
    Evaluator *evaluator = NULL;
    if (evaluator_create(text, &variables, 0, &evaluator) != STATUS_OK) {
        // Its positions count in the respelled text, and would mislead.
        const char *cause = status_message(), *position = strstr(cause, " at ");
        status_set_message("%.*s", position ? (int)(position - cause) : INT_MAX, cause);
        return refuse(scan, status_message());
    }
    *value = evaluator_run(evaluator)[0];
    evaluator_destroy(evaluator);
    return STATUS_OK;
}

static Status finish(const Scan *scan, const char *text) {
    Formula *formula = scan->formula;
    TRY(evaluate(scan, text, &formula->value));
    if (!formula->variables && !isfinite(formula->value))
        return FAIL(STATUS_INPUT, "'%s' is not finite", words_excerpt(scan->typed).text);
    return words_format(scan->constants->arena, &formula->text, "%s",
                        formula->variables ? text : words_number(formula->value).text);
}

Status formula_compile(Constants *constants, const char *typed, unsigned allowed,
                       Formula *formula) {
    *formula = (Formula){0};
    Scan scan = {constants, allowed, typed, .next = typed, .formula = formula};
    char *text = NULL;
    size_t length = 0;
    scan.respelled = open_memstream(&text, &length);
    if (!scan.respelled) return FAIL(STATUS_MACHINE, "out of memory");
    Status status = scan_all(&scan);
    if (fclose(scan.respelled) != 0) status = FAIL(STATUS_MACHINE, "out of memory");
    if (status == STATUS_OK) status = finish(&scan, text);
    free(text);
    return status;
}

Status formula_resolve(Constants *constants, Constant *constant) {
    if (constant->state == CONSTANT_KNOWN) return STATUS_OK;
    constant->state = CONSTANT_STARTED;
    Formula formula;
    const Status status = formula_compile(constants, constant->text, 0, &formula);
    if (status != STATUS_OK && !constants->culprit) constants->culprit = constant;
    constant->state = CONSTANT_KNOWN;
    constant->value = formula.value;
    return status;
}
