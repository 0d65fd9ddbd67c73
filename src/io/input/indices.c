// An array's indices are spelled as `axes` spells them, with ? for one that is not yet known.
// Indices of one element are left out.
#include "io/input/indices.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int count, index[MOST_INDICES];
    int64_t extent[MOST_INDICES];
    Spelling spelling;
} LongIndices;

static bool is_spatial(char letter) {
    return letter >= 'x' && letter <= 'z';
}

static int count_of(const char *text, const char *letters) {
    int count = 0;
    for (; *text; text++)
        count += strchr(letters, *text) != NULL;
    return count;
}

static Spelling without(Spelling spelling, char letter) {
    char *found = strchr(spelling.text, letter);
    if (found) memmove(found, found + 1, strlen(found));
    return spelling;
}

// A plane or a line of a 3D box keeps the order of its axes on a grid of as many dimensions.
static Spelling renamed_for(Spelling spelling, const Grid *grid) {
    if (count_of(spelling.text, "xyz") > grid->dims ||
        count_of(spelling.text, &"xyz"[grid->dims]) == 0)
        return spelling;
    char next = (char)('x' + grid->dims - 1);
    Spelling renamed = spelling;
    for (char letter = 'z'; letter >= 'x'; letter--) {
        const char *found = strchr(spelling.text, letter);
        if (found) renamed.text[found - spelling.text] = next--;
    }
    return renamed;
}

Spelling indices_on_grid(const char *axes, const Grid *grid) {
    Spelling spelling = {0};
    memcpy(spelling.text, axes, strlen(axes));
    spelling = renamed_for(spelling, grid);
    for (int axis = 0; axis < 3; axis++)
        if (grid->points[axis] == 1) spelling = without(spelling, (char)('x' + axis));
    return spelling;
}

// A letter that two indices share, as with x_1 and x_2, tells nothing.
static LongIndices long_indices(const UserArray *array) {
    LongIndices found = {0};
    for (int i = 0; i < array->rank; i++) {
        if (array->shape[i] == 1) continue;
        found.index[found.count] = i;
        found.extent[found.count] = array->shape[i];
        found.spelling.text[found.count++] = (char)(array->letters[i] ? array->letters[i] : '?');
    }
    const Spelling named = found.spelling;
    for (int i = 0; i < found.count; i++)
        if (named.text[i] != 'k' && count_of(named.text, (char[]){named.text[i], 0}) > 1)
            found.spelling.text[i] = '?';
    return found;
}

// The letters that `axes` gives to the long indices. Its t and c may be those of short ones.
static Spelling letters_given(const FileField *field, const Grid *grid, int long_count) {
    Spelling given = indices_on_grid(field->axes[0] ? field->axes : "zyx", grid);
    if (!field->is_packed) given = without(given, 'c');
    const int implied = field->is_packed && !strchr(given.text, 'c');
    return (int)strlen(given.text) + implied > long_count ? without(given, 't') : given;
}

static Status find_component(LongIndices *found, int components) {
    char *text = found->spelling.text, *candidate = NULL;
    for (int i = 0; i < found->count; i++) {
        if (text[i] != '?' || found->extent[i] != components) continue;
        if (candidate)
            return FAIL(STATUS_INPUT,
                        "has several indices of length %d; show which one is the "
                        "component with a c in `axes`, as in axes: czyx",
                        components);
        candidate = &text[i];
    }
    if (candidate) *candidate = 'c';
    if (candidate) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "has no index of length %d for the vector's components; if each is a "
                "dataset of its own, give a list of %d names",
                components, components);
}

// Lays `given` over the indices, but for a t or a c that it leaves to the file. Fails if they
// differ in number.
static bool lay_over(const Spelling *named, const Spelling *given, Spelling *laid) {
    const char *next = given->text;
    *laid = *named;
    for (char *letter = laid->text; *letter; letter++) {
        if (strchr("tc", *letter) && !strchr(given->text, *letter)) continue;
        if (!*next) return false;
        *letter = *next++;
    }
    return !*next;
}

// A t may pick a layer along an axis that the grid lacks, or one of a vector's components.
static Spelling names_on_grid(Spelling named, const Spelling *laid, const Grid *grid) {
    const char *frame = strchr(laid->text, 't');
    if (frame) {
        char *name = &named.text[frame - laid->text];
        if (*name == 'c' || count_of(named.text, "xyz") > count_of(laid->text, "xyz")) *name = 't';
    }
    return renamed_for(named, grid);
}

static bool agree(const Spelling *named, const Spelling *laid) {
    for (int i = 0; named->text[i]; i++)
        if (named->text[i] != '?' && named->text[i] != laid->text[i]) return false;
    return true;
}

// If the names leave one index open, it is the one axis that is left.
static bool complete(Spelling *named, const Spelling *laid) {
    for (const char *letter = laid->text; *letter; letter++) {
        if (strchr(named->text, *letter)) continue;
        if (count_of(named->text, "?") != 1) return false;
        *strchr(named->text, '?') = *letter;
    }
    return true;
}

// Sets `fits` unless the indices are too many or too few, which is for the caller to refuse.
static Status spell(const UserArray *array, const FileField *field, int components,
                    const Grid *grid, LongIndices *found, bool *fits) {
    *found = long_indices(array);
    const Spelling own = found->spelling, given = letters_given(field, grid, found->count);
    if (strchr(own.text, 'k'))
        return FAIL(STATUS_INPUT, "is indexed by wavenumbers; Whorl reads values at grid points");
    if (field->is_packed && !strchr(given.text, 'c') && !strchr(own.text, 'c'))
        TRY(find_component(found, components));
    Spelling laid;
    *fits = lay_over(&found->spelling, &given, &laid);
    if (!*fits) return STATUS_OK;
    Spelling named = names_on_grid(found->spelling, &laid, grid);
    if (agree(&named, &laid)) {
        found->spelling = laid;
        return STATUS_OK;
    }
    const bool is_complete = complete(&named, &laid);
    found->spelling = named;
    if (!is_complete)
        return FAIL(STATUS_INPUT,
                    "names its indices %s, which do not match %s; set `axes`, and "
                    "grid.points, to suit",
                    own.text, laid.text);
    if (!field->axes[0]) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "names its indices %s, but axes is %s; leave `axes` out, or set "
                "axes: %s",
                own.text, field->axes, named.text);
}

static int64_t extent_for(char letter, int components, const Grid *grid) {
    return is_spatial(letter) ? grid->points[letter - 'x'] : letter == 'c' ? components : 0;
}

// Whether the array has the grid's shape under these `axes`.
static bool would_fit(const UserArray *array, FileField field, const char *axes, int components,
                      const Grid *grid) {
    memcpy(field.axes, axes, strlen(axes) + 1);
    LongIndices found;
    bool fits = false;
    if (spell(array, &field, components, grid, &found, &fits) != STATUS_OK) return false;
    for (int i = 0; i < found.count && fits; i++) {
        const char letter = found.spelling.text[i];
        fits = letter == 't' || found.extent[i] == extent_for(letter, components, grid);
    }
    return fits;
}

static WordList suggest_axes(const UserArray *array, const FileField *field, int components,
                             const Grid *grid) {
    static const char *const usual[] = {"zyx",  "xyz",  "tzyx", "txyz", "zyxt",
                                        "xyzt", "ztyx", "zytx", "yxz",  "zxy"};
    WordList advice = {0};
    for (size_t i = 0; i < sizeof usual / sizeof *usual && advice.count == 0; i++)
        if (would_fit(array, *field, usual[i], components, grid))
            words_list(&advice, "", "; if it is stored that way, set axes: %s%s", usual[i],
                       strchr(usual[i], 't') ? " and pick a `frame`" : "");
    return advice;
}

// An index that the file names as a time or a component is never an axis, even if its length fits.
static Status check_axis_count(const UserArray *array, const Grid *grid) {
    const Spelling own = long_indices(array).spelling;
    const char *other = strpbrk(own.text, "tc");
    const int left = count_of(own.text, "xyz?");
    const int needed = (int)strlen(indices_on_grid("zyx", grid).text);
    if (!other || left >= needed) return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "has shape %s and names its indices %s. The %c is a %s, which leaves %d for the "
                "grid's %d axes; if it is an axis, rename it in the file",
                user_array_shape(array).text, own.text, *other,
                *other == 't' ? "time" : "vector's component", left, needed);
}

Status indices_refuse_shape(const UserArray *array, const FileField *field, int components,
                            const Grid *grid) {
    TRY(check_axis_count(array, grid));
    LongIndices found;
    bool fits = false;
    const bool is_spelled =
        spell(array, field, components, grid, &found, &fits) == STATUS_OK && fits;
    const Spelling order = is_spelled ? found.spelling : letters_given(field, grid, MOST_INDICES);
    WordList wanted = {0}, letters = {0}, points = {0};
    for (const char *letter = order.text; *letter; letter++) {
        const int64_t extent = extent_for(*letter, components, grid);
        words_list(&wanted, ", ", extent ? "%" PRId64 : "any", extent);
        words_list(&letters, "", "[%c]", *letter);
    }
    WordList advice = suggest_axes(array, field, components, grid);
    for (int axis = 0; axis < grid->dims && is_spelled; axis++) {
        const char *letter = strchr(order.text, 'x' + axis);
        words_list(&points, ", ", "%" PRId64, letter ? found.extent[letter - order.text] : 1);
    }
    if (advice.count == 0 && is_spelled)
        words_list(&advice, "", "; set grid.points: [%s], or resample: true", points.text);
    return FAIL(STATUS_INPUT, "has shape %s, but the grid needs (%s), in the order %s%s",
                user_array_shape(array).text, wanted.text, letters.text, advice.text);
}

static int index_of(const LongIndices *found, char letter) {
    const char *place = strchr(found->spelling.text, letter);
    return place ? found->index[place - found->spelling.text] : -1;
}

// Extents of 1 are ignored, but that must not turn what the case calls t into an axis.
static bool mistakes_frames(const UserArray *array, const FileField *field,
                            const Indices *indices) {
    const char *frame = strchr(field->axes, 't');
    return frame && (int)strlen(field->axes) == array->rank &&
           array->shape[frame - field->axes] > 1 && indices->of_frame < 0;
}

Status indices_find(const UserArray *array, const FileField *field, int components,
                    const Grid *grid, Indices *indices) {
    for (int i = 0; i < array->rank; i++)
        if (array->shape[i] == 0)
            return FAIL(STATUS_INPUT, "is empty: its shape is %s", user_array_shape(array).text);
    LongIndices found;
    bool fits = false;
    if (spell(array, field, components, grid, &found, &fits) != STATUS_OK)
        return FAIL(STATUS_INPUT, "has shape %s and %s", user_array_shape(array).text,
                    status_message());
    if (!fits || array->rank < 1) return indices_refuse_shape(array, field, components, grid);
    *indices = (Indices){{index_of(&found, 'x'), index_of(&found, 'y'), index_of(&found, 'z')},
                         index_of(&found, 'c'),
                         index_of(&found, 't')};
    if (mistakes_frames(array, field, indices))
        return FAIL(STATUS_INPUT,
                    "has shape %s, which with axes: %s leaves too few indices for the field",
                    user_array_shape(array).text, field->axes);
    if (indices->of_component < 0) return STATUS_OK;
    const int64_t stored = array->shape[indices->of_component];
    if (field->is_packed && stored == components) return STATUS_OK;
    return FAIL(STATUS_INPUT, "has %" PRId64 " components, but the field needs %d from it%s",
                stored, field->is_packed ? components : 1,
                field->is_packed ? ""
                                 : "; to pick one, call that index t in `axes`, and set `frame`");
}
