#include "base/shell.h"

#include <string.h>

ShellWord shell_word(const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    static const char quoted_quote[] = "'\\''";
    const char *quote = !*word || word[strspn(word, plain)] ? "'" : "";
    ShellWord shell;
    char *end = stpcpy(shell.text, quote);
    for (; *word && end + sizeof quoted_quote + 1 < shell.text + sizeof shell.text; word++)
        end = stpcpy(end, *word == '\'' ? quoted_quote : (char[]){*word, '\0'});
    if (!*word) stpcpy(end, quote);
    return shell;
}
