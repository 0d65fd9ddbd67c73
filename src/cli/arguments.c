#include "cli/arguments.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/numbers.h"

// Keeps the codes of long options clear of letters.
enum { LONG = 1 << 16 };

static const struct option all_options[] = {
    {"output", required_argument, NULL, LONG | OPTION_OUTPUT},
    {"set", required_argument, NULL, LONG | OPTION_SET},
    {"from", required_argument, NULL, LONG | OPTION_FROM},
    {"max-steps", required_argument, NULL, LONG | OPTION_MAX_STEPS},
    {"overwrite", no_argument, NULL, LONG | OPTION_OVERWRITE},
    {"quiet", no_argument, NULL, LONG | OPTION_QUIET},
    {"ranks", required_argument, NULL, LONG | OPTION_RANKS},
    {"gflops", required_argument, NULL, LONG | OPTION_GFLOPS},
    {"latency", required_argument, NULL, LONG | OPTION_LATENCY},
    {"bandwidth", required_argument, NULL, LONG | OPTION_BANDWIDTH},
};

Status arguments_count(const char *option, const char *text, int64_t least, int64_t most,
                       int64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoll(text, &end, 10);
    if (errno == 0 && end != text && !*end && *count >= least && *count <= most) return STATUS_OK;
    return FAIL(STATUS_INPUT, "%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                option, least, most, text);
}

Status arguments_number(const char *option, const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    if (!*end && *number > 0 && isfinite(*number)) return STATUS_OK;
    return FAIL(STATUS_INPUT, "%s needs a positive number, not '%s'", option, text);
}

static Status take_path(const char *option, const char **path) {
    *path = optarg;
    return *optarg ? STATUS_OK : FAIL(STATUS_INPUT, "%s needs a path, not an empty word", option);
}

static Status take(int code, const char **assignments, Arguments *arguments) {
    switch ((Option)(code == 'o' ? OPTION_OUTPUT : code & ~LONG)) {
    case OPTION_OUTPUT: return take_path("-o", &arguments->request.directory);
    case OPTION_FROM: return take_path("--from", &arguments->request.from);
    case OPTION_SET: assignments[arguments->request.assignment_count++] = optarg; break;
    case OPTION_OVERWRITE: arguments->overwrite = true; break;
    case OPTION_QUIET: arguments->quiet = true; break;
    case OPTION_MAX_STEPS:
        return arguments_count("--max-steps", optarg, 0, INT64_MAX, &arguments->max_steps);
    case OPTION_GFLOPS: return arguments_number("--gflops", optarg, &arguments->machine.gflops);
    case OPTION_LATENCY: return arguments_number("--latency", optarg, &arguments->machine.latency);
    case OPTION_BANDWIDTH:
        return arguments_number("--bandwidth", optarg, &arguments->machine.bandwidth);
    case OPTION_RANKS: return arguments_count("--ranks", optarg, 1, INT_MAX, &arguments->ranks);
    }
    return STATUS_OK;
}

WordList arguments_advise(const char *word, const struct option *options) {
    char name[64];
    word += strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Nearest nearest = {.typed = name};
    WordList all = {0}, advice = {0};
    for (const struct option *option = options; option->name; option++) {
        nearest_offer(&nearest, option->name);
        words_list(&all, ", ", "--%s", option->name);
    }
    if (nearest_is_close(&nearest))
        words_list(&advice, "", "the nearest valid option is --%s", nearest.word);
    else
        words_list(&advice, "", "it takes %s", all.count > 0 ? all.text : "none");
    return advice;
}

static Status refuse_option(int code, char **argv, const struct option *options) {
    const char letter[] = {'-', (char)optopt, '\0'};
    const char *word = optopt > 0 && optopt < LONG ? letter : argv[optind - 1];
    if (code == ':') return FAIL(STATUS_INPUT, "%s needs a value", word);
    if (optopt >= LONG)
        return FAIL(STATUS_INPUT, "%.*s takes no value", (int)strcspn(word, "="), word);
    return FAIL(STATUS_INPUT, "whorl %s has no option %s; %s; see whorl %s --help", argv[0], word,
                arguments_advise(word, options).text, argv[0]);
}

Status arguments_parse(int argc, char **argv, unsigned allowed, const char *operand, Arena *arena,
                       Arguments *arguments) {
    struct option options[COUNT_OF(all_options) + 1] = {{0}};
    for (int i = 0, count = 0; i < COUNT_OF(all_options); i++)
        if ((unsigned)all_options[i].val & allowed) options[count++] = all_options[i];
    const char **assignments = NULL;
    ALLOCATE(arena, assignments, argc);
    *arguments = (Arguments){.request.assignments = assignments, .max_steps = -1};

    const char *letters = allowed & OPTION_OUTPUT ? ":o:" : ":";
    for (int code = 0; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;)
        TRY(code == '?' || code == ':' ? refuse_option(code, argv, options)
                                       : take(code, assignments, arguments));
    if (optind == argc)
        return FAIL(STATUS_INPUT, "whorl %s needs %s; see whorl %s --help", argv[0], operand,
                    argv[0]);
    if (optind + 1 < argc)
        return FAIL(STATUS_INPUT, "whorl %s takes %s, but was given both '%s' and '%s'", argv[0],
                    operand, argv[optind], argv[optind + 1]);
    arguments->request.path = argv[optind];
    return STATUS_OK;
}
