#include "solver/forcing/course.h"

#include "base/numbers.h"
#include "solver/random.h"

enum { FIRST_POINTS = 16, MAX_PIECES = 256 };

// Bounds are seldom tight, so they settle the question within this factor of what is allowed.
static const double slack = 3;
// Of pieces that are about equally bad, the smallest is halved first, which soon reaches a point.
static const double preference_for_depth = 0.02;
// The parts of a span at which a point's values are taken. No period fits them all.
static const double uneven_parts[] = {0.17, 0.5, 0.79};

// A part of the grid and the span, for one component of one term.
typedef struct {
    const FieldTerm *term;
    int component, depth;
    Region region;
    double from, to;
    Enclosure bounds;
} Piece;

typedef struct {
    const CourseQuestion *question;
    Course *course;
    double lowest[3], highest[3]; // by component
    int count;
    Piece pieces[MAX_PIECES];
} Search;

static Status value_at(Search *search, const Piece *point, double time, double *value) {
    const FieldSource *source = &point->term->source;
    const int c = point->component;
    // The search closes in on any 0/0, as that of sin(t)/t, which a step would not meet.
    if (source->fill(source->context, 0, c, &point->region, time, value) != STATUS_OK)
        TRY(source->fill(source->context, 0, c, &point->region, nextafter(time, INFINITY), value));
    Course *course = search->course;
    search->lowest[c] = fmin(search->lowest[c], *value);
    search->highest[c] = fmax(search->highest[c], *value);
    course->peak = fmax(course->peak, fabs(*value));
    course->amplitude = fmax(course->amplitude, (search->highest[c] - search->lowest[c]) / 2);
    return STATUS_OK;
}

// A jump that moves passes one point of the grid after another. That is no bend as long as it moves
// by less than a cell, so that a point only takes values that its neighbours had.
static Status distance_from_neighbours(Search *search, Piece point, double value,
                                       double *distance) {
    const CourseQuestion *question = search->question;
    const Region centre = point.region;
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 2 * question->grid->dims; i++) {
        const int64_t points = question->grid->points[i / 2];
        point.region = centre;
        point.region.start[i / 2] = (centre.start[i / 2] + (i % 2 ? 1 : points - 1)) % points;
        double earlier = 0;
        TRY(value_at(search, &point, question->from, &earlier));
        lowest = fmin(lowest, earlier);
        highest = fmax(highest, earlier);
    }
    *distance = fmax(0, fmax(lowest - value, value - highest));
    return STATUS_OK;
}

// Compares a point's values, during the piece's time, with its line over the whole span.
static Status take_values(Search *search, const Piece *point) {
    const CourseQuestion *question = search->question;
    double first = 0, last = 0, value = 0;
    TRY(value_at(search, point, question->from, &first));
    TRY(value_at(search, point, question->to, &last));
    for (int i = 0; i < COUNT_OF(uneven_parts); i++) {
        const double time = point->from + uneven_parts[i] * (point->to - point->from);
        const double part = (time - question->from) / (question->to - question->from);
        TRY(value_at(search, point, time, &value));
        double bend = fabs(value - (first + part * (last - first))), distance = INFINITY;
        if (bend > search->course->bend && point->term->formula.has_moving_jump[point->component])
            TRY(distance_from_neighbours(search, *point, value, &distance));
        search->course->bend = fmax(search->course->bend, fmin(bend, distance));
        const double overshoot = fmax(fmin(first, last) - value, value - fmax(first, last));
        search->course->overshoot = fmax(search->course->overshoot, overshoot);
    }
    return STATUS_OK;
}

// `position` gives the point as a part of each of the piece's sides.
static Status take_values_within(Search *search, Piece piece, const double position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        piece.region.start[axis] += (int64_t)(position[axis] * (double)piece.region.count[axis]);
        piece.region.count[axis] = 1;
    }
    return take_values(search, &piece);
}

static Status add_piece(Search *search, Piece piece) {
    const FieldTerm *term = piece.term;
    TRY(term->formula.enclose(term->source.context, piece.component, &piece.region, piece.from,
                              piece.to, &piece.bounds));
    search->pieces[search->count++] = piece;
    return STATUS_OK;
}

static Status begin_component(Search *search, const FieldTerm *term, int component) {
    const CourseQuestion *question = search->question;
    Piece whole = {term, component, .from = question->from, .to = question->to};
    for (int axis = 0; axis < 3; axis++)
        whole.region.count[axis] =
            term->formula.axes[component] & 1U << axis ? question->grid->points[axis] : 1;
    for (int i = 0; i < min64(FIRST_POINTS, region_size(&whole.region)); i++) {
        double position[4];
        random_uniforms((RandomKey){.purpose = RANDOM_PROBE}, (int64_t[3]){i}, 0, position);
        TRY(take_values_within(search, whole, position));
    }
    return term->formula.enclose ? add_piece(search, whole) : STATUS_OK;
}

// The piece whose bounds pass what is allowed by the most, or -1 if none does.
static int worst_piece(const Search *search, double allowed_bend) {
    const double allowed_peak = search->question->allowed_peak;
    int worst = -1;
    double highest = 0;
    for (int i = 0; i < search->count; i++) {
        const Piece *piece = &search->pieces[i];
        const double excess = fmax(piece->bounds.bend / allowed_bend,
                                   enclosure_magnitude(piece->bounds) / allowed_peak);
        const double urgency = fmin(excess, 1e200) * (1 + preference_for_depth * piece->depth);
        if (excess > slack && urgency > highest) worst = i, highest = urgency;
    }
    return worst;
}

// Space is halved down to a point before time is, so that values are taken where the bend is worst.
static Status halve(Search *search, int index) {
    Piece first = search->pieces[index];
    search->pieces[index] = search->pieces[--search->count];
    TRY(take_values_within(search, first, (double[3]){0.5, 0.5, 0.5}));
    first.depth++;
    Piece second = first;
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (first.region.count[axis] > first.region.count[longest]) longest = axis;
    if (first.region.count[longest] > 1) {
        first.region.count[longest] /= 2;
        second.region.start[longest] += first.region.count[longest];
        second.region.count[longest] -= first.region.count[longest];
    } else {
        first.to = second.from = (first.from + first.to) / 2;
        if (first.to == first.from || second.from == second.to) return STATUS_OK;
    }
    TRY(add_piece(search, first));
    return add_piece(search, second);
}

// A bend that is too large for the values found so far may be small beside those still to be found.
static bool is_surely_too_much(const Search *search) {
    const CourseQuestion *question = search->question;
    Course most = *search->course;
    for (int i = 0; i < search->count; i++)
        most.peak = most.amplitude = fmax(most.peak, enclosure_magnitude(search->pieces[i].bounds));
    return search->course->peak > question->allowed_peak ||
           most.bend > question->allowed_bend(question->context, &most);
}

static Status search_pieces(Search *search) {
    const CourseQuestion *question = search->question;
    for (int halvings = search->count; halvings < MAX_PIECES && !is_surely_too_much(search);
         halvings++) {
        const int worst =
            worst_piece(search, question->allowed_bend(question->context, search->course));
        if (worst < 0) break;
        TRY(halve(search, worst));
    }
    return STATUS_OK;
}

Status course_follow(const CourseQuestion *question, Course *course) {
    Search search; // its pieces are many, and need no clearing
    search.question = question;
    search.course = course;
    *course = (Course){0};
    for (int c = 0; c < 3; c++)
        search.lowest[c] = INFINITY, search.highest[c] = -INFINITY;
    const Field *field = question->field;
    for (const FieldTerm *term = field->terms; term < field->terms + field->term_count; term++) {
        search.count = 0;
        for (int c = 0; term->depends_on_time && c < question->components; c++)
            TRY(begin_component(&search, term, c));
        TRY(search_pieces(&search));
    }
    return STATUS_OK;
}
