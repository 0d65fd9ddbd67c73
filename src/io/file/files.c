#include "io/file/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/words.h"
#include "io/file/pin.h"

enum { COPY_BYTES = 1 << 16 };

Path path_of(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

bool path_is_within(const char *path, const char *folder) {
    Path inner, outer;
    if (!realpath(path, inner.text) || !realpath(pin_route(folder).text, outer.text)) return false;
    const size_t length = strlen(outer.text);
    return strncmp(inner.text, outer.text, length) == 0 &&
           (inner.text[length] == '/' || inner.text[length] == '\0');
}

Status file_failure(const char *verb, const char *path) {
    const int cause = errno;
    const Path present = pin_present_path(path);
    errno = cause;
    return FAIL(STATUS_MACHINE, "could not %s %.1500s: %s", verb, present.text, strerror(cause));
}

bool file_exists(const char *path) {
    struct stat facts;
    return lstat(pin_route(path).text, &facts) == 0;
}

bool file_is_folder(const char *path) {
    struct stat facts;
    return stat(pin_route(path).text, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool file_is_link(const char *path) {
    struct stat facts;
    return lstat(pin_route(path).text, &facts) == 0 && S_ISLNK(facts.st_mode);
}

bool file_is_readable(const char *path) {
    return access(pin_route(path).text, R_OK) == 0;
}

int64_t file_size(const char *path) {
    struct stat facts;
    return stat(pin_route(path).text, &facts) == 0 ? facts.st_size : -1;
}

bool file_starts_with(const char *path, const char *text) {
    FILE *file = fopen(pin_route(path).text, "rb");
    if (!file) return false;
    int next = 0;
    while (*text && (next = fgetc(file)) == (unsigned char)*text)
        text++;
    const bool matches = !*text || (next == EOF && !ferror(file));
    fclose(file);
    return matches;
}

Status file_open(File *file, const char *path, int flags) {
    file->path = path_of("%s", path);
    file->descriptor = open(pin_route(path).text, flags | O_CLOEXEC, 0666);
    file->is_open = file->descriptor >= 0;
    return file->is_open ? STATUS_OK : file_failure("open", path);
}

Status file_read(const File *file, int64_t offset, void *data, int64_t bytes) {
    for (int64_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(file->descriptor, (char *)data + done, (size_t)(bytes - done), offset + done);
        if (got == 0) errno = ENODATA;
        if (got <= 0 && errno != EINTR) return file_failure("read", file->path.text);
        done += max64(got, 0);
    }
    return STATUS_OK;
}

Status file_write(const File *file, int64_t offset, const void *data, int64_t bytes) {
    for (int64_t done = 0; done < bytes;) {
        const ssize_t put = pwrite(file->descriptor, (const char *)data + done,
                                   (size_t)(bytes - done), offset + done);
        if (put < 0 && errno != EINTR) return file_failure("write", file->path.text);
        done += max64(put, 0);
    }
    return STATUS_OK;
}

bool file_cut(const File *file, int64_t size) {
    return ftruncate(file->descriptor, size) == 0;
}

Status file_copy_bytes(const File *from, const File *to, int64_t bytes) {
    char piece[COPY_BYTES];
    for (int64_t done = 0; done < bytes; done += COPY_BYTES) {
        TRY(file_read(from, done, piece, min64(COPY_BYTES, bytes - done)));
        TRY(file_write(to, done, piece, min64(COPY_BYTES, bytes - done)));
    }
    return STATUS_OK;
}

bool file_is_prefix(const File *part, const File *whole) {
    char pieces[2][COPY_BYTES];
    for (int64_t done = 0;;) {
        const ssize_t got = pread(part->descriptor, pieces[0], COPY_BYTES, done);
        if (got <= 0) return got == 0;
        if (pread(whole->descriptor, pieces[1], (size_t)got, done) != got ||
            memcmp(pieces[0], pieces[1], (size_t)got) != 0)
            return false;
        done += got;
    }
}

Status file_sync(const File *file) {
    // EINVAL: this file system has nothing to sync, as is common for folders.
    if (fsync(file->descriptor) == 0 || errno == EINVAL) return STATUS_OK;
    return file_failure("write", file->path.text);
}

Status file_close(File *file, Status status) {
    if (!file->is_open) return status;
    file->is_open = false;
    if (close(file->descriptor) == 0 || status != STATUS_OK) return status;
    return file_failure("write", file->path.text);
}

Status file_read_text(const char *path, Arena *arena, char **text) {
    const int64_t bytes = max64(file_size(path), 0);
    ALLOCATE(arena, *text, bytes + 1);
    File file;
    TRY(file_open(&file, path, O_RDONLY));
    return file_close(&file, file_read(&file, 0, *text, bytes));
}

static Status write_synced(const char *path, const char *text) {
    File file;
    TRY(file_open(&file, path, O_WRONLY | O_CREAT | O_TRUNC));
    const Status status = file_write(&file, 0, text, (int64_t)strlen(text));
    return file_close(&file, status == STATUS_OK ? file_sync(&file) : status);
}

Status file_replace(const char *path, const char *text) {
    const Path partial = path_of("%s" PARTIAL_SUFFIX, path);
    Status status = write_synced(partial.text, text);
    if (status == STATUS_OK) status = file_move(partial.text, path);
    if (status != STATUS_OK) file_discard(partial.text);
    return status;
}

// Makes the name of `path` last.
static Status sync_parent(const char *path) {
    Path copy = path_of("%s", path);
    File folder;
    TRY(file_open(&folder, dirname(copy.text), O_RDONLY));
    return file_close(&folder, file_sync(&folder));
}

Status file_move(const char *from, const char *to) {
    if (rename(pin_route(from).text, pin_route(to).text) == 0) return sync_parent(to);
    return file_failure("rename", from);
}

Status file_set_aside(const char *path, Path *aside) {
    *aside = path_of("%s.1", path);
    for (int number = 2; file_exists(aside->text); number++)
        *aside = path_of("%s.%d", path, number);
    return file_move(path, aside->text);
}

Status file_copy(const char *from, const char *to, int64_t bytes) {
    const Path partial = path_of("%s" PARTIAL_SUFFIX, to);
    File source, copy = {0};
    Status status = file_open(&source, from, O_RDONLY);
    if (status == STATUS_OK) status = file_open(&copy, partial.text, O_WRONLY | O_CREAT | O_TRUNC);
    if (status == STATUS_OK) status = file_copy_bytes(&source, &copy, bytes);
    if (status == STATUS_OK) status = file_sync(&copy);
    status = file_close(&source, file_close(&copy, status));
    if (status == STATUS_OK) status = file_move(partial.text, to);
    if (status != STATUS_OK) file_discard(partial.text);
    return status;
}

Status file_share(const char *from, const char *to) {
    if (link(pin_route(from).text, pin_route(to).text) == 0) return sync_parent(to);
    return file_copy(from, to, file_size(from));
}

bool file_begins_another(const char *part, const char *whole) {
    File files[2] = {0};
    const bool begins = file_open(&files[0], part, O_RDONLY) == STATUS_OK &&
                        file_open(&files[1], whole, O_RDONLY) == STATUS_OK &&
                        file_is_prefix(&files[0], &files[1]);
    file_close(&files[0], file_close(&files[1], STATUS_OK));
    return begins;
}

bool files_differ(const char *a, const char *b) {
    return file_is_readable(a) && file_is_readable(b) &&
           (file_size(a) != file_size(b) || !file_begins_another(a, b));
}

Status file_remove(const char *path) {
    if (unlink(pin_route(path).text) == 0 || errno == ENOENT) return STATUS_OK;
    return file_failure("remove", path);
}

void file_discard(const char *path) {
    (void)remove(pin_route(path).text);
}

Status directory_make(const char *path) {
    Path prefix = path_of("%s", path);
    for (size_t end = pin_prefix(path) + 1; end <= strnlen(path, PATH_MAX); end++) {
        if (path[end] != '/' && path[end] != '\0') continue;
        prefix.text[end] = '\0';
        if (!file_is_folder(prefix.text)) {
            // EEXIST: another job of the same sweep got there first.
            if (mkdir(pin_route(prefix.text).text, 0777) != 0 && errno != EEXIST)
                return file_failure("make the folder", prefix.text);
            TRY(sync_parent(prefix.text));
        }
        prefix.text[end] = path[end];
    }
    return STATUS_OK;
}

Status directory_check_can_make(const char *path) {
    if (file_is_folder(path)) return STATUS_OK;
    Path copy = path_of("%s", path);
    char *nearest = copy.text;
    while (!file_exists(nearest) && strcmp(nearest, ".") != 0)
        nearest = dirname(nearest);
    if (access(path_of("%s/.", nearest).text, W_OK | X_OK) == 0) return STATUS_OK;
    return file_failure("make the folder", path);
}

static int by_length_then_name(const struct dirent **a, const struct dirent **b) {
    const int longer = (int)strlen((*a)->d_name) - (int)strlen((*b)->d_name);
    return longer ? longer : strcmp((*a)->d_name, (*b)->d_name);
}

static Status copy_matches(struct dirent **entries, int count, const regex_t *pattern, Arena *arena,
                           Listing *listing) {
    ALLOCATE(arena, listing->names, count);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (regexec(pattern, name, 0, NULL, 0) == 0)
            TRY(words_format(arena, &listing->names[listing->count++], "%s", name));
    }
    return STATUS_OK;
}

Status directory_list(const char *path, const char *pattern, Arena *arena, Listing *listing) {
    *listing = (Listing){0};
    struct dirent **entries = NULL;
    const int count = scandir(pin_route(path).text, &entries, NULL, by_length_then_name);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ? STATUS_OK : file_failure("list", path);
    regex_t compiled;
    Status status = STATUS_OK;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) == 0) {
        status = copy_matches(entries, count, &compiled, arena, listing);
        regfree(&compiled);
    } else {
        status = file_failure("list", path);
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return status;
}

Status directory_remove_matching(const char *path, const char *pattern) {
    Arena arena = {0};
    Listing listing;
    Status status = directory_list(path, pattern, &arena, &listing);
    for (int i = 0; status == STATUS_OK && i < listing.count; i++)
        status = file_remove(path_of("%s/%s", path, listing.names[i]).text);
    arena_free(&arena);
    return status;
}
