// statistics.h5. The running sums are the output's memory, so the file is only a view of them, and
// is replaced whole. Its mark's size is the number of samples.
#include "solver/statistics.h"

#include <fcntl.h>
#include <stdio.h>

#include "base/timer.h"
#include "io/output/kind.h"

// Between checkpoints the file is refreshed no oftener than this, in seconds.
static const double refresh_interval = 10;

typedef struct {
    Statistics *statistics; // null in a run that has none
    int64_t published;      // samples in the file
    double published_at;
} View;

static Status create(Output *output, Arena *arena) {
    View *view = NULL;
    ALLOCATE(arena, view, 1);
    output->state = view;
    if (!schedule_is_on(&output->alarm.schedule) && output->mark.size == 0) return STATUS_OK;
    TRY(statistics_create(output->context->flow, arena, &view->statistics));
    output->memory = statistics_memory(view->statistics);
    return STATUS_OK;
}

static Path path_with(const Output *output, const char *suffix) {
    return path_of("%s/%s%s", output->context->settings->directory, output->name, suffix);
}

static void add_table(void *file, const StatisticsTable *table) {
    Dataset dataset = {.element = ELEMENT_DOUBLE,
                       .rank = table->rank,
                       .shape = {table->shape[0], table->shape[1]}};
    snprintf(dataset.name, sizeof dataset.name, "%s", table->name);
    hdf_add(file, &dataset, table->values);
    if (table->axis) hdf_attach_scale(file, table->name, table->rank - 1, table->axis);
}

static Status write_partial(const Output *output, const char *path) {
    const View *view = output->state;
    HdfFile hdf;
    hdf_create(&hdf, path, 0);
    hdf_set_provenance(&hdf, &output->context->provenance);
    statistics_report(view->statistics, add_table, &hdf);
    TRY(hdf_close(&hdf));
    File file;
    TRY(file_open(&file, path, O_RDWR));
    return file_close(&file, file_sync(&file));
}

static Status publish(Output *output) {
    View *view = output->state;
    const Path partial = path_with(output, PARTIAL_SUFFIX);
    const Status status = write_partial(output, partial.text);
    if (status != STATUS_OK) {
        file_discard(partial.text);
        return status;
    }
    view->published = output->mark.size;
    view->published_at = timer_now();
    return file_move(partial.text, path_with(output, "").text);
}

static Status roll_back(Output *output) {
    const View *view = output->state;
    const Path path = path_with(output, "");
    const bool is_own = hdf_made_by_whorl(path.text);
    TRY(file_remove(path_with(output, PARTIAL_SUFFIX).text));
    if (!view->statistics) return is_own ? file_remove(path.text) : STATUS_OK;
    if (!is_own && file_exists(path.text)) TRY(output_set_aside(path.text, "is not Whorl's"));
    return publish(output);
}

static Status refresh(Output *output) {
    const View *view = output->state;
    return timer_now() - view->published_at < refresh_interval ? STATUS_OK : publish(output);
}

static Status add_sample(Output *output) {
    TRY(statistics_sample(((View *)output->state)->statistics));
    output->mark.size++;
    return ON_FIRST_RANK(output->context->comm, refresh(output));
}

static Status sync_file(Output *output) {
    return ((const View *)output->state)->published == output->mark.size ? STATUS_OK
                                                                         : publish(output);
}

static void destroy(Output *output) {
    (void)output;
}

const OutputKind statistics_kind = {create, roll_back, add_sample, sync_file, destroy};
