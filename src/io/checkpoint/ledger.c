// The file is one line of text: the serial and the pruned step.
#include "io/checkpoint/ledger.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "io/file/pin.h"

static Path ledger_path(const char *folder) {
    return path_of("%s/.whorl-ledger", folder);
}

static Status identify(const char *folder, Ledger *ledger) {
    struct stat facts;
    Path place;
    if (stat(pin_route(folder).text, &facts) != 0 || !realpath(pin_route(folder).text, place.text))
        return file_failure("find", folder);
    ledger->folder_inode = facts.st_ino;
    ledger->folder_place = XXH3_64bits(place.text, strlen(place.text));
    return STATUS_OK;
}

Status ledger_read(const char *folder, Ledger *ledger) {
    *ledger = (Ledger){.pruned_step = -1};
    TRY(identify(folder, ledger));
    const Path path = ledger_path(folder);
    if (file_size(path.text) <= 0) return STATUS_OK;
    Arena arena = {0};
    char *text = NULL;
    const Status status = file_read_text(path.text, &arena, &text);
    if (status == STATUS_OK) {
        ledger->serial = strtoll(text, &text, 10);
        ledger->pruned_step = strtoll(text, NULL, 10);
    }
    arena_free(&arena);
    return status;
}

Status ledger_write(const char *folder, const Ledger *ledger) {
    return file_replace(
        ledger_path(folder).text,
        path_of("%" PRId64 " %" PRId64 "\n", ledger->serial, ledger->pruned_step).text);
}

// The time in microseconds, unless this node's clock is behind that of an earlier job's.
int64_t ledger_next_serial(const Ledger *ledger) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return max64(ledger->serial + 1, (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000);
}

// A renamed folder keeps its inode, and on file systems without lasting inodes it keeps its place.
// A copy has neither.
bool ledger_is_own(const Ledger *ledger, const Tenure *tenure) {
    return tenure->folder_place != 0 && (tenure->folder_inode == ledger->folder_inode ||
                                         tenure->folder_place == ledger->folder_place);
}

bool ledger_is_foreign(const Ledger *ledger, const Tenure *tenure) {
    return tenure->folder_place != 0 && !ledger_is_own(ledger, tenure);
}
