#include "io/output/outputs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/timer.h"
#include "base/words.h"
#include "io/output/kind.h"

enum { MARK_NUMBERS = sizeof(Mark) / sizeof(int64_t) };

struct Outputs {
    Arena arena;
    OutputContext context;
    double end_time;
    int count;
    Output *all;
};

typedef struct {
    const OutputKind *kind;
    const char *name;
    const Schedule *schedule;
    const SnapshotStream *stream;
} Entry;

// A finished run's record has each output twice: before its unscheduled last write, and after.
#define SCHEDULED ""
#define FINAL "final/"

static Path mark_name(const char *group, const char *name) {
    return path_of("%soutput/%s", group, name);
}

static Path memory_name(const char *group, const Output *output) {
    return path_of("%smemory/%s", group, output->memory.name);
}

static bool recall_mark(const Record *record, const char *group, const char *name, Mark *mark) {
    return record_get(record, mark_name(group, name).text, ELEMENT_INT64, MARK_NUMBERS, mark);
}

Status output_set_aside(const char *path, const char *did) {
    Path aside;
    TRY(file_set_aside(path, &aside));
    log_warning("%s %s; it is kept as %s, and a new one goes on from here", path, did, aside.text);
    return STATUS_OK;
}

// The outputs of a run's end give way only to later ones.
static bool keeps_final(const Outputs *outputs, const Record *record, Entry entry) {
    const Clock *clock = flow_clock(outputs->context.flow);
    const bool goes_on =
        schedule_is_on(entry.schedule) && !time_has_reached(clock->time, outputs->end_time);
    Mark mark;
    return outputs->context.has_finished && !goes_on &&
           recall_mark(record, FINAL, entry.name, &mark) && mark.step == clock->step;
}

static Status add(Outputs *outputs, const Record *record, Entry entry) {
    const double now = flow_clock(outputs->context.flow)->time;
    Output *output = &outputs->all[outputs->count];
    *output = (Output){.kind = entry.kind,
                       .context = &outputs->context,
                       .stream = entry.stream,
                       .mark = {.step = -1},
                       .keeps_final = keeps_final(outputs, record, entry),
                       .alarm = alarm_set(entry.schedule, now)};
    snprintf(output->name, sizeof output->name, "%s", entry.name);
    const char *group = output->keeps_final ? FINAL : SCHEDULED;
    recall_mark(record, group, entry.name, &output->mark);
    Mark final;
    const bool has_ended = recall_mark(record, FINAL, entry.name, &final) &&
                           final.step == flow_clock(outputs->context.flow)->step;
    output->final_size = has_ended ? final.size : output->mark.size;
    TRY(entry.kind->create(output, &outputs->arena));
    if (output->memory.name)
        record_get(record, memory_name(group, output).text, ELEMENT_DOUBLE, output->memory.count,
                   output->memory.values);
    outputs->count++;
    return STATUS_OK;
}

static bool has_output(const Outputs *outputs, const char *name) {
    for (int i = 0; i < outputs->count; i++)
        if (strcmp(outputs->all[i].name, name) == 0) return true;
    return false;
}

static Status add_all(Outputs *outputs, const Record *record) {
    const OutputSettings *settings = outputs->context.settings;
    const Entry singles[] = {
        {&series_kind, SERIES_FILE, &settings->series, NULL},
        {&spectra_kind, SPECTRA_FILE, &settings->spectra, NULL},
        {&statistics_kind, STATISTICS_FILE, &settings->statistics, NULL},
    };
    // A stream that the case has dropped is never due, but rank 0 still rolls it back.
    Listing earlier = {0};
    if (ranks_index(outputs->context.comm) == 0)
        TRY(snapshots_list_streams(settings->directory, &outputs->arena, &earlier));

    ALLOCATE(&outputs->arena, outputs->all,
             COUNT_OF(singles) + settings->stream_count + earlier.count);
    for (int i = 0; i < COUNT_OF(singles); i++)
        TRY(add(outputs, record, singles[i]));
    for (int i = 0; i < settings->stream_count; i++) {
        const SnapshotStream *stream = &settings->streams[i];
        TRY(add(outputs, record,
                (Entry){&snapshots_kind, stream->name, &stream->schedule, stream}));
    }
    for (int i = 0; i < earlier.count; i++)
        if (!has_output(outputs, earlier.names[i]) &&
            recall_mark(record, SCHEDULED, earlier.names[i], &(Mark){0}))
            TRY(add(outputs, record,
                    (Entry){&snapshots_kind, earlier.names[i], &(Schedule){0}, NULL}));
    return STATUS_OK;
}

Status outputs_check(const OutputSettings *settings, double from, double to) {
    TRY(schedule_check(&settings->series, SERIES_FILE, from, to));
    TRY(schedule_check(&settings->spectra, SPECTRA_FILE, from, to));
    TRY(schedule_check(&settings->statistics, STATISTICS_FILE, from, to));
    for (int i = 0; i < settings->stream_count; i++)
        TRY(schedule_check(&settings->streams[i].schedule, settings->streams[i].name, from, to));
    return STATUS_OK;
}

static Status create(const OutputContext *context, const Record *record, double end_time,
                     Outputs **created) {
    Arena arena = {0};
    ALLOCATE(&arena, *created, 1);
    **created = (Outputs){.arena = arena, .context = *context, .end_time = end_time};
    return add_all(*created, record);
}

Status outputs_create(const OutputContext *context, const Record *record, double end_time,
                      Outputs **created) {
    return status_agree(context->comm, create(context, record, end_time, created));
}

void outputs_destroy(Outputs *outputs) {
    if (!outputs) return;
    for (int i = 0; i < outputs->count; i++)
        outputs->all[i].kind->destroy(&outputs->all[i]);
    arena_free(&outputs->arena);
}

static Status roll_back(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        TRY(outputs->all[i].kind->roll_back(&outputs->all[i]));
    return STATUS_OK;
}

Status outputs_roll_back(Outputs *outputs) {
    return ON_FIRST_RANK(outputs->context.comm, roll_back(outputs));
}

static Status write_once(Output *output, const Clock *clock) {
    if (output->mark.step == clock->step) return STATUS_OK;
    const double started = timer_now();
    TRY(output->kind->write(output));
    output->mark.step = clock->step;
    output->seconds += timer_now() - started;
    return STATUS_OK;
}

static bool has_begun(const Output *output, const Clock *clock) {
    const Schedule *schedule = &output->alarm.schedule;
    return schedule_is_on(schedule) && time_has_reached(clock->time, schedule->start);
}

Status outputs_write_due(Outputs *outputs) {
    const Clock *clock = flow_clock(outputs->context.flow);
    for (Output *output = outputs->all; output < outputs->all + outputs->count; output++)
        if (alarm_rings(&output->alarm, clock) || (clock->step == 0 && has_begun(output, clock)))
            TRY(write_once(output, clock));
    return STATUS_OK;
}

// The latest time at which a step may end without any alarm ringing too late.
static double latest_stop(const Outputs *outputs, const Clock *clock) {
    double latest = INFINITY;
    for (const Output *output = outputs->all; output < outputs->all + outputs->count; output++)
        latest = fmin(latest, output->alarm.next + alarm_slack(&output->alarm, clock));
    return latest;
}

// Of times that nearly coincide, users will look for the one with the fewest digits.
static bool is_better_stop(double time, double best) {
    if (isinf(best)) return true;
    if (time == best) return false;
    const size_t digits = strlen(words_number(time).text), fewest = strlen(words_number(best).text);
    return digits < fewest || (digits == fewest && time < best);
}

double outputs_next_stop(const Outputs *outputs) {
    const double latest = latest_stop(outputs, flow_clock(outputs->context.flow));
    double stop = INFINITY;
    for (int i = 0; i < outputs->count; i++) {
        const double next = outputs->all[i].alarm.next;
        if (next <= latest && is_better_stop(next, stop)) stop = next;
    }
    // A schedule wins a tie with the end, so that a longer run takes the very same step.
    const double end = outputs->end_time;
    return end <= latest && !clock_same_time(end, stop) ? end : stop;
}

static Status mark(const Outputs *outputs, bool is_final, Record *record) {
    const char *group = is_final ? FINAL : SCHEDULED;
    const int64_t step = flow_clock(outputs->context.flow)->step;
    for (const Output *output = outputs->all; output < outputs->all + outputs->count; output++) {
        if (!is_final && output->keeps_final && output->mark.step == step) continue;
        TRY(record_put(record, mark_name(group, output->name).text, ELEMENT_INT64, MARK_NUMBERS,
                       &output->mark));
        if (output->memory.name)
            TRY(record_put(record, memory_name(group, output).text, ELEMENT_DOUBLE,
                           output->memory.count, output->memory.values));
    }
    return STATUS_OK;
}

Status outputs_mark(const Outputs *outputs, Record *record) {
    return ON_FIRST_RANK(outputs->context.comm, mark(outputs, false, record));
}

Status outputs_write_final(Outputs *outputs, Record *record) {
    const Clock *clock = flow_clock(outputs->context.flow);
    for (Output *output = outputs->all; output < outputs->all + outputs->count; output++)
        if (has_begun(output, clock)) TRY(write_once(output, clock));
    return ON_FIRST_RANK(outputs->context.comm, mark(outputs, true, record));
}

static Status sync_all(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        TRY(outputs->all[i].kind->sync(&outputs->all[i]));
    return STATUS_OK;
}

Status outputs_sync(Outputs *outputs) {
    return ON_FIRST_RANK(outputs->context.comm, sync_all(outputs));
}

int outputs_count(const Outputs *outputs) {
    return outputs->count;
}

OutputTime outputs_time(const Outputs *outputs, int index) {
    return (OutputTime){outputs->all[index].name, outputs->all[index].seconds};
}
