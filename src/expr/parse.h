// From a formula's tokens to its graph.
#pragma once

#include "expr/tokens.h"

// Refuses bad grammar, with its place. The graph lives in `arena`.
Status parse_tokens(const Tokens *tokens, Arena *scratch, Arena *arena, Graph *graph);
