#include "cli/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.h"
#include "io/file/journal.h"

static struct {
    bool is_open, is_quiet, is_watched, shows_bar, has_log;
    Journal log;
    FILE *copy; // until there is a log, a stream into `early`
    char *early;
    size_t early_length;
} console;

static void write_line(FILE *stream, const char *prefix, const char *line) {
    if (!stream) return;
    fprintf(stream, "%s%s\n", prefix, line);
    fflush(stream);
}

// A log that cannot be written is no reason to stop a run, or to forget why it is stopping.
static void copy_line(const char *prefix, const char *line) {
    write_line(console.copy, prefix, line);
    char *text = NULL, *message = console.has_log ? strdup(status_message()) : NULL;
    const int bytes = message ? asprintf(&text, "%s%s\n", prefix, line) : -1;
    if (bytes >= 0 && journal_append(&console.log, text, bytes) != STATUS_OK)
        status_set_message("%s", message);
    if (bytes >= 0) free(text);
    free(message);
}

static void emit(FILE *stream, const char *prefix, const char *line) {
    if (console.shows_bar) console_show_bar("");
    write_line(stream, prefix, line);
    copy_line(prefix, line);
}

static void sink(void *context, LogLevel level, const char *line) {
    (void)context;
    if (level == LOG_WARNING)
        emit(stderr, "warning: ", line);
    else
        emit(console.is_quiet ? NULL : stdout, "", line);
}

void console_open(void) {
    console.is_open = true;
    // Open MPI makes standard output a terminal even in a batch job, but not standard error.
    console.is_watched = isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
    console.copy = open_memstream(&console.early, &console.early_length);
    log_set_sink(sink, NULL);
}

void console_close(Status status) {
    if (!console.is_open) return;
    if (status == STATUS_SUSPENDED || status == STATUS_STOPPED)
        log_info("%s", status_message());
    else if (status != STATUS_OK)
        emit(stderr, "error: ", status_message());
    journal_close(&console.log);
    log_set_sink(NULL, NULL);
    if (console.copy) fclose(console.copy);
    free(console.early);
}

void console_set_quiet(bool is_quiet) {
    console.is_quiet = is_quiet;
}

Status console_copy_to(const char *path) {
    TRY(journal_open(&console.log, path));
    if (console.copy) fclose(console.copy);
    console.copy = NULL;
    console.has_log = true;
    if (console.log.size > 0) TRY(journal_append(&console.log, "\n", 1));
    return journal_append(&console.log, console.early, (int64_t)console.early_length);
}

void console_text(const char *text) {
    while (console.is_open && *text) {
        const size_t length = strcspn(text, "\n");
        char *line = strndup(text, length);
        if (line) sink(NULL, LOG_INFO, line);
        free(line);
        text += length + (text[length] == '\n');
    }
}

int console_columns(void) {
    struct winsize size = {0};
    if (!console.is_watched || console.is_quiet) return 0;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void console_show_bar(const char *bar) {
    printf("\r%s\033[K", bar);
    fflush(stdout);
    console.shows_bar = *bar != '\0';
}

void console_log_progress(const char *line) {
    if (console.is_watched)
        copy_line("", line);
    else
        log_info("%s", line);
}
