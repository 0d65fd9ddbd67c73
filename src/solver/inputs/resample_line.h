// Takes a line of values to another number of points through its series: Fourier's on a periodic
// axis, and between walls the sines or cosines that the Poisson solver uses. Modes that both
// grids have are kept exactly, and the others are dropped.
#pragma once

#include "fft/line/series_fftw.h"
#include "solver/grid.h"

typedef struct {
    Basis basis;
    int64_t from, to; // points
    FftwSeries *forward, *inverse;
    double *modes, *kept;
} LineResampler;

// Start from {0}. Not thread-safe. After a failure it can be destroyed.
Status line_resampler_create(LineResampler *line, const Grid *from, const Grid *to, int axis,
                             Arena *arena);
void line_resampler_destroy(LineResampler *line);

// The points of both lines lie `stride` values apart. Returns the mean square of what is dropped.
double line_resampler_apply(const LineResampler *line, const double *in, double *out,
                            int64_t stride);
