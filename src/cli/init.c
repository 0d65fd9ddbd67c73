// whorl init: a shipped case as a file to start from.
#include <string.h>

#include "base/log.h"
#include "base/nearest.h"
#include "base/ranks.h"
#include "cli/commands.h"
#include "cli/shipped.h"
#include "io/file/files.h"

const char init_help[] =
    "Usage: whorl init [NAME]\n\n"
    "Writes the shipped case NAME to NAME.yaml in the working folder, and never replaces a file.\n"
    "Without a name, lists the shipped cases.\n";

static void list_cases(void) {
    static const char key[] = "\ntitle: ";
    for (const ShippedCase *shipped = shipped_cases; shipped->name; shipped++) {
        const char *title = strstr(shipped->text, key);
        title = title ? title + strlen(key) : "";
        log_info("%-20s %.*s", shipped->name, (int)strcspn(title, "\n"), title);
    }
}

static Status check_is_same(const char *path, const char *text) {
    Arena arena = {0};
    char *present = NULL;
    const bool is_same = file_size(path) == (int64_t)strlen(text) &&
                         file_read_text(path, &arena, &present) == STATUS_OK &&
                         strcmp(present, text) == 0;
    arena_free(&arena);
    if (is_same) return STATUS_OK;
    return FAIL(STATUS_INPUT, "%s exists and differs from the shipped case; move it away first",
                path);
}

static Status write_case(const char *name) {
    const ShippedCase *shipped = shipped_cases;
    Nearest nearest = {.typed = name};
    for (; shipped->name && strcmp(shipped->name, name) != 0; shipped++)
        nearest_offer(&nearest, shipped->name);
    if (!shipped->name)
        return FAIL(STATUS_INPUT, "there is no shipped case '%s'; %s; whorl init describes them",
                    name, nearest_advice(&nearest, "name").text);
    const Path path = path_of("%s.yaml", name);
    TRY(file_exists(path.text) ? check_is_same(path.text, shipped->text)
                               : file_replace(path.text, shipped->text));
    log_info("%s is ready: whorl run %s", path.text, path.text);
    return STATUS_OK;
}

Status command_init(int argc, char **argv) {
    if (argc > 2) return FAIL(STATUS_INPUT, "whorl init takes one name; see whorl init --help");
    if (argc == 2) return ON_FIRST_RANK(MPI_COMM_WORLD, write_case(argv[1]));
    list_cases();
    return STATUS_OK;
}
