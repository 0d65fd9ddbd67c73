// whorl bench: its command line.
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/nearest.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "cli/bench/bench.h"
#include "cli/commands.h"
#include "cli/describe.h"
#include "fft/variant.h"

const char bench_help[] =
    "Usage: whorl bench step [CASE [--set KEY=VALUE]...] [--variants] [OPTION]...\n"
    "       whorl bench fft [--complex] [OPTION]...\n"
    "       whorl bench nas-ft [--class S|W|A|B|C] [OPTION]...\n"
    "       whorl bench checkpoint [OPTION]...\n"
    "       whorl bench poisson [--periodic] [OPTION]...\n"
    "\n"
    "Times this machine. Whorl and its peers take turns within one run, and the last column is\n"
    "each one's time over the first one's.\n\n"
    "  step     an RK4 step beside the FFTW floor: FFTW's time for the transforms alone of a\n"
    "           textbook step. With a case, its step beside a plain one on its grid. --variants\n"
    "           adds the step with a series row, in single precision, by PETSc and on one core.\n"
    "  fft      a forward and a backward transform beside FFTW's, and on several ranks FFTW-MPI's\n"
    "  nas-ft   the NAS FT benchmark (default class A), which fixes the grid and the precision\n"
    "  checkpoint   a synced checkpoint beside a plain synced write, in the working folder\n"
    "  poisson  the direct solve, periodic and with walls, beside FFTW's with a division\n"
    "\n"
    "  --points N|NX,NY|NX,NY,NZ   the grid (default 128); one number stands for every axis\n"
    "  --dims D                    how many axes that is (default 3)\n"
    "  --threads T                 for each rank (default 1)\n"
    "  --precision, --decomposition, --transpose, --engine WORD   as in a case file\n"
    "  --device cpu|cuda           for step; on a GPU the floor is cuFFT's\n"
    "  --chunks C                  pieces of the pipelined transpose, or a GPU's batches\n"
    "  --seconds S                 how long to go on (default 2)\n"
    "  --alone                     time Whorl only\n";

static const struct {
    const char *name;
    Status (*run)(Bench *bench);
    const char *codes; // of the options that are its own
} benchmarks[] = {
    {"step", bench_step, "sgv"},     {"fft", bench_fft, "c"},
    {"nas-ft", bench_nas_ft, "k"},   {"checkpoint", bench_checkpoint, ""},
    {"poisson", bench_poisson, "P"},
};

// A problem class is run once, as it stands, and so takes none of a race's options.
static const char common_codes[] = "tDTeC", race_codes[] = "ndpSa";
static const struct option options[] = {
    {"points", required_argument, NULL, 'n'},
    {"dims", required_argument, NULL, 'd'},
    {"threads", required_argument, NULL, 't'},
    {"precision", required_argument, NULL, 'p'},
    {"decomposition", required_argument, NULL, 'D'},
    {"transpose", required_argument, NULL, 'T'},
    {"engine", required_argument, NULL, 'e'},
    {"chunks", required_argument, NULL, 'C'},
    {"seconds", required_argument, NULL, 'S'},
    {"alone", no_argument, NULL, 'a'},
    {"set", required_argument, NULL, 's'},
    {"variants", no_argument, NULL, 'v'},
    {"periodic", no_argument, NULL, 'P'},
    {"complex", no_argument, NULL, 'c'},
    {"class", required_argument, NULL, 'k'},
    {"device", required_argument, NULL, 'g'},
    {0},
};

static Status take_word(const char *option, const char *const *words, unsigned *choice) {
    for (*choice = 0; words[*choice]; ++*choice)
        if (strcmp(words[*choice], optarg) == 0) return STATUS_OK;
    return FAIL(STATUS_INPUT, "%s cannot be '%s'; see whorl bench --help", option, optarg);
}

static Status take_int(const char *option, int most, int *value) {
    int64_t count = 0;
    TRY(arguments_count(option, optarg, 1, most, &count));
    *value = (int)count;
    return STATUS_OK;
}

// Leaves 0 for the axes that are not named.
static Status take_points(int64_t points[3]) {
    char *rest = optarg;
    for (int axis = 0; axis < 3; axis++) {
        const char *word = strsep(&rest, ",x");
        points[axis] = 0;
        if (word) TRY(arguments_count("--points", word, 1, 1 << 30, &points[axis]));
    }
    return rest ? FAIL(STATUS_INPUT, "--points takes at most three numbers") : STATUS_OK;
}

static Status take(int code, const char **assignments, Bench *bench) {
    FftOptions *fft = &bench->fft;
    switch (code) {
    case 'n': return take_points(bench->points);
    case 'd': return take_int("--dims", 3, &bench->dims);
    case 't': return take_int("--threads", 1 << 12, &fft->threads);
    case 'C': return take_int("--chunks", 1 << 12, &fft->chunks);
    case 'p': return take_word("--precision", precision_names, &fft->precision);
    case 'D': return take_word("--decomposition", decomposition_names, &fft->decomposition);
    case 'T': return take_word("--transpose", transpose_names, &fft->transpose);
    case 'e': return take_word("--engine", engine_names, &fft->engine);
    case 'g': return take_word("--device", device_names, &fft->device);
    case 'S': return arguments_number("--seconds", optarg, &bench->seconds);
    case 's': assignments[bench->request.assignment_count++] = optarg; break;
    case 'a': bench->alone = true; break;
    case 'v': bench->variants = true; break;
    case 'P': bench->periodic_only = true; break;
    case 'c': bench->complex_data = true; break;
    default: bench->problem_class = optarg;
    }
    return STATUS_OK;
}

static bool is_allowed(int code, const char *codes) {
    const bool for_race = strchr(race_codes, code) && !strchr(codes, 'k');
    return for_race || strchr(common_codes, code) || strchr(codes, code);
}

static WordList advise(const char *word, const char *codes) {
    struct option allowed[COUNT_OF(options)] = {{0}};
    for (int i = 0, count = 0; options[i].name; i++)
        if (is_allowed(options[i].val, codes)) allowed[count++] = options[i];
    return arguments_advise(word, allowed);
}

static Status parse(int argc, char **argv, const char *codes, Arena *arena, Bench *bench) {
    const char **assignments = NULL;
    ALLOCATE(arena, assignments, argc);
    bench->request.assignments = assignments;
    for (int code = 0, index = 0; (code = getopt_long(argc, argv, ":", options, &index)) != -1;) {
        if (code == ':') return FAIL(STATUS_INPUT, "%s needs a value", argv[optind - 1]);
        const char *word = code == '?' ? argv[optind - 1] : options[index].name;
        if (!is_allowed(code, codes))
            return FAIL(STATUS_INPUT, "whorl bench %s has no option %s%s; %s", argv[0],
                        code == '?' ? "" : "--", word, advise(word, codes).text);
        TRY(take(code, assignments, bench));
    }
    if (strchr(codes, 's') && optind < argc) bench->request.path = argv[optind++];
    if (optind < argc)
        return FAIL(STATUS_INPUT, "whorl bench %s does not take '%s'", argv[0], argv[optind]);
    if (bench->request.assignment_count && !bench->request.path)
        return FAIL(STATUS_INPUT, "--set needs a case to change");

    if (bench->points[1]) bench->dims = bench->points[2] ? 3 : 2;
    for (int axis = 1; axis < 3; axis++)
        if (!bench->points[axis]) bench->points[axis] = axis < bench->dims ? bench->points[0] : 1;
    bench->fft.threads = ranks_choose_threads(bench->comm, bench->fft.threads);
    return STATUS_OK;
}

void bench_announce(const Bench *bench, const char *what) {
    log_info("%s: %s points, %s precision, %s of %s", what,
             describe_shape(bench->dims, bench->points).text, precision_names[bench->fft.precision],
             describe_count(ranks_count(bench->comm), "rank").text,
             describe_count(bench->fft.threads, "thread").text);
}

void bench_fill(const Bench *bench, void *reals, int64_t count) {
    const Variant variant = variant_make(ISA_BASELINE, bench->fft.precision);
    for (int64_t i = 0; i < count; i++)
        variant_set(&variant, reals, i, drand48() - 0.5);
}

Status command_bench(int argc, char **argv) {
    Nearest nearest = {.typed = argc > 1 ? argv[1] : ""};
    for (int i = 0; i < COUNT_OF(benchmarks); i++) {
        nearest_offer(&nearest, benchmarks[i].name);
        if (strcmp(nearest.typed, benchmarks[i].name) != 0) continue;
        Arena arena = {0};
        Bench bench = {
            .dims = 3, .points = {128}, .fft.threads = 1, .seconds = 2, .comm = MPI_COMM_WORLD};
        Status status = parse(argc - 1, argv + 1, benchmarks[i].codes, &arena, &bench);
        if (status == STATUS_OK) status = benchmarks[i].run(&bench);
        arena_free(&arena);
        return status;
    }
    return FAIL(STATUS_INPUT,
                "whorl bench needs the name of a benchmark; %s; see whorl bench --help",
                nearest_advice(&nearest, "benchmark").text);
}
