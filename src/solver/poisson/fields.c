#include "solver/poisson/fields.h"

#include <math.h>
#include <string.h>

bool poisson_field_is_random(const Field *field) {
    for (int t = 0; t < field->term_count; t++)
        if (field->terms[t].kind == TERM_RANDOM) return true;
    return false;
}

static Status check_random_terms(const Grid *grid, const Field *field, const char *name) {
    bool is_periodic = true, has_waves = false;
    for (int axis = 0; axis < grid->dims; axis++) {
        is_periodic = is_periodic && grid->boundaries[axis] == BOUNDARY_PERIODIC;
        has_waves = has_waves || grid->points[axis] > 2;
    }
    if (!poisson_field_is_random(field) || (grid->dims > 1 && is_periodic && has_waves))
        return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "poisson.%s: a random field needs a periodic box of two or three axes, with more "
                "than 2 points on one of them",
                name);
}

Status fields_check(const PoissonSettings *settings) {
    if (poisson_field_is_random(&settings->exact))
        return FAIL(STATUS_INPUT, "poisson.exact cannot be random; give a formula or a file");
    TRY(check_random_terms(&settings->grid, &settings->source, "source"));
    return check_random_terms(&settings->grid, &settings->coefficient, "coefficient");
}

Status fields_load(const Poisson *poisson) {
    const PoissonSettings *settings = poisson->settings;
    const Field *const fields[] = {&settings->source, &settings->coefficient, &settings->exact};
    for (int f = 0; f < COUNT_OF(fields); f++)
        for (int t = 0; t < fields[f]->term_count; t++) {
            const FieldTerm *term = &fields[f]->terms[t];
            if (term->loader.load)
                TRY(term->loader.load(term->source.context, 0, &poisson->region, poisson->comm));
        }
    return STATUS_OK;
}

static double *spare_room(const Poisson *poisson, int thread, int which) {
    return poisson->spare + (2 * thread + which) * poisson->piece;
}

static Status add_terms(void *context, int thread, int component, const Region *region, double time,
                        double *values) {
    const TermSum *sum = context;
    const int64_t count = region_size(region);
    double *term_values = spare_room(sum->poisson, thread, 0);
    bool adds = poisson_field_is_random(sum->field);
    if (sum->field->term_count == 0) memset(values, 0, (size_t)count * sizeof *values);
    for (int t = 0; t < sum->field->term_count; t++) {
        if (sum->field->terms[t].kind != TERM_SAMPLED) continue;
        const FieldSource *term = &sum->field->terms[t].source;
        TRY(term->fill(term->context, thread, component, region, time,
                       adds ? term_values : values));
        for (int64_t i = 0; adds && i < count; i++)
            values[i] += term_values[i];
        adds = true;
    }
    return STATUS_OK;
}

FieldSource fields_source(TermSum *terms) {
    return (FieldSource){add_terms, terms};
}

static Status compare(TermSum *exact, int thread, const Region *region, const double *values) {
    double *expected = spare_room(exact->poisson, thread, 1);
    TRY(add_terms(exact, thread, 0, region, 0, expected));
    PoissonError error = exact->poisson->errors[thread];
    for (int64_t i = 0; i < region_size(region); i++) {
        const double difference = values[i] - expected[i];
        if (difference < error.least) error.least = difference;
        if (difference > error.greatest) error.greatest = difference;
    }
    exact->poisson->errors[thread] = error;
    return STATUS_OK;
}

static Status inspect(void *context, int thread, const Region *region, const double *values) {
    TermSum *exact = context;
    for (int64_t i = 0; i < region_size(region); i++)
        if (!isfinite(values[i]))
            return FAIL(STATUS_NUMERICS, "the solution overflows %s precision; rescale the problem",
                        precision_names[exact->poisson->options.precision]);
    return exact->field->term_count > 0 ? compare(exact, thread, region, values) : STATUS_OK;
}

static PoissonError gather_errors(const Poisson *poisson) {
    double reach[] = {-INFINITY, -INFINITY};
    for (int thread = 0; thread < poisson->options.threads; thread++) {
        reach[0] = fmax(reach[0], -poisson->errors[thread].least);
        reach[1] = fmax(reach[1], poisson->errors[thread].greatest);
    }
    MPI_Allreduce(MPI_IN_PLACE, reach, COUNT_OF(reach), MPI_DOUBLE, MPI_MAX, poisson->comm);
    return (PoissonError){-reach[0], reach[1]};
}

Status fields_inspect(Poisson *poisson, PoissonError *error) {
    TermSum exact = {poisson, &poisson->settings->exact};
    for (int thread = 0; thread < poisson->options.threads; thread++)
        poisson->errors[thread] = (PoissonError){INFINITY, -INFINITY};
    TRY(poisson_sample(poisson, POISSON_U, &(FieldSink){inspect, &exact}));
    if (exact.field->term_count > 0) *error = gather_errors(poisson);
    return STATUS_OK;
}

typedef struct {
    TermSum terms;
    bool as_error;
    const FieldSink *sink;
} Relay;

static Status relay_input(void *context, int thread, const Region *region, const double *u) {
    Relay *relay = context;
    double *values = spare_room(relay->terms.poisson, thread, 1);
    TRY(add_terms(&relay->terms, thread, 0, region, 0, values));
    for (int64_t i = 0; relay->as_error && i < region_size(region); i++)
        values[i] = u[i] - values[i];
    return relay->sink->take(relay->sink->context, thread, region, values);
}

Status poisson_sample_input(Poisson *poisson, const Field *field, bool as_error,
                            const FieldSink *sink) {
    Relay relay = {{poisson, field}, as_error, sink};
    return poisson_sample(poisson, POISSON_U, &(FieldSink){relay_input, &relay});
}
