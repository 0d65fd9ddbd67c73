#include "expr/formula.h"

#include <math.h>

#include "base/words.h"
#include "expr/parse.h"

static Status compile(Constants *constants, const char *typed, unsigned allowed, Arena *scratch,
                      Formula *formula) {
    Tokens tokens;
    TRY(tokens_read(constants, typed, allowed, scratch, &tokens));
    TRY(parse_tokens(&tokens, scratch, constants->arena, &formula->graph));
    const Vertex *result = graph_result(&formula->graph);
    formula->variables = result->variables;
    formula->has_names = tokens.has_names;
    if (formula->variables)
        return words_format(constants->arena, &formula->text, "%s", tokens.spelled);
    formula->value = result->value;
    if (!isfinite(formula->value))
        return FAIL(STATUS_INPUT, "'%s' is not finite", words_excerpt(typed).text);
    return words_format(constants->arena, &formula->text, "%s", words_number(formula->value).text);
}

Status formula_compile(Constants *constants, const char *typed, unsigned allowed,
                       Formula *formula) {
    *formula = (Formula){0};
    Arena scratch = {0};
    const Status status = compile(constants, typed, allowed, &scratch, formula);
    arena_free(&scratch);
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
