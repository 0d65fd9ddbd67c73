#include "solver/inputs/survey.h"

#include <math.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/words.h"
#include "solver/inputs/probe.h"

// Smaller flaws hold less than about 1e-5 of the variance. A kink's modes fall off faster than a
// jump's, and the tails of a blob in the middle of the box always meet in a slight one.
static const double least_sizes[FLAW_COUNT] = {
    [FLAW_END_JUMP] = 3e-3, [FLAW_END_KINK] = 0.2, [FLAW_JUMP] = 5e-3, [FLAW_ALIASING] = 5e-3};
// A component that varies by less than this part of the field's largest value may be round-off.
static const double least_range = 1e-11;

static bool varies_along(const Field *field, int component, int axis) {
    for (int t = 0; t < field->term_count; t++)
        if (field->terms[t].formula.axes[component] & 1U << axis) return true;
    return false;
}

static Status probe_share(const Grid *grid, NamedField field, double time, MPI_Comm comm,
                          Findings found[3][3]) {
    for (int c = 0; c < 3; c++)
        for (int axis = 0; axis < 3; axis++)
            for (int finding = 0; finding < FOUND_COUNT; finding++)
                found[c][axis][finding] = -INFINITY;
    for (int c = 0; c < field.components; c++)
        for (int axis = 0; axis < grid->dims; axis++)
            if (varies_along(field.field, c, axis))
                TRY(probe_axis(&(Probing){grid, field.field, c, axis, time}, ranks_index(comm),
                               ranks_count(comm), found[c][axis]));
    return STATUS_OK;
}

static double largest_on_any_axis(Findings found[3], int finding) {
    return fmax(found[0][finding], fmax(found[1][finding], found[2][finding]));
}

static void add_component(const Grid *grid, Findings found[3], double largest, Survey *survey) {
    const double range =
        largest_on_any_axis(found, FOUND_HIGHEST) + largest_on_any_axis(found, FOUND_MINUS_LOWEST);
    if (!(range > least_range * largest)) return;
    for (int axis = 0; axis < grid->dims; axis++) {
        const double *along = found[axis];
        const double slope = fmax(along[FOUND_SLOPE], range / grid->length[axis]);
        const double sizes[FLAW_COUNT] = {[FLAW_END_JUMP] = along[FOUND_END_JUMP] / range,
                                          [FLAW_END_KINK] = along[FOUND_END_KINK] / slope,
                                          [FLAW_JUMP] = along[FOUND_JUMP] / range,
                                          [FLAW_ALIASING] = along[FOUND_MISFIT] / range};
        for (int flaw = 0; flaw < FLAW_COUNT; flaw++)
            if (sizes[flaw] > least_sizes[flaw])
                survey->sizes[flaw][axis] = fmax(survey->sizes[flaw][axis], sizes[flaw]);
    }
}

static bool has_flaw(const Survey *survey, Flaw flaw) {
    return magnitude(survey->sizes[flaw]) > 0;
}

// Ends that do not meet look like a jump, and any jump looks like aliasing.
static void drop_consequences(Survey *survey) {
    const bool is_open = survey_is_open(survey);
    bool jumps_inside = false;
    for (int axis = 0; axis < 3; axis++) {
        const bool has_end_jump = survey->sizes[FLAW_END_JUMP][axis] > 0;
        jumps_inside = jumps_inside || (survey->sizes[FLAW_JUMP][axis] > 0 && !has_end_jump);
        if (has_end_jump || survey->sizes[FLAW_END_KINK][axis] > 0)
            survey->sizes[FLAW_ALIASING][axis] = 0;
        if (has_end_jump) survey->sizes[FLAW_END_KINK][axis] = 0;
        if (is_open) survey->sizes[FLAW_JUMP][axis] = 0;
    }
    for (int axis = 0; jumps_inside && axis < 3; axis++)
        survey->sizes[FLAW_ALIASING][axis] = 0;
}

Status survey_field(const Grid *grid, NamedField field, double time, MPI_Comm comm,
                    Survey *survey) {
    *survey = (Survey){0};
    if (field.field->term_count == 0) return STATUS_OK;
    Findings found[3][3]; // by component and axis
    TRY(status_agree(comm, probe_share(grid, field, time, comm, found)));
    MPI_Allreduce(MPI_IN_PLACE, found, 3 * 3 * FOUND_COUNT, MPI_DOUBLE, MPI_MAX, comm);
    double largest = 0;
    for (int c = 0; c < field.components; c++)
        largest = fmax(largest, fmax(largest_on_any_axis(found[c], FOUND_HIGHEST),
                                     largest_on_any_axis(found[c], FOUND_MINUS_LOWEST)));
    for (int c = 0; c < field.components; c++)
        add_component(grid, found[c], largest, survey);
    drop_consequences(survey);
    return STATUS_OK;
}

bool survey_is_open(const Survey *survey) {
    return has_flaw(survey, FLAW_END_JUMP) || has_flaw(survey, FLAW_END_KINK);
}

// "x and z", for the axes that have one of the flaws from `first` to `last`.
static WordList list_axes(const Survey *survey, Flaw first, Flaw last) {
    WordList axes = {0};
    for (int axis = 0; axis < 3; axis++)
        if (survey->sizes[first][axis] > 0 || survey->sizes[last][axis] > 0)
            words_list(&axes, " and ", "%c", 'x' + axis);
    return axes;
}

static double percent(const Survey *survey, Flaw flaw) {
    const double *sizes = survey->sizes[flaw];
    return 100 * fmax(sizes[0], fmax(sizes[1], sizes[2]));
}

static void warn_of_ends(NamedField field, const Survey *survey) {
    const bool jumps = has_flaw(survey, FLAW_END_JUMP);
    log_warning("%s.%s is not periodic along %s: between the two ends of the box its %s differs by "
                "%.3g%% of its %s. No finer grid cures that; make the formula repeat over "
                "grid.length, or fade out before the ends",
                field.section, field.name, list_axes(survey, FLAW_END_JUMP, FLAW_END_KINK).text,
                jumps ? "value" : "slope", percent(survey, jumps ? FLAW_END_JUMP : FLAW_END_KINK),
                jumps ? "range" : "steepest slope");
}

static void warn_of_aliasing(const Grid *grid, NamedField field, const Survey *survey) {
    WordList points = {0};
    for (int axis = 0; axis < 3; axis++)
        if (survey->sizes[FLAW_ALIASING][axis] > 0)
            words_list(&points, " and ", "%lld", (long long)grid->points[axis]);
    log_warning("%s.%s is aliased along %s: it has waves too short for %s points, and the grid "
                "takes them for longer ones, or misses them. Raise grid.points, or smooth the "
                "formula",
                field.section, field.name, list_axes(survey, FLAW_ALIASING, FLAW_ALIASING).text,
                points.text);
}

bool survey_warn(const Grid *grid, NamedField field, const Survey *survey) {
    if (survey_is_open(survey)) warn_of_ends(field, survey);
    if (has_flaw(survey, FLAW_JUMP))
        log_warning("%s.%s jumps by %.3g%% of its range along %s, and a jump aliases on any grid. "
                    "Spread it over a few cells, for example with tanh",
                    field.section, field.name, percent(survey, FLAW_JUMP),
                    list_axes(survey, FLAW_JUMP, FLAW_JUMP).text);
    if (has_flaw(survey, FLAW_ALIASING)) warn_of_aliasing(grid, field, survey);
    return survey_is_open(survey) || has_flaw(survey, FLAW_JUMP) || has_flaw(survey, FLAW_ALIASING);
}

Status survey_and_warn(const Grid *grid, NamedField field, double time, MPI_Comm comm) {
    Survey survey;
    TRY(survey_field(grid, field, time, comm, &survey));
    survey_warn(grid, field, &survey);
    return STATUS_OK;
}
