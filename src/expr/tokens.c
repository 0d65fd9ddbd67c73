#include "expr/tokens.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/numbers.h"
#include "base/words.h"

enum { MAX_LENGTH = 19000, MAX_DEPTH = 256, MAX_DIGITS = 128, MAX_QUOTED = 64 };

typedef struct {
    Constants *constants;
    unsigned allowed;
    Tokens *tokens;
    Token *token; // that is being read
    int depth;
    char *spelled_end;
} Scan;

static const char digits[] = "0123456789", spaces[] = " \t\r\n";
static const char *const variable_names[VARIABLES] = {"x", "y", "z", "t"};

static bool is_named(const char *name, const char *text, size_t length) {
    return strncmp(name, text, length) == 0 && !name[length];
}

// VARIABLES if there is none of that name.
static int variable_named(const char *name, size_t length) {
    int index = 0;
    while (index < VARIABLES && !is_named(variable_names[index], name, length))
        index++;
    return index;
}

bool formula_reserves(const char *name) {
    const size_t length = strlen(name);
    return variable_named(name, length) < VARIABLES || operation_named(name, length) < OP_COUNT ||
           strcmp(name, "pi") == 0;
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80; // in UTF-8
}

Status tokens_refuse(const Tokens *tokens, const Token *token, bool names_it, const char *cause) {
    if (names_it) {
        status_set_message("'%.*s' %s", (int)min64(token->length, MAX_QUOTED), token->start, cause);
        cause = status_message();
    }
    return FAIL(STATUS_INPUT, "cannot read '%s' at character %d: %s",
                words_excerpt(tokens->typed).text, (int)(token->start - tokens->typed) + 1, cause);
}

static Status refuse(const Scan *scan, const char *cause) {
    return tokens_refuse(scan->tokens, scan->token, false, cause);
}

static Status refuse_token(const Scan *scan, const char *cause) {
    return tokens_refuse(scan->tokens, scan->token, true, cause);
}

static size_t number_length(const char *text) {
    size_t length = strspn(text, digits);
    if (text[length] == '.') length += 1 + strspn(text + length + 1, digits);
    if (length == 1 && text[0] == '.') return 0;
    if (length == 0 || !text[length] || !strchr("eEdD", text[length])) return length;
    const size_t power = length + 1 + (text[length + 1] == '+' || text[length + 1] == '-');
    return isdigit((unsigned char)text[power]) ? power + strspn(text + power, digits) : length;
}

static Status take_number(Scan *scan, double value) {
    scan->token->kind = TOKEN_NUMBER;
    scan->token->value = value;
    return STATUS_OK;
}

static Status scan_number(Scan *scan) {
    char text[MAX_DIGITS];
    if (scan->token->length >= MAX_DIGITS) return refuse_token(scan, "has too many digits");
    snprintf(text, sizeof text, "%.*s", scan->token->length, scan->token->start);
    char *fortran_power = strpbrk(text, "dD");
    if (fortran_power) *fortran_power = 'e';
    const double value = strtod(text, NULL);
    return isfinite(value) ? take_number(scan, value) : refuse_token(scan, "is not finite");
}

static Status refuse_name(const Scan *scan) {
    char typed[MAX_QUOTED];
    snprintf(typed, sizeof typed, "%.*s", scan->token->length, scan->token->start);
    if (strcasecmp(typed, "nan") == 0 || strcasecmp(typed, "inf") == 0)
        return refuse_token(scan, "is not a finite number");
    Nearest nearest = {.typed = typed};
    for (int i = 0; i < scan->constants->count; i++)
        nearest_offer(&nearest, scan->constants->items[i].name);
    nearest_offer(&nearest, "pi");
    for (int i = 0; i < VARIABLES; i++)
        if (scan->allowed & 1U << i) nearest_offer(&nearest, variable_names[i]);
    for (Op op = OP_FIRST_FUNCTION; op < OP_COUNT; op++)
        nearest_offer(&nearest, operations[op].name);
    status_set_message("is not a constant, a variable or a function; %s",
                       nearest_advice(&nearest, "name").text);
    return refuse_token(scan, status_message());
}

static Status take_variable(Scan *scan, int index) {
    if (!scan->allowed) return refuse_token(scan, "varies, and this value must be constant");
    if (!(scan->allowed & 1U << index))
        return refuse_token(scan, 1U << index == VARIABLE_T
                                      ? "does not exist: this case has no time"
                                  : scan->allowed & VARIABLE_Y ? "does not exist on a 2D grid"
                                                               : "does not exist on a 1D grid");
    scan->token->kind = TOKEN_VARIABLE;
    scan->token->index = index;
    return STATUS_OK;
}

static Status take_constant(Scan *scan, Constant *constant) {
    if (constant->state == CONSTANT_STARTED)
        return refuse_token(scan, "is defined in terms of itself");
    TRY(formula_resolve(scan->constants, constant));
    constant->is_used = true;
    return take_number(scan, constant->value);
}

static Status scan_name(Scan *scan) {
    const char *name = scan->token->start;
    const size_t length = (size_t)scan->token->length;
    scan->tokens->has_names = true;
    if (variable_named(name, length) < VARIABLES)
        return take_variable(scan, variable_named(name, length));
    if (operation_named(name, length) < OP_COUNT) {
        scan->token->kind = TOKEN_FUNCTION;
        scan->token->index = (int)operation_named(name, length);
        return STATUS_OK;
    }
    if (is_named("pi", name, length)) return take_number(scan, PI);
    for (int i = 0; i < scan->constants->count; i++)
        if (is_named(scan->constants->items[i].name, name, length))
            return take_constant(scan, &scan->constants->items[i]);
    return refuse_name(scan);
}

static Status refuse_symbol(const Scan *scan) {
    Token *token = scan->token;
    const char *text = token->start;
    if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        return refuse(scan, "it has a no-break space; type a plain one in its place");
    if (*text == '=') return refuse(scan, "a formula cannot assign; == compares");
    const int name = *text == '.' ? (int)words_identifier_length(text + 1) : 0;
    for (token->length = 1 + name; continues_character(text[token->length]);)
        token->length++;
    return refuse_token(scan,
                        name ? "is not a finite number" : "is not a character that formulas use");
}

static Status scan_symbol(Scan *scan) {
    static const char *const symbols[] = {"**", "&&", "||", "<=", ">=", "==", "!=", "+", "-", "*",
                                          "/",  "^",  "<",  ">",  "?",  ":",  ",",  "(", ")"};
    Token *token = scan->token;
    for (int i = 0; i < COUNT_OF(symbols) && !token->symbol; i++) {
        token->length = (int)strlen(symbols[i]);
        if (strncmp(token->start, symbols[i], (size_t)token->length) == 0)
            token->symbol = i == 0 ? "^" : symbols[i];
    }
    if (!token->symbol) return refuse_symbol(scan);
    token->kind = TOKEN_SYMBOL;
    if (*token->symbol == ',' && scan->depth == 0)
        return refuse(scan, "a comma is not part of a number; the decimal mark is a point, as in "
                            "1.5, and a list goes in [brackets]");
    scan->depth += (*token->symbol == '(') - (*token->symbol == ')');
    if (scan->depth < 0) return refuse(scan, "a ')' has no '(' before it");
    return scan->depth < MAX_DEPTH ? STATUS_OK
                                   : refuse(scan, "its parentheses pass the limit of nesting");
}

// Adds the token to the formula's one spelling.
static Status spell(Scan *scan) {
    const Token *token = scan->token;
    char number[sizeof(Phrase) + 2] = "";
    if (token->kind == TOKEN_NUMBER)
        snprintf(number, sizeof number, token->value < 0 ? "(%s)" : "%s",
                 words_number(token->value).text);
    const char *text = token->kind == TOKEN_NUMBER     ? number
                       : token->kind == TOKEN_SYMBOL   ? token->symbol
                       : token->kind == TOKEN_VARIABLE ? variable_names[token->index]
                                                       : operations[token->index].name;
    if (scan->spelled_end - scan->tokens->spelled + (ptrdiff_t)strlen(text) <= MAX_LENGTH) {
        scan->spelled_end = stpcpy(scan->spelled_end, text);
        return STATUS_OK;
    }
    status_set_message("with its constants written out it passes the limit of %d characters; split "
                       "it with {sum: [...]}",
                       MAX_LENGTH);
    return refuse(scan, status_message());
}

static bool ends_value(const Token *token) {
    return token->kind == TOKEN_SYMBOL ? *token->symbol == ')' : token->kind != TOKEN_FUNCTION;
}

static Status scan_token(Scan *scan) {
    Token *token = scan->token;
    const size_t number = number_length(token->start), name = words_identifier_length(token->start);
    token->length = (int)max64((int64_t)(number + name), 1);
    const bool starts_value = number || name || *token->start == '(';
    if (starts_value && token > scan->tokens->all && ends_value(token - 1))
        return refuse_token(scan, "needs an operator, such as *, before it");
    TRY(number ? scan_number(scan) : name ? scan_name(scan) : scan_symbol(scan));
    return spell(scan);
}

Status tokens_read(Constants *constants, const char *typed, unsigned allowed, Arena *scratch,
                   Tokens *tokens) {
    // Each token takes a character of both texts, and a number at most a Phrase of the second.
    const int64_t most = (int64_t)strnlen(typed, MAX_LENGTH + 1);
    *tokens = (Tokens){.typed = typed};
    ALLOCATE(scratch, tokens->all, most + 1);
    ALLOCATE(scratch, tokens->spelled, min64(most * (int64_t)sizeof(Phrase), MAX_LENGTH) + 1);
    Scan scan = {constants, allowed, tokens, .spelled_end = tokens->spelled};
    for (const char *next = typed;; next += scan.token->length) {
        scan.token = &tokens->all[tokens->count++];
        scan.token->start = next += strspn(next, spaces);
        if (!*next) return scan.depth > 0 ? refuse(&scan, "a '(' is not closed") : STATUS_OK;
        TRY(scan_token(&scan));
    }
}
