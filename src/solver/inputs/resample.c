// One axis after another. Each rank reads some of the source's layers (planes in 3D, rows in 2D),
// and resamples each as it comes, so the source is never held whole. The ranks then trade layers
// for whole lines along the last axis, resample those, and hand the result to its owners.
#include "solver/inputs/resample.h"

#include <float.h>

#include "base/numbers.h"
#include "solver/inputs/resample_line.h"

// Means over the box. The first two are of the source less `Work.level`.
enum { SUM_VALUE, SUM_SQUARE, SUM_LOST, SUMS };

typedef struct {
    const Resampling *job;
    int last; // axis
    LineResampler lines[3];
    double *row, *plane; // a row of the source, and a plane of it that is resampled along x
    double level;        // the source's first value, so that a large mean does not hide the rest
    double sums[SUMS];
    Arena arena;
} Work;

static Region share_along(const int64_t points[3], int axis, MPI_Comm comm) {
    Region region = {.count = {points[0], points[1], points[2]}};
    const Range own =
        range_share((Range){0, points[axis]}, 1, ranks_index(comm), ranks_count(comm));
    region.start[axis] = own.begin;
    region.count[axis] = range_size(own);
    return region;
}

// Resamples `count` lines that lie side by side, of `total` such lines on all ranks.
static void resample_lines(Work *work, int axis, int64_t count, int64_t total, const double *in,
                           double *out) {
    for (int64_t i = 0; i < count; i++)
        work->sums[SUM_LOST] +=
            line_resampler_apply(&work->lines[axis], in + i, out + i, count) / (double)total;
}

static Status read_region(Work *work, const Region *region, double *values) {
    const Resampling *job = work->job;
    TRY(job->source->fill(job->source->context, 0, job->component, region, 0, values));
    const double weight = 1 / (double)grid_size(job->from);
    for (int64_t i = 0; i < region_size(region); i++) {
        const double value = values[i] - work->level;
        work->sums[SUM_VALUE] += value * weight;
        work->sums[SUM_SQUARE] += value * value * weight;
    }
    return STATUS_OK;
}

static Status read_rows(Work *work, Range rows, int64_t z, double *out) {
    const int64_t *from = work->job->from->points;
    for (int64_t y = rows.begin; y < rows.end; y++, out += work->job->to->points[0]) {
        TRY(read_region(work, &(Region){{0, y, z}, {from[0], 1, 1}}, work->row));
        resample_lines(work, 0, 1, from[1] * from[2], work->row, out);
    }
    return STATUS_OK;
}

static Status read_layers(Work *work, Block *block) {
    const int64_t *from = work->job->from->points, *to = work->job->to->points;
    int64_t points[3] = {to[0], to[1], to[2]};
    points[work->last] = from[work->last];
    TRY(block_create(block, share_along(points, work->last, work->job->comm)));
    const Region *own = &block->region;
    if (work->last == 0) return read_region(work, own, block->values);
    if (work->last == 1)
        return read_rows(work, (Range){own->start[1], own->start[1] + own->count[1]}, 0,
                         block->values);
    for (int64_t k = 0; k < own->count[2]; k++) {
        TRY(read_rows(work, (Range){0, from[1]}, own->start[2] + k, work->plane));
        resample_lines(work, 1, to[0], to[0] * from[2], work->plane,
                       block->values + k * to[0] * to[1]);
    }
    return STATUS_OK;
}

static Status prepare(Work *work) {
    const Resampling *job = work->job;
    for (int axis = 0; axis <= work->last; axis++)
        TRY(line_resampler_create(&work->lines[axis], job->from, job->to, axis, &work->arena));
    ALLOCATE(&work->arena, work->row, job->from->points[0]);
    if (work->last == 2)
        ALLOCATE(&work->arena, work->plane, job->to->points[0] * job->from->points[1]);
    return job->source->fill(job->source->context, 0, job->component, &(Region){.count = {1, 1, 1}},
                             0, &work->level);
}

static Status resample_last_axis(Work *work, Block *block) {
    const Grid *to = work->job->to;
    Region region = block->region;
    region.count[work->last] = to->points[work->last];
    Block next = {0};
    const Status status = block_create(&next, region);
    if (status == STATUS_OK)
        resample_lines(work, work->last, region_size(&region) / to->points[work->last],
                       grid_size(to) / to->points[work->last], block->values, next.values);
    arena_free(&block->arena);
    *block = next;
    return status;
}

static Status run(Work *work, const Region *own, Block *block) {
    const Resampling *job = work->job;
    TRY(status_agree(job->comm, prepare(work)));
    TRY(status_agree(job->comm, read_layers(work, block)));
    int64_t points[3] = {job->to->points[0], job->to->points[1], job->to->points[2]};
    points[work->last] = job->from->points[work->last];
    const int across = work->last == 1 ? 0 : 1;
    TRY(block_redistribute(block, share_along(points, across, job->comm), job->comm));
    TRY(status_agree(job->comm, resample_last_axis(work, block)));
    return block_redistribute(block, *own, job->comm);
}

Status resample_field(const Resampling *job, const Region *own, Block *block, ResampleLoss *loss) {
    Work work = {job, .last = job->to->dims - 1};
    const Status status = run(&work, own, block);
    for (int axis = 0; axis < 3; axis++)
        line_resampler_destroy(&work.lines[axis]);
    arena_free(&work.arena);
    TRY(status);
    MPI_Allreduce(MPI_IN_PLACE, work.sums, SUMS, MPI_DOUBLE, MPI_SUM, job->comm);
    const double variance = work.sums[SUM_SQUARE] - pow(work.sums[SUM_VALUE], 2);
    loss->lost_square += work.sums[SUM_LOST];
    loss->variance += variance;
    loss->square += variance + pow(work.level + work.sums[SUM_VALUE], 2);
    return STATUS_OK;
}

double resample_lost_part(const ResampleLoss *loss) {
    if (loss->lost_square <= pow(64 * DBL_EPSILON, 2) * loss->square) return 0;
    return loss->lost_square / fmax(loss->variance, loss->lost_square);
}
