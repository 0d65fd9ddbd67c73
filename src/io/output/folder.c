// The hidden file .whorl holds the stage, and carries the lock. The system drops a lock when its
// holder dies, so none is ever left to clear.
#include "io/output/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/shell.h"
#include "base/words.h"
#include "io/checkpoint/history.h"
#include "io/file/pin.h"
#include "io/file/xdmf.h"
#include "io/output/kind.h"
#include "io/output/solution.h"

#define LOCK_FILE ".whorl"
#define SETTINGS_FILE "settings.yaml"
#define SETTINGS_SIGNATURE "# The settings in force, written by Whorl.\n"

// All of one length, so that one overwrites another in place, even on a full disk.
static const char *const stage_words[] = {[FOLDER_STARTING] = "starting\n",
                                          [FOLDER_RUNNING] = "running \n",
                                          [FOLDER_FINISHED] = "finished\n"};

// The files at the top of a folder, and how each starts if it is Whorl's. HDF5 files say so in an
// attribute instead.
typedef struct {
    const char *name, *signature;
} OwnFile;

static const OwnFile results[] = {
    {SERIES_FILE, SERIES_LEADING_COLUMNS},
    {SPECTRA_FILE, SPECTRA_LEADING_COLUMNS ","},
    {STATISTICS_FILE, NULL},
    {SOLUTION_FILE, NULL},
};
static const OwnFile settings_file = {SETTINGS_FILE, SETTINGS_SIGNATURE};
static const OwnFile log_file = {"run.log", LOG_SIGNATURE};

static Path inside(const Folder *folder, const char *name) {
    return path_of("%s/%s", folder->path, name);
}

static Path lock_path(const Folder *folder) {
    return inside(folder, LOCK_FILE);
}

Path folder_log_path(const Folder *folder) {
    return inside(folder, log_file.name);
}

static bool has_held_a_run(const Folder *folder) {
    return folder->stage != FOLDER_UNKNOWN || folder->settings;
}

// Anybody's table or log might start as Whorl's do.
static bool owns(const Folder *folder, const OwnFile *file) {
    const Path path = inside(folder, file->name);
    if (!file->signature) return hdf_made_by_whorl(path.text);
    return (file == &settings_file || has_held_a_run(folder)) &&
           file_starts_with(path.text, file->signature);
}

Status folder_read(Folder *folder, const char *path) {
    folder->path = path;
    if (file_exists(path) && !file_is_folder(path))
        return FAIL(STATUS_INPUT, "%s is not a folder", path);
    const Path lock = lock_path(folder), settings = inside(folder, SETTINGS_FILE);
    for (FolderStage stage = FOLDER_STARTING; stage <= FOLDER_FINISHED; stage++)
        if (file_size(lock.text) > 0 && file_starts_with(lock.text, stage_words[stage]))
            folder->stage = stage;

    if (file_size(settings.text) > (int64_t)strlen(SETTINGS_SIGNATURE) &&
        owns(folder, &settings_file)) {
        char *text = NULL;
        TRY(file_read_text(settings.text, &folder->arena, &text));
        folder->settings = text + strlen(SETTINGS_SIGNATURE);
    }
    Listing streams;
    TRY(snapshots_list_streams(path, &folder->arena, &streams));
    folder->has_results = streams.count > 0;
    for (int i = 0; i < COUNT_OF(results); i++)
        folder->has_results = folder->has_results || owns(folder, &results[i]);
    return STATUS_OK;
}

bool folder_is_in_use(const Folder *folder) {
    File file;
    struct flock holder = {.l_type = F_WRLCK};
    if (file_open(&file, lock_path(folder).text, O_RDONLY) != STATUS_OK) return false;
    const bool held = fcntl(file.descriptor, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    file_close(&file, STATUS_OK);
    return held;
}

static Status log_streams(const Folder *folder, Arena *arena) {
    Listing streams, files;
    TRY(snapshots_list_streams(folder->path, arena, &streams));
    for (int i = 0; i < streams.count; i++) {
        TRY(snapshots_list(folder->path, streams.names[i], arena, &files));
        log_info("%s: %d snapshot%s", inside(folder, streams.names[i]).text, files.count,
                 files.count == 1 ? "" : "s");
    }
    return STATUS_OK;
}

Status folder_log_results(const Folder *folder) {
    for (int i = 0; i < COUNT_OF(results); i++) {
        const Path path = inside(folder, results[i].name);
        if (owns(folder, &results[i]))
            log_info("%s: %s", path.text, memory_text((double)file_size(path.text)).text);
    }
    Arena arena = {0};
    const Status status = log_streams(folder, &arena);
    arena_free(&arena);
    return status;
}

static Status refuse_in_use(const Folder *folder) {
    return FAIL(STATUS_MACHINE, "%s is in use by another run", folder->path);
}

Status folder_peek(Folder *folder, const char *path) {
    folder->path = path;
    if (folder_is_in_use(folder)) return refuse_in_use(folder);
    TRY(folder_read(folder, path));
    return directory_check_can_make(path);
}

static Status take_lock(Folder *folder, int flags) {
    TRY(pin_folder(folder->path));
    const Status status = file_open(&folder->lock, lock_path(folder).text, O_RDWR | flags);
    if (status != STATUS_OK) return errno == EEXIST ? refuse_in_use(folder) : status;
    if (fcntl(folder->lock.descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return STATUS_OK;
    if (errno == EAGAIN || errno == EACCES) return refuse_in_use(folder);
    log_warning("the file system of %s has no locks (%s), so take care not to start a second run "
                "there",
                folder->path, strerror(errno));
    return STATUS_OK;
}

Status folder_open(Folder *folder, const char *path) {
    folder->path = path;
    if (file_exists(lock_path(folder).text)) TRY(take_lock(folder, 0));
    return folder_read(folder, path);
}

void folder_close(Folder *folder) {
    file_close(&folder->lock, STATUS_OK);
    arena_free(&folder->arena);
}

static Status refuse_foreign(const char *path, bool is_own) {
    if (is_own || !file_exists(path)) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "%s was not written by Whorl under that name, which the run needs; move it, or "
                "choose another folder with -o",
                path);
}

static Status refuse_foreign_file(const Folder *folder, const OwnFile *file) {
    return refuse_foreign(inside(folder, file->name).text, owns(folder, file));
}

Status folder_check_names(const Folder *folder, const Case *job, bool resuming) {
    TRY(refuse_foreign_file(folder, &settings_file));
    if (!resuming) TRY(refuse_foreign_file(folder, &log_file));
    for (int i = 0; i < COUNT_OF(results) && !resuming; i++)
        TRY(refuse_foreign_file(folder, &results[i]));
    for (int i = 0; i < job->output.stream_count; i++) {
        const char *name = job->output.streams[i].name;
        const Path home = inside(folder, name),
                   first = inside(folder, snapshots_name(name, 0).text);
        const Path index = snapshots_index_path(folder->path, name);
        TRY(refuse_foreign(home.text, file_is_folder(home.text)));
        TRY(refuse_foreign(index.text, xdmf_made_by_whorl(index.text)));
        // Without their index, snapshots are somebody's copies.
        TRY(refuse_foreign(first.text, (resuming || file_exists(index.text)) &&
                                           snapshots_owns(folder->path, name, 0)));
    }
    return STATUS_OK;
}

static Status refuse_input(const Folder *folder, const char *input) {
    if (!input || !path_is_within(input, folder->path)) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "--overwrite is refused, because the input %s lies in the output folder %s; choose "
                "another folder with -o",
                input, folder->path);
}

static Status refuse_lone_checkpoints(const Folder *folder) {
    int checkpoints = 0;
    TRY(history_count(folder->path, &checkpoints));
    if (checkpoints == 0 || has_held_a_run(folder)) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "--overwrite is refused, because no run in %s wrote the checkpoints there; move "
                "them, or choose another folder with -o",
                folder->path);
}

Status folder_check_overwrite(const Folder *folder, const Case *job, const char *case_path) {
    const char *restarts = getenv("SLURM_RESTART_COUNT");
    if (restarts && strtol(restarts, NULL, 10) > 0)
        return FAIL(STATUS_INPUT, "--overwrite is refused in a requeued job, which would throw "
                                  "away its own progress; take it out of the job script");
    TRY(refuse_input(folder, case_path));
    TRY(refuse_input(folder, job->from));
    for (const char *const *input = case_input_files(job); *input; input++)
        TRY(refuse_input(folder, *input));
    return refuse_lone_checkpoints(folder);
}

Status folder_check_case(const Folder *folder, const char *case_path) {
    const char *name = basename(case_path);
    const Path lock = path_of("%.*s" LOCK_FILE, (int)(name - case_path), case_path);
    if (strcmp(name, SETTINGS_FILE) != 0 || !file_exists(lock.text) ||
        path_is_within(case_path, folder->path))
        return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "%s has been copied or moved with its run, and its output.directory is %s; say "
                "with -o which folder is meant",
                case_path, folder->path);
}

Status folder_claim(Folder *folder) {
    if (folder->lock.is_open) return STATUS_OK;
    TRY(directory_make(folder->path));
    // If the file has appeared since folder_open, another run has made what was read then untrue.
    return take_lock(folder, O_CREAT | O_EXCL);
}

static Status remove_own(const Folder *folder, const OwnFile *file) {
    return owns(folder, file) ? file_remove(inside(folder, file->name).text) : STATUS_OK;
}

// Checkpoints go first: no crash may leave one whose outputs are gone.
Status folder_clear(const Folder *folder) {
    TRY(history_clear(folder->path));
    Arena arena = {0};
    Listing streams;
    Status status = snapshots_list_streams(folder->path, &arena, &streams);
    for (int i = 0; status == STATUS_OK && i < streams.count; i++)
        status = snapshots_clear(folder->path, streams.names[i]);
    arena_free(&arena);
    TRY(status);
    for (int i = 0; i < COUNT_OF(results); i++)
        TRY(remove_own(folder, &results[i]));
    return remove_own(folder, &log_file);
}

Path folder_present_path(Folder *folder) {
    Path where;
    if (pin_state(&where) != PIN_MOVED) return path_of("%s", folder->path);
    if (!folder->has_moved)
        log_warning("%s has been moved to %s. The run goes on there; to resume it, give -o %s",
                    folder->path, where.text, shell_word(where.text).text);
    folder->has_moved = true;
    return where;
}

Status folder_set_stage(Folder *folder, FolderStage stage) {
    if (stage == folder->stage) return STATUS_OK;
    folder->stage = stage;
    TRY(file_write(&folder->lock, 0, stage_words[stage], (int64_t)strlen(stage_words[stage])));
    return file_sync(&folder->lock);
}

Status folder_write_settings(const Folder *folder, const char *settings) {
    Arena arena = {0};
    const char *text = NULL;
    Status status = words_format(&arena, &text, SETTINGS_SIGNATURE "%s", settings);
    if (status == STATUS_OK) status = file_replace(inside(folder, SETTINGS_FILE).text, text);
    arena_free(&arena);
    return status;
}
