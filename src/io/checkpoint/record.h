// Named lists of numbers: all that a checkpoint holds beside the modes.
//
// A resumed run starts from its checkpoint's record, so what it does not use (an output that is
// switched off for a while, say) passes on to the next checkpoint untouched.
#pragma once

#include "io/file/hdf.h"

typedef struct RecordItem {
    struct RecordItem *next;
    Dataset dataset;
    void *values;
} RecordItem;

// Start from {0}.
typedef struct {
    Arena arena;
    RecordItem *first;
} Record;

void record_free(Record *record);

// Copies `values`, in place of any item of that name.
Status record_put(Record *record, const char *name, Element element, int64_t count,
                  const void *values);

// Leaves `values` as they are, and returns false, if the record has no such item. That is how an
// older checkpoint gives a newer item its initial value.
bool record_get(const Record *record, const char *name, Element element, int64_t count,
                void *values);

// An item of any length, in place; NULL, with a count of 0, if there is none.
const void *record_find(const Record *record, const char *name, Element element, int64_t *count);
// Adds `values` to the end of such an item, which need not exist yet.
Status record_append(Record *record, const char *name, Element element, int64_t count,
                     const void *values);

// The items are the datasets of the group "items".
void record_write(const Record *record, HdfFile *file);
Status record_read(Record *record, HdfFile *file, Contents contents);

// Collective. Gives rank 0's items to the other ranks, whose records must be empty.
Status record_broadcast(Record *record, MPI_Comm comm);
