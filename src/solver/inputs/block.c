#include "solver/inputs/block.h"

#include "base/numbers.h"

// The arguments of one side of MPI_Alltoallw.
typedef struct {
    int *counts, *offsets;
    MPI_Datatype *types;
} Side;

typedef struct {
    Region held, wanted;
} Wish;

Status block_create(Block *block, Region region) {
    block->region = region;
    ALLOCATE(&block->arena, block->values, max64(region_size(&region), 1));
    return STATUS_OK;
}

// Describes the values of `own` that also lie in `other`.
static void describe_overlap(const Region *own, const Region *other, Side *side, int rank) {
    int sizes[3], counts[3], starts[3];
    side->types[rank] = MPI_DOUBLE;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t begin = max64(own->start[axis], other->start[axis]);
        const int64_t end =
            min64(own->start[axis] + own->count[axis], other->start[axis] + other->count[axis]);
        if (end <= begin) return;
        sizes[axis] = narrow(own->count[axis]);
        counts[axis] = narrow(end - begin);
        starts[axis] = narrow(begin - own->start[axis]);
    }
    side->counts[rank] = 1;
    MPI_Type_create_subarray(3, sizes, counts, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE,
                             &side->types[rank]);
    MPI_Type_commit(&side->types[rank]);
}

static Status allocate_plan(Arena *arena, int ranks, Wish **wishes, Side sides[2]) {
    ALLOCATE(arena, *wishes, ranks);
    for (Side *side = sides; side < sides + 2; side++) {
        ALLOCATE(arena, side->counts, ranks);
        ALLOCATE(arena, side->offsets, ranks);
        side->types = (MPI_Datatype *)arena_allocate(arena, ranks, sizeof(MPI_Datatype));
        if (!side->types) return STATUS_MACHINE;
    }
    return STATUS_OK;
}

static void exchange(const Block *from, Block *to, Wish *wishes, Side sides[2], MPI_Comm comm) {
    const Wish own = {from->region, to->region};
    MPI_Allgather(&own, sizeof own, MPI_BYTE, wishes, sizeof own, MPI_BYTE, comm);
    for (int rank = 0; rank < ranks_count(comm); rank++) {
        describe_overlap(&own.held, &wishes[rank].wanted, &sides[0], rank);
        describe_overlap(&own.wanted, &wishes[rank].held, &sides[1], rank);
    }
    MPI_Alltoallw(from->values, sides[0].counts, sides[0].offsets, sides[0].types, to->values,
                  sides[1].counts, sides[1].offsets, sides[1].types, comm);
    for (Side *side = sides; side < sides + 2; side++)
        for (int rank = 0; rank < ranks_count(comm); rank++)
            if (side->counts[rank]) MPI_Type_free(&side->types[rank]);
}

Status block_redistribute(Block *block, Region wanted, MPI_Comm comm) {
    int stays = memcmp(&block->region, &wanted, sizeof wanted) == 0;
    MPI_Allreduce(MPI_IN_PLACE, &stays, 1, MPI_INT, MPI_LAND, comm);
    if (stays) return STATUS_OK;
    Block next = {0};
    Arena scratch = {0};
    Wish *wishes = NULL;
    Side sides[2] = {0};
    Status own = block_create(&next, wanted);
    if (own == STATUS_OK) own = allocate_plan(&scratch, ranks_count(comm), &wishes, sides);
    const Status status = status_agree(comm, own);
    if (own == STATUS_OK && status == STATUS_OK) exchange(block, &next, wishes, sides, comm);
    arena_free(&scratch);
    arena_free(&block->arena);
    *block = next;
    return status;
}

void block_copy_out(const Block *block, const Region *region, double *values) {
    const Region *own = &block->region;
    assert(region_size(region) == 0 || region_contains(own, region));
    for (int64_t z = region->start[2]; z < region->start[2] + region->count[2]; z++)
        for (int64_t y = region->start[1]; y < region->start[1] + region->count[1]; y++) {
            const int64_t row = (z - own->start[2]) * own->count[1] + y - own->start[1];
            memcpy(values, block->values + row * own->count[0] + region->start[0] - own->start[0],
                   (size_t)region->count[0] * sizeof *values);
            values += region->count[0];
        }
}
