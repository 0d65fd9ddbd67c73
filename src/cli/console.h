// Where the log goes: the terminal and, once a run has a folder, its run.log. Only rank 0 opens
// the console; on the others these do nothing.
#pragma once

#include <stdbool.h>

#include "base/status.h"

void console_open(void);
// Reports how the command ended, with the status message.
void console_close(Status status);

// While it is quiet, only warnings and errors reach the terminal.
void console_set_quiet(bool is_quiet);

// Adds to `path` all that has been logged so far, and all that follows.
Status console_copy_to(const char *path);

// Logs text of any length, a line at a time.
void console_text(const char *text);

// The terminal's width, or 0 if nobody is watching one.
int console_columns(void);
// Shows a line that the next one replaces.
void console_show_bar(const char *bar);
// Logs a line, but not to a terminal, where the bar says the same.
void console_log_progress(const char *line);
