// Takes a field to another grid over the same box, spectrally. The ranks share the reading, the
// work and the memory, and the result has the same bits on any number of them.
#pragma once

#include "solver/inputs/block.h"

typedef struct {
    const FieldSource *source; // on the grid `from`; it is asked on thread 0
    int component;
    const Grid *from, *to;
    MPI_Comm comm;
} Resampling;

// Means over the box, which add up over components.
typedef struct {
    double lost_square, square, variance; // of what was dropped, and of the source
} ResampleLoss;

// Collective. Fills an empty block with the region `own` of the result, and adds to `loss`.
Status resample_field(const Resampling *job, const Region *own, Block *block, ResampleLoss *loss);

// The part of the variance that was dropped; 0 if that was only round-off.
double resample_lost_part(const ResampleLoss *loss);
