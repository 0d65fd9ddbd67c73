// What ties keys together: when each applies, defaults that follow from others, and checks.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/case/keys/reader.h"

static bool is_flow(const Case *job) {
    return job->equation == EQUATION_NAVIER_STOKES;
}

static bool is_poisson(const Case *job) {
    return job->equation == EQUATION_POISSON;
}

static bool is_2d(const Case *job) {
    return job->flow.grid.dims == 2;
}

static bool is_3d(const Case *job) {
    return job->flow.grid.dims == 3;
}

static bool is_magnetic(const Case *job) {
    return job->flow.magnetic.present;
}

static bool is_petsc(const Case *job) {
    return job->flow.stepping.scheme == SCHEME_PETSC;
}

static bool is_stepped(const Case *job) {
    return is_flow(job) && !stepping_is_steady(&job->flow.stepping);
}

const Condition navier_stokes = {is_flow, "with equation: navier-stokes"};
const Condition poisson = {is_poisson, "with equation: poisson"};
const Condition in_2d = {is_2d, "in 2D"};
const Condition in_3d = {is_3d, "in 3D"};
const Condition with_magnetic = {is_magnetic, "with physics.magnetic"};
const Condition in_time = {is_stepped, "in a flow that is stepped in time"};

static Node *find(const Reader *reader, const char *section, const char *name) {
    return node_member(node_member(reader->job->store->root, section), name);
}

Status derive_cfl(Reader *reader, const char **text) {
    const FlowSettings *flow = &reader->job->flow;
    if (is_petsc(reader->job)) return STATUS_OK;
    const double cfl = stepping_stable_cfl(flow->stepping.scheme, flow->grid.dealias);
    return words_format(reader->arena, text, "%s", words_number(cfl).text);
}

Status derive_tolerance(Reader *reader, const char **text) {
    const double tolerance = stepping_default_tolerance(reader->job->flow.stepping.scheme);
    return words_format(reader->arena, text, "%s", words_number(tolerance).text);
}

Status derive_directory(Reader *reader, const char **text) {
    return words_format(reader->arena, text, "out/%s", reader->job->name);
}

Status derive_precision(Reader *reader, const char **text) {
    *text = precision_names[reader->job->fft.precision];
    return STATUS_OK;
}

// A steady state is always written: a blank stream has every default.
Status derive_snapshots(Reader *reader, const char **text) {
    if (!is_stepped(reader->job)) *text = "";
    return STATUS_OK;
}

// The list whose length is the number of dimensions. The target is the Grid.
static Status read_points(Reader *reader, const Key *key, Node *node, void *target) {
    Grid *grid = target;
    const int fewest = is_flow(reader->job) ? 2 : 1;
    if (node->kind != NODE_LIST || node->count < fewest || node->count > 3)
        return REFUSE(node, "needs a list of %s numbers, one for each axis, as in [64, 64, 64]",
                      fewest == 2 ? "two or three" : "one to three");
    *grid = (Grid){node->count, .points = {1, 1, 1}, .length = {1, 1, 1}};
    double size = 1;
    for (int axis = 0; axis < grid->dims; axis++) {
        TRY(int64_type.read(reader, key, node_item(node, axis), &grid->points[axis]));
        size *= (double)grid->points[axis];
    }
    // Beyond any machine, and near where counts of bytes would overflow.
    if (size <= 0x1p52) return STATUS_OK;
    return REFUSE(node, "this grid needs %s of memory for each field; use fewer points",
                  memory_text(size * sizeof(double)).text);
}

const KeyType points_type = {read_points, .schema = "\"type\": \"array\", \"minItems\": 1, "
                                                    "\"maxItems\": 3, \"items\": {\"type\": "
                                                    "[\"integer\", \"string\"]}"};

Status check_grid(Reader *reader, Node *node, void *target) {
    (void)reader;
    const Grid *grid = target;
    for (int axis = 0; axis < grid->dims; axis++) {
        if (grid->points[axis] == 1 && grid->boundaries[axis] == BOUNDARY_NEUMANN &&
            grid->centering == CENTERING_NODE)
            return REFUSE(node_member(node, "points"),
                          "needs at least 2 points along %c, one on each Neumann wall", 'x' + axis);
        if (!(grid_coordinate(grid, axis, 1) > grid_coordinate(grid, axis, 0)) ||
            !isfinite(grid_coordinate(grid, axis, grid->points[axis])))
            return REFUSE(node,
                          "with this length and origin, the points along %c are not distinct "
                          "finite numbers",
                          'x' + axis);
    }
    return STATUS_OK;
}

Status note_magnetic(Reader *reader, Node *node, void *target) {
    (void)node, (void)target;
    reader->job->flow.magnetic.present = true;
    return STATUS_OK;
}

Status note_vorticity(Reader *reader, Node *node, void *target) {
    (void)node, (void)target;
    reader->job->flow.velocity.initial_is_vorticity = true;
    return STATUS_OK;
}

Status check_coefficient(Reader *reader, Node *node, void *target) {
    if (node->kind == NODE_SCALAR) {
        Formula formula;
        TRY(read_formula(reader, node, VARIABLE_X | VARIABLE_Y | VARIABLE_Z, &formula));
        if (!formula.variables && formula.value <= 0)
            return REFUSE(node, "must be positive, and is %s", formula.text);
        if (!formula.variables && formula.value == 1) {
            ((Field *)target)->term_count = 0;
            return STATUS_OK;
        }
    }
    const Grid *grid = &reader->job->flow.grid;
    for (int axis = 0; axis < grid->dims; axis++)
        if (grid->boundaries[axis] != BOUNDARY_PERIODIC)
            return REFUSE(node, "needs a periodic box, and grid.boundaries has walls along %c",
                          'x' + axis);
    return STATUS_OK;
}

Status check_poisson(Reader *reader, Node *node, void *target) {
    (void)node;
    ((PoissonSettings *)target)->grid = reader->job->flow.grid;
    const Node *length = find(reader, "grid", "length");
    for (const Input *input = reader->job->store->inputs; input; input = input->next)
        if (input->file && length->is_default)
            return REFUSE(length, "is required when a field comes from a file, since the "
                                  "solution scales with it");
    return STATUS_OK;
}

Status check_time(Reader *reader, Node *node, void *target) {
    (void)target;
    const Case *job = reader->job;
    if (job->flow.stepping.scheme == SCHEME_RK3 && job->flow.grid.dealias == DEALIAS_PHASE_SHIFT)
        return REFUSE(node_member(node, "scheme"),
                      "rk3 cannot be used with grid.dealias: phase-shift, which needs half of a "
                      "step's weight on each of its two grids; use rk4 or rk2");
    const double start = case_start_time(job, NAN);
    if (job->end_time < start)
        return REFUSE(node_member(node, "end"), "%s is before the start, at time %s",
                      words_number(job->end_time).text, words_number(start).text);
    return STATUS_OK;
}

static bool is_steady(const Force *force) {
    for (int i = 0; i < force->field.term_count; i++)
        if (force->field.terms[i].depends_on_time) return false;
    return force->kind != FORCE_RANDOM;
}

static Status require_steady(const Reader *reader, const char *name, const Force *force) {
    if (is_steady(force)) return STATUS_OK;
    return REFUSE(find(reader, "forcing", name),
                  "`steady` needs a force that does not change in time, so neither a random one "
                  "nor a formula in t");
}

Status check_steady(Reader *reader, Node *node, void *target) {
    (void)node, (void)target;
    const FlowSettings *flow = &reader->job->flow;
    TRY(require_steady(reader, "velocity", &flow->velocity.force));
    TRY(require_steady(reader, "magnetic", &flow->magnetic.force));
    for (int i = 0; i < flow->scalar_count; i++)
        TRY(require_steady(reader, flow->scalars[i].name, &flow->scalars[i].force));
    return STATUS_OK;
}

// A steady state has no time to wait for.
static void drop_starts(OutputSettings *output) {
    output->series.start = output->spectra.start = output->statistics.start = -INFINITY;
    for (int i = 0; i < output->stream_count; i++)
        output->streams[i].schedule.start = -INFINITY;
}

Status check_case(Reader *reader, Node *node, void *target) {
    (void)target;
    if (!is_stepped(reader->job)) drop_starts(&reader->job->output);
    TRY(require_added_scalars_used(reader, find(reader, "physics", "scalars")));
    return require_added_constants_used(reader, node_member(node, "constants"));
}
