// A text file that grows during a run, and loses nothing if an editor or a sync tool saves over it.
//
// The journal keeps a copy under no name. If the named file is gone, or holds only a beginning of
// the text, it is made whole again. If it holds anything else, it is first set aside with a warning.
#pragma once

#include "io/file/files.h"

// Start from {0}.
typedef struct {
    File named, copy;
    int64_t size;
    double next_look; // at the named file, in seconds
} Journal;

// Makes the file if need be, and goes on after all that it holds.
Status journal_open(Journal *journal, const char *path);

// Adds all of the text, or none of it.
Status journal_append(Journal *journal, const char *text, int64_t bytes);

// These two also mend the named file, and accept a journal that is not open.
Status journal_sync(Journal *journal);
Status journal_close(Journal *journal);
