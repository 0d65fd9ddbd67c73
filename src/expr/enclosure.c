#include "expr/enclosure.h"

#include <float.h>
#include <math.h>

// What is exactly zero stays so, however unbounded its factor.
static double times(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

// Takes a NaN for no bound at all, and lets each bound tighten the next. A value that overflows is
// known to be huge, so that 1/cosh(t) is known to be tiny.
static Enclosure tidy(Enclosure a) {
    a.low = isnan(a.low) ? -INFINITY : fmin(a.low, DBL_MAX);
    a.high = isnan(a.high) ? INFINITY : fmax(a.high, -DBL_MAX);
    a.swing = fmin(a.swing, a.high - a.low);
    a.bend = fmin(a.bend, a.swing);
    return a;
}

Enclosure enclose_number(double value) {
    return tidy((Enclosure){value, value, 0, 0});
}

double enclosure_magnitude(Enclosure a) {
    return fmax(-a.low, a.high);
}

Enclosure enclose_scaled(Enclosure a, double factor, double offset) {
    return enclose_sum(enclose_product(a, enclose_number(factor)), enclose_number(offset));
}

Enclosure enclose_sum(Enclosure a, Enclosure b) {
    return tidy((Enclosure){a.low + b.low, a.high + b.high, a.swing + b.swing, a.bend + b.bend});
}

Enclosure enclose_product(Enclosure a, Enclosure b) {
    const double corners[] = {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low),
                              times(a.high, b.high)};
    const double size_a = enclosure_magnitude(a), size_b = enclosure_magnitude(b);
    return tidy(
        (Enclosure){fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                    fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3])),
                    times(size_a, b.swing) + times(size_b, a.swing),
                    times(size_a, b.bend) + times(size_b, a.bend) + times(a.swing, b.swing) / 4});
}

Enclosure enclose_smooth(Enclosure a, double one_end, double other_end, double slope,
                         double curvature) {
    if (isnan(one_end) || isnan(other_end)) one_end = -INFINITY, other_end = INFINITY;
    return tidy((Enclosure){fmin(one_end, other_end), fmax(one_end, other_end),
                            times(slope, a.swing),
                            times(slope, a.bend) + times(curvature, a.swing * a.swing) / 8});
}

Enclosure enclose_jumping(double low, double high, bool moves) {
    return tidy((Enclosure){low, high, moves ? INFINITY : 0, moves ? INFINITY : 0});
}

// Only whole powers of negative numbers are finite.
Enclosure enclose_power(Enclosure a, double power) {
    if (power != floor(power)) a.low = fmax(a.low, 0) + 0.0;
    const double far = enclosure_magnitude(a), near = fmax(0, fmax(a.low, -a.high)) + 0.0;
    if (power < 0 && near == 0 && a.low < 0)
        return enclose_jumping(-INFINITY, INFINITY, a.swing > 0);
    const double slope = times(fabs(power), fmax(pow(near, power - 1), pow(far, power - 1)));
    const double curvature =
        times(fabs(power * (power - 1)), fmax(pow(near, power - 2), pow(far, power - 2)));
    const bool is_even = fmod(power, 2) == 0;
    return enclose_smooth(a, pow(is_even ? near : a.low + 0.0, power),
                          pow(is_even ? far : a.high, power), slope, curvature);
}

Enclosure enclose_abs(Enclosure a) {
    if (a.low >= 0 || a.high <= 0) return enclose_scaled(a, a.low >= 0 ? 1 : -1, 0);
    return tidy((Enclosure){0, enclosure_magnitude(a), a.swing, a.bend + a.swing / 2});
}

Enclosure enclose_max(Enclosure a, Enclosure b) {
    if (a.low >= b.high) return a;
    if (b.low >= a.high) return b;
    return tidy((Enclosure){fmax(a.low, b.low), fmax(a.high, b.high), fmax(a.swing, b.swing),
                            fmax(a.bend, b.bend) + (a.swing + b.swing) / 4});
}
