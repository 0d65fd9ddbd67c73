// What a force's formulas in t do over a span of time, anywhere on the grid.
//
// Values at points show that a force strays from a straight line, but can never show that it does
// not: it may act in one corner, or for an instant. Bounds show that it does not, but may be too
// wide. So the grid and the span are halved where the bounds are worst, with values taken on the
// way, until one of the two settles the question.
#pragma once

#include "solver/field.h"

// The largest of each among the values that were taken.
typedef struct {
    double peak;      // of the absolute value
    double amplitude; // half of a component's range, which a uniform part does not raise
    double bend;      // the distance from the line between a point's first and last values
    double overshoot; // the distance from the range between those two values
} Course;

typedef struct {
    const Grid *grid;
    const Field *field;
    int components;
    double from, to;
    // The largest bend that is allowed, given what has been found so far, and the largest peak.
    double (*allowed_bend)(const void *context, const Course *course);
    const void *context;
    double allowed_peak;
} CourseQuestion;

// Not collective. Looks for a bend or a peak beyond those that are allowed. The search ends early
// where bounds rule both out, and at the latest after a few hundred halvings.
Status course_follow(const CourseQuestion *question, Course *course);
