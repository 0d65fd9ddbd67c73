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
    {'x', " lon lons long longitude longitudes rlon nlon west easting nx ix "},
    {'y', " lat lats latitude latitudes rlat nlat south northing ny iy "},
    {'z', " lev levs level levels plev nlev depth depths height heights altitude bottom nz iz "},
    {'t', " time times nt frame frames "},
    {'c', " comp component components "},
    {'k', " kx ky kz wavenumber "},
};

// What may follow x, y or z: a place on a staggered grid, or a word for a coordinate.
static const char endings[] =
    "  c f h q t u v w m g p s coor coord coords coordinate coordinates dim axis grid pos ";

static bool is_among(const char *list, const char *word, size_t length) {
    char spaced[32];
    const int size = snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return size < (int)sizeof spaced && strcasestr(list, spaced);
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]))
        length++;
    return length;
}

static char word_letter(const char *word, size_t length) {
    const char first = (char)tolower((unsigned char)word[0]);
    if (strchr("xyz", first) && is_among(endings, word + 1, length - 1)) return first;
    if (strchr("xyz", first) && length == 2 && word[1] == word[0]) return first;
    for (int i = 0; i < COUNT_OF(known); i++)
        if (is_among(known[i].words, word, length)) return known[i].letter;
    return 0;
}

char index_letter(const char *name) {
    // Only as a whole name: in s_t and i_c they mark a place on a staggered grid.
    if (name[0] && !name[1] && strchr("tTcC", name[0])) return (char)tolower((unsigned char)*name);
    // The first word that is known decides. Digits belong to a word, as x1 and x2 are not both x.
    while (*name) {
        const size_t length = word_length(name);
        if (length > 0 && word_letter(name, length)) return word_letter(name, length);
        name += length > 0 ? length : 1;
    }
    return 0;
}

char index_letter_by_contrast(const char *name, const char *other) {
    if (strlen(name) != strlen(other)) return 0;
    char letter = 0;
    for (; *name; name++, other++) {
        const char own = (char)tolower((unsigned char)*name);
        const char others = (char)tolower((unsigned char)*other);
        if (own == others) continue;
        if (!strchr("xyz", own) || !strchr("xyz", others) || (letter && own != letter)) return 0;
        letter = own;
    }
    return letter;
}

char index_letter_of_units(const char *units) {
    const size_t length = strlen(units);
    if (is_among(" degrees_east degree_east degrees_E degree_E degreesE degreeE ", units, length))
        return 'x';
    if (is_among(" degrees_north degree_north degrees_N degree_N degreesN degreeN ", units, length))
        return 'y';
    return 0;
}

bool index_name_is_coordinate(const char *name) {
    if (index_letter(name) < 'x') return false;
    while (*name) {
        const size_t length = word_length(name);
        // One letter beside the axis's, as in u_x, more often names a quantity than a place.
        const bool is_ending = length > 1 && is_among(endings, name, length);
        if (length > 0 && !is_ending && !word_letter(name, length)) return false;
        name += length > 0 ? length : 1;
    }
    return true;
}
