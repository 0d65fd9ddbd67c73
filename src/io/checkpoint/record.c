#include "io/checkpoint/record.h"

#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"

#define GROUP "items/"

void record_free(Record *record) {
    arena_free(&record->arena);
    record->first = NULL;
}

static Dataset dataset_of(const char *name, Element element, int64_t count) {
    Dataset dataset = {.element = element, .rank = 1, .shape = {count}};
    snprintf(dataset.name, sizeof dataset.name, GROUP "%s", name);
    return dataset;
}

static RecordItem *find(const Record *record, const Dataset *dataset) {
    RecordItem *item = record->first;
    while (item && strcmp(item->dataset.name, dataset->name) != 0)
        item = item->next;
    return item;
}

static bool alike(const Dataset *a, const Dataset *b) {
    return a->element == b->element && dataset_count(a) == dataset_count(b);
}

static Status make_room(Record *record, const Dataset *dataset, void **values) {
    RecordItem *item = find(record, dataset);
    if (!item) {
        ALLOCATE(&record->arena, item, 1);
        item->next = record->first;
        record->first = item;
    }
    if (!item->values || !alike(&item->dataset, dataset))
        item->values = arena_allocate(&record->arena, dataset_bytes(dataset), 1);
    item->dataset = *dataset;
    *values = item->values;
    return *values ? STATUS_OK : STATUS_MACHINE;
}

Status record_put(Record *record, const char *name, Element element, int64_t count,
                  const void *values) {
    const Dataset dataset = dataset_of(name, element, count);
    void *room = NULL;
    TRY(make_room(record, &dataset, &room));
    if (count > 0) memcpy(room, values, (size_t)dataset_bytes(&dataset));
    return STATUS_OK;
}

bool record_get(const Record *record, const char *name, Element element, int64_t count,
                void *values) {
    const Dataset dataset = dataset_of(name, element, count);
    const RecordItem *item = find(record, &dataset);
    if (!item) return false;
    if (!alike(&item->dataset, &dataset)) {
        log_warning("the checkpoint's %s does not fit this run, so it starts afresh", name);
        return false;
    }
    if (count > 0) memcpy(values, item->values, (size_t)dataset_bytes(&dataset));
    return true;
}

const void *record_find(const Record *record, const char *name, Element element, int64_t *count) {
    const Dataset dataset = dataset_of(name, element, 0);
    const RecordItem *item = find(record, &dataset);
    *count = item && item->dataset.element == element ? dataset_count(&item->dataset) : 0;
    return *count > 0 ? item->values : NULL;
}

Status record_append(Record *record, const char *name, Element element, int64_t count,
                     const void *values) {
    int64_t held = 0;
    const void *earlier = record_find(record, name, element, &held); // stays in the arena
    const Dataset dataset = dataset_of(name, element, held + count);
    const int64_t size = element_bytes(element);
    void *room = NULL;
    TRY(make_room(record, &dataset, &room));
    if (earlier) memcpy(room, earlier, (size_t)(held * size));
    memcpy((char *)room + held * size, values, (size_t)(count * size));
    return STATUS_OK;
}

void record_write(const Record *record, HdfFile *file) {
    for (const RecordItem *item = record->first; item; item = item->next)
        hdf_add(file, &item->dataset, item->values);
}

Status record_read(Record *record, HdfFile *file, Contents contents) {
    for (int i = 0; i < contents.count; i++) {
        const Dataset *dataset = &contents.datasets[i];
        if (strncmp(dataset->name, GROUP, strlen(GROUP)) != 0) continue;
        void *room = NULL;
        TRY(make_room(record, dataset, &room));
        hdf_read(file, dataset, room);
    }
    return STATUS_OK;
}

Status record_broadcast(Record *record, MPI_Comm comm) {
    const RecordItem *item = record->first;
    for (;; item = item ? item->next : NULL) {
        Dataset dataset = item ? item->dataset : (Dataset){0};
        MPI_Bcast(&dataset, sizeof dataset, MPI_BYTE, 0, comm);
        if (!*dataset.name) return STATUS_OK;
        void *room = NULL;
        TRY(status_agree(comm, make_room(record, &dataset, &room)));
        MPI_Bcast(room, narrow(dataset_bytes(&dataset)), MPI_BYTE, 0, comm);
    }
}
