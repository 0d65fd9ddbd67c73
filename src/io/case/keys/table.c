// Every key of a case file. To add one, add its row, and build the target update_configs.
// Keys are read in this order.
#include <limits.h>

#include "io/case/keys/reader.h"

#define AT offsetof
#define END                                                                                        \
    { 0 }
#define CHOICES(...)                                                                               \
    .choices = (const char *const[]) {                                                             \
        __VA_ARGS__, NULL                                                                          \
    }
#define MOST_POINTS (1 << 30)
#define MOST_EXACT ((INT64_C(1) << 53) - 1) // formulas are worked out in doubles

// clang-format off

#define SEED(Target) \
    {"seed", &int64_type, AT(Target, seed), .fallback = "1", .most = MOST_EXACT, \
     .help = "Picks the random numbers, which do not depend on ranks or threads."}

static const Key random_field_keys[] = {
    {"energy", &number_type, AT(RandomField, energy), .flags = REQUIRED, .sign = NOT_NEGATIVE,
     .example = "0.5", .help = "Half of the field's mean square."},
    {"peak", &number_type, AT(RandomField, peak), .flags = REQUIRED, .sign = POSITIVE,
     .example = "4", .help = "The wavenumber at which the spectrum peaks."},
    SEED(RandomField),
    END};

#define FILE_AND_SUM_KEYS \
    {"file", &file_type, AT(TermDraft, file.path), .flags = REQUIRED, .alternative = 1, \
     .example = "fields.h5", .help = "An HDF5, netCDF-4, .npy or raw file, relative to the case file."}, \
    {"dataset", &datasets_type, AT(TermDraft, file), .alternative = 1, .example = "[u, v, w]", \
     .help = "The dataset in an HDF5 or netCDF-4 file. A vector is in one, or in a list of them."}, \
    {"raw", &choice_type, AT(TermDraft, file.raw), .alternative = 1, .example = "float32", \
     CHOICES("float32", "float64", "float32-be", "float64-be", "uint8", "uint16", "int16", "int32"), \
     .help = "The type of the numbers in a file that holds nothing else. They are little-endian, or with -be big-endian."}, \
    {"scale", &number_type, AT(TermDraft, file.scale), .fallback = "1", .alternative = 1, \
     .help = "Multiplies the file's values."}, \
    {"axes", &axes_type, AT(TermDraft, file.axes), .alternative = 1, .example = "zyx", \
     .help = "The array's indices, slowest first: x, y, z, c for the component, and t for a time or layer. Without it the file's names decide, or else it is zyx. A .npy or raw file needs it."}, \
    {"frame", &int64_type, AT(TermDraft, file.frame), .alternative = 1, .example = "-1", \
     .least = -MOST_EXACT, .most = MOST_EXACT, \
     .help = "Picks one along the index t, from 0; -1 is the last."}, \
    {"coordinates", &choice_type, AT(TermDraft, file.coordinates), .fallback = "use", \
     .flags = FREE_IF_UNRECORDED, .alternative = 1, CHOICES("use", "ignore"), \
     .help = "Whether the file's coordinates must fit the grid, or the values are read as they lie."}, \
    {"resample", &boolean_type, AT(TermDraft, file.resample), .fallback = "false", .alternative = 1, \
     .help = "Takes a file of another resolution to the grid, spectrally."}, \
    {"sum", &sum_type, .flags = LIST_OF, .alternative = 2, .keys = field_keys, \
     .example = "[[sin(y), 0, 0], {random: {energy: 0.01, peak: 4}}]", \
     .help = "A list of fields to add up. Forces by power or by rate cannot be among them."}

const Key field_keys[] = {
    FILE_AND_SUM_KEYS,
    {"random", &section_type, AT(TermDraft, random), .alternative = 3, .keys = random_field_keys,
     .help = "A random field with a spectrum like k^4 exp(-2 (k/peak)^2)."},
    END};

#define POWER_AND_BAND \
    {"power", &number_type, AT(Force, power), .flags = REQUIRED, .sign = NOT_NEGATIVE, \
     .example = "0.1", .help = "The energy injected per unit time."}, \
    {"band", &band_type, AT(Force, band), .flags = REQUIRED, .sign = NOT_NEGATIVE, \
     .example = "[0.5, 2.5]", .help = "Forces the physical wavenumbers low <= |k| <= high."}

static const Key constant_power_keys[] = {POWER_AND_BAND, END};

static const Key random_force_keys[] = {
    POWER_AND_BAND,
    {"correlation_time", &number_type, AT(Force, correlation_time), .fallback = "0",
     .sign = NOT_NEGATIVE, .help = "How long the force remembers; 0 is white in time."},
    SEED(Force),
    END};

static const Key linear_force_keys[] = {
    {"rate", &number_type, AT(Force, rate), .flags = REQUIRED, .example = "0.1",
     .help = "The growth rate that the force gives the field."},
    END};

const Key force_keys[] = {
    FILE_AND_SUM_KEYS,
    {"constant_power", &section_type, AT(TermDraft, force), .alternative = 3,
     .keys = constant_power_keys, .help = "f = power u_band / <u_band.u_band>."},
    {"random", &section_type, AT(TermDraft, force), .alternative = 4, .keys = random_force_keys,
     .help = "A random force that injects its power on average."},
    {"linear", &section_type, AT(TermDraft, force), .alternative = 5, .keys = linear_force_keys,
     .help = "A force in proportion to the field."},
    END};

static const Key constant_keys[] = {
    {"NAME", &constant_type, .flags = ANY_NAME, .locate = locate_constant, .example = "1600",
     .help = "A number, or a formula in other constants."},
    END};

static const Key grid_keys[] = {
    {"points", &points_type, .flags = REQUIRED, .least = 1, .most = MOST_POINTS,
     .example = "[32, 32, 32]",
     .help = "Points along x, y and z: two entries for 2D, and one to three for poisson."},
    {"length", &number_type, AT(Grid, length), .fallback = "2*pi", .flags = PER_AXIS | OR_FOR_ALL,
     .sign = POSITIVE, .help = "The sides of the box. A Poisson case must give them if a field comes from a file."},
    {"origin", &number_type, AT(Grid, origin), .fallback = "0", .flags = PER_AXIS | OR_FOR_ALL,
     .help = "The box's corner. On a periodic axis, point i lies at origin + i*length/points."},
    {"dealias", &choice_type, AT(Grid, dealias), .fallback = "two-thirds", .only = &navier_stokes,
     CHOICES("two-thirds", "spherical", "phase-shift"), .help = "Which modes are kept."},
    {"boundaries", &choice_type, AT(Grid, boundaries), .fallback = "periodic",
     .flags = PER_AXIS | OR_FOR_ALL, .only = &poisson, CHOICES("periodic", "dirichlet", "neumann"),
     .help = "What bounds each axis. Walls are homogeneous."},
    {"centering", &choice_type, AT(Grid, centering), .fallback = "cell", .only = &poisson,
     CHOICES("cell", "node"), .help = "Where the points lie between walls."},
    END};

#define POWER_LOSS_KEYS(lowest, highest, power_example, coefficient_example) \
    {"laplacian_power", &int_type, AT(PowerLoss, laplacian_power), .flags = REQUIRED, \
     .least = (lowest), .most = (highest), .example = (power_example), \
     .help = "The power of minus the Laplacian, from " #lowest " to " #highest "."}, \
    {"coefficient", &number_type, AT(PowerLoss, coefficient), .flags = REQUIRED, \
     .sign = NOT_NEGATIVE, .example = (coefficient_example), .help = "The factor before it."}

static const Key hyperviscosity_keys[] = {POWER_LOSS_KEYS(1, 32, "4", "1e-12"), END};
static const Key hypoviscosity_keys[] = {POWER_LOSS_KEYS(-32, -1, "-1", "0.01"), END};

static const Key scalar_keys[] = {
    {"diffusivity", &number_type, AT(ScalarSettings, diffusivity), .fallback = "0",
     .sign = NOT_NEGATIVE, .help = "The scalar's diffusivity."},
    {"gradient", &number_type, AT(ScalarSettings, gradient), .fallback = "0", .flags = PER_AXIS,
     .example = "[0, 0, 1]", .help = "A mean gradient: adds -gradient.u to the scalar's tendency."},
    {"buoyancy", &number_type, AT(ScalarSettings, buoyancy), .fallback = "0", .flags = PER_AXIS,
     .example = "[0, 0, 1]", .help = "Adds buoyancy times the scalar to du/dt."},
    END};

static const Key scalars_keys[] = {
    {"NAME", &section_type, .flags = ANY_NAME, .keys = scalar_keys, .locate = locate_new_scalar,
     .help = "A scalar, under a name that no key, variable or dataset already uses."},
    END};

static const Key magnetic_keys[] = {
    {"diffusivity", &number_type, AT(MagneticSettings, diffusivity), .fallback = "0",
     .sign = NOT_NEGATIVE, .help = "The magnetic diffusivity."},
    {"background", &number_type, AT(MagneticSettings, background), .fallback = "0",
     .flags = PER_AXIS, .example = "[0, 0, 1]", .help = "A uniform field, as an Alfven velocity."},
    END};

static const Key physics_keys[] = {
    {"viscosity", &number_type, AT(FlowSettings, velocity.viscosity), .fallback = "0",
     .sign = NOT_NEGATIVE, .example = "1/100", .help = "The kinematic viscosity."},
    {"hyperviscosity", &section_type, AT(FlowSettings, velocity.hyperviscosity),
     .keys = hyperviscosity_keys, .help = "A loss at small scales."},
    {"hypoviscosity", &section_type, AT(FlowSettings, velocity.hypoviscosity),
     .keys = hypoviscosity_keys, .help = "A loss at large scales."},
    {"drag", &number_type, AT(FlowSettings, velocity.drag), .fallback = "0", .sign = NOT_NEGATIVE,
     .help = "Adds -drag u to du/dt."},
    {"rotation", &number_type, AT(FlowSettings, velocity.rotation), .fallback = "0",
     .flags = PER_AXIS, .only = &in_3d, .example = "[0, 0, 0]",
     .help = "The frame's angular velocity: adds -2 rotation x u to du/dt."},
    {"beta", &number_type, AT(FlowSettings, velocity.beta), .fallback = "0", .only = &in_2d,
     .help = "Adds -beta v to the vorticity's tendency."},
    {"scalars", &section_type, .keys = scalars_keys, .help = "Scalars that the flow carries."},
    {"magnetic", &section_type, AT(FlowSettings, magnetic), .keys = magnetic_keys,
     .check = note_magnetic, .help = "Adds a magnetic field: incompressible MHD."},
    END};

static const Key poisson_keys[] = {
    {"source", &field_type, AT(PoissonSettings, source), .flags = REQUIRED, .keys = field_keys,
     .example = "sin(x)*cos(y)", .help = "The right-hand side: a FIELD."},
    {"screening", &number_type, AT(PoissonSettings, screening), .fallback = "0",
     .sign = NOT_NEGATIVE, .help = "Adds -screening u to the left-hand side."},
    {"coefficient", &field_type, AT(PoissonSettings, coefficient), .fallback = "1",
     .flags = ZERO_COUNTS, .keys = field_keys, .check = check_coefficient,
     .help = "A positive FIELD. Any but 1 needs a periodic box."},
    {"laplacian", &choice_type, AT(PoissonSettings, laplacian), .fallback = "spectral",
     CHOICES("spectral", "finite-difference"),
     .help = "finite-difference is the exact inverse of the 3, 5 or 7-point stencil."},
    {"remove_mean", &boolean_type, AT(PoissonSettings, remove_mean), .fallback = "false",
     .help = "Where the problem is singular, subtracts the source's mean in place of refusing it."},
    {"tolerance", &number_type, AT(PoissonSettings, tolerance), .fallback = "1e-10",
     .sign = POSITIVE, .help = "Where the iterations for a coefficient stop."},
    {"exact", &field_type, AT(PoissonSettings, exact), .flags = ZERO_COUNTS, .keys = field_keys,
     .example = "-sin(x)*cos(y)/2", .help = "A known solution, as a FIELD: reports the error."},
    {"gradient", &boolean_type, AT(PoissonSettings, gradient), .fallback = "false",
     .help = "Also writes dudx, dudy and dudz."},
    {"inputs", &boolean_type, AT(PoissonSettings, inputs), .fallback = "false",
     .help = "Also writes source and coefficient, unless random, and error, for the report."},
    END};

static const Key initial_keys[] = {
    {"from", &path_type, AT(Case, from), .example = "out/spin-up",
     .help = "A finished run or a checkpoint file, of any resolution. Only fields that it lacks "
             "may be named beside it."},
    {"time", &number_type, AT(Case, start_time), .example = "0",
     .help = "The clock at the start. By default that of `from`, else 0."},
    {"velocity", &field_type, AT(Case, flow.velocity.initial), .flags = PER_AXIS | USUAL,
     .alternative = 1, .keys = field_keys, .help = "A vector FIELD.",
     .example = "[sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]"},
    {"vorticity", &field_type, AT(Case, flow.velocity.initial), .alternative = 2, .only = &in_2d,
     .keys = field_keys, .check = note_vorticity, .example = "sin(x)*sin(y)",
     .help = "dv/dx - du/dy, as a FIELD."},
    {"magnetic", &field_type, AT(Case, flow.magnetic.initial), .flags = PER_AXIS,
     .only = &with_magnetic, .keys = field_keys, .example = "{random: {energy: 0.5, peak: 4}}",
     .help = "A vector FIELD, without the background."},
    {"NAME", &field_type, AT(ScalarSettings, initial), .flags = ANY_NAME, .keys = field_keys,
     .locate = locate_scalar, .example = "{file: fields.h5, dataset: temperature}",
     .help = "The FIELD of the scalar with this name."},
    END};

static const Key forcing_keys[] = {
    {"velocity", &force_type, AT(FlowSettings, velocity.force), .flags = PER_AXIS,
     .keys = force_keys, .example = "[sin(4*y), 0, 0]", .help = "A vector FORCE."},
    {"magnetic", &force_type, AT(FlowSettings, magnetic.force), .flags = PER_AXIS,
     .only = &with_magnetic, .keys = force_keys, .example = "{linear: {rate: 0.1}}",
     .help = "A vector FORCE."},
    {"NAME", &force_type, AT(ScalarSettings, force), .flags = ANY_NAME, .keys = force_keys,
     .locate = locate_scalar, .example = "cos(x - t)",
     .help = "The FORCE on the scalar with this name."},
    END};

static const Key time_keys[] = {
    {"end", &number_type, AT(Case, end_time), .flags = REQUIRED | MAY_CHANGE, .example = "1",
     .help = "The time at which the run ends."},
    {"scheme", &choice_type, AT(Case, flow.stepping.scheme), .fallback = "rk4",
     CHOICES("rk4", "rk3", "rk2", "petsc"), .help = "How a step is taken."},
    {"dt", &number_type, AT(Case, flow.stepping.dt), .flags = MAY_CHANGE, .alternative = 1,
     .sign = POSITIVE, .example = "0.01", .help = "A fixed step."},
    {"cfl", &number_type, AT(Case, flow.stepping.cfl), .flags = MAY_CHANGE | USUAL,
     .alternative = 2, .sign = POSITIVE, .derive = derive_cfl, .example = "1.3",
     .help = "An upper bound on dt times the largest sum of |u_i|/dx_i. By default the largest "
             "that is stable for the scheme and the dealiasing."},
    {"max_dt", &number_type, AT(Case, flow.stepping.max_dt), .flags = MAY_CHANGE, .alternative = 2,
     .sign = POSITIVE, .example = "0.1", .help = "The longest automatic step."},
    {"tolerance", &number_type, AT(Case, flow.stepping.tolerance), .flags = MAY_CHANGE,
     .sign = POSITIVE, .derive = derive_tolerance, .example = "1e-3",
     .help = "The relative error that automatic steps aim at. By default 1e-3, and 1e-8 with petsc."},
    END};

static const Key steady_keys[] = {
    {"tolerance", &number_type, AT(Case, flow.stepping.steady_tolerance), .fallback = "1e-10",
     .sign = POSITIVE, .help = "The relative residual at which Newton's steps stop."},
    END};

static const Key run_keys[] = {
    {"walltime", &duration_type, AT(Case, walltime), .only = &navier_stokes,
     .example = "\"23:30:00\"",
     .help = "Checkpoints and stops in time for this limit: also 90s, 30min, 48h or 2-00:00:00."},
    {"threads", &threads_type, AT(Case, fft.threads), .fallback = "auto", .least = 1, .most = 4096,
     .help = "Threads for each rank. auto follows OMP_NUM_THREADS, else the cores that it owns."},
    {"precision", &choice_type, AT(Case, fft.precision), .fallback = "double", .flags = FIXED,
     .choices = precision_names, .help = "Of the arithmetic."},
    {"device", &choice_type, AT(Case, fft.device), .fallback = "cpu", CHOICES("cpu", "cuda"),
     .help = "Where the arithmetic is done. cuda needs a build with CUDA."},
    END};

// `at` is where the Schedule lies. What follows it goes to the key `steps`.
#define EVERY_OR_STEPS(at, ...) \
    {"every", &number_type, (at) + AT(Schedule, every), .alternative = 1, .sign = POSITIVE, \
     .example = "0.5", .help = "At each multiple of this time."}, \
    {"steps", &int64_type, (at) + AT(Schedule, steps), .alternative = 2, .least = 1, \
     .most = MOST_EXACT, .help = "After this many steps.", __VA_ARGS__}
#define SCHEDULE_KEYS(at, ...) \
    EVERY_OR_STEPS(at, __VA_ARGS__), \
    {"start", &number_type, (at) + AT(Schedule, start), .example = "10", \
     .help = "Not before this time."}

static const Key series_keys[] = {SCHEDULE_KEYS(0, .fallback = "10", .flags = USUAL), END};
static const Key schedule_keys[] = {SCHEDULE_KEYS(0, .example = "100"), END};

#define PLANE_KEY(name, axis, condition) \
    {name, &number_type, AT(StreamDraft, plane[axis]), .alternative = (axis) + 1, \
     .only = (condition), .example = "0", .help = "The plane's " name ", which lies on the grid."}

static const Key plane_keys[] = {
    PLANE_KEY("x", 0, NULL), PLANE_KEY("y", 1, NULL), PLANE_KEY("z", 2, &in_3d), END};

static const Key stream_keys[] = {
    {"name", &text_type, AT(StreamDraft, name), .fallback = "snapshots",
     .help = "The stream's folder."},
    SCHEDULE_KEYS(AT(StreamDraft, stream.schedule), .example = "100"),
    {"fields", &stream_fields_type, AT(StreamDraft, stream),
     .example = "[velocity, vorticity, pressure]",
     .help = "Any of velocity, vorticity, pressure, q_criterion, magnetic, a scalar, or one "
             "dataset such as u or vorticity_z. By default the evolved fields."},
    {"plane", &section_type, .keys = plane_keys, .help = "Writes one plane only."},
    {"points", &int64_type, AT(StreamDraft, stream.points), .flags = PER_AXIS, .least = 1,
     .most = MOST_POINTS, .example = "[16, 16, 16]",
     .help = "A coarser grid, reached by spectral truncation."},
    {"precision", &choice_type, AT(StreamDraft, stream.precision), .choices = precision_names,
     .derive = derive_precision, .example = "single",
     .help = "Of the stored values. By default run.precision."},
    END};

static const Key output_keys[] = {
    {"directory", &directory_type, AT(OutputSettings, directory), .flags = IDLE,
     .derive = derive_directory, .example = "out/reference",
     .help = "The run's folder, relative to the working directory. By default out/ and the "
             "case's name."},
    {"series", &section_type, AT(OutputSettings, series), .fallback = "{}", .only = &navier_stokes,
     .keys = series_keys, .help = "When a row is added to series.csv."},
    {"spectra", &section_type, AT(OutputSettings, spectra), .only = &navier_stokes,
     .keys = schedule_keys, .help = "When rows are added to spectra.csv."},
    {"statistics", &section_type, AT(OutputSettings, statistics), .only = &in_time,
     .keys = schedule_keys, .help = "When a sample is added to statistics.h5."},
    {"snapshots", &streams_type, .flags = LIST_OF, .only = &navier_stokes, .keys = stream_keys,
     .derive = derive_snapshots, .help = "A stream of snapshots, or a list of streams."},
    END};

static const Key checkpoint_keys[] = {
    {"walltime", &duration_type, AT(CheckpointSettings, walltime), .fallback = "30min",
     .flags = USUAL, .alternative = 3, .help = "After this much wall-clock time."},
    EVERY_OR_STEPS(AT(CheckpointSettings, schedule), .example = "1000"),
    {"keep", &int_type, AT(CheckpointSettings, keep), .fallback = "2", .least = 1, .most = INT_MAX,
     .help = "How many of the newest are kept."},
    {"keep_every", &number_type, AT(CheckpointSettings, keep_every), .sign = POSITIVE,
     .example = "10", .help = "Also keeps one for good at this interval of time."},
    END};

static const Key fft_keys[] = {
    {"decomposition", &choice_type, AT(FftOptions, decomposition), .fallback = "auto",
     .choices = decomposition_names, .help = "How the ranks share the grid."},
    {"transpose", &choice_type, AT(FftOptions, transpose), .fallback = "auto",
     .choices = transpose_names, .help = "How the ranks exchange data."},
    {"engine", &choice_type, AT(FftOptions, engine), .fallback = "auto", .choices = engine_names,
     .help = "fftw has FFTW transform lines of every length."},
    END};

static const Key top_keys[] = {
    {"title", &text_type, AT(Case, title), .flags = MAY_CHANGE, .example = "Taylor-Green vortex",
     .help = "Free text."},
    {"equation", &choice_type, AT(Case, equation), .fallback = "navier-stokes",
     CHOICES("navier-stokes", "poisson"), .help = "What is solved."},
    {"constants", &section_type, .flags = IDLE, .keys = constant_keys, .check = resolve_constants,
     .help = "Names for use in formulas."},
    {"grid", &section_type, AT(Case, flow.grid), .flags = REQUIRED, .keys = grid_keys,
     .check = check_grid, .help = "The box and its points."},
    {"poisson", &section_type, AT(Case, poisson), .flags = REQUIRED, .only = &poisson,
     .keys = poisson_keys, .check = check_poisson,
     .help = "The problem div(coefficient grad u) - screening u = source."},
    {"physics", &section_type, AT(Case, flow), .fallback = "{}", .only = &navier_stokes,
     .keys = physics_keys, .help = "The terms of the equations."},
    {"initial", &section_type, .only = &navier_stokes, .keys = initial_keys,
     .help = "The state at the start. A field that is left out starts at zero."},
    {"forcing", &section_type, AT(Case, flow), .only = &navier_stokes, .keys = forcing_keys,
     .help = "Forces, by the field that they drive."},
    {"time", &section_type, .flags = REQUIRED | USUAL, .alternative = 1, .only = &navier_stokes,
     .keys = time_keys, .check = check_time, .help = "Steps the flow in time, up to its `end`."},
    {"steady", &section_type, .alternative = 2, .only = &navier_stokes, .keys = steady_keys,
     .check = check_steady, .help = "Finds a steady state by Newton-Krylov."},
    {"run", &section_type, .fallback = "{}", .flags = MAY_CHANGE, .keys = run_keys,
     .help = "The job on this machine."},
    {"output", &section_type, AT(Case, output), .fallback = "{}", .flags = MAY_CHANGE,
     .keys = output_keys, .help = "What is written, and when."},
    {"checkpoint", &section_type, AT(Case, checkpoint), .fallback = "{}", .flags = MAY_CHANGE,
     .only = &navier_stokes, .keys = checkpoint_keys,
     .help = "When the whole state is saved, besides at the end and at a stop."},
    {"fft", &section_type, AT(Case, fft), .fallback = "{}", .flags = MAY_CHANGE, .keys = fft_keys,
     .help = "How transforms are carried out."},
    END};

// clang-format on

const Key case_key = {"", &section_type, .keys = top_keys, .check = check_case};
