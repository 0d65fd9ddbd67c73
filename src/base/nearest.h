// Finds the word that a user most likely meant.
#pragma once

#include "base/words.h"

// Start from {.typed = ...}, and offer each valid word.
typedef struct {
    const char *typed;
    const char *word; // the nearest so far, however far it is, or NULL
    int distance;
    WordList offered;
} Nearest;

// `word` must outlive `nearest`. Of equally near words, the first wins.
void nearest_offer(Nearest *nearest, const char *word);

// Whether `typed` could be a slip for `word`: case aside, they differ in at most three letters, and
// in at most a third of the longer one.
bool nearest_is_close(const Nearest *nearest);

// The end of a message: "the nearest valid KIND is 'word'" if that is close, and otherwise "the
// valid KINDs are a, b, c".
WordList nearest_advice(const Nearest *nearest, const char *kind);
