#include "base/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/numbers.h"

enum { COMPARED = 64 }; // characters of each word
enum { MOST_SLIPS = 3, LETTERS_PER_SLIP = 3 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
static int edit_distance(const char *a, const char *b) {
    const int rows = (int)strnlen(a, COMPARED), columns = (int)strnlen(b, COMPARED);
    int64_t cost[COMPARED + 1][COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            cost[i][j] = min64(min64(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = min64(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return (int)cost[rows][columns];
}

void nearest_offer(Nearest *nearest, const char *word) {
    words_list(&nearest->offered, ", ", "%s", word);
    const int distance = edit_distance(nearest->typed, word);
    if (nearest->word && distance >= nearest->distance) return;
    nearest->word = word;
    nearest->distance = distance;
}

bool nearest_is_close(const Nearest *nearest) {
    if (!nearest->word) return false;
    const int64_t longer = max64((int64_t)strlen(nearest->typed), (int64_t)strlen(nearest->word));
    return nearest->distance <= min64(MOST_SLIPS, longer / LETTERS_PER_SLIP);
}

WordList nearest_advice(const Nearest *nearest, const char *kind) {
    WordList advice = {0};
    if (nearest_is_close(nearest))
        words_list(&advice, "", "the nearest valid %s is '%s'", kind, nearest->word);
    else if (nearest->offered.count > 1)
        words_list(&advice, "", "the valid %ss are %s", kind, nearest->offered.text);
    else if (nearest->word)
        words_list(&advice, "", "the only valid %s is %s", kind, nearest->word);
    else
        words_list(&advice, "", "no %s is valid here", kind);
    return advice;
}
