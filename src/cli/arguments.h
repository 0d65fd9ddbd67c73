// The command lines of `run`, `check` and `info`.
#pragma once

#include <getopt.h>

#include "base/words.h"
#include "fft/model.h"
#include "io/case/case.h"

typedef enum {
    OPTION_OUTPUT = 1 << 0,
    OPTION_SET = 1 << 1,
    OPTION_FROM = 1 << 2,
    OPTION_MAX_STEPS = 1 << 3,
    OPTION_OVERWRITE = 1 << 4,
    OPTION_QUIET = 1 << 5,
    OPTION_RANKS = 1 << 6,
    OPTION_GFLOPS = 1 << 7,
    OPTION_LATENCY = 1 << 8,
    OPTION_BANDWIDTH = 1 << 9,
} Option;

typedef struct {
    CaseRequest request; // its path is the one argument that is not an option
    int64_t max_steps;   // -1 for no limit
    int64_t ranks;       // 0 if not given
    Machine machine;     // 0 where not given
    bool overwrite, quiet;
} Arguments;

// Refuses options that are not in the set `allowed`. `operand` says what the path should be.
Status arguments_parse(int argc, char **argv, unsigned allowed, const char *operand, Arena *arena,
                       Arguments *arguments);

// The end of a message about an unknown option, typed as in --ouptut=out: the nearest of `options`
// if it is close, and otherwise all of them.
WordList arguments_advise(const char *word, const struct option *options);

// Reads the value of `option` as a whole number from `least` to `most`.
Status arguments_count(const char *option, const char *text, int64_t least, int64_t most,
                       int64_t *count);

// Reads it as a positive number.
Status arguments_number(const char *option, const char *text, double *number);
