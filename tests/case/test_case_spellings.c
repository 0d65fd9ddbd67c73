// What differs only in spelling is the same case; --set edits it; resuming compares meanings.
#include "base/log.h"
#include "cases.h"

#define GRID "grid: {points: [8, 6]}\n"
#define THETA FLOW_2D "physics: {scalars: {a: {diffusivity: 1}, b: {diffusivity: 1}}}\n"

static WordList logged;

static void note_line(void *context, LogLevel level, const char *line) {
    (void)context, (void)level;
    words_list(&logged, "\n", "%s", line);
}

static Status try_resume(const char *before, const char *now, const char *const *sets) {
    Case *earlier = load_case(before, NULL), *job = load_case(now, sets);
    logged = (WordList){0};
    const Status status = case_check_resume(job, case_settings_text(earlier));
    case_destroy(earlier);
    case_destroy(job);
    return status;
}

// Each `typed` case, after its --set arguments, means just what `clean` does.
static const struct {
    const char *clean, *typed, *sets[MAX_SETS];
} alike[] = {
    {FLOW_2D, .typed = "\xef\xbb\xbf" FLOW_2D},
    {FLOW_2D,
     .typed = "---\r\ngrid:\r\n  points:\r\n  - 8\r\n  - 6\r\ntime:\r\n  end: 1\r\n...\r\n"},
    {FLOW_2D, .typed = "{\"grid\": {\"points\": [8.0, \"6\"]}, \"time\": {\"end\": 1e0}}"},
    {FLOW_2D, .typed = FLOW_2D "physics:\ninitial: {velocity: [0, 0.0]}\nforcing: ~\n"},
    {FLOW_2D,
     .typed = "equation: Navier-Stokes\n" GRID "time: {end: +1., scheme: RK4, cfl: .13e1}"},
    {FLOW_2D "physics: {viscosity: 0.001}", .typed = FLOW_2D "physics: {viscosity: 1E-3}"},
    {FLOW_2D "physics: {viscosity: 0.001}", .typed = FLOW_2D "physics: {viscosity: '1.0d-3'}"},
    {FLOW_2D "physics: {viscosity: 0.125}",
     .typed = FLOW_2D "physics: {viscosity: 1/Re}\nconstants: {Re: n**3, n: 2}"},
    {FLOW_2D "initial: {vorticity: 2*sin(x)^2}",
     .typed = FLOW_2D "constants: {A: 2}\ninitial:\n  vorticity: >\n    A * sin (x)\n    ** 2.0\n"},
    {THETA, .typed = FLOW_2D "physics: {scalars: {a: &same {diffusivity: 1}, b: *same}}"},
    {FLOW_2D "output: {series: {every: 1, start: 2}, spectra: {every: 3, start: 2}}",
     .typed = FLOW_2D "output: {series: &s {every: 1, start: 2}, spectra: {every: 3, <<: *s}}"},
    {GRID "time: {end: 1, dt: 2}", .typed = GRID "time: {<<: [{end: 1}, {end: 5, dt: 2}]}"},
    {FLOW_2D, .typed = FLOW_2D "checkpoint: {walltime: '00:30:00'}"},

    {"grid: {points: [4, 4, 4]}\ntime: {end: 40}", FLOW_2D, {"grid.points=[4,4,4]", "time.end=40"}},
    {"grid: {points: [8, 4]}\ntime: {end: 1}", FLOW_2D, {"grid.points.1=4"}},
    {FLOW_2D "physics: {drag: 1}", FLOW_2D, {"physics.drag=5", "physics.drag=1"}},
    {FLOW_2D,
     FLOW_2D "physics: {drag: 1}",
     {"physics.drag=null", "physics.magnetic.diffusivity=~"}},
    {FLOW_2D, THETA "initial: {a: x}", {"physics.scalars=null", "initial.a=null"}},
    {GRID "time: {end: 1, dt: 2}", GRID "time: {end: 1, cfl: 1, max_dt: 1}", {"time.dt=2"}},
    {GRID "time: {end: 1, cfl: 2}", GRID "time: {end: 1, dt: 1}", {"time.cfl=2"}},
    {GRID "steady: {tolerance: 1}", FLOW_2D, {"steady.tolerance=1"}},
    {FLOW_2D "checkpoint: {steps: 5}",
     FLOW_2D "checkpoint: {walltime: 1h}",
     {"checkpoint.steps=5"}},
    {FLOW_2D "forcing: {velocity: {linear: {rate: 1}}}",
     FLOW_2D "forcing: {velocity: [x, y]}",
     {"forcing.velocity.linear.rate=1"}},
    {FLOW_2D "physics: {scalars: {a: {diffusivity: 2}, b: {diffusivity: 1}}}",
     FLOW_2D "physics: {scalars: {a: &same {diffusivity: 1}, b: *same}}",
     {"physics.scalars.a.diffusivity=2"}},
    {FLOW_2D "output: {snapshots: [{steps: 2}, {name: b, every: 3}]}",
     FLOW_2D "output: {snapshots: {every: 1}}",
     {"output.snapshots.0.steps=2", "output.snapshots.1={name: b, every: 3}"}},
    {FLOW_2D "output: {snapshots: [{every: 4}]}",
     FLOW_2D "output: {snapshots: [{name: a, every: 1}, {every: 2}]}",
     {"output.snapshots.0=null", "output.snapshots.every=4"}},
};

static void test_alike(void) {
    for (int i = 0; i < COUNT_OF(alike); i++) {
        CHECK_OK(try_resume(alike[i].clean, alike[i].typed, alike[i].sets));
        CHECK(logged.count == 0, "%s", logged.text);
    }
}

static void test_bad_sets(void) {
    static const char *const rows[][2] = {
        {"time.end", "--set time.end: needs KEY=VALUE"},
        {"time.end=", "--set time.end=: time.end: has no value"},
        {"time.edn=1", "--set time.edn=1: unknown key 'edn'; the nearest valid key is 'end'"},
        {"time.dtt=null", "the nearest valid key is 'dt'"},
        {"initial.velocty=null", "the nearest valid key is 'velocity'"},
        {"time.dt=-1", "--set time.dt=-1: time.dt: must be positive"},
        {"time.end.x=1", "time.end: takes a value"},
        {"grid.points=[4,", "not valid YAML"},
        {"grid.points.3=4", "grid.points: has 2 items"},
        {"grid.length.0=4", "no list here"},
        {"output.snapshots.every=1", "put an index"},
        {"constants.re=5", "no formula uses this constant; the nearest in use is 'Re'"}};
    const char *text = FLOW_2D "constants: {Re: 1}\ninitial: {vorticity: Re}\n"
                               "output: {snapshots: [{name: a, every: 1}, {every: 2}]}";
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Case *job = NULL;
        CHECK(try_case(text, (const char *[]){rows[i][0], NULL}, &job) == STATUS_INPUT, "%s",
              rows[i][0]);
        CHECK_HAS(status_message(), rows[i][1]);
    }
}

static void test_resuming(void) {
    static const char text[] = "constants: {T: 5, Re: 10, A: 2}\n" GRID "time: {end: T}\n"
                               "physics: {viscosity: 1/Re, scalars: {a: , b: }}\n"
                               "initial: {velocity: [A*y, 0], a: {file: in.h5, dataset: a}}\n";
    static const struct {
        const char *set;
        Status status;
        const char *said;
    } rows[] = {{"constants.T=6", STATUS_OK, "time.end was 5, and is now 6"},
                {"time.dt=0.1", STATUS_OK, "time.dt was not set, and is now 0.1"},
                {"title=New", STATUS_OK, "title was not set"},
                {"output.snapshots.every=1", STATUS_OK, "output.snapshots.every"},
                {"checkpoint.keep=5", STATUS_OK, "checkpoint.keep was 2"},
                {"run.walltime=1h", STATUS_OK, "run.walltime"},
                {"fft.engine=fftw", STATUS_OK, "fft.engine was auto"},
                {"output.directory=moved", STATUS_OK, ""},
                {"initial.a.file=./in.h5", STATUS_OK, ""},
                {"constants.Re=20", STATUS_INPUT, "physics.viscosity: was 0.1, now 0.05"},
                {"constants.A=3", STATUS_INPUT, "initial.velocity: was [2*y, 0], now [3*y, 0]"},
                {"grid.points.0=16", STATUS_INPUT, "grid.points: was [8, 6], now [16, 6]"},
                {"grid.points.0=16", STATUS_INPUT, "cannot resume the run in out/case"},
                {"run.precision=single", STATUS_INPUT, "run.precision: was double, now single"},
                {"time.scheme=rk2", STATUS_INPUT, "time.scheme"},
                {"initial.a.file=other.h5", STATUS_INPUT, "initial.a.file"},
                {"initial.a=x", STATUS_INPUT, "initial.a: was {file:"},
                {"initial.velocity=0", STATUS_INPUT, "initial.velocity: was [A*y, 0], now not set"},
                {"physics.magnetic={}", STATUS_INPUT, "physics.magnetic.diffusivity"},
                {"physics.scalars={b: , a: }", STATUS_INPUT, "their order differs"},
                {"steady={}", STATUS_INPUT, "steady.tolerance"}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Status status = try_resume(text, text, (const char *[]){rows[i].set, NULL});
        CHECK(status == rows[i].status, "%s: %s", rows[i].set, status_message());
        CHECK_HAS(status == STATUS_OK ? logged.text : status_message(), rows[i].said);
        if (status != STATUS_OK || !rows[i].said[0]) CHECK(!logged.count, "%s", logged.text);
    }
}

void run_tests(void) {
    log_set_sink(note_line, NULL);
    test_alike();
    test_bad_sets();
    test_resuming();
}
