#include "solver/state.h"

#include <stddef.h>
#include <stdio.h>

#include "solver/flow/data.h"

enum { BLOCK_BYTES = 4 << 20 };

#define DOUBLES(Type) (int)(sizeof(Type) / sizeof(double))

static const struct {
    const char *name;
    size_t offset;
    SavedType type;
    int count;
    bool for_each_group;
} items[] = {
    {"time", offsetof(Flow, clock.time), SAVED_DOUBLE, 1, false},
    {"step", offsetof(Flow, clock.step), SAVED_INT64, 1, false},
    {"dt", offsetof(Flow, clock.dt), SAVED_DOUBLE, 1, false},
    {"cfl", offsetof(Flow, clock.cfl), SAVED_DOUBLE, 1, false},
    {"pace", offsetof(Flow, clock.pace), SAVED_DOUBLE, 1, false},
    {"anchor", offsetof(Flow, clock.anchor), SAVED_DOUBLE, 1, false},
    {"steps_since_anchor", offsetof(Flow, clock.steps_since_anchor), SAVED_INT64, 1, false},
    {"longest_step", offsetof(Flow, longest_step), SAVED_DOUBLE, 1, false},
    {"proposed_step", offsetof(Flow, proposed_step), SAVED_DOUBLE, 1, false},
    {"inherited_steps", offsetof(Flow, inherited_steps), SAVED_INT64, 1, false},
    {"resolution", offsetof(Flow, resolution), SAVED_DOUBLE, DOUBLES(ResolutionRecord), false},
    {"recent_change", offsetof(Flow, recent_change), SAVED_DOUBLE, DOUBLES(RecentChange), true},
    {"fading", offsetof(Flow, stage.fading), SAVED_DOUBLE, PARTS, true},
    {"first_square", offsetof(Flow, first_square), SAVED_DOUBLE, 1, true},
    {"growth", offsetof(Flow, growth), SAVED_DOUBLE, DOUBLES(GrowthRecord), true},
    {"forcing", offsetof(Flow, forcing.history), SAVED_DOUBLE, DOUBLES(ForceHistory), true},
};

int flow_item_count(void) {
    return COUNT_OF(items);
}

SavedItem flow_item(Flow *flow, int index) {
    const int64_t copies = items[index].for_each_group ? terms_groups(flow->equations.terms) : 1;
    return (SavedItem){items[index].name, items[index].type, copies * items[index].count,
                       (char *)flow + items[index].offset};
}

void flow_inherit_steps(Flow *flow, int64_t steps) {
    flow->inherited_steps = steps;
}

static const char *field_name(const Flow *flow, int field) {
    static const char *const components[][3] = {{"u", "v", "w"}, {"bx", "by", "bz"}};
    const Terms terms = flow->equations.terms;
    if (field < terms_first_scalar(terms))
        return components[field / terms.dims][field % terms.dims];
    return flow->settings->scalars[field - terms_first_scalar(terms)].name;
}

// No scalar's name has a full stop in it.
static void list_arrays(Flow *flow) {
    const Terms terms = flow->equations.terms;
    for (int field = 0; field < terms_fields(terms); field++) {
        SavedArray *array = &flow->arrays[flow->array_count++];
        *array = (SavedArray){&flow->state, field, .reach = INFINITY};
        snprintf(array->name, sizeof array->name, "%s", field_name(flow, field));
    }
    for (int g = 0; g < terms_groups(terms); g++) {
        if (!force_is_correlated(settings_of_group(flow->settings, g).force)) continue;
        for (int c = 0; c < group_components(terms, g); c++) {
            SavedArray *array = &flow->arrays[flow->array_count++];
            *array = (SavedArray){&flow->force_memory, group_first_field(terms, g) + c,
                                  .reach = flow->equations.groups[g].band[1]};
            snprintf(array->name, sizeof array->name, "noise.%s", field_name(flow, array->field));
        }
    }
}

int flow_evolved_array_count(const Flow *flow) {
    return terms_fields(flow->equations.terms);
}

int flow_array_count(const Flow *flow) {
    return flow->array_count;
}

const char *flow_array_name(const Flow *flow, int array) {
    return flow->arrays[array].name;
}

void flow_array_shape(const Flow *flow, int64_t shape[3]) {
    shape[0] = flow->layout->x_modes;
    shape[1] = layout_block_columns(flow->layout, 0);
    shape[2] = flow->layout->slow_modes;
}

// A block is a run of columns with the same kx.
Status flow_list_state(Flow *flow) {
    list_arrays(flow);
    const Column *columns = sweeps_columns(flow->sweeps);
    const int64_t count = sweeps_column_count(flow->sweeps);
    const int64_t column_bytes =
        flow->layout->slow_modes * flow->layout->variant.lanes * 2 * (int64_t)sizeof(double);
    const int64_t longest = divide_up(BLOCK_BYTES, column_bytes);
    ALLOCATE(&flow->arena, flow->blocks, count / longest + flow->layout->x_blocks);
    for (int64_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < min64(count, begin + longest) &&
               columns[end].first_x == columns[begin].first_x)
            end++;
        flow->blocks[flow->block_count++] = (Range){begin, end};
    }
    if (flow->device == DEVICE_CPU) return STATUS_OK;
    flow->staged_block = device_allocate(flow->device, MEMORY_PINNED, &flow->arena,
                                         min64(longest, layout_block_columns(flow->layout, 0)),
                                         (size_t)flow->column_bytes);
    return flow->staged_block ? STATUS_OK : STATUS_MACHINE;
}

int64_t flow_block_count(const Flow *flow) {
    return flow->block_count;
}

ModeBlock flow_block(const Flow *flow, int64_t index) {
    const Range columns = flow->blocks[index];
    const Column *first = &sweeps_columns(flow->sweeps)[columns.begin];
    const Layout *layout = flow->layout;
    return (ModeBlock){{first->first_x, first->middle, 0},
                       {min64(layout->variant.lanes, layout->x_modes - first->first_x),
                        range_size(columns), layout->slow_modes}};
}

// A column at a time, which stays in cache while its lanes are picked apart.
static void copy_block(const Flow *flow, int array, int64_t index, const double *in, double *out) {
    const Variant variant = flow->layout->variant;
    const SavedArray *saved = &flow->arrays[array];
    const ModeBlock block = flow_block(flow, index);
    const int64_t mode_reals = 2 * (int64_t)variant.lanes * terms_fields(flow->equations.terms);
    char *home = array_column(flow, *saved->array, flow->blocks[index].begin);
    char *columns = flow->staged_block ? flow->staged_block : home;
    const size_t bytes = (size_t)(block.count[1] * flow->column_bytes);
    if (columns != home) device_layer.copy(columns, home, bytes);
    for (int64_t middle = 0; middle < block.count[1]; middle++) {
        const int64_t column = flow->blocks[index].begin + middle;
        char *cells =
            (char *)array_column(flow, columns, middle) + saved->field * variant.cell_bytes;
        const int64_t used =
            column_places_within(flow, sweeps_columns(flow->sweeps)[column], saved->reach);
        for (int lane = 0; lane < block.count[0]; lane++) {
            const int64_t kept = min64(used, sweeps_lane_modes(flow->sweeps, column, lane));
            int64_t pair = 2 * (lane * block.count[1] + middle) * block.count[2];
            for (int64_t place = 0; place < block.count[2]; place++, pair += 2) {
                const int64_t real = place * mode_reals + lane;
                if (out) {
                    out[pair] = place < kept ? variant_get(&variant, cells, real) : 0;
                    out[pair + 1] =
                        place < kept ? variant_get(&variant, cells, real + variant.lanes) : 0;
                } else if (place < kept) {
                    variant_set(&variant, cells, real, in[pair]);
                    variant_set(&variant, cells, real + variant.lanes, in[pair + 1]);
                }
            }
        }
    }
    if (columns != home && in) device_layer.copy(home, columns, bytes);
}

void flow_get_modes(const Flow *flow, int array, int64_t block, double *values) {
    copy_block(flow, array, block, NULL, values);
}

void flow_set_modes(Flow *flow, int array, int64_t block, const double *values) {
    copy_block(flow, array, block, values, NULL);
}

void flow_modes_changed(Flow *flow) {
    flow->is_loaded = false;
}
