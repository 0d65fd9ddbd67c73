// Finds a steady state. Between Newton steps the run stops and checkpoints as between steps in
// time, but only the state that it finds goes to the outputs.
#include "solver/steady.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/log.h"
#include "base/timer.h"
#include "cli/describe.h"
#include "cli/run/simulation.h"

typedef struct {
    Loop loop;
    double resumed; // when the solver last had its turn
} Search;

static Status watch(void *context, const SteadyProgress *progress) {
    Search *search = context;
    Loop *loop = &search->loop;
    const double seconds = timer_now() - search->resumed;
    char effort[256] = "";
    if (progress->krylov_iterations >= 0) {
        loop_note_step(loop, seconds);
        snprintf(effort, sizeof effort, "; %s in %s",
                 describe_count(progress->krylov_iterations, "Krylov iteration").text,
                 describe_seconds(seconds).text);
    }
    log_info("Newton step %" PRId64 ": residual %.3e, rms rate of change %.3e%s", loop->clock->step,
             progress->residual, progress->change, effort);
    if (!progress->has_converged) TRY(loop_pause(loop));
    search->resumed = timer_now();
    return STATUS_OK;
}

Status simulation_find_steady(Simulation *simulation) {
    Search search = {loop_create(simulation), timer_now()};
    TRY(loop_begin(&search.loop, !simulation->resumed.facts.finished));
    TRY(steady_solve(simulation->flow, watch, &search));
    return loop_finish(&search.loop);
}
