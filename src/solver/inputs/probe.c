#include "solver/inputs/probe.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/numbers.h"

// One line is followed for every LINES_APART of the grid's, and each is compared with its series in
// CELLS cells. The ends cost less, so more lines have theirs compared.
enum { LINES_APART = 64, FEWEST_LINES = 12, MOST_LINES = 128, MOST_ENDS = 1024, CELLS = 24 };
enum { LONGEST_STRETCH = 8192, FEWEST_TAPERED = 8, BISECTIONS = 30 };

// Multiples of these spread evenly modulo 1, and never repeat. Modes m and m + j points agree at
// the grid's points, but for no j also at this part of a cell beyond them.
static const double within_cell = 0.3819660112501051;
static const double across[2] = {0.7548776662466927, 0.5698402909980532};
// The ends are read from this part of a cell inside the box.
static const double end_offset = 1e-3;
// A taper widens a spectrum and leaves a trace of the ends, so its misfits count for less.
static const double tapered_weight = 0.1;

typedef struct {
    const Probing *probing;
    double position[3];
    double *found;
    Status status;
} Line;

// The points of a line that are compared with a periodic series. Unless they span a periodic axis,
// their values are first tapered to zero at both ends.
typedef struct {
    int64_t count;
    bool is_tapered;
    double spacing;
    double *weights; // of sample i - j, in the series' value within cell i
    double *values, *tapered;
} Stretch;

static void note(const Line *line, int finding, double value) {
    if (isfinite(value)) line->found[finding] = fmax(line->found[finding], value);
}

static double fraction(double value) {
    return value - floor(value);
}

// The first two lines pass through the corner and the centre of the box, where features often are.
static Line line_at(const Probing *probing, int64_t index, double *found) {
    const Grid *grid = probing->grid;
    Line line = {probing, .found = found};
    for (int other = 0; other < 2; other++) {
        const int axis = (probing->axis + 1 + other) % 3;
        if (axis >= grid->dims) continue;
        const double part =
            index < 2 ? 0.5 * (double)index : fraction(across[other] * (double)index);
        line.position[axis] = grid->origin[axis] + part * grid->length[axis];
    }
    return line;
}

static double value_at(Line *line, double coordinate) {
    const Probing *probing = line->probing;
    line->position[probing->axis] = coordinate;
    double sum = 0;
    for (int t = 0; t < probing->field->term_count && line->status == STATUS_OK; t++) {
        const FieldTerm *term = &probing->field->terms[t];
        double value = 0;
        if (term->formula.evaluate)
            line->status = term->formula.evaluate(term->source.context, probing->component,
                                                  line->position, probing->time, &value);
        sum += value;
    }
    return sum;
}

static double value_inside(Line *line, double coordinate) {
    const double value = value_at(line, coordinate);
    note(line, FOUND_HIGHEST, value);
    note(line, FOUND_MINUS_LOWEST, -value);
    return value;
}

// The value and the slope as `end` is approached from the side of `offset`.
typedef struct {
    double value, slope;
} Limit;

static Limit limit_at(Line *line, double end, double offset) {
    const double near = value_at(line, end + offset), far = value_at(line, end + 2 * offset);
    return (Limit){2 * near - far, (far - near) / offset};
}

// The ends match if they join smoothly, or if the formula repeats beyond the box: abs(sin(y)) has a
// kink at the ends, but is periodic.
static void compare_ends(Line *line) {
    const Grid *grid = line->probing->grid;
    const int axis = line->probing->axis;
    const double start = grid->origin[axis], end = start + grid->length[axis];
    const double offset = end_offset * grid_spacing(grid, axis);
    const Limit first = limit_at(line, start, offset), last = limit_at(line, end, -offset);
    const Limit beyond = limit_at(line, end, offset);
    const double slope_error = 64 * DBL_EPSILON * fabs(first.value) / offset;
    note(line, FOUND_HIGHEST, fmax(first.value, last.value));
    note(line, FOUND_MINUS_LOWEST, -fmin(first.value, last.value));
    note(line, FOUND_SLOPE, fmax(fabs(first.slope), fabs(last.slope)));
    note(line, FOUND_END_JUMP,
         fmin(fabs(first.value - last.value), fabs(first.value - beyond.value)));
    note(line, FOUND_END_KINK,
         fmin(fabs(first.slope - last.slope), fabs(first.slope - beyond.slope)) - slope_error);
}

// Halves the interval towards its larger change. What is left at the end is a jump.
static void seek_jump(Line *line, double left, double right) {
    double low = value_at(line, left), high = value_at(line, right);
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (left + right) / 2, value = value_at(line, middle);
        if (fabs(value - low) > fabs(high - value)) {
            right = middle;
            high = value;
        } else {
            left = middle;
            low = value;
        }
    }
    note(line, FOUND_JUMP, fabs(high - low));
}

// The cell whose change differs most from its neighbours'.
static int64_t roughest_cell(const Stretch *stretch) {
    const int64_t n = stretch->count, margin = stretch->is_tapered;
    const double *f = stretch->values;
    int64_t roughest = 0;
    double largest = 0;
    for (int64_t i = margin; i < n - 2 * margin; i++) {
        const double roughness =
            fabs(f[(i + 2) % n] - 3 * f[(i + 1) % n] + 3 * f[i] - f[(i + n - 1) % n]);
        if (roughness > largest) {
            largest = roughness;
            roughest = i;
        }
    }
    return roughest;
}

static double taper(const Stretch *stretch, double cells) {
    return stretch->is_tapered ? pow(sin(PI * cells / (double)stretch->count), 2) : 1;
}

static void compare_with_series(Line *line, const Stretch *stretch, double start, int64_t cell) {
    double series = 0;
    for (int64_t j = 0; j < stretch->count; j++)
        series +=
            stretch->weights[cell - j + (j > cell ? stretch->count : 0)] * stretch->tapered[j];
    const double cells = (double)cell + within_cell;
    const double value = value_inside(line, start + cells * stretch->spacing);
    note(line, FOUND_MISFIT,
         fabs(taper(stretch, cells) * value - series) * (stretch->is_tapered ? tapered_weight : 1));
}

static void follow_line(Line *line, const Stretch *stretch, int64_t index) {
    const Grid *grid = line->probing->grid;
    const int axis = line->probing->axis;
    const double shift = fraction(within_cell * (double)index);
    const int64_t first = (int64_t)(shift * (double)(grid_intervals(grid, axis) - stretch->count));
    const double start = grid_coordinate(grid, axis, first);
    double *values = stretch->values;
    for (int64_t i = 0; i < stretch->count; i++) {
        values[i] = value_inside(line, start + (double)i * stretch->spacing);
        stretch->tapered[i] = taper(stretch, (double)i) * values[i];
        if (i > 0) note(line, FOUND_SLOPE, fabs(values[i] - values[i - 1]) / stretch->spacing);
    }
    const int64_t cells = min64(CELLS, stretch->count), roughest = roughest_cell(stretch);
    for (int64_t i = 0; i < cells; i++)
        compare_with_series(line, stretch, start,
                            (int64_t)(((double)i + shift) * (double)stretch->count) / cells);
    compare_with_series(line, stretch, start, roughest);
    const double left = start + (double)roughest * stretch->spacing;
    seek_jump(line, left, left + stretch->spacing);
}

static Status make_stretch(const Grid *grid, int axis, Arena *arena, Stretch *stretch) {
    const int64_t intervals = grid_intervals(grid, axis), n = min64(intervals, LONGEST_STRETCH);
    *stretch = (Stretch){n, n < intervals || grid->boundaries[axis] != BOUNDARY_PERIODIC,
                         .spacing = grid_spacing(grid, axis)};
    ALLOCATE(arena, stretch->weights, n);
    ALLOCATE(arena, stretch->values, n);
    ALLOCATE(arena, stretch->tapered, n);
    // The periodic sinc. With an even count, the highest mode is a cosine.
    for (int64_t i = 0; i < n; i++) {
        const double angle = PI * ((double)i + within_cell) / (double)n;
        stretch->weights[i] = (i % 2 ? -1 : 1) * sin(PI * within_cell) /
                              ((double)n * (n % 2 ? sin(angle) : tan(angle)));
    }
    return STATUS_OK;
}

static Status probe_lines(const Probing *probing, int part, int parts, Arena *arena,
                          Findings found) {
    const Grid *grid = probing->grid;
    const int64_t all = grid_size(grid) / grid->points[probing->axis];
    const int64_t lines = min64(FEWEST_LINES + all / LINES_APART, MOST_LINES);
    const bool is_periodic = grid->boundaries[probing->axis] == BOUNDARY_PERIODIC;
    const int64_t ends = is_periodic ? min64(all, MOST_ENDS) : 0;
    Stretch stretch;
    TRY(make_stretch(grid, probing->axis, arena, &stretch));
    for (int64_t index = part; index < max64(lines, ends); index += parts) {
        Line line = line_at(probing, index, found);
        if (is_periodic) compare_ends(&line);
        if (index < lines && (is_periodic || stretch.count >= FEWEST_TAPERED))
            follow_line(&line, &stretch, index);
        TRY(line.status);
    }
    return STATUS_OK;
}

Status probe_axis(const Probing *probing, int part, int parts, Findings found) {
    Arena arena = {0};
    const Status status = probe_lines(probing, part, parts, &arena, found);
    arena_free(&arena);
    return status;
}
