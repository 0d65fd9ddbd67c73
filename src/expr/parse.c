// The grammar, from the loosest binding to the tightest:
//
//     a ? b : c        ||        &&        < <= > >= == !=        + -        * /        -a        ^
//
// The first and the last group to the right, and comparisons do not group at all.
#include "expr/parse.h"

#include <string.h>

#include "base/numbers.h"

typedef enum { ANY, CHOICE, EITHER, BOTH, COMPARISON, SUM, PRODUCT, SIGN, POWER } Binding;

typedef struct {
    const char *symbol;
    Binding binding;
    Op op;
    bool swaps; // its operands
} Infix;

static const Infix infixes[] = {
    {"?", CHOICE, OP_CHOOSE, false},       {"||", EITHER, OP_OR, false},
    {"&&", BOTH, OP_AND, false},           {"<", COMPARISON, OP_LESS, false},
    {">", COMPARISON, OP_LESS, true},      {"<=", COMPARISON, OP_AT_MOST, false},
    {">=", COMPARISON, OP_AT_MOST, true},  {"==", COMPARISON, OP_EQUAL, false},
    {"!=", COMPARISON, OP_UNEQUAL, false}, {"+", SUM, OP_ADD, false},
    {"-", SUM, OP_SUBTRACT, false},        {"*", PRODUCT, OP_MULTIPLY, false},
    {"/", PRODUCT, OP_DIVIDE, false},      {"^", POWER, OP_POW, false},
};

typedef struct {
    const Tokens *tokens;
    const Token *next;
    GraphBuilder builder;
} Parser;

// Reads a value, and every operator after it that binds more tightly than `outer`.
static Status parse_beyond(Parser *parser, Binding outer, int *vertex);

static bool is_symbol(const Token *token, const char *symbol) {
    return token->kind == TOKEN_SYMBOL && strcmp(token->symbol, symbol) == 0;
}

static bool take(Parser *parser, const char *symbol) {
    const bool is_next = is_symbol(parser->next, symbol);
    parser->next += is_next;
    return is_next;
}

static const Infix *infix_of(const Token *token) {
    for (int i = 0; i < COUNT_OF(infixes); i++)
        if (is_symbol(token, infixes[i].symbol)) return &infixes[i];
    return NULL;
}

// After a whole value only these can be out of place, as the tokens' parentheses pair.
static Status refuse_stray(const Parser *parser) {
    return tokens_refuse(parser->tokens, parser->next, true,
                         is_symbol(parser->next, ":") ? "has no '?' before it"
                                                      : "only separates a function's arguments");
}

static Status parse_arguments(Parser *parser, Op op, int *count, int *vertex) {
    TRY(parse_beyond(parser, ANY, vertex));
    for (*count = 1; take(parser, ","); ++*count) {
        int further = 0;
        TRY(parse_beyond(parser, ANY, &further));
        if (operations[op].operands == 2)
            *vertex = graph_apply(&parser->builder, op, *vertex, further, 0);
    }
    return take(parser, ")") ? STATUS_OK : refuse_stray(parser);
}

static Status parse_call(Parser *parser, const Token *name, int *vertex) {
    const Op op = (Op)name->index;
    const Operation *function = &operations[op];
    if (!take(parser, "("))
        return tokens_refuse(parser->tokens, name, true, "is a function, and needs parentheses");
    int count = 0;
    TRY(parse_arguments(parser, op, &count, vertex));
    if (count != function->operands && !function->takes_any_number) {
        status_set_message("takes %s, and has %d",
                           function->operands == 1 ? "one argument" : "two arguments", count);
        return tokens_refuse(parser->tokens, name, true, status_message());
    }
    if (function->operands == 1) *vertex = graph_apply(&parser->builder, op, *vertex, 0, 0);
    return STATUS_OK;
}

static Status parse_signed(Parser *parser, bool is_negative, int *vertex) {
    TRY(parse_beyond(parser, SIGN, vertex));
    if (is_negative) *vertex = graph_apply(&parser->builder, OP_NEGATE, *vertex, 0, 0);
    return STATUS_OK;
}

static Status parse_value(Parser *parser, int *vertex) {
    const Token *token = parser->next++;
    if (token->kind == TOKEN_END)
        return tokens_refuse(parser->tokens, token, false, "it ends where a value should follow");
    if (token->kind == TOKEN_FUNCTION) return parse_call(parser, token, vertex);
    if (token->kind != TOKEN_SYMBOL) {
        *vertex = token->kind == TOKEN_NUMBER ? graph_number(&parser->builder, token->value)
                                              : graph_variable(&parser->builder, token->index);
        return STATUS_OK;
    }
    if (is_symbol(token, "-") || is_symbol(token, "+"))
        return parse_signed(parser, is_symbol(token, "-"), vertex);
    if (!is_symbol(token, "("))
        return tokens_refuse(parser->tokens, token, true, "stands where a value should");
    TRY(parse_beyond(parser, ANY, vertex));
    return take(parser, ")") ? STATUS_OK : refuse_stray(parser);
}

static Status parse_choice(Parser *parser, const Token *question, int *vertex) {
    int if_true = 0, if_false = 0;
    TRY(parse_beyond(parser, ANY, &if_true));
    if (!take(parser, ":"))
        return tokens_refuse(parser->tokens, question, true,
                             "has no ':' after it, as in a ? b : c");
    TRY(parse_beyond(parser, ANY, &if_false));
    *vertex = graph_apply(&parser->builder, OP_CHOOSE, *vertex, if_true, if_false);
    return STATUS_OK;
}

// Replaces the left operand, in `vertex`, by the result.
static Status parse_infix(Parser *parser, const Infix *infix, int *vertex) {
    const Token *token = parser->next++;
    if (infix->binding == CHOICE) return parse_choice(parser, token, vertex);
    int right = 0;
    TRY(parse_beyond(parser, infix->binding == POWER ? SIGN : infix->binding, &right));
    const Infix *following = infix_of(parser->next);
    if (infix->binding == COMPARISON && following && following->binding == COMPARISON)
        return tokens_refuse(parser->tokens, parser->next, false,
                             "comparisons do not chain; write a < x && x < b");
    *vertex = infix->swaps ? graph_apply(&parser->builder, infix->op, right, *vertex, 0)
                           : graph_apply(&parser->builder, infix->op, *vertex, right, 0);
    return STATUS_OK;
}

static Status parse_beyond(Parser *parser, Binding outer, int *vertex) {
    TRY(parse_value(parser, vertex));
    for (const Infix *infix; (infix = infix_of(parser->next)) && infix->binding > outer;)
        TRY(parse_infix(parser, infix, vertex));
    return STATUS_OK;
}

Status parse_tokens(const Tokens *tokens, Arena *scratch, Arena *arena, Graph *graph) {
    Parser parser = {.tokens = tokens, .next = tokens->all};
    TRY(graph_begin(scratch, tokens->count, &parser.builder));
    int result = 0;
    TRY(parse_beyond(&parser, ANY, &result));
    if (parser.next->kind != TOKEN_END) return refuse_stray(&parser);
    return graph_finish(&parser.builder, result, arena, graph);
}
