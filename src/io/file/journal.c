#include "io/file/journal.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/timer.h"
#include "io/file/pin.h"

// Between looks at the named file, which cost a trip to the file server.
static const double look_interval = 0.25;

// Appending never fills a gap that somebody else has cut, so that shows in the file's size.
static const int named_flags = O_RDWR | O_APPEND | O_CREAT;

const File *journal_text(const Journal *journal) {
    return journal->copy.is_open ? &journal->copy : &journal->named;
}

// A full or missing temporary folder must not end a run. The named file, which is held open, then
// serves as the copy.
static void keep_copy_if(Journal *journal, Status status) {
    if (status != STATUS_OK) file_close(&journal->copy, status);
}

Status journal_open(Journal *journal, const char *path) {
    TRY(file_open(&journal->named, path, named_flags));
    journal->size = file_size(path);
    if (file_open(&journal->copy, P_tmpdir, O_RDWR | O_TMPFILE | O_EXCL) == STATUS_OK)
        keep_copy_if(journal, file_copy_bytes(&journal->named, &journal->copy, journal->size));
    return STATUS_OK;
}

static bool is_whole(const Journal *journal) {
    struct stat own, named;
    return fstat(journal->named.descriptor, &own) == 0 &&
           stat(pin_route(journal->named.path.text).text, &named) == 0 &&
           named.st_dev == own.st_dev && named.st_ino == own.st_ino && own.st_size == journal->size;
}

static bool holds_only_own_text(const Journal *journal) {
    File found;
    const char *path = journal->named.path.text;
    if (file_open(&found, path, O_RDONLY) != STATUS_OK) return true;
    const bool is_own = file_is_prefix(&found, journal_text(journal));
    file_close(&found, STATUS_OK);
    return is_own;
}

static Status mend(Journal *journal) {
    journal->next_look = timer_now() + look_interval;
    if (is_whole(journal)) return STATUS_OK;
    const Path path = journal->named.path, partial = path_of("%s" PARTIAL_SUFFIX, path.text);
    Path aside = {""};
    if (!holds_only_own_text(journal)) TRY(file_set_aside(path.text, &aside));
    File fresh;
    TRY(file_open(&fresh, partial.text, named_flags | O_TRUNC));
    Status status = file_copy_bytes(journal_text(journal), &fresh, journal->size);
    if (status == STATUS_OK) status = file_sync(&fresh);
    if (status == STATUS_OK) status = file_move(partial.text, path.text);
    if (status != STATUS_OK) return file_close(&fresh, status);
    file_close(&journal->named, STATUS_OK);
    journal->named = fresh;
    journal->named.path = path;
    // Only now, as this journal may be the log.
    if (*aside.text)
        log_warning("%s was changed during the run. That version is kept as %s, and the run's own "
                    "is restored",
                    pin_present_path(path.text).text, pin_present_path(aside.text).text);
    return STATUS_OK;
}

Status journal_append(Journal *journal, const char *text, int64_t bytes) {
    if (timer_now() >= journal->next_look) TRY(mend(journal));
    const Status status = file_write(&journal->named, journal->size, text, bytes);
    if (status != STATUS_OK) {
        if (file_size(journal->named.path.text) > journal->size)
            file_cut(&journal->named, journal->size);
        return status;
    }
    if (journal->copy.is_open)
        keep_copy_if(journal, file_write(&journal->copy, journal->size, text, bytes));
    journal->size += bytes;
    return STATUS_OK;
}

Status journal_sync(Journal *journal) {
    if (!journal->named.is_open) return STATUS_OK;
    TRY(mend(journal));
    return file_sync(&journal->named);
}

Status journal_close(Journal *journal) {
    const Status status = journal->named.is_open ? mend(journal) : STATUS_OK;
    return file_close(&journal->named, file_close(&journal->copy, status));
}
