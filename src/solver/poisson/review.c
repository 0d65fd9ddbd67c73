// The warnings about a Poisson problem's fields.
#include "base/numbers.h"
#include "solver/inputs.h"
#include "solver/inputs/cutoff.h"

Status inputs_review_poisson(const PoissonSettings *settings, MPI_Comm comm) {
    const Grid *grid = &settings->grid;
    const NamedField source = {"poisson", "source", &settings->source, 1};
    const NamedField coefficient = {"poisson", "coefficient", &settings->coefficient, 1};
    Cutoff nyquist = {.is_box = true};
    for (int axis = 0; axis < grid->dims; axis++)
        nyquist.wavenumber[axis] = grid->points[axis] > 2 ? PI / grid_spacing(grid, axis) : 0;
    cutoff_warn_of_random_terms(&nyquist, source);
    cutoff_warn_of_random_terms(&nyquist, coefficient);
    TRY(survey_and_warn(grid, source, 0, comm));
    // Finite differences are meant for coefficients with sharp edges.
    if (settings->laplacian == LAPLACIAN_FINITE_DIFFERENCE) return STATUS_OK;
    return survey_and_warn(grid, coefficient, 0, comm);
}
