// A folder that is followed by what it is, not by its name.
//
// Once a process has pinned a folder, every path in files.h and hdf.h that starts with the folder's
// name leads into that very folder, even after it has been renamed and another has taken the name.
#pragma once

#include "io/file/files.h"

// Lasts until the process ends, as the log is written to the very end. Later calls do nothing.
Status pin_folder(const char *path);

// How many of the first characters of `path` name the pinned folder; 0 if it lies elsewhere.
size_t pin_prefix(const char *path);

// What to give the system for `path`.
Path pin_route(const char *path);

typedef enum { PIN_IN_PLACE, PIN_MOVED, PIN_DELETED } PinState;

// What has become of the folder. One that has moved is now at `where`.
PinState pin_state(Path *where);

// Where the user will now find `path`, for messages.
Path pin_present_path(const char *path);
