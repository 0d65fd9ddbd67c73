// Commands in messages, written so that they can be pasted into a shell.
#pragma once

#include <limits.h>

typedef struct {
    char text[PATH_MAX + 1];
} ShellWord;

// `word` as a POSIX shell reads it back: as it is, or in single quotes. One that does not fit is
// cut, and its quote is left open so that it cannot be run by mistake.
ShellWord shell_word(const char *word);
