// Checksums of the values in users' files.
//
// The files of forces and of a Poisson problem are read again whenever a run starts or resumes, so
// their values are part of the case. The settings end with a comment line for each.
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "io/case/store.h"

#define LINE_START "# checksum of "

enum { TILE_POINTS = 1 << 16 };

// Adds up the hashes of this rank's tiles. Tiles depend on the grid alone, and so does the total.
static Status hash_share(Input *input, MPI_Comm comm, double *values, uint64_t *sum) {
    const int64_t *points = input->grid->points;
    const int64_t width = min64(points[0], TILE_POINTS), height = TILE_POINTS / width;
    const int64_t across = divide_up(points[0], width), down = divide_up(points[1], height);
    const Range tiles = {0, across * down * points[2]};
    const Range own = range_share(tiles, 1, ranks_index(comm), ranks_count(comm));
    for (int component = 0; component < input->components; component++)
        for (int64_t tile = own.begin; tile < own.end; tile++) {
            const int64_t x = tile % across * width, y = tile / across % down * height;
            const Region region = {{x, y, tile / across / down},
                                   {min64(width, points[0] - x), min64(height, points[1] - y), 1}};
            TRY(input->source.fill(input->source.context, 0, component, &region, 0, values));
            *sum += XXH3_64bits_withSeed(values, (size_t)region_size(&region) * sizeof *values,
                                         (uint64_t)(component * tiles.end + tile));
        }
    return STATUS_OK;
}

static Status hash_input(Input *input, MPI_Comm comm, uint64_t *sum) {
    Arena scratch = {0};
    *sum = 0;
    double *values = arena_allocate(&scratch, TILE_POINTS, sizeof *values);
    const Status status = values ? hash_share(input, comm, values, sum) : STATUS_MACHINE;
    arena_free(&scratch);
    input->release(input);
    TRY(status_agree(comm, status));
    MPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_UINT64_T, MPI_SUM, comm);
    return STATUS_OK;
}

static Input *initial_input(const Case *job, int index) {
    Input *input = job->store->inputs;
    while (input && (!input->file || input->lasting_key || index-- > 0))
        input = input->next;
    return input;
}

const char *case_initial_file(const Case *job, int index) {
    const Input *input = initial_input(job, index);
    return input ? input->file : NULL;
}

Status case_sum_initial_file(const Case *job, int index, MPI_Comm comm, uint64_t *checksum) {
    return hash_input(initial_input(job, index), comm, checksum);
}

static Status add_checksum(CaseStore *store, Input *input, MPI_Comm comm) {
    uint64_t sum = 0;
    TRY(hash_input(input, comm, &sum));
    return status_agree(comm, words_format(&store->arena, &store->settings,
                                           "%s" LINE_START "%s: %016" PRIx64 "\n", store->settings,
                                           input->lasting_key, sum));
}

Status case_add_checksums(CaseStore *store, MPI_Comm comm) {
    for (Input *input = store->inputs; input; input = input->next)
        if (input->lasting_key) TRY(add_checksum(store, input, comm));
    return STATUS_OK;
}

void case_list_changed_files(const CaseStore *store, const char *earlier, WordList *changes) {
    for (const Input *input = store->inputs; input; input = input->next) {
        if (!input->lasting_key) continue;
        WordList start = {0};
        words_list(&start, "", "\n" LINE_START "%s: ", input->lasting_key);
        const char *before = strstr(earlier, start.text),
                   *now = strstr(store->settings, start.text);
        if (before && now && strncmp(before, now, 1 + strcspn(now + 1, "\n")) != 0)
            words_list(changes, "", "\n  %s: the values in %s have changed", input->lasting_key,
                       input->file);
    }
}
