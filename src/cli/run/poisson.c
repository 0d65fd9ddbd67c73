// Solves a Poisson case. The solution is found, and every refusal made, before the folder is
// touched.
#include <math.h>

#include "base/log.h"
#include "cli/describe.h"
#include "cli/run/run.h"
#include "cli/run/stopping.h"
#include "io/checkpoint/history.h"
#include "io/output/solution.h"
#include "solver/device_check.h"
#include "solver/inputs.h"

static Status check_holds_no_flow(const Folder *folder) {
    int checkpoints = 0;
    TRY(history_count(folder->path, &checkpoints));
    if (checkpoints == 0 && !folder->has_results) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "%s holds the results of a flow; choose another folder with -o, or replace them "
                "with --overwrite",
                folder->path);
}

static Status check_folder(Run *run, bool *is_done) {
    if (!run->arguments.overwrite) {
        TRY(solution_find(run->job, is_done));
        // A crash may have come between the solution and the mark.
        if (*is_done && run->folder.stage == FOLDER_STARTING && !run->rehearsal)
            return folder_set_stage(&run->folder, FOLDER_FINISHED);
        if (*is_done) return STATUS_OK;
        TRY(check_holds_no_flow(&run->folder));
    }
    return folder_check_names(&run->folder, run->job, false);
}

static Status create(const Run *run, Poisson **poisson) {
    const PoissonSettings *settings = &run->job->poisson;
    TRY(poisson_create(settings, &run->fft, run->comm, poisson));
    TRY(device_self_check(&run->fft, settings->grid.dims, run->comm));
    const FftOptions *chosen = poisson_options(*poisson);
    PoissonCost cost;
    TRY(poisson_cost(settings, chosen, run->comm, ranks_count(run->comm), &cost));
    log_info("%s points on %s of %s; %s",
             describe_shape(settings->grid.dims, settings->grid.points).text,
             describe_count(ranks_count(run->comm), "rank").text,
             describe_count(chosen->threads, "thread").text, cost.layout);
    log_info("Method: %s", cost.method);
    return STATUS_OK;
}

static void log_report(const PoissonSettings *settings, const PoissonReport *report) {
    const bool is_singular = poisson_is_singular(settings);
    if (is_singular && settings->remove_mean)
        log_info("Removed a mean of %.10g from the source, whose rms was %.6g", report->source_mean,
                 report->source_rms);
    if (settings->coefficient.term_count > 0) {
        log_info("Converged in %s, to a relative residual of %.3g",
                 describe_count(report->iterations, "iteration").text, report->residual);
        log_info("Box means: coefficient %.10g, source times u %.10g", report->coefficient_mean,
                 report->source_times_u);
    }
    if (settings->exact.term_count == 0) return;
    log_info("max_error: %.6g", solution_max_error(report));
    const double offset = (report->error.greatest + report->error.least) / 2;
    const double spread = (report->error.greatest - report->error.least) / 2;
    if (is_singular && fabs(offset) > 10 * spread)
        log_warning("u has zero mean, and poisson.exact seems to have a mean of %.6g; apart from "
                    "that they differ by %.3g",
                    -offset, spread);
}

static Status solve(Run *run, Poisson **poisson) {
    TRY(ON_FIRST_RANK(run->comm, case_check_inputs(run->job)));
    if (run_skips_fields(run)) return inputs_review_poisson(&run->job->poisson, run->comm);
    TRY(create(run, poisson));
    const double started = stopping_elapsed();
    PoissonReport report;
    TRY(poisson_solve(*poisson, &report));
    log_report(&run->job->poisson, &report);
    const double solved = stopping_elapsed();
    if (run->rehearsal) return STATUS_OK;

    TRY(run_begin(run, -1));
    TRY(solution_write(run->job, *poisson, &report, run->comm));
    TRY(ON_FIRST_RANK(run->comm, folder_set_stage(&run->folder, FOLDER_FINISHED)));
    const double peak = memory_peak(run->comm);
    log_info("Time: start %s, fields and solve %s, writing %s; peak memory %s a rank",
             describe_seconds(started).text, describe_seconds(solved - started).text,
             describe_seconds(stopping_elapsed() - solved).text, memory_text(peak).text);
    log_info("Finished: %s", solution_path(run->job).text);
    return STATUS_OK;
}

Status run_poisson(Run *run) {
    stopping_stand_down();
    bool is_done = false;
    TRY(ON_FIRST_RANK(run->comm, check_folder(run, &is_done)));
    MPI_Bcast(&is_done, 1, MPI_C_BOOL, 0, run->comm);
    if (is_done) {
        log_info("Finished earlier: %s", solution_path(run->job).text);
        return STATUS_OK;
    }
    Poisson *poisson = NULL;
    const Status status = solve(run, &poisson);
    poisson_destroy(poisson);
    return status;
}
