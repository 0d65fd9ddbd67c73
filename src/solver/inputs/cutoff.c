#include "solver/inputs/cutoff.h"

#include <math.h>

#include "base/log.h"
#include "base/numbers.h"

// A random field's spectrum has no end, so a little of it always lies beyond the cutoff.
static const double noticeable_tail = 0.01;

enum { DIRECTIONS = 16 };      // on each side of an octant
enum { MOST_LINES = 1 << 22 }; // of modes, that are counted one by one

// The part of k^4 exp(-2 (k/peak)^2) that lies beyond k.
static double tail_beyond(double k, double peak) {
    const double x = fmin(2 * pow(k / peak, 2), 1e3);
    return erfc(sqrt(x)) + 2 * sqrt(x / PI) * exp(-x) * (1 + 2 * x / 3);
}

// Lists the axes that keep waves, and returns how many there are.
static int wide_axes(const Cutoff *cutoff, int axes[3]) {
    int count = 0;
    for (int axis = 0; axis < 3; axis++)
        if (cutoff->wavenumber[axis] > 0) axes[count++] = axis;
    return count;
}

// The tail beyond the cutoff, averaged over the directions that the grid has.
static double lost_tail(const Cutoff *cutoff, double peak) {
    int axes[3];
    const int count = wide_axes(cutoff, axes);
    double sum = 0;
    for (int i = 0; count > 0 && i < DIRECTIONS; i++)
        for (int j = 0; j < DIRECTIONS; j++) {
            const double height = count == 3 ? (i + 0.5) / DIRECTIONS : 0;
            const double angle = count > 1 ? PI / 2 * (j + 0.5) / DIRECTIONS : 0;
            const double level = sqrt(1 - height * height);
            double scaled[3] = {level * cos(angle), level * sin(angle), height};
            for (int a = 0; a < count; a++)
                scaled[a] /= cutoff->wavenumber[axes[a]];
            const double inverse =
                cutoff->is_box ? fmax(scaled[0], fmax(scaled[1], scaled[2])) : magnitude(scaled);
            sum += tail_beyond(1 / inverse, peak);
        }
    return sum / (DIRECTIONS * DIRECTIONS);
}

void cutoff_warn_of_random_terms(const Cutoff *cutoff, NamedField field) {
    for (int t = 0; t < field.field->term_count; t++) {
        const FieldTerm *term = &field.field->terms[t];
        if (term->kind != TERM_RANDOM || term->random.energy == 0) continue;
        const double lost = lost_tail(cutoff, term->random.peak);
        if (lost > noticeable_tail)
            log_warning(
                "%s.%s: about %.0f%% of a random spectrum with peak %g lies beyond the kept "
                "modes, and its energy goes to those instead. Raise grid.points, or lower "
                "the peak",
                field.section, field.name, 100 * lost, term->random.peak);
    }
}

// The modes with a k^2 of at most `reach`, on a grid without a cutoff. A unit of 0 marks an axis
// that is left out. Very many are estimated by their volume.
static double count_modes(const double unit[3], double reach) {
    static const double ball_volumes[] = {1, 2, PI, 4 * PI / 3};
    double radii[3] = {0}, product = 1;
    int count = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (unit[axis] == 0) continue;
        radii[count] = sqrt(reach) / unit[axis];
        product *= radii[count++];
    }
    if ((radii[1] + 1) * (radii[2] + 1) > MOST_LINES) return ball_volumes[count] * product;
    double modes = 0;
    for (int i = 0; i <= radii[1]; i++)
        for (int j = 0; j <= radii[2]; j++) {
            const double room = 1 - (i ? pow(i / radii[1], 2) : 0) - (j ? pow(j / radii[2], 2) : 0);
            if (room < 0) break;
            modes += (i ? 2 : 1) * (j ? 2 : 1) * (2 * floor(radii[0] * sqrt(room)) + 1);
        }
    return modes;
}

void cutoff_warn_of_band(const Cutoff *cutoff, const char *name, const double unit[3],
                         const double band[2], double kept) {
    double wide_unit[3];
    for (int axis = 0; axis < 3; axis++)
        wide_unit[axis] = cutoff->wavenumber[axis] > 0 ? unit[axis] : 0;
    const double lost =
        1 - kept / (count_modes(wide_unit, band[1]) - count_modes(wide_unit, band[0]));
    if (lost > noticeable_tail)
        log_warning(
            "forcing.%s: %.3g%% of the modes in its band lie beyond those that this grid "
            "keeps, and the others take all the power. Raise grid.points, or lower the band",
            name, 100 * lost);
}
