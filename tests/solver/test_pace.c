// The length of steps, and blow-ups.
#include <string.h>

#include "base/numbers.h"
#include "support/check.h"
#include "support/flow_fixture.h"

static void fixed_steps_do_not_drift(void) {
    Clock clock = {0};
    for (int64_t output = 1; output <= 1000; output++) {
        const double stop = clock_multiple(0, output, 0.1);
        while (clock.time < stop) {
            clock = clock_advanced(&clock, 0.01, true, stop);
            CHECK(clock.dt == 0.01, "step %lld was cut", (long long)clock.step);
        }
    }
    CHECK(clock.time == 100 && clock.step == 10000, "%.17g", clock.time);
}

static void multiples_keep_their_digits(void) {
    CHECK_CLOSE(clock_multiple(0, 3, 0.1), 0.3, 0);
    CHECK_CLOSE(clock_multiple(0, 49, 1.0 / 49), 1, 0);
    CHECK_CLOSE(clock_multiple(0, 1, 1.0 / 3), 1.0 / 3, 0);
    CHECK_CLOSE(clock_multiple(0, 4, PI / 2), 2 * PI, 0);
}

static void steps_shorten_to_land(void) {
    Clock clock = {0};
    while (clock.time < 0.1)
        clock = clock_advanced(&clock, 0.03, true, 0.1);
    CHECK(clock.step == 4 && clock.time == 0.1, "%.17g", clock.time);
    CHECK_CLOSE(clock.dt, 0.01, 1e-16);
    CHECK_CLOSE(clock_advanced(&clock, 0.03, true, 0.2).time, 0.13, 0);
    // An automatic step leaves no sliver.
    CHECK_CLOSE(clock_advanced(&(Clock){0}, 0.99, false, 1).dt, 0.5, 0);
    // Nor does a fixed one.
    CHECK_CLOSE(clock_advanced(&(Clock){0}, 0.9999, true, 1).dt, 1, 0);
}

static double uniform_stream(int component, const double position[3], double time) {
    (void)position, (void)time;
    return component == 0 ? 3 : -2;
}

static void cfl_bounds_the_sum_of_speeds(void) {
    FlowSettings settings = {test_grid(10, 20, 0), .stepping.cfl = 0.25};
    TestField field;
    settings.velocity.initial = test_field(&field, &settings.grid, uniform_stream);
    Flow *flow = test_flow(&settings, (FftOptions){0}, MPI_COMM_WORLD);
    CHECK_OK(flow_step(flow, 10));
    CHECK_CLOSE(flow_clock(flow)->dt, 0.25 * 2 * PI / (3 * 10 + 2 * 20), 1e-15);
    flow_destroy(flow);
}

static void blow_up_names_the_remedy(Stepping stepping, Precision precision, const char *key) {
    FlowSettings settings = {test_grid(16, 16, 0), .stepping = stepping};
    TestField field;
    settings.velocity.initial = test_field(&field, &settings.grid, test_noise);
    Flow *flow = test_flow(&settings, (FftOptions){.precision = precision}, MPI_COMM_WORLD);
    Status status = STATUS_OK;
    for (int step = 0; step < 5000 && status == STATUS_OK; step++)
        status = flow_step(flow, 1e6);
    CHECK(status == STATUS_NUMERICS && strstr(status_message(), key), "%s", status_message());
    flow_destroy(flow);
}

static void a_large_cfl_is_only_a_bound(void) {
    FlowSettings settings = {test_grid(16, 16, 0), .stepping = {.cfl = 30, .tolerance = 1e9}};
    TestField field;
    settings.velocity.initial = test_field(&field, &settings.grid, test_noise);
    Flow *flow = test_flow(&settings, (FftOptions){0}, MPI_COMM_WORLD);
    for (int step = 0; step < 500; step++)
        CHECK_OK(flow_step(flow, 1e6));
    CHECK_CLOSE(flow_clock(flow)->cfl, stepping_stable_cfl(SCHEME_RK4, DEALIAS_TWO_THIRDS), 1e-14);
    flow_destroy(flow);
}

static void a_scalar_alone_can_blow_up(void) {
    FlowSettings settings = {test_grid(16, 16, 0), .scalar_count = 1, .stepping.dt = 0.5};
    TestField stream, noise;
    settings.velocity.initial = test_field(&stream, &settings.grid, uniform_stream);
    settings.scalars[0].initial = test_field(&noise, &settings.grid, test_noise);
    Flow *flow = test_flow(&settings, (FftOptions){0}, MPI_COMM_WORLD);
    CHECK_OK(flow_check_health(flow));
    test_run_to(flow, 1);
    CHECK(flow_check_health(flow) == STATUS_NUMERICS, "a scalar that exploded was taken for sound");
    flow_destroy(flow);
}

void run_tests(void) {
    a_scalar_alone_can_blow_up();
    fixed_steps_do_not_drift();
    multiples_keep_their_digits();
    steps_shorten_to_land();
    cfl_bounds_the_sum_of_speeds();
    blow_up_names_the_remedy((Stepping){.dt = 5}, PRECISION_DOUBLE, "time.dt");
    blow_up_names_the_remedy((Stepping){.dt = 500}, PRECISION_SINGLE, "time.dt");
    a_large_cfl_is_only_a_bound();
}
