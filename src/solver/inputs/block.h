// A rank's part of a real field, held in memory.
#pragma once

#include "base/memory.h"
#include "solver/field.h"

// Start from {0}, and free the arena.
typedef struct {
    Region region;
    double *values; // [z][y][x]
    Arena arena;
} Block;

// Gives an empty block a region, and zeros in it.
Status block_create(Block *block, Region region);

// Collective. Replaces each rank's block by the region `wanted` of the field that they make up.
Status block_redistribute(Block *block, Region wanted, MPI_Comm comm);

// `region` must lie within the block's.
void block_copy_out(const Block *block, const Region *region, double *values);
