#include "solver/spectra.h"

#include "solver/kernels/kernels.h"

enum { MAX_SHELLS = 1 << 18 };

// Each group has these columns, and in 2D so has the vorticity. The Lorentz force's transfer
// comes last.
enum { DENSITY, TRANSFER, FLUX, COLUMNS_PER_SET };

static int set_count(Terms terms) {
    return terms_groups(terms) + (terms.dims == 2);
}

static int set_of_group(Terms terms, int group) {
    return group + (group > 0 && terms.dims == 2);
}

static void put_set(Columns *columns, const char *field, const char *density) {
    columns_put(columns, density ? field : NULL, density ? density : field, 0);
    columns_put(columns, field, "transfer", 0);
    columns_put(columns, field, "flux", 0);
}

void spectra_list_columns(const Flow *flow, Columns *columns) {
    const Terms terms = flow->equations.terms;
    put_set(columns, NULL, "energy");
    if (terms.dims == 2) put_set(columns, "enstrophy", NULL);
    for (int g = 1; g < terms_groups(terms); g++)
        put_set(columns, settings_of_group(flow->settings, g).name,
                g < terms_vectors(terms) ? "energy" : "variance");
    if (terms.magnetic) columns_put(columns, NULL, "lorentz_exchange", 0);
}

int spectra_count(const Flow *flow) {
    return flow->spectra_columns.count;
}

const char *spectra_name(const Flow *flow, int column) {
    return flow->spectra_columns.names[column];
}

// `cutoff` is the largest kept wavenumber on each axis.
static Status count_shells(const Grid *grid, const Equations *equations, const double cutoff[3],
                           Shells *shells) {
    double beyond_sphere = 0;
    for (int axis = 0; axis < 3; axis++)
        beyond_sphere = fmax(beyond_sphere, cutoff[axis] + equations->wavenumber_unit[axis]);
    double farthest = magnitude(cutoff);
    if (grid->dealias != DEALIAS_TWO_THIRDS) farthest = fmin(farthest, beyond_sphere);
    shells->width = equations_least_wavenumber(equations);
    if (farthest / shells->width >= MAX_SHELLS)
        return FAIL(STATUS_INPUT,
                    "spectra and statistics would need %.3g shells in this box, and at most %d are "
                    "allowed; make grid.length less uneven",
                    farthest / shells->width, MAX_SHELLS);
    shells->count = shell_of(farthest * farthest * (1 + 1e-14), shells->width) + 1;
    return STATUS_OK;
}

Status spectra_shells(const Flow *flow, Shells *shells) {
    return count_shells(&flow->settings->grid, &flow->equations, flow->cutoff, shells);
}

Status spectra_check(const FlowSettings *settings, const int64_t kept_modes[3]) {
    Equations equations;
    equations_make(settings, PRECISION_DOUBLE, &equations);
    double cutoff[3];
    for (int axis = 0; axis < 3; axis++)
        cutoff[axis] = equations.wavenumber_unit[axis] * (double)kept_modes[axis];
    return count_shells(&settings->grid, &equations, cutoff, &(Shells){0});
}

typedef struct {
    Correlation correlation;
    double *values;
} Binning;

static double *column_at(const Binning *binning, int set, int column) {
    return binning->values + (set * COLUMNS_PER_SET + column) * binning->correlation.shell_count;
}

// Fills `values` with `factor` times the density in k of the state times `array`.
static void bin(const Binning *binning, ModeArray *array, int group, bool of_curl, double factor,
                double *values) {
    Correlation job = binning->correlation;
    Flow *flow = job.target.flow;
    job.target = (Target){flow, array, group, 0};
    job.of_curl = of_curl;
    flow_visit_columns(flow, flow->kernels->correlate, &job);
    exact_sum_totals(flow->comm, job.shells, flow->threads, narrow(job.shell_count),
                     narrow(job.shell_count), values);
    for (int64_t shell = 0; shell < job.shell_count; shell++)
        values[shell] *= factor / job.shell_width;
}

// What the shells up to each one lose to those beyond it.
static void add_flux(const Binning *binning, const double *transfer, double *flux) {
    double lost = 0;
    for (int64_t shell = 0; shell < binning->correlation.shell_count; shell++) {
        lost -= transfer[shell] * binning->correlation.shell_width;
        flux[shell] += lost;
    }
}

// Flow.sum holds the nonlinear terms. A scalar's spectrum is that of its whole variance.
static void bin_set(const Binning *binning, int set, int group, bool of_curl) {
    const Flow *flow = binning->correlation.target.flow;
    const bool is_scalar = group >= terms_vectors(flow->equations.terms);
    bin(binning, flow->state, group, of_curl, is_scalar ? 1 : 0.5,
        column_at(binning, set, DENSITY));
    if (is_scalar) column_at(binning, set, DENSITY)[0] = 0;
    bin(binning, flow->sum, group, of_curl, is_scalar ? 2 : 1, column_at(binning, set, TRANSFER));
    add_flux(binning, column_at(binning, set, TRANSFER), column_at(binning, set, FLUX));
}

// The velocity's transfer is by advection alone, so with a magnetic field it takes a second slope.
static void bin_all(Flow *flow, const Binning *binning) {
    const Terms terms = flow->equations.terms;
    flow_compute_nonlinear(flow, false);
    for (int g = 1; g < terms_groups(terms); g++)
        bin_set(binning, set_of_group(terms, g), g, false);
    double *lorentz = column_at(binning, set_count(terms), 0);
    if (terms.magnetic) {
        bin(binning, flow->sum, 0, false, 1, lorentz);
        flow_compute_nonlinear(flow, true);
    }
    bin_set(binning, 0, 0, false);
    if (terms.dims == 2) bin_set(binning, 1, 0, true);
    if (terms.magnetic) {
        for (int64_t shell = 0; shell < binning->correlation.shell_count; shell++)
            lorentz[shell] -= column_at(binning, 0, TRANSFER)[shell];
        add_flux(binning, lorentz, column_at(binning, set_of_group(terms, 1), FLUX));
    }
}

Status spectra_measure(Flow *flow, double *values) {
    Shells shells;
    TRY(spectra_shells(flow, &shells));
    TRY(flow_check_health(flow));
    for (int64_t i = 0; i < shells.count * spectra_count(flow); i++)
        values[i] = 0;
    Arena arena = {0};
    ExactSum *sums = device_allocate(flow->device, MEMORY_SHARED, &arena,
                                     flow->threads * shells.count, sizeof *sums);
    const Status status = status_agree(flow->comm, sums ? STATUS_OK : STATUS_MACHINE);
    const Binning binning = {{{.flow = flow}, false, shells.width, shells.count, sums}, values};
    if (status == STATUS_OK) bin_all(flow, &binning);
    arena_free(&arena);
    return status;
}
