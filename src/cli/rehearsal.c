#include "cli/rehearsal.h"

#include "base/log.h"
#include "cli/console.h"

// The most points whose fields take only a few seconds on one core. A Poisson problem with a
// coefficient has to be iterated.
enum { MOST_POINTS = 1 << 24, MOST_ITERATED_POINTS = 1 << 20 };

static bool is_quick(const Case *job) {
    if (job->equation != EQUATION_POISSON) return grid_size(&job->flow.grid) <= MOST_POINTS;
    const bool iterates = job->poisson.coefficient.term_count > 0;
    return grid_size(&job->poisson.grid) <= (iterates ? MOST_ITERATED_POINTS : MOST_POINTS);
}

// NULL if the fields are to be made.
static const char *reason_to_skip_fields(const Run *run) {
    if (run->arguments.ranks) return "--ranks describes another machine";
    if (run->job->fft.device != DEVICE_CPU) return "the fields belong on a GPU";
    return is_quick(run->job) ? NULL : "the grid is large";
}

static void log_unchecked(const Case *job, const char *reason) {
    log_info("# Not checked, because %s:", reason);
    log_info("#   that formulas and files are finite at every point;");
    log_info("#   %s;", job->equation == EQUATION_POISSON
                            ? "that the source's mean is allowed, and any coefficient positive"
                            : "that random fields have modes, and constant_power bands energy");
    log_info("#   PETSc's options, if there are any.");
}

Status rehearse(Run *run) {
    const char *reason = reason_to_skip_fields(run);
    run->rehearsal = reason ? REHEARSAL_WITHOUT_FIELDS : REHEARSAL_WITH_FIELDS;
    run->arguments.max_steps = 0; // so the planner times nothing
    run->fft = run->job->fft;
    run->fft.threads = ranks_choose_threads(run->comm, run->fft.threads);
    console_set_quiet(true); // what check prints must stay a case file
    const Status status = run_case(run);
    console_set_quiet(false);
    if (status == STATUS_OK && run->has_skipped_fields) log_unchecked(run->job, reason);
    return status;
}
