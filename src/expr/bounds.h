// Bounds on a formula over a box of points and a span of time.
#pragma once

#include "expr/enclosure.h"
#include "expr/graph.h"

// `low` and `high` give each variable's range. `scratch` has room for an enclosure for each vertex.
Enclosure bounds_of(const Graph *graph, const double low[VARIABLES], const double high[VARIABLES],
                    Enclosure *scratch);
