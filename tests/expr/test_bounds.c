// Random formulas stay within their bounds, and simple ones fill them.
#include <stdlib.h>

#include "base/numbers.h"
#include "base/words.h"
#include "expr/bounds.h"
#include "expr/formula.h"
#include "expr/interpreter.h"
#include "support/check.h"

enum { FORMULAS = 6000, TIMES = 12, POINTS = 8 };

static unsigned short seed[3] = {1, 2, 3};

static int below(int count) {
    return (int)(erand48(seed) * count);
}

static void draw(WordList *text, int depth) {
    static const char *const leaves[] = {"x",   "y", "t", "t",    "(x-t)",
                                         "0.5", "2", "3", "(-1)", "1.7"};
    static const char *const infixes[] = {"+",  "-",  "*",  "*",  "/",  "^",   "<",
                                          ">=", "==", "!=", "&&", "||", "?x:", "?1:"};
    const Op function = OP_FIRST_FUNCTION + below(OP_COUNT - OP_FIRST_FUNCTION);
    if (depth == 0) {
        words_list(text, "", "%s", leaves[below(COUNT_OF(leaves))]);
        return;
    }
    const bool is_call = below(2);
    words_list(text, "", "%s(", is_call ? operations[function].name : "");
    draw(text, below(depth));
    if (!is_call || operations[function].operands == 2) {
        words_list(text, "", "%s", is_call ? "," : infixes[below(COUNT_OF(infixes))]);
        draw(text, depth - 1);
    }
    words_list(text, "", ")");
}

// Whether every vertex is finite there. A comparison would hide one that is not.
static bool value_at(Interpreter *interpreter, double time, double *value) {
    interpreter_set(interpreter, 3, time);
    *value = interpreter_run(interpreter)[0];
    for (int v = 0; v < interpreter->graph->count; v++)
        if (!isfinite(interpreter->values[v][0])) return false;
    return true;
}

// Returns whether the formula was finite all through.
static bool check_point(const char *text, Interpreter *interpreter, double from, double to,
                        Enclosure bounds) {
    double values[TIMES + 1], slack = 1e-9;
    for (int i = 0; i <= TIMES; i++) {
        if (!value_at(interpreter, i == TIMES ? to : from + (to - from) * i / TIMES, &values[i]))
            return false;
        slack = fmax(slack, 1e-9 * fabs(values[i]));
    }
    for (int i = 0; i <= TIMES; i++) {
        const double line = values[0] + (values[TIMES] - values[0]) * i / TIMES;
        CHECK(values[i] >= bounds.low - slack && values[i] <= bounds.high + slack, "range of %s",
              text);
        CHECK(fabs(values[i] - values[0]) <= bounds.swing + slack, "swing of %s", text);
        CHECK(fabs(values[i] - line) <= bounds.bend + slack, "bend of %s", text);
    }
    return true;
}

static Enclosure enclose_text(const char *text, const double *low, const double *high, Arena *arena,
                              Formula *formula) {
    if (formula_compile(&(Constants){.arena = arena}, text, ~0U, formula) != STATUS_OK) {
        CHECK(strstr(status_message(), "is not finite"), "%s", status_message());
        return (Enclosure){0};
    }
    Enclosure *scratch = arena_allocate(arena, formula->graph.count, sizeof *scratch);
    return bounds_of(&formula->graph, low, high, scratch);
}

static int check_random_formula(Arena *arena) {
    WordList text = {0};
    draw(&text, 1 + below(4));
    double low[VARIABLES], high[VARIABLES];
    for (int i = 0; i < VARIABLES; i++) {
        low[i] = 5 * erand48(seed) - 2;
        high[i] = low[i] + pow(10, 0.7 - 3 * erand48(seed));
    }
    Formula formula;
    const Enclosure bounds = enclose_text(text.text, low, high, arena, &formula);
    if (!formula.variables) return 0;
    Interpreter interpreter;
    CHECK_OK(interpreter_create(&formula.graph, arena, &interpreter));
    int checked = 0;
    for (int i = 0; i < POINTS; i++) {
        interpreter_set_x(&interpreter, &(double){low[0] + erand48(seed) * (high[0] - low[0])}, 1);
        interpreter_set(&interpreter, 1, low[1] + erand48(seed) * (high[1] - low[1]));
        checked += check_point(text.text, &interpreter, low[3], high[3], bounds);
    }
    return checked;
}

static void check_bend(const char *text, double bend, bool has_moving_jump, Arena *arena) {
    static const double low[] = {0, 0, 0, 1}, high[] = {7, 7, 7, 1.1};
    Formula formula;
    CHECK_CLOSE(enclose_text(text, low, high, arena, &formula).bend, bend, 1e-15);
    CHECK(graph_has_moving_jump(&formula.graph) == has_moving_jump, "%s", text);
}

void run_tests(void) {
    Arena arena = {0};
    int checked = 0;
    for (int i = 0; i < FORMULAS; i++) {
        checked += check_random_formula(&arena);
        arena_free(&arena);
    }
    CHECK(checked > FORMULAS * POINTS / 3, "only %d points were finite", checked);

    check_bend("sin(x - 2*t)", 0.2 * 0.2 / 8, false, &arena);
    check_bend("t*(x > 1)", 0, false, &arena);
    check_bend("(t > 1.2 && x < 2)*3", 0, false, &arena);
    check_bend("(t > 1.05 && t < 1.0500001)*sin(y)", 1, false, &arena);
    check_bend("x < t", 1, true, &arena);
    arena_free(&arena);
}
