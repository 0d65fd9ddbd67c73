// Files and folders, changed so that a crash at any instant leaves either the old or the new.
// Nothing here is collective. A failure is STATUS_MACHINE, and names the path and the cause.
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/memory.h"

// A file bears this after its name until it is whole.
#define PARTIAL_SUFFIX ".partial"

// A path that had to be cut is still too long for the system, which refuses it.
typedef struct {
    char text[PATH_MAX + 1];
} Path;

Path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Whether `path` exists and is `folder` or lies below it, links followed.
bool path_is_within(const char *path, const char *folder);

// "could not `verb` `path`", with errno's reason.
Status file_failure(const char *verb, const char *path);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_link(const char *path);
bool file_is_readable(const char *path);
// -1 if there is no such file.
int64_t file_size(const char *path);
// A file that ends before it departs from `text` counts too.
bool file_starts_with(const char *path, const char *text);
// Whether both are files, and hold different bytes.
bool files_differ(const char *a, const char *b);
// Whether both are files, and `whole` starts with all that `part` holds.
bool file_begins_another(const char *part, const char *whole);

// A file held open. Reads and writes move all of their bytes or fail, and are thread-safe.
typedef struct {
    bool is_open;
    int descriptor;
    Path path;
} File;

Status file_open(File *file, const char *path, int flags);
Status file_read(const File *file, int64_t offset, void *data, int64_t bytes);
Status file_write(const File *file, int64_t offset, const void *data, int64_t bytes);
// Shortens it. A failure sets errno, and leaves the message of any earlier one.
bool file_cut(const File *file, int64_t size);
// The first `bytes` of `from`.
Status file_copy_bytes(const File *from, const File *to, int64_t bytes);
// Whether `whole` starts with all that `part` holds.
bool file_is_prefix(const File *part, const File *whole);
Status file_sync(const File *file);
// Accepts a file that is not open. Returns `status` if that is a failure already.
Status file_close(File *file, Status status);

Status file_read_text(const char *path, Arena *arena, char **text);
// Writes `text` under the partial name, syncs it and renames it to `path`.
Status file_replace(const char *path, const char *text);
// Renames, and syncs the folder of `to`.
Status file_move(const char *from, const char *to);
// Renames it to PATH.1, or the next free number.
Status file_set_aside(const char *path, Path *aside);
// Makes `to` hold the first `bytes` of `from`.
Status file_copy(const char *from, const char *to, int64_t bytes);
// Gives a file that never changes a second name: a hard link, or where there are none a copy.
Status file_share(const char *from, const char *to);
// Accepts a file that is not there.
Status file_remove(const char *path);
// Removes a file or an empty folder if it can, and leaves the message of any earlier failure.
void file_discard(const char *path);

// Makes the folders above it too.
Status directory_make(const char *path);
// Changes nothing, and fails where directory_make is bound to.
Status directory_check_can_make(const char *path);

// Shorter names come first, so numbered names are in order.
typedef struct {
    int count;
    const char **names;
} Listing;

// The names that match an extended regular expression; none if there is no such folder.
Status directory_list(const char *path, const char *pattern, Arena *arena, Listing *listing);
Status directory_remove_matching(const char *path, const char *pattern);
