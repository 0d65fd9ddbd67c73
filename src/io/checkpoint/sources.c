#include "io/checkpoint/sources.h"

#include <string.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "io/checkpoint/history.h"

// Items of the record. A state is known by its step and the checksum of its modes.
#define PARENT_STATE "run/parent_state"
#define PARENT_SETUP "run/parent_setup"
#define EARLIER_ENDS "run/earlier_ends"

typedef struct {
    int64_t step, checksum;
} StateMark;

enum { MARK_NUMBERS = sizeof(StateMark) / sizeof(int64_t) };

static StateMark mark_of(const CheckpointFacts *facts) {
    return (StateMark){facts->step, (int64_t)facts->seal.data_checksum};
}

static bool same_state(StateMark a, StateMark b) {
    return a.step == b.step && a.checksum == b.checksum;
}

static Path file_item(int index) {
    return path_of("run/initial_file/%d", index);
}

// Whether a line of the settings starts a key that says only how far a run goes, what it writes or
// how it shares out its work.
static bool is_incidental(const char *section, const char *line) {
    static const struct {
        const char *section, *key;
    } incidentals[] = {{"title:", ""},
                       {"time:", "  end:"},
                       {"run:", "  threads:"},
                       {"run:", "  walltime:"},
                       {"output:", ""},
                       {"checkpoint:", ""},
                       {"fft:", ""}};
    for (int i = 0; i < COUNT_OF(incidentals); i++)
        if (strncmp(section, incidentals[i].section, strlen(incidentals[i].section)) == 0 &&
            strncmp(line, incidentals[i].key, strlen(incidentals[i].key)) == 0)
            return true;
    return false;
}

// On rank 0. A run's setup is a hash of what decides its states: its settings, and what it started
// from.
static uint64_t setup_of(const Checkpoint *checkpoint) {
    uint64_t hash = 0;
    const char *section = "";
    for (const char *line = checkpoint->provenance.settings; *line;) {
        const size_t length = strcspn(line, "\n");
        if (*line != ' ') section = line;
        if (!is_incidental(section, line)) hash = XXH3_64bits_withSeed(line, length, hash);
        line += length + (line[length] == '\n');
    }
    const Record *record = &checkpoint->record;
    uint64_t checksum = 0;
    for (int i = 0; record_get(record, file_item(i).text, ELEMENT_INT64, 1, &checksum); i++)
        hash = XXH3_64bits_withSeed(&checksum, sizeof checksum, hash);
    StateMark parent = {0};
    record_get(record, PARENT_STATE, ELEMENT_INT64, MARK_NUMBERS, &parent);
    return XXH3_64bits_withSeed(&parent, sizeof parent, hash);
}

static Status note_parent(const Checkpoint *parent, Record *record) {
    const StateMark mark = mark_of(&parent->facts);
    TRY(record_put(record, PARENT_STATE, ELEMENT_INT64, MARK_NUMBERS, &mark));
    return record_put(record, PARENT_SETUP, ELEMENT_INT64, 1, &(uint64_t){setup_of(parent)});
}

Status sources_note(const Case *job, const Checkpoint *parent, MPI_Comm comm, Record *record) {
    for (int i = 0; case_initial_file(job, i); i++) {
        uint64_t checksum = 0;
        TRY(case_sum_initial_file(job, i, comm, &checksum));
        TRY(ON_FIRST_RANK(comm,
                          record_put(record, file_item(i).text, ELEMENT_INT64, 1, &checksum)));
    }
    return parent ? ON_FIRST_RANK(comm, note_parent(parent, record)) : STATUS_OK;
}

static bool has_ended_at(const Checkpoint *checkpoint, StateMark mark) {
    int64_t numbers = 0;
    const StateMark *ends = record_find(&checkpoint->record, EARLIER_ENDS, ELEMENT_INT64, &numbers);
    for (int64_t i = 0; i < numbers / MARK_NUMBERS; i++)
        if (same_state(ends[i], mark)) return true;
    return false;
}

Status sources_note_end(Checkpoint *finished) {
    const StateMark mark = mark_of(&finished->facts);
    if (has_ended_at(finished, mark)) return STATUS_OK;
    return record_append(&finished->record, EARLIER_ENDS, ELEMENT_INT64, MARK_NUMBERS, &mark);
}

static bool is_another_run(const Checkpoint *newest, StateMark mark, uint64_t setup) {
    const CheckpointFacts *facts = &newest->facts;
    if (same_state(mark_of(facts), mark) || has_ended_at(newest, mark)) return false;
    // With the same setup it passes through the marked state, unless it has ended too soon.
    return setup_of(newest) != setup || (facts->finished && facts->step <= mark.step);
}

static bool folder_is_replaced(const char *folder, StateMark mark, uint64_t setup) {
    History history;
    Checkpoint newest = {0};
    bool is_replaced = false;
    if (history_list(folder, MPI_COMM_SELF, &history) == STATUS_OK && history.count > 0) {
        const Path path = history_path(folder, history.steps[history.count - 1]);
        is_replaced = checkpoint_peek(path.text, &newest) == STATUS_OK &&
                      is_another_run(&newest, mark, setup);
    }
    checkpoint_close(&newest);
    arena_free(&history.arena);
    return is_replaced;
}

static bool parent_is_replaced(const char *path, StateMark mark, uint64_t setup) {
    if (file_is_folder(path)) return folder_is_replaced(path, mark, setup);
    CheckpointFacts facts;
    const Status status = checkpoint_read_facts(path, &facts);
    return status == STATUS_OK ? !same_state(mark_of(&facts), mark) : status == STATUS_INPUT;
}

WordList sources_list_replaced(const Case *job, const Checkpoint *resumed) {
    WordList replaced = {0};
    const Record *record = &resumed->record;
    for (int i = 0; case_initial_file(job, i); i++) {
        const char *path = case_initial_file(job, i);
        uint64_t noted = 0, checksum = 0;
        bool is_there = file_is_readable(path);
        MPI_Bcast(&is_there, 1, MPI_C_BOOL, 0, resumed->comm);
        if (!is_there || !record_get(record, file_item(i).text, ELEMENT_INT64, 1, &noted)) continue;
        const Status status = case_sum_initial_file(job, i, resumed->comm, &checksum);
        if (status == STATUS_INPUT || (status == STATUS_OK && checksum != noted))
            words_list(&replaced, " and ", "the initial file %s", path);
    }
    StateMark mark;
    uint64_t setup = 0;
    if (ranks_index(resumed->comm) == 0 && job->from &&
        record_get(record, PARENT_STATE, ELEMENT_INT64, MARK_NUMBERS, &mark) &&
        record_get(record, PARENT_SETUP, ELEMENT_INT64, 1, &setup) &&
        parent_is_replaced(job->from, mark, setup))
        words_list(&replaced, " and ", "the parent %s", job->from);
    return replaced;
}
