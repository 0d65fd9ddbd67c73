// The estimate of the time left, on made-up runs whose true remaining time is found by ending them.
#include "cli/run/estimate.h"
#include "support/check.h"

typedef double OfTime(double time);

typedef struct {
    OfTime *pace, *step_seconds;
    double every, end; // steps land on the multiples of `every`
} Model;

static Milestone take_step(const Model *model, Milestone now) {
    const double pace = model->pace(now.time);
    const double stop = (floor(now.time / model->every + 1e-9) + 1) * model->every;
    return (Milestone){now.seconds + model->step_seconds(now.time), fmin(now.time + pace, stop),
                       now.step + 1, pace};
}

// Checks the estimate after every step that ends between two times.
static void check_estimates(Model model, double from, double to, double tolerance) {
    Milestone last = {0};
    while (last.time < model.end)
        last = take_step(&model, last);
    Journey journey = {0};
    int checked = 0;
    for (Milestone now = {0}; now.time < to; now = take_step(&model, now)) {
        journey_note(&journey, now);
        if (now.time < from) continue;
        const double left = last.seconds - now.seconds;
        CHECK_CLOSE(journey_seconds_left(&journey, now, model.end), left, tolerance * left);
        checked++;
    }
    CHECK(checked > 10, "only %d estimates", checked);
}

static double constant(double time) {
    (void)time;
    return 0.01;
}

static double unbounded(double time) {
    (void)time;
    return INFINITY;
}

static double dropping(double time) {
    return time < 50 ? 0.1 : 0.001;
}

static double rising(double time) {
    return time < 10 ? 0.01 : 0.1;
}

static double shrinking(double time) {
    return 0.01 * exp(-time / 20);
}

static double saturating(double time) {
    return shrinking(fmin(time, 20));
}

static double wavering(double time) {
    return 0.01 * (1 + 0.05 * sin(7 * time));
}

static void test_a_constant_step(void) {
    check_estimates((Model){constant, constant, 100, 100}, 0.005, 90, 2e-3);
}

static void test_the_present_step_and_speed_count(void) {
    check_estimates((Model){dropping, constant, 100, 100}, 50.2, 90, 0.01);
    check_estimates((Model){constant, rising, 100, 100}, 15, 90, 0.01);
}

static void test_a_trend_is_followed_while_it_lasts(void) {
    // The present step alone would give a third of the truth at t = 60.
    check_estimates((Model){shrinking, constant, 100, 100}, 60, 99, 0.01);
    check_estimates((Model){saturating, constant, 100, 100}, 30, 90, 0.01);
    check_estimates((Model){wavering, constant, 100, 100}, 10, 90, 0.15);
}

static void test_steps_that_outputs_cut_short(void) {
    check_estimates((Model){constant, constant, 0.021, 105}, 2, 90, 0.02);
    check_estimates((Model){unbounded, constant, 0.01, 100}, 0.005, 90, 2e-3);
    // The wanted step shrinks, but never to the outputs' interval.
    check_estimates((Model){shrinking, constant, 0.001, 40}, 0.005, 39, 2e-3);
}

void run_tests(void) {
    test_a_constant_step();
    test_the_present_step_and_speed_count();
    test_a_trend_is_followed_while_it_lasts();
    test_steps_that_outputs_cut_short();
}
