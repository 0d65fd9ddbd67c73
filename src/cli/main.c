#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/numbers.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/run/stopping.h"
#include "io/file/hdf.h"

typedef struct {
    const char *name, *summary, *help;
    Status (*perform)(int argc, char **argv);
    void (*prepare)(void); // before MPI_Init; may be NULL
} Command;

static const Command commands[] = {
    {"run", "start a case, or resume it", run_help, command_run, stopping_listen},
    {"check", "validate a case; print its settings, layout, memory and cost", check_help,
     command_check, NULL},
    {"init", "write a shipped case to start from, or list them", init_help, command_init, NULL},
    {"info", "describe a run or a file, and verify checksums", info_help, command_info, NULL},
    {"bench", "time this machine", bench_help, command_bench, NULL},
};

static void print_usage(FILE *stream) {
    fputs("Usage: whorl COMMAND [ARGUMENT]...\n"
          "       whorl --help | --version\n\n"
          "A pseudo-spectral solver for turbulence and Poisson problems. Every command also runs\n"
          "under mpirun or srun, and explains itself with --help.\n\nCommands:\n",
          stream);
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-7s%s\n", commands[i].name, commands[i].summary);
    fputs("\nExit codes:\n"
          "  0      finished, now or earlier\n"
          "  1      the machine failed: disk, memory, a folder in use, too little wall time\n"
          "  2      bad input; nothing was written or changed\n"
          "  3      the numerics failed\n"
          "  75     out of time or steps, or signalled; checkpointed, and worth requeueing\n"
          "  76     stopped by SIGINT or a STOP file; checkpointed\n",
          stream);
}

static const Command *find_command(const char *name) {
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0) return &commands[i];
    return NULL;
}

static Status refuse_command(const char *name) {
    Nearest nearest = {.typed = name};
    for (int i = 0; i < COUNT_OF(commands); i++)
        nearest_offer(&nearest, commands[i].name);
    return FAIL(STATUS_INPUT, "there is no command '%s'; %s; see whorl --help", name,
                nearest_advice(&nearest, "command").text);
}

static bool asks_for_help(int argc, char **argv) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return true;
    return false;
}

// A process that no launcher started talks to nobody. Open MPI then needs neither its daemon nor
// its search for a network, which take a third of a second.
static void shorten_solitary_start(void) {
    static const char *const launched[] = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK",
                                           "PMI_FD", "SLURM_STEP_ID"};
    for (int i = 0; i < COUNT_OF(launched); i++)
        if (getenv(launched[i])) return;
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_pml", "ob1", 0);
    // All such processes would share one session folder, and remove it under each other.
    setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
}

static Status perform(const Command *command, int argc, char **argv) {
    if (command && command->prepare) command->prepare();
    hdf_start();
    shorten_solitary_start();
    int threading = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    if (ranks_index(MPI_COMM_WORLD) == 0) console_open();
    const Status status = command ? command->perform(argc, argv) : refuse_command(argv[0]);
    console_close(status);
    MPI_Finalize();
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_INPUT;
    }
    const Command *command = find_command(argv[1]);
    if (strcmp(argv[1], "--version") == 0)
        printf("whorl %s (commit %s)\n", version_number, version_commit);
    else if (!asks_for_help(argc, argv))
        return (int)perform(command, argc - 1, argv + 1);
    else if (command)
        fputs(command->help, stdout);
    else
        print_usage(stdout);
    return STATUS_OK;
}
