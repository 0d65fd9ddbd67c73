#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/shell.h"
#include "cli/console.h"
#include "cli/describe.h"
#include "cli/run/simulation.h"
#include "cli/run/stopping.h"

enum { LISTED_CHECKPOINTS = 8 };

static void log_share(const char *name, double seconds, double total) {
    log_info("  %-18s %12s %5.1f%%", name, describe_seconds(seconds).text, 100 * seconds / total);
}

void simulation_report_time(const Simulation *simulation) {
    const Run *run = simulation->run;
    const double total = stopping_elapsed();
    log_info("Where the time went, in %s:", describe_seconds(total).text);
    log_share("start", simulation->start_seconds, total);
    log_share("steps", simulation->step_seconds, total);
    for (int i = 0; i < outputs_count(simulation->outputs); i++) {
        const OutputTime output = outputs_time(simulation->outputs, i);
        if (output.seconds > 0) log_share(output.name, output.seconds, total);
    }
    log_share("checkpoints", simulation->checkpoint_seconds, total);

    const FlowTimes sweeps = flow_times(simulation->flow);
    log_info("Sweeps on rank 0: planes %s, columns %s, transposes %s",
             describe_seconds(sweeps.planes).text, describe_seconds(sweeps.columns).text,
             describe_seconds(sweeps.transposes).text);
    const double peak = memory_peak(run->comm);
    const double each =
        simulation->steps ? simulation->step_seconds / (double)simulation->steps : 0;
    log_info("%s at %s each; peak memory %s a rank", describe_count(simulation->steps, "step").text,
             describe_seconds(each).text, memory_text(peak).text);
}

static void write_word(FILE *stream, const char *word) {
    fprintf(stream, " %s", shell_word(word).text);
}

static void write_branch_command(FILE *stream, const Run *run, const char *checkpoint) {
    const CaseRequest *request = &run->arguments.request;
    fputs("\nTo branch from one, add the change to:\n  whorl run", stream);
    write_word(stream, path_of("%s%s", *request->path == '-' ? "./" : "", request->path).text);
    for (int i = 0; i < request->assignment_count; i++) {
        if (strncmp(request->assignments[i], "initial", strlen("initial")) == 0) continue;
        write_word(stream, "--set");
        write_word(stream, request->assignments[i]);
    }
    write_word(stream, "--from");
    write_word(stream, checkpoint);
    int length = (int)strlen(run->folder.path);
    while (length > 1 && run->folder.path[length - 1] == '/')
        length--;
    write_word(stream, "-o");
    write_word(stream, path_of("%.*s-branch", length, run->folder.path).text);
}

static void write_checkpoints(FILE *stream, const Run *run, const History *history) {
    if (history->count == 0) {
        fputs("\nThere is no checkpoint yet, so run the changed case with --overwrite.", stream);
        return;
    }
    fputs("\nThese checkpoints are kept:", stream);
    Path newest = {""};
    for (int i = history->count > LISTED_CHECKPOINTS ? history->count - LISTED_CHECKPOINTS : 0;
         i < history->count; i++) {
        const Path path = history_path(run->folder.path, history->steps[i]);
        CheckpointFacts facts;
        if (checkpoint_read_facts(path.text, &facts) != STATUS_OK) continue;
        fprintf(stream, "\n  t = %-12.8g %s", facts.time, path.text);
        newest = path;
    }
    if (*newest.text) write_branch_command(stream, run, newest.text);
}

void simulation_explain_failure(const Simulation *simulation) {
    const Run *run = simulation->run;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = ranks_index(run->comm) == 0 ? open_memstream(&text, &length) : NULL;
    if (!stream) return;
    fputs(status_message(), stream);
    History history;
    if (history_list(run->folder.path, MPI_COMM_SELF, &history) == STATUS_OK)
        write_checkpoints(stream, run, &history);
    arena_free(&history.arena);
    // A message has a limit, and a command that was cut short could do harm if it were pasted.
    if (fclose(stream) == 0) {
        if (length < STATUS_MESSAGE_SIZE)
            status_set_message("%s", text);
        else
            console_text(text + strlen(status_message()) + 1);
    }
    free(text);
}
