#include "io/input/index_names.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

// Each list has a space on both sides of every word.
static const struct {
    char letter;
    const char *words;
} known[] = {
    {'x', " lon long longitude rlon nlon west easting nx ix "},
    {'y', " lat latitude rlat nlat south northing ny iy "},
    {'z', " lev level levels plev nlev depth height altitude bottom nz iz "},
    {'t', " time times nt frame frames "},
    {'c', " comp component components "},
    {'k', " kx ky kz wavenumber "},
};

// What may follow x, y or z: a place on a staggered grid, or a word for a coordinate.
static const char endings[] = "  c f h q t u v w m g p s coor coord coords dim axis grid pos ";

static bool is_among(const char *list, const char *word, size_t length) {
    char spaced[32];
    const int size = snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return size < (int)sizeof spaced && strcasestr(list, spaced);
}

static char word_letter(const char *word, size_t length) {
    const char first = (char)tolower((unsigned char)word[0]);
    if (strchr("xyz", first) && is_among(endings, word + 1, length - 1)) return first;
    for (int i = 0; i < COUNT_OF(known); i++)
        if (is_among(known[i].words, word, length)) return known[i].letter;
    return 0;
}

char index_letter(const char *name) {
    // Only as a whole name: in s_t and i_c they mark a place on a staggered grid.
    if (name[0] && !name[1] && strchr("tTcC", name[0])) return (char)tolower((unsigned char)*name);
    // The first word that is known decides. Digits belong to a word, as x1 and x2 are not both x.
    while (*name) {
        size_t length = 0;
        while (isalnum((unsigned char)name[length]))
            length++;
        if (length > 0 && word_letter(name, length)) return word_letter(name, length);
        name += length > 0 ? length : 1;
    }
    return 0;
}
