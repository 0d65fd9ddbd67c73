#include <string.h>
#include <time.h>

#include "base/log.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/describe.h"
#include "cli/run/run.h"
#include "io/checkpoint/keeper.h"
#include "io/file/hdf.h"
#include "io/file/pin.h"
#include "solver/petsc/session.h"

const char run_help[] =
    "Usage: whorl run CASE [OPTION]... [-- PETSC_OPTIONS]\n\n"
    "Starts a case or, if its output folder holds a checkpoint, resumes it. CASE is a YAML file,\n"
    "or a folder that holds case.yaml.\n\n"
    "  -o, --output DIR  the output folder (default: output.directory, or out/NAME)\n"
    "  --set KEY=VALUE   change a key of the case: --set time.end=40, --set output.snapshots=null\n"
    "  --from PATH       start from a finished run or a checkpoint, in place of `initial`\n"
    "  --max-steps N     stop after N more steps, with a checkpoint\n"
    "  --overwrite       remove what an earlier run wrote in the folder, and start again\n"
    "  --quiet           print only warnings and errors; run.log still gets everything\n"
    "  -- PETSC_OPTIONS  for the solvers that use PETSc: -- -ksp_monitor -log_view\n\n"
    "To stop a run with a checkpoint, send it SIGUSR1 or make a file STOP in its folder.\n";

static void log_banner(void) {
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING], now[32];
    int length = 0;
    MPI_Get_library_version(mpi, &length);
    strftime(now, sizeof now, "%F %T %z", localtime(&(time_t){time(NULL)}));
    log_info(LOG_SIGNATURE "%s (commit %s), %.*s, HDF5 %s; %s", version_number, version_commit,
             (int)strcspn(mpi, ",\n"), mpi, hdf_version(), now);
}

static Status open_folder(Run *run) {
    const CaseRequest *request = &run->arguments.request;
    const char *path = run->job->output.directory;
    TRY(run->rehearsal ? folder_peek(&run->folder, path) : folder_open(&run->folder, path));
    if (!request->directory) TRY(folder_check_case(&run->folder, request->path));
    if (!run->arguments.overwrite) return STATUS_OK;
    return folder_check_overwrite(&run->folder, run->job, request->path);
}

// Rank 0 has pinned a folder that it has locked. The others follow at once.
static Status pin_everywhere(Run *run) {
    bool is_locked = run->folder.lock.is_open;
    MPI_Bcast(&is_locked, 1, MPI_C_BOOL, 0, run->comm);
    return is_locked ? status_agree(run->comm, pin_folder(run->job->output.directory)) : STATUS_OK;
}

static Status begin(Run *run, int64_t resumed_step) {
    Folder *folder = &run->folder;
    TRY(keeper_separate(folder->path, resumed_step));
    if (run->arguments.overwrite) TRY(folder_clear(folder));
    TRY(folder_set_stage(folder, resumed_step < 0 ? FOLDER_STARTING : FOLDER_RUNNING));
    TRY(folder_write_settings(folder, case_settings_text(run->job)));
    return console_copy_to(folder_log_path(folder).text);
}

Status run_begin(Run *run, int64_t resumed_step) {
    run->has_begun = true;
    TRY(ON_FIRST_RANK(run->comm, folder_claim(&run->folder)));
    TRY(pin_everywhere(run));
    return ON_FIRST_RANK(run->comm, begin(run, resumed_step));
}

Status run_case(Run *run) {
    TRY(ON_FIRST_RANK(run->comm, open_folder(run)));
    TRY(pin_everywhere(run));
    return run->job->equation == EQUATION_POISSON ? run_poisson(run) : run_flow(run);
}

static Status perform(Run *run, int argc, char **argv) {
    const unsigned options = OPTION_OUTPUT | OPTION_SET | OPTION_FROM | OPTION_MAX_STEPS |
                             OPTION_OVERWRITE | OPTION_QUIET;
    TRY(arguments_parse(argc, argv, options, "one case", &run->arena, &run->arguments));
    console_set_quiet(run->arguments.quiet);
    log_banner();
    TRY(case_load(&run->arguments.request, run->comm, &run->job));
    const char *title = run->job->title ? run->job->title : "";
    log_info("Case %s%s%s", run->arguments.request.path, *title ? ": " : "",
             words_excerpt(title).text);
    run->fft = run->job->fft;
    run->fft.threads = ranks_choose_threads(run->comm, run->fft.threads);
    return run_case(run);
}

int run_take_petsc_options(int argc, char **argv) {
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    if (own < argc) petsc_set_options(argc - own - 1, argv + own + 1);
    return own;
}

Status command_run(int argc, char **argv) {
    Run run = {.comm = MPI_COMM_WORLD};
    const Status status = perform(&run, run_take_petsc_options(argc, argv), argv);
    if (status == STATUS_MACHINE && pin_state(&(Path){""}) == PIN_DELETED)
        status_set_message("the folder %s was deleted during the run", run.job->output.directory);
    if (run.job) petsc_stop();
    folder_close(&run.folder);
    case_destroy(run.job);
    arena_free(&run.arena);
    // Bad input promises that nothing was written. A force that stops being finite comes later.
    return status == STATUS_INPUT && run.has_begun ? STATUS_NUMERICS : status;
}
