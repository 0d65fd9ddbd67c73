// Most of a formula's cost is in calls that depend on x alone or not on x at all, as all three do
// in sin(x)*cos(y)*cos(z). Those are cut out as parts, and evaluated once for a column or a row of
// points. The cut depends on the formula alone, so a point's value does not depend on its region.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "io/input/evaluator.h"
#include "io/input/input.h"

enum { STRIP = 128 };           // columns whose parts are kept at a time
enum { SAMPLES_PER_AXIS = 16 }; // for check()

typedef enum { PER_COLUMN, PER_ROW, PER_POINT, PIECES } Piece;

typedef struct {
    Formula formula;
    const char *place;
    char *text[PIECES];                    // the parts of each kind, and what is left
    int count[PIECES];                     // of formulas in each text
    int slot[PIECES][EVALUATOR_MAX_PARTS]; // which part each formula gives
} Plan;

typedef struct {
    Input input;
    Plan plans[3];
} FormulaInput;

typedef struct {
    Worker worker;
    Variables variables;
    Evaluator *evaluators[3][PIECES];
    double x[STRIP], columns[STRIP * EVALUATOR_MAX_PARTS];
} FormulaWorker;

static int part_count(const Plan *plan) {
    return plan->count[PER_COLUMN] + plan->count[PER_ROW];
}

// The length of the call or the parenthesis that starts at `text`, and the variables in it.
static size_t measure_group(const char *text, unsigned *variables) {
    size_t length = words_identifier_length(text);
    int depth = 0;
    do {
        const size_t name = words_identifier_length(text + length);
        *variables |= formula_variable(text + length, name);
        depth += (text[length] == '(') - (text[length] == ')');
        length += name ? name : 1;
    } while (depth > 0);
    return length;
}

static Piece piece_for(unsigned variables) {
    if (!variables) return PER_POINT; // muparser folds it
    if (!(variables & VARIABLE_X)) return PER_ROW;
    return variables & (VARIABLE_Y | VARIABLE_Z) ? PER_POINT : PER_COLUMN;
}

static Status cut_into_parts(Arena *arena, Plan *plan) {
    const char *text = plan->formula.text;
    char *end[PIECES];
    // No text grows: a part is longer than its name, or than the comma after it.
    for (int piece = 0; piece < PIECES; piece++) {
        ALLOCATE(arena, plan->text[piece], (int64_t)strlen(text) + 1);
        end[piece] = plan->text[piece];
    }
    plan->count[PER_POINT] = 1;
    const bool may_cut = piece_for(plan->formula.variables) == PER_POINT;
    while (*text) {
        const size_t name = words_identifier_length(text);
        unsigned variables = 0;
        size_t length = may_cut && text[name] == '(' ? measure_group(text, &variables) : 0;
        Piece piece = piece_for(variables);
        if (length < sizeof "p63" || part_count(plan) == EVALUATOR_MAX_PARTS) piece = PER_POINT;
        if (piece == PER_POINT) {
            length = text[name] == '(' || !name ? name + 1 : name;
        } else {
            const int part = part_count(plan);
            end[PER_POINT] += snprintf(end[PER_POINT], length, "p%d", part);
            if (plan->count[piece] > 0) *end[piece]++ = ',';
            plan->slot[piece][plan->count[piece]++] = part;
        }
        end[piece] = mempcpy(end[piece], text, length);
        text += length;
    }
    return STATUS_OK;
}

static void set_parts(const Plan *plan, Piece piece, const double *values, Variables *variables) {
    for (int i = 0; i < plan->count[piece]; i++)
        variables->parts[plan->slot[piece][i]] = values[i];
}

static void start_strip(const Plan *plan, Evaluator *const *evaluators, FormulaWorker *worker,
                        int width) {
    const int parts = plan->count[PER_COLUMN];
    for (int64_t i = 0; parts > 0 && i < width; i++) {
        worker->variables.position[0] = worker->x[i];
        memcpy(&worker->columns[i * parts], evaluator_run(evaluators[PER_COLUMN]),
               (size_t)parts * sizeof(double));
    }
}

static void fill_row(const Plan *plan, Evaluator *const *evaluators, FormulaWorker *worker,
                     int width, double *row) {
    Variables *variables = &worker->variables;
    if (plan->count[PER_ROW] > 0)
        set_parts(plan, PER_ROW, evaluator_run(evaluators[PER_ROW]), variables);
    const int distinct = plan->formula.variables & VARIABLE_X ? width : 1;
    for (int64_t i = 0; i < distinct; i++) {
        variables->position[0] = worker->x[i];
        set_parts(plan, PER_COLUMN, &worker->columns[i * plan->count[PER_COLUMN]], variables);
        row[i] = evaluator_run(evaluators[PER_POINT])[0];
    }
    for (int i = distinct; i < width; i++)
        row[i] = row[0];
}

static void fill_strip(const FormulaInput *self, int component, FormulaWorker *worker,
                       const Region *region, int64_t first, double *values) {
    const Plan *plan = &self->plans[component];
    const Grid *grid = self->input.grid;
    const int width = (int)min64(STRIP, region->count[0] - first);
    for (int i = 0; i < width; i++)
        worker->x[i] = grid_coordinate(grid, 0, region->start[0] + first + i);
    start_strip(plan, worker->evaluators[component], worker, width);

    const int64_t rows = region->count[1];
    for (int64_t j = 0; j < rows * region->count[2]; j++) {
        double *row = values + j * region->count[0] + first;
        const unsigned moved = j % rows > 0 ? VARIABLE_Y : VARIABLE_Y | VARIABLE_Z;
        if (j > 0 && !(plan->formula.variables & moved)) {
            memcpy(row, row - region->count[0], (size_t)width * sizeof *row);
            continue;
        }
        worker->variables.position[1] = grid_coordinate(grid, 1, region->start[1] + j % rows);
        worker->variables.position[2] = grid_coordinate(grid, 2, region->start[2] + j / rows);
        fill_row(plan, worker->evaluators[component], worker, width, row);
    }
}

static Status require_finite(const Plan *plan, const Grid *grid, const Region *region, double time,
                             const double *values) {
    for (int64_t i = 0; i < region_size(region); i++) {
        if (isfinite(values[i])) continue;
        WordList position = {0};
        words_list(&position, "", "%s", region_position(grid, region, i).text);
        if (plan->formula.variables & VARIABLE_T) words_list(&position, " ", "and t = %.6g", time);
        return FAIL(STATUS_INPUT, "%s is not finite at %s", plan->place, position.text);
    }
    return STATUS_OK;
}

// The thread's worker, with the evaluators of one component, at `time`.
static Status ready_worker(FormulaInput *self, int thread, int component, double time,
                           FormulaWorker **ready) {
    const Plan *plan = &self->plans[component];
    void *own = NULL;
    TRY(input_worker(&self->input, thread, sizeof(FormulaWorker), &own));
    FormulaWorker *worker = *ready = own;
    Evaluator **evaluators = worker->evaluators[component];
    for (int piece = 0; piece < PIECES; piece++)
        if (plan->count[piece] > 0 && !evaluators[piece])
            TRY(evaluator_create(plan->text[piece], &worker->variables, part_count(plan),
                                 &evaluators[piece]));
    worker->variables.position[3] = time;
    return STATUS_OK;
}

static Status evaluate(void *context, int component, const double position[3], double time,
                       double *value) {
    FormulaInput *self = context;
    const Plan *plan = &self->plans[component];
    FormulaWorker *worker = NULL;
    TRY(ready_worker(self, 0, component, time, &worker));
    memcpy(worker->variables.position, position, 3 * sizeof *position);
    worker->x[0] = position[0];
    start_strip(plan, worker->evaluators[component], worker, 1);
    fill_row(plan, worker->evaluators[component], worker, 1, value);
    return STATUS_OK;
}

static Status fill(void *context, int thread, int component, const Region *region, double time,
                   double *values) {
    FormulaInput *self = context;
    const Plan *plan = &self->plans[component];
    FormulaWorker *worker = NULL;
    TRY(ready_worker(self, thread, component, time, &worker));
    for (int64_t first = 0; first < region->count[0]; first += STRIP)
        fill_strip(self, component, worker, region, first, values);
    return require_finite(plan, self->input.grid, region, time, values);
}

// The sample has the ends, the middle and the quarters of each axis, where formulas tend to fail.
static Status check_component(FormulaInput *self, int component, double time) {
    const int64_t *points = self->input.grid->points;
    Region samples = {0};
    for (int axis = 0; axis < 3; axis++)
        samples.count[axis] = min64(points[axis], SAMPLES_PER_AXIS + 1);
    for (int64_t sample = 0; sample < region_size(&samples); sample++) {
        Region point = {.count = {1, 1, 1}};
        for (int64_t axis = 0, rest = sample; axis < 3; rest /= samples.count[axis++]) {
            const int64_t i = rest % samples.count[axis];
            const int64_t spread = min64(i * points[axis] / SAMPLES_PER_AXIS, points[axis] - 1);
            point.start[axis] = max64(i, spread);
        }
        double value = 0;
        TRY(fill(self, 0, component, &point, time, &value));
    }
    return STATUS_OK;
}

static Status check(Input *input, double time) {
    FormulaInput *self = input->source.context;
    for (int component = 0; component < input->components; component++)
        if (!isnan(time) || !(self->plans[component].formula.variables & VARIABLE_T))
            TRY(check_component(self, component, time));
    return STATUS_OK;
}

static void release(Input *input) {
    for (FormulaWorker *worker; (worker = input_pop_worker(input)); free(worker))
        for (int component = 0; component < input->components; component++)
            for (int piece = 0; piece < PIECES; piece++)
                evaluator_destroy(worker->evaluators[component][piece]);
}

Status input_from_formulas(Arena *arena, const Grid *grid, int components, const Formula *formulas,
                           const char *const *places, Input **created) {
    FormulaInput *self = NULL;
    ALLOCATE(arena, self, 1);
    self->input = (Input){{fill, self}, check, release, grid, .components = components};
    self->input.formula.evaluate = evaluate;
    for (int i = 0; i < components; i++) {
        self->input.formula.axes[i] = formulas[i].variables & ~(unsigned)VARIABLE_T;
        self->plans[i] = (Plan){.formula = formulas[i], .place = places[i]};
        TRY(cut_into_parts(arena, &self->plans[i]));
    }
    *created = &self->input;
    return STATUS_OK;
}
