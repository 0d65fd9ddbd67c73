// Formulas as sources of a field's values.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "expr/bounds.h"
#include "expr/interpreter.h"
#include "io/input/input.h"

enum { SAMPLES_PER_AXIS = 16 }; // for check()
enum { TIME = 3 };              // its index among the variables

typedef struct {
    Formula formula;
    const char *place;
} Component;

typedef struct {
    Input input;
    Component components[3];
} FormulaInput;

typedef struct {
    Worker worker;
    Arena arena;
    Interpreter interpreters[3];
    Enclosure *enclosures[3];
} FormulaWorker;

// The thread's worker, with what it needs for one component.
static Status ready_worker(FormulaInput *self, int thread, int component, FormulaWorker **ready) {
    void *own = NULL;
    TRY(input_worker(&self->input, thread, sizeof(FormulaWorker), &own));
    FormulaWorker *worker = *ready = own;
    if (worker->enclosures[component]) return STATUS_OK;
    const Graph *graph = &self->components[component].formula.graph;
    TRY(interpreter_create(graph, &worker->arena, &worker->interpreters[component]));
    ALLOCATE(&worker->arena, worker->enclosures[component], graph->count);
    return STATUS_OK;
}

static void fill_strip(const Grid *grid, Interpreter *interpreter, const Region *region,
                       int64_t first, double *values) {
    const int width = (int)min64(STRIP, region->count[0] - first);
    double x[STRIP];
    for (int i = 0; i < width; i++)
        x[i] = grid_coordinate(grid, 0, region->start[0] + first + i);
    interpreter_set_x(interpreter, x, width);
    for (int64_t z = 0; z < region->count[2]; z++) {
        interpreter_set(interpreter, 2, grid_coordinate(grid, 2, region->start[2] + z));
        for (int64_t y = 0; y < region->count[1]; y++, values += region->count[0]) {
            interpreter_set(interpreter, 1, grid_coordinate(grid, 1, region->start[1] + y));
            memcpy(values + first, interpreter_run(interpreter), (size_t)width * sizeof *values);
        }
    }
}

static Status require_finite(const Component *component, const Grid *grid, const Region *region,
                             double time, const double *values) {
    for (int64_t i = 0; i < region_size(region); i++) {
        if (isfinite(values[i])) continue;
        WordList position = {0};
        words_list(&position, "", "%s", region_position(grid, region, i).text);
        if (component->formula.variables & VARIABLE_T)
            words_list(&position, " ", "and t = %.6g", time);
        return FAIL(STATUS_INPUT, "%s is not finite at %s", component->place, position.text);
    }
    return STATUS_OK;
}

static Status evaluate(void *context, int component, const double position[3], double time,
                       double *value) {
    FormulaWorker *worker = NULL;
    TRY(ready_worker(context, 0, component, &worker));
    Interpreter *interpreter = &worker->interpreters[component];
    interpreter_set_x(interpreter, position, 1);
    for (int variable = 1; variable < VARIABLES; variable++)
        interpreter_set(interpreter, variable, variable == TIME ? time : position[variable]);
    *value = interpreter_run(interpreter)[0];
    return STATUS_OK;
}

static Status enclose(void *context, int component, const Region *region, double from, double to,
                      Enclosure *bounds) {
    FormulaInput *self = context;
    FormulaWorker *worker = NULL;
    TRY(ready_worker(self, 0, component, &worker));
    double low[VARIABLES] = {[TIME] = from}, high[VARIABLES] = {[TIME] = to};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t first = region->start[axis];
        low[axis] = grid_coordinate(self->input.grid, axis, first);
        high[axis] = grid_coordinate(self->input.grid, axis, first + region->count[axis] - 1);
    }
    *bounds = bounds_of(&self->components[component].formula.graph, low, high,
                        worker->enclosures[component]);
    return STATUS_OK;
}

static Status fill(void *context, int thread, int component, const Region *region, double time,
                   double *values) {
    FormulaInput *self = context;
    FormulaWorker *worker = NULL;
    TRY(ready_worker(self, thread, component, &worker));
    Interpreter *interpreter = &worker->interpreters[component];
    interpreter_set(interpreter, TIME, time);
    for (int64_t first = 0; first < region->count[0]; first += STRIP)
        fill_strip(self->input.grid, interpreter, region, first, values);
    return require_finite(&self->components[component], self->input.grid, region, time, values);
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
        if (!isnan(time) || !(self->components[component].formula.variables & VARIABLE_T))
            TRY(check_component(self, component, time));
    return STATUS_OK;
}

static void release(Input *input) {
    for (FormulaWorker *worker; (worker = input_pop_worker(input)); free(worker))
        arena_free(&worker->arena);
}

Status input_from_formulas(Arena *arena, const Grid *grid, int components, const Formula *formulas,
                           const char *const *places, Input **created) {
    FormulaInput *self = NULL;
    ALLOCATE(arena, self, 1);
    self->input = (Input){{fill, self}, check, release, grid, .components = components};
    self->input.formula.evaluate = evaluate;
    self->input.formula.enclose = enclose;
    for (int i = 0; i < components; i++) {
        self->input.formula.axes[i] = formulas[i].variables & ~(unsigned)VARIABLE_T;
        self->input.formula.has_moving_jump[i] = graph_has_moving_jump(&formulas[i].graph);
        self->components[i] = (Component){formulas[i], places[i]};
    }
    *created = &self->input;
    return STATUS_OK;
}
