#include "solver/inputs/resample_line.h"

#include "base/numbers.h"

static Basis basis_of(const Grid *grid, int axis) {
    const bool on_cells = grid->centering == CENTERING_CELL;
    if (grid->boundaries[axis] == BOUNDARY_PERIODIC) return BASIS_HARTLEY;
    if (grid->boundaries[axis] == BOUNDARY_NEUMANN)
        return on_cells ? BASIS_COSINE_CELL : BASIS_COSINE_NODE;
    return on_cells ? BASIS_SINE_CELL : BASIS_SINE_NODE;
}

// Each transform takes one line, so that a line's bits do not depend on the rank that has it.
Status line_resampler_create(LineResampler *line, const Grid *from, const Grid *to, int axis,
                             Arena *arena) {
    *line = (LineResampler){basis_of(to, axis), .from = from->points[axis], .to = to->points[axis]};
    if (line->from == line->to) return STATUS_OK;
    ALLOCATE(arena, line->modes, line->from + FFTW_SERIES_SPARE);
    ALLOCATE(arena, line->kept, line->to + FFTW_SERIES_SPARE);
    TRY(series_fftw_create(line->basis, line->from, 1, PRECISION_DOUBLE, arena, &line->forward));
    return series_fftw_create(line->basis, line->to, 1, PRECISION_DOUBLE, arena, &line->inverse);
}

void line_resampler_destroy(LineResampler *line) {
    series_fftw_destroy(line->forward);
    series_fftw_destroy(line->inverse);
}

// Mode k is cos(kx) + sin(kx), and mode -k is stored k from the end. Where the coarser grid has an
// even number of points, it holds the cosine of its shortest wave but not the sine.
static double keep_periodic(const LineResampler *line) {
    const int64_t from = line->from, to = line->to, fewer = min64(from, to), half = fewer / 2;
    const double *modes = line->modes;
    double *kept = line->kept, lost = 0;
    kept[0] = modes[0];
    for (int64_t k = 1; 2 * k < fewer; k++) {
        kept[k] = modes[k];
        kept[to - k] = modes[from - k];
    }
    for (int64_t k = half + 1; to < from && k < from - half; k++)
        lost += modes[k] * modes[k];
    if (fewer % 2 == 1) return lost;
    if (to > from) {
        kept[half] = kept[to - half] = modes[half] / 2;
        return 0;
    }
    kept[half] = modes[half] + modes[from - half];
    const double sine = modes[half] - modes[from - half];
    return lost + sine * sine / 2;
}

// FFTW's sums count each mode twice, but in two of the bases the last one only once.
static double keep_between_walls(const LineResampler *line) {
    const int64_t fewer = min64(line->from, line->to);
    if (line->basis == BASIS_SINE_CELL || line->basis == BASIS_COSINE_NODE) {
        line->modes[line->from - 1] /= 2;
        if (line->to < line->from) line->modes[line->to - 1] *= 2;
    }
    memcpy(line->kept, line->modes, (size_t)fewer * sizeof *line->kept);
    double lost = 0;
    for (int64_t k = fewer; k < line->from; k++)
        lost += 2 * line->modes[k] * line->modes[k];
    return lost;
}

double line_resampler_apply(const LineResampler *line, const double *in, double *out,
                            int64_t stride) {
    if (line->from == line->to) {
        for (int64_t i = 0; i < line->to; i++)
            out[i * stride] = in[i * stride];
        return 0;
    }
    const double factor = 1 / (double)basis_period(line->basis, line->from);
    for (int64_t i = 0; i < line->from; i++)
        line->modes[i] = in[i * stride] * factor;
    series_fftw_apply(line->forward, SERIES_FORWARD, line->modes);
    memset(line->kept, 0, (size_t)line->to * sizeof *line->kept);
    const double lost =
        basis_is_periodic(line->basis) ? keep_periodic(line) : keep_between_walls(line);
    series_fftw_apply(line->inverse, SERIES_INVERSE, line->kept);
    for (int64_t i = 0; i < line->to; i++)
        out[i * stride] = line->kept[i];
    return lost;
}
