// A table's mark is its size in bytes, and a hash of the last few of them.
#include "io/output/table.h"

#include <fcntl.h>
#include <string.h>
#include <xxhash.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/words.h"

// A table that is rolled back waits, whole, under this suffix until the run has taken steps, or has
// written those very rows again. Earlier ones that hold other rows wait as NAME.aside.1 and so on.
#define ASIDE_SUFFIX ".aside"

enum { NUMBER_WIDTH = 32, HASHED_TAIL = 256, SCANNED_BYTES = 1 << 16 };

Status table_create(Output *output, Arena *arena, const char *leading, int count,
                    const char *(*name)(const Flow *flow, int column), int64_t rows) {
    Table *table = NULL;
    ALLOCATE(arena, table, 1);
    output->state = table;
    table->columns = count + 1;
    for (const char *letter = leading; *letter; letter++)
        table->columns += *letter == ',';
    table->header = leading;
    for (int column = 0; column < count; column++)
        TRY(words_format(arena, &table->header, "%s,%s", table->header,
                         name(output->context->flow, column)));
    TRY(words_format(arena, &table->header, "%s\n", table->header));
    ALLOCATE(arena, table->values, rows * table->columns);
    ALLOCATE(arena, table->text, rows * table->columns * NUMBER_WIDTH + 1);
    return STATUS_OK;
}

static Status hash_tail(const File *file, int64_t size, int64_t *hash) {
    char tail[HASHED_TAIL];
    const int64_t bytes = min64(size, HASHED_TAIL);
    TRY(file_read(file, size - bytes, tail, bytes));
    *hash = (int64_t)XXH3_64bits(tail, (size_t)bytes);
    return STATUS_OK;
}

static Status append(Output *output, int64_t rows) {
    Table *table = output->state;
    char *end = table->text;
    for (int64_t i = 0; i < rows * table->columns; i++) {
        end = stpcpy(end, words_number(table->values[i]).text);
        *end++ = (i + 1) % table->columns ? ',' : '\n';
    }
    TRY(journal_append(&table->journal, table->text, end - table->text));
    output->mark.size = table->journal.size;
    return hash_tail(journal_text(&table->journal), output->mark.size, &output->mark.hash);
}

Status table_append(Output *output, int64_t rows) {
    return ON_FIRST_RANK(output->context->comm, append(output, rows));
}

// A crash can leave zero bytes.
static Status ends_in_rows(const File *file, int64_t marked, bool *only_rows) {
    char piece[SCANNED_BYTES];
    const int64_t size = file_size(file->path.text);
    *only_rows = true;
    for (int64_t offset = marked; offset < size && *only_rows; offset += SCANNED_BYTES) {
        const int64_t bytes = min64(size - offset, SCANNED_BYTES);
        TRY(file_read(file, offset, piece, bytes));
        for (int64_t i = 0; i < bytes; i++)
            *only_rows = *only_rows && strchr("0123456789+-.e,\nnaif", piece[i]);
    }
    return STATUS_OK;
}

// Whether the file still holds what the mark counts, and nobody has added a note to it.
static Status check_marked(const Output *output, const char *path, bool *holds) {
    const Table *table = output->state;
    *holds = file_starts_with(path, table->header) && file_size(path) >= output->mark.size;
    if (!*holds || output->mark.size == 0) return STATUS_OK;
    File file;
    int64_t hash = 0;
    TRY(file_open(&file, path, O_RDONLY));
    Status status = hash_tail(&file, output->mark.size, &hash);
    if (status == STATUS_OK) status = ends_in_rows(&file, output->mark.size, holds);
    *holds = *holds && hash == output->mark.hash;
    return file_close(&file, status);
}

static Path path_with(const Output *output, const char *suffix) {
    return path_of("%s/%s%s", output->context->settings->directory, output->name, suffix);
}

// Saves the whole table if it has more than `kept` bytes, and loses none that waits already.
static Status keep_aside(const Output *output, const char *path, int64_t kept) {
    const Path aside = path_with(output, ASIDE_SUFFIX);
    if (file_size(path) <= kept || file_begins_another(path, aside.text)) return STATUS_OK;
    if (file_exists(aside.text) && !file_begins_another(aside.text, path))
        TRY(file_set_aside(aside.text, &(Path){""}));
    return file_copy(path, aside.text, file_size(path));
}

static Status cut(const char *path, int64_t size) {
    File file;
    TRY(file_open(&file, path, O_WRONLY));
    return file_close(&file, file_cut(&file, size) ? STATUS_OK : file_failure("shorten", path));
}

Status table_roll_back(Output *output) {
    Table *table = output->state;
    Mark *mark = &output->mark;
    const Path path = path_with(output, "");
    const bool exists = file_exists(path.text);
    if (!exists && !schedule_is_on(&output->alarm.schedule)) return STATUS_OK;
    bool holds = false;
    TRY(check_marked(output, path.text, &holds));
    // Cutting such a file could tear a row, or lose somebody's work.
    if (exists && !holds) TRY(output_set_aside(path.text, "was changed, or has other columns"));
    if (!exists && mark->size > 0)
        log_warning("%s is gone; a new one goes on from here", path.text);
    const bool begins = !holds || mark->size == 0;
    if (begins) mark->size = (int64_t)strlen(table->header);
    TRY(keep_aside(output, path.text, mark->size));
    TRY(begins ? file_replace(path.text, table->header) : cut(path.text, mark->size));
    table->may_have_aside = true;
    table->first_step = flow_clock(output->context->flow)->step;
    TRY(journal_open(&table->journal, path.text));
    return hash_tail(journal_text(&table->journal), mark->size, &mark->hash);
}

static Status drop_aside(const Output *output) {
    Table *table = output->state;
    if (flow_clock(output->context->flow)->step > table->first_step) {
        table->may_have_aside = false;
        return directory_remove_matching(
            output->context->settings->directory,
            path_of("^%s\\" ASIDE_SUFFIX "(\\.[0-9]+)?$", output->name).text);
    }
    const Path aside = path_with(output, ASIDE_SUFFIX);
    return files_differ(aside.text, path_with(output, "").text) ? STATUS_OK
                                                                : file_remove(aside.text);
}

Status table_sync(Output *output) {
    Table *table = output->state;
    if (table->may_have_aside) TRY(drop_aside(output));
    return journal_sync(&table->journal);
}

void table_destroy(Output *output) {
    journal_close(&((Table *)output->state)->journal);
}
