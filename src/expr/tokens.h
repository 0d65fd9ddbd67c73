// The words and symbols of a formula, with its constants looked up.
#pragma once

#include "expr/formula.h"

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_VARIABLE, TOKEN_FUNCTION, TOKEN_SYMBOL } TokenKind;

typedef struct {
    TokenKind kind;
    const char *start; // in the typed text
    int length;
    double value;       // of a number or a constant
    int index;          // of a variable, or a function's Op
    const char *symbol; // in its one spelling: ^ for **
} Token;

typedef struct {
    const char *typed;
    int count;
    Token *all;    // the last is TOKEN_END
    char *spelled; // as Formula.text
    bool has_names;
} Tokens;

// Refuses what is no token, a name that is not known or not `allowed`, parentheses that do not
// pair, and a formula past the limits of length and nesting.
Status tokens_read(Constants *constants, const char *typed, unsigned allowed, Arena *scratch,
                   Tokens *tokens);

// The failure "cannot read '...' at character N: cause", with the token quoted before the cause if
// `names_it`.
Status tokens_refuse(const Tokens *tokens, const Token *token, bool names_it, const char *cause);
