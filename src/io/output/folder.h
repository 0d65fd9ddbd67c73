// A run's output folder: who is using it, how far its run has got, and which files are Whorl's.
// For rank 0 alone.
#pragma once

#include "io/case/case.h"
#include "io/file/files.h"

typedef enum {
    FOLDER_UNKNOWN,  // no run has claimed it, or its hidden file was lost in copying
    FOLDER_STARTING, // no checkpoint yet, so the results can simply be made again
    FOLDER_RUNNING,
    FOLDER_FINISHED,
} FolderStage;

// Start from {0}.
typedef struct {
    const char *path;
    FolderStage stage;
    bool has_results;
    const char *settings; // of its last run; NULL if there are none
    File lock;
    bool has_moved; // and the user has been told
    Arena arena;
} Folder;

// Reads the folder, which need not exist. Takes no lock and changes nothing.
Status folder_read(Folder *folder, const char *path);
bool folder_is_in_use(const Folder *folder);
// A line for each output that it holds.
Status folder_log_results(const Folder *folder);

// As folder_read, but refuses a folder that a run is using, or could not make.
Status folder_peek(Folder *folder, const char *path);
// As folder_read, but first shuts other runs out, until folder_close or the process ends. A
// folder that is locked is also pinned (io/file/pin.h).
Status folder_open(Folder *folder, const char *path);
void folder_close(Folder *folder);

// Refuses a folder in which files that Whorl did not write have names that this case needs.
Status folder_check_names(const Folder *folder, const Case *job, bool resuming);
// Refuses --overwrite where it would destroy what the user cannot have meant it to.
Status folder_check_overwrite(const Folder *folder, const Case *job, const char *case_path);
// Refuses the settings of a run in another folder, for when the user has not named this one.
Status folder_check_case(const Folder *folder, const char *case_path);

// Nothing is changed before this, which makes the folder if need be.
Status folder_claim(Folder *folder);
// Removes all that Whorl wrote there.
Status folder_clear(const Folder *folder);
// Where it is now. Warns, once, if it has been renamed.
Path folder_present_path(Folder *folder);
Status folder_set_stage(Folder *folder, FolderStage stage);
Status folder_write_settings(const Folder *folder, const char *settings);

// run.log is only ever added to. It is Whorl's if it starts with this.
#define LOG_SIGNATURE "Whorl "
Path folder_log_path(const Folder *folder);
