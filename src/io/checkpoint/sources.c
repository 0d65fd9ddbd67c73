#include "io/checkpoint/sources.h"

#include "io/checkpoint/history.h"

// Items of the record. A state is known by its step and the checksum of its modes.
#define PARENT_STATE "run/parent_state"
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

Status sources_note(const Case *job, const Checkpoint *parent, MPI_Comm comm, Record *record) {
    for (int i = 0; case_initial_file(job, i); i++) {
        uint64_t checksum = 0;
        TRY(case_sum_initial_file(job, i, comm, &checksum));
        TRY(ON_FIRST_RANK(comm, record_put(record, file_item(i).text, ELEMENT_INT64, 1, &checksum)));
    }
    if (!parent) return STATUS_OK;
    const StateMark mark = mark_of(&parent->facts);
    return ON_FIRST_RANK(comm, record_put(record, PARENT_STATE, ELEMENT_INT64, MARK_NUMBERS, &mark));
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

// One that has not yet got as far as the mark may be a run that is being repeated.
static bool is_another_run(const Checkpoint *newest, StateMark mark) {
    if (!newest->facts.finished && newest->facts.step < mark.step) return false;
    return !same_state(mark_of(&newest->facts), mark) && !has_ended_at(newest, mark);
}

static bool folder_is_replaced(const char *folder, StateMark mark) {
    History history;
    Checkpoint newest = {0};
    bool is_replaced = false;
    if (history_list(folder, MPI_COMM_SELF, &history) == STATUS_OK && history.count > 0) {
        const Path path = history_path(folder, history.steps[history.count - 1]);
        is_replaced = checkpoint_peek(path.text, &newest) == STATUS_OK && is_another_run(&newest, mark);
    }
    checkpoint_close(&newest);
    arena_free(&history.arena);
    return is_replaced;
}

static bool parent_is_replaced(const char *path, StateMark mark) {
    if (file_is_folder(path)) return folder_is_replaced(path, mark);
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
    if (ranks_index(resumed->comm) == 0 && job->from &&
        record_get(record, PARENT_STATE, ELEMENT_INT64, MARK_NUMBERS, &mark) &&
        parent_is_replaced(job->from, mark))
        words_list(&replaced, " and ", "the parent %s", job->from);
    return replaced;
}
