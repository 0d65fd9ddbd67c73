// Interval arithmetic that also follows how a value moves in time.
//
// An enclosure holds for a box of points and a span of time. It may be too wide, the more so the
// larger those are, but apart from round-off it is never too narrow wherever the value is finite.
#pragma once

#include <stdbool.h>

typedef struct {
    double low, high; // of the value
    double swing;     // the most that it changes at any one point
    double bend;      // the most that it strays, at any one point, from the line between its ends
} Enclosure;

Enclosure enclose_number(double value);
double enclosure_magnitude(Enclosure a);

Enclosure enclose_scaled(Enclosure a, double factor, double offset); // factor a + offset
Enclosure enclose_sum(Enclosure a, Enclosure b);
Enclosure enclose_product(Enclosure a, Enclosure b);
Enclosure enclose_power(Enclosure a, double power);
Enclosure enclose_abs(Enclosure a);
Enclosure enclose_max(Enclosure a, Enclosure b);

// Of a smooth function of `a`, given its values at the ends of its range there, and the largest
// sizes of its first two derivatives.
Enclosure enclose_smooth(Enclosure a, double one_end, double other_end, double slope,
                         double curvature);

// Of a value that may jump anywhere in that range, but only if it `moves`.
Enclosure enclose_jumping(double low, double high, bool moves);
