// Bad input is refused with its place and its cause.
#include "cases.h"

#define VISCOSITY(value) FLOW_3D "physics:\n  viscosity: " value "\n"
#define VORTICITY(value) FLOW_2D "initial:\n  vorticity: " value "\n"
#define SCALAR(name) FLOW_3D "physics: {scalars: {" name ": {}}}"
#define STREAM(keys) FLOW_3D "output: {snapshots: {every: 1, " keys "}}"
#define POINTS(value) "time: {end: 1}\ngrid: {points: " value "}"
#define STEADY "grid: {points: [8, 6]}\nsteady: {}\n"

static const struct {
    const char *text, *place, *cause;
} rows[] = {
    // YAML
    {"", ":1:", "the file is empty"},
    {"- a", ":1:", "this is not a case"},
    {FLOW_3D "time: {end: 2}", ":3: time:", "duplicate key; it is also on line 2"},
    {FLOW_3D "physics:\n\tviscosity: 1", ":4:", "has a tab"},
    {FLOW_3D "physics:\n  drag: 1\n\tviscosity: 1", ":5:", "has a tab"},
    {FLOW_3D "physics:\n\u00a0 drag: 1", ":4:", "no-break space"},
    {FLOW_3D "physics:\n  drag:\u00a01\n  viscosity: 1", ":4:", "no-break space"},
    {FLOW_3D "title:\u00a0a\nphysics:", ":3:", "no-break space"},
    {VISCOSITY("1\u00a0+ 1"), ":4:", "no-break space"},
    {FLOW_3D "---\n" FLOW_3D, ":3:", "a second YAML document"},
    {FLOW_3D "initial: &a {velocity: {sum: [*a]}}", ":3: initial.velocity.sum.0:", "a cycle"},
    {FLOW_3D "physics: &a {<<: *a}", ":3:", "a cycle"},
    {FLOW_3D "physics: *a", ":3: physics:", "has no anchor"},
    {FLOW_3D "physics: {<<: 1}", ":3:", "only maps can be merged"},
    {FLOW_3D "[a]: 1", ":3:", "a key must be a plain name"},
    {FLOW_3D "title: !!binary AA==", ":3: title:", "tags"},
    {FLOW_3D "physics: !!map {}", ":3: physics:", "tags"},
    {FLOW_3D "title: \"a\\0b\"", ":3: title:", "NUL"},
    {FLOW_3D "# caf\xe9\n", ":3:", "not UTF-8"},
    {"grid: {points: [8, 8}\n\ntime: 1", ":1:", "starts on line 1"},
    {VORTICITY("x > 0 ? 1 : 0"), ":4:", "put quotes around a formula"},
    {FLOW_2D "initial: {velocity: [atan2(y, x), 1]}", "velocity.0:", "quotes around the formula"},
    {FLOW_2D "initial: {velocity: [x > 0 ? 1 : 0, 1]}", ":3:", "quotes"},
    // Keys
    {FLOW_3D "physics:\n  viscocity: 1", ":4: physics.viscocity:", "valid key is 'viscosity'"},
    {FLOW_3D "viscosity: 1", ":3: viscosity:", "Did you mean physics.viscosity?"},
    {"grid: {points: [8, 8]}\ntime: {edn: 1}", ":2: time.edn:", "valid key is 'end'"},
    {FLOW_3D "physics: {viscosity: 1,5}", ":3:", "the decimal mark is a point"},
    {FLOW_3D "physics:\n  viscosity:1", ":3:", "colon needs a space"},
    {FLOW_3D "initial: {velocty: 0}", "initial.velocty:", "valid key is 'velocity'"},
    {SCALAR("theta") "\nforcing: {thta: 1}", ":4: forcing.thta:", "valid key is 'theta'"},
    {"time: {end: 1}", ":1:", "'grid' is missing"},
    {"grid: {points: [8, 8]}", ":1:", "'time' is missing"},
    {"grid: {points: [8, 8]}\ntime: {dt: 1}", ":2: time:", "'end' is missing"},
    {"grid: {points: [8, 8]}\ntime: {end: 1, dt: 1, cfl: 1}", "time.cfl:", "beside 'dt'"},
    {"grid: {points: [8, 8]}\ntime: {end: 1, dt: 1, max_dt: 1}", "time.max_dt:", "beside 'dt'"},
    {FLOW_3D "steady: {}", ":3: steady:", "beside 'time'"},
    {FLOW_3D "output: {spectra: {start: 1}}", "output.spectra:", "keys 'every', 'steps'"},
    {VORTICITY("{}"), "initial.vorticity:", "keys 'file', 'sum', 'random'"},
    {VORTICITY("{file: a}"), "initial.vorticity:", "'dataset' is missing"},
    {VORTICITY("{linear: {rate: 1}}"), "vorticity.linear:", "unknown key"},
    {VORTICITY("{sum: []}"), "vorticity.sum:", "a list of fields"},
    // Keys that do not apply
    {FLOW_3D "physics: {beta: 1}", "physics.beta:", "only in 2D"},
    {FLOW_2D "physics: {rotation: [0, 0, 1]}", "physics.rotation:", "only in 3D"},
    {FLOW_3D "initial: {vorticity: x}", "initial.vorticity:", "only in 2D"},
    {FLOW_3D "initial: {magnetic: 0}", "initial.magnetic:", "only with physics.magnetic"},
    {FLOW_3D "poisson: {source: x}", ":3: poisson:", "only with equation: poisson"},
    {POINTS("[8, 8], boundaries: neumann"), "grid.boundaries:", "only with equation: poisson"},
    {POISSON "poisson: {source: x}\ntime: {end: 1}", ":4: time:", "equation: navier-stokes"},
    {POISSON "poisson: {source: x}\noutput: {series: {}}", "output.series:", "navier-stokes"},
    {"grid: {points: [8, 8]}\ntime: {end: 1, tolerance: 0}", "time.tolerance:", "positive"},
    {STEADY "output: {statistics: {every: 1}}", "output.statistics:", "stepped in time"},
    // Numbers and formulas
    {VISCOSITY("1,5"), ":4: physics.viscosity:", "the decimal mark is a point"},
    {VISCOSITY("1e-3x"), ":4: physics.viscosity:", "'x' needs an operator"},
    {VISCOSITY("1 000"), ":4:", "'000' needs an operator"},
    {VISCOSITY("0x10"), ":4:", "needs an operator"},
    {VISCOSITY(".nan"), ":4:", "'.nan' is not a finite number"},
    {VISCOSITY("inf"), ":4:", "'inf' is not a finite number"},
    {VISCOSITY("1e999"), ":4:", "is not finite"},
    {VISCOSITY("1/0"), ":4:", "'1/0' is not finite"},
    {VISCOSITY("-0.1"), ":4:", "must not be negative, and is -0.1"},
    {VISCOSITY("−1"), ":4:", "'−' is not a character"},
    {VISCOSITY(""), ":4:", "has no value"},
    {VISCOSITY("[1]"), ":4:", "not a list"},
    {VISCOSITY("x"), ":4:", "must be constant"},
    {VISCOSITY("1/re") "constants: {Re: 1}", ":4:", "nearest valid name is 'Re'"},
    {VISCOSITY("nu") "constants: {Re: 1}", ":4:", "the valid names are Re, pi, "},
    {VORTICITY("sin(z)"), ":4: initial.vorticity:", "'z' does not exist on a 2D grid"},
    {VORTICITY("x = 5"), ":4:", "cannot assign"},
    {VORTICITY("0 < sin(x) < 2"), ":4:", "comparisons do not chain"},
    {VORTICITY("sin x"), ":4:", "needs parentheses"},
    {VORTICITY("sin(x"), ":4:", "not closed"},
    {VORTICITY("sin(x))"), ":4:", "has no '('"},
    {VORTICITY("x +"), ":4:", "ends where a value should follow"},
    {VORTICITY("x * / y"), ":4:", "at character 5: '/' stands where a value should"},
    {VORTICITY("sin(x, y)"), ":4:", "'sin' takes one argument, and has 2"},
    {VORTICITY("atan2(x)"), ":4:", "'atan2' takes two arguments, and has 1"},
    {VORTICITY("2*(x, y)"), ":4:", "at character 5: ',' only separates"},
    {VORTICITY("'x ? 1'"), ":4:", "at character 3: '?' has no ':'"},
    {VORTICITY("'x : 1'"), ":4:", "at character 3: ':' has no '?'"},
    {VORTICITY("min()"), ":4:", "at character 5: ')' stands where"},
    {VORTICITY("rnd()"), ":4:", "'rnd' is not a constant"},
    {POISSON "poisson: {source: t}", "poisson.source:", "has no time"},
    {FLOW_3D "constants:\n  a: b\n  b: 2*a", ":5: constants.b:", "in terms of itself"},
    {FLOW_3D "constants: {pi: 3}", "constants.pi:", "already use the name"},
    {FLOW_3D "constants: {a: 1,5}", "constants.5:", "a comma starts a new key"},
    // Grids and vectors
    {POINTS("[64.5, 8]"), ":2: grid.points.0:", "whole number (an integer), and is 64.5"},
    {POINTS("[8, 0]"), "grid.points.1:", "at least 1"},
    {POINTS("64"), "grid.points:", "two or three numbers"},
    {POINTS("[64]"), "grid.points:", "two or three numbers"},
    {POINTS("[1e7, 1e7, 1e7]"), "grid.points:", "EiB of memory"},
    {POINTS("[8, 8], length: 0"), "grid.length:", "must be positive"},
    {POINTS("[8, 8], origin: 1e30"), ":2: grid:", "not distinct"},
    {POINTS("[8, 8], length: [1, 2, 3]"), "grid.length:", "needs 2 values"},
    {POINTS("[8, 8], dealias: two_thirds"), "grid.dealias:", "nearest is 'two-thirds'"},
    {FLOW_3D "physics: {rotation: 5}", "physics.rotation:", "a list of 3 values"},
    {FLOW_3D "initial: {velocity: [0, 0]}", "initial.velocity:", "needs 3 formulas"},
    {FLOW_2D "initial: {velocity: {file: a, dataset: [u]}}", "dataset:", "needs 2 names"},
    {FLOW_2D "forcing: {velocity: {random: {power: 1, band: [3, 2]}}}", "band:", "not below low"},
    // Across keys
    {"grid: {points: [8, 8], dealias: phase-shift}\ntime: {end: 1, scheme: rk3}",
     ":2: time.scheme:", "phase-shift"},
    {FLOW_3D "initial: {time: 2}", ":2: time.end:", "before the start"},
    {STEADY "forcing: {velocity: [t, 0]}", ":3: forcing.velocity:", "does not change in time"},
    {STEADY "forcing: {velocity: {random: {power: 1, band: [1, 2]}}}", ":3:", "`steady` needs"},
    {SCALAR("u"), "scalars.u:", "outputs already use"},
    {SCALAR("x"), "scalars.x:", "formulas already use"},
    {SCALAR("from"), "scalars.from:", "the key initial.from"},
    {SCALAR("a/b"), "scalars.a/b:", "letters, digits and underscores"},
    {STREAM("name: ../up"), "snapshots.name:", "cannot name a folder"},
    {STREAM("name: series.csv"), "snapshots.name:", "cannot name a folder"},
    {STREAM("name: Checkpoints"), "snapshots.name:", "already uses the name"},
    {FLOW_3D "output: {snapshots: [{every: 1}, {every: 2}]}", "snapshots.1.name:", "two streams"},
    {STREAM("fields: [presure]"), "fields.0:", "nearest valid field is 'pressure'"},
    {STREAM("fields: [density]"), "fields.0:", "the valid fields are velocity, "},
    {STREAM("fields: [magnetic]"), "fields.0:", "has no field 'magnetic'"},
    {STREAM("fields: [u, velocity]"), "fields.1:", "'u' is in the list twice"},
    {STREAM("points: [8, 8, 4]"), "snapshots.points:", "8 points along y, more than the grid's 6"},
    {STREAM("plane: {z: 1}"), "plane.z:", "the nearest is 1.57079633"},
    {STREAM("plane: {z: pi/2}, points: [8, 6, 2]"), "plane.z:", "not the coordinate of a plane"},
    {STREAM("plane: {x: 0, y: 0}"), "plane.y:", "beside 'x'"},
    {POISSON "poisson: {source: x, coefficient: 0}", "coefficient:", "must be positive"},
    {POISSON "poisson: {source: x, gradient: 2}", "gradient:", "true or false"},
    {"equation: poisson\ngrid: {points: [8], boundaries: neumann}\n"
     "poisson: {source: x, coefficient: 2 + x}",
     ":3: poisson.coefficient:", "needs a periodic box"},
    {"equation: poisson\ngrid: {points: [8]}\npoisson: {source: {file: a, dataset: b}}",
     ":2: grid.length:", "required when a field comes from a file"},
    {"equation: poisson\ngrid: {points: [1], boundaries: neumann, centering: node}",
     "grid.points:", "at least 2 points"},
    // The job
    {FLOW_3D "run: {walltime: \"23:30\"}", "run.walltime:", "ambiguous"},
    {FLOW_3D "run: {walltime: 90}", "run.walltime:", "it has no unit"},
    {FLOW_3D "run: {walltime: \"1:75:00\"}", "run.walltime:", "cannot read"},
    {FLOW_3D "run: {walltime: 3 weeks}", "run.walltime:", "cannot read"},
    {FLOW_3D "run: {walltime: 0s}", "run.walltime:", "must be positive"},
    {FLOW_3D "checkpoint: {keep: 0}", "checkpoint.keep:", "at least 1"},
};

static void check_refused(const char *text, const char *place, const char *cause) {
    Case *job = NULL;
    CHECK(try_case(text, NULL, &job) == STATUS_INPUT && !job, "accepted: %.200s", text);
    CHECK(strncmp(status_message(), "case.yaml:", 10) == 0, "%s", status_message());
    CHECK_HAS(status_message(), place);
    CHECK_HAS(status_message(), cause);
}

// `head`, and then `count` times `part`, with %d counting.
static void check_limit(const char *head, const char *part, int count, const char *cause) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs(head, stream);
    for (int i = 0; i < count; i++)
        fprintf(stream, part, i + 1, i, i);
    fclose(stream);
    check_refused(text, "limit", cause);
    free(text);
}

void run_tests(void) {
    for (int i = 0; i < COUNT_OF(rows); i++)
        check_refused(rows[i].text, rows[i].place, rows[i].cause);
    check_limit(FLOW_3D, "# comment\n", 110000, "1.0 MiB");
    check_limit("grid: ", "[", 100000, "32 levels");
    check_limit("a0: &0 [a]\n", "a%1$d: &%1$d [*%2$d]\n", 40, "32 levels");
    check_limit("a0: &0 [a]\n", "a%1$d: &%1$d [*%2$d, *%3$d]\n", 25, "each alias expanded");
    check_limit("constants:\n", "  c%d: 1\n", 1001, "1000 entries");
    check_limit(FLOW_2D "initial:\n  vorticity: x", "+x", 10000, "19000 characters");
    check_limit(FLOW_2D "initial:\n  vorticity: ", "(", 300, "nesting");
    check_limit(FLOW_2D "physics:\n  scalars:\n", "    s%d:\n", 33, "32 scalars");
}
