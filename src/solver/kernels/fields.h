// Kernels that bring fields into the flow's arrays and derive others from them.
#pragma once

#include "solver/kernels/kernels.h"
#include "solver/kernels/stepping.h"

COLUMN_KERNEL(assign, Assignment, assignment) {
    const Target *target = &assignment->target;
    FOR_SHARE(place, batch->column.mode_count) {
        Cell *fields = target_mode(target, batch, place);
        const Cell *from = assignment->from ? group_mode(target->flow, assignment->from,
                                                         target->group, batch, place)
                                            : NULL;
        for (int c = 0; c < target_components(target); c++)
            cell_store(&fields[c], from ? cell_load(&from[c]) : cell_zero());
    }
}

// The sum leaves out the mean, which could hide all the rest.
COLUMN_KERNEL(absorb, Target, target) {
    const Equations *equations = &target->flow->equations;
    const ColumnWaves waves = column_waves(equations->terms.dims, target->flow, batch->column);
    ColumnSum square = {0};
    FOR_SHARE(place, batch->column.mode_count) {
        const Cell value =
            cell_scale(splat((Real)equations->normalization), *buffer_mode(batch, place));
        Cell *field = target_mode(target, batch, place) + target->component;
        cell_store(field, cell_add(*field, value));
        const Wavevector w = wavevector_at(&waves, place);
        column_sum_add(&square, lane_select(w.squared > 0, cell_dot(value, value), splat(0)));
    }
    column_sum_finish(&square, &waves, target->flow, batch, 0);
}

COLUMN_KERNEL(uncurl, Target, target) {
    const ColumnWaves waves = column_waves(2, target->flow, batch->column);
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        Cell *velocity = target_mode(target, batch, place);
        const Cell stream = cell_scale(w.inverse_squared, cell_times_i(velocity[0]));
        cell_store(&velocity[0], cell_scale(w.k[1], stream));
        cell_store(&velocity[1], cell_scale(-w.k[0], stream));
    }
}

COLUMN_KERNEL(project_column, Target, target) {
    const ColumnWaves waves =
        column_waves(target->flow->equations.terms.dims, target->flow, batch->column);
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        project_group(target_components(target), &w, target_mode(target, batch, place));
    }
}

COLUMN_KERNEL(combine, Combination, combination) {
    const Flow *flow = combination->flow;
    const ColumnWaves waves = column_waves(flow->equations.terms.dims, flow, batch->column);
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        const Cell *fields = array_mode(flow, combination->array, batch, place);
        Cell sum = cell_zero();
        for (int t = 0; t < COUNT_OF(combination->terms); t++) {
            const Derivative term = combination->terms[t];
            if (term.factor == 0) continue;
            Cell value = cell_load(&fields[term.field]);
            if (term.axis != NO_AXIS) value = derivative(&w, term.axis, value);
            sum =
                cell_madd(splat((Real)term.factor), value, combination->apart ? cell_zero() : sum);
            cell_store(buffer_mode(batch, place) + (combination->apart ? t : 0), sum);
        }
    }
}

ROW_KERNEL(multiply_absorbed, Flow, flow) {
    const Equations *equations = &flow->equations;
    FOR_SHARE(offset, 2 * range_size(batch->places)) {
        const Point point = batch_point(batch, 2 * batch->places.begin + offset);
        const Vectors vectors = point_vectors(equations->terms, equations, point);
        *at(point, 0) = absorbed_stress(equations->terms, &vectors);
    }
}

COLUMN_KERNEL(restore_absorbed, Flow, flow) {
    const Phases *shift = &flow->stage.products_shift;
    const ColumnWaves waves = column_waves(flow->equations.terms.dims, flow, batch->column);
    const Lane factor = splat((Real)(-flow->stage.weight * flow->equations.normalization));
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        Cell stress = cell_load(buffer_mode(batch, place));
        if (shift->factors[AXIS_X])
            stress =
                cell_multiply(stress, cell_conjugate(column_phase(shift, batch->column, place)));
        Cell *slope = array_mode(flow, flow->sum, batch, place);
        for (int i = 0; i < waves.dims; i++)
            cell_store(&slope[i], cell_madd(factor, derivative(&w, i, stress), slope[i]));
    }
}

// The gradient part of the slope is that of the pressure.
COLUMN_KERNEL(pressure, Flow, flow) {
    const int dims = flow->equations.terms.dims;
    const ColumnWaves waves = column_waves(dims, flow, batch->column);
    FOR_SHARE(place, batch->column.mode_count) {
        const Wavevector w = wavevector_at(&waves, place);
        Cell *slope = array_mode(flow, flow->sum, batch, place);
        const Cell along = dims == 3 ? dot_with_k(3, &w, slope) : dot_with_k(2, &w, slope);
        cell_store(slope, cell_scale(-w.inverse_squared, cell_times_i(along)));
    }
}
