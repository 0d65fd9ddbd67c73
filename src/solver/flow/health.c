#include "solver/flow/health.h"

#include <math.h>

#include "solver/review/review.h"

enum { REVIEW_STEPS = 10 };

Status health_blew_up(const Flow *flow, const char *symptom) {
    TRY(growth_explain_overflow(flow));
    const Stepping *stepping = &flow->settings->stepping;
    const bool fixed = stepping->dt > 0;
    const double stable = stepping_stable_cfl(stepping->scheme, flow->settings->grid.dealias);
    return FAIL(STATUS_NUMERICS,
                "the flow blew up at step %lld, t = %.6g: %s. Lower %s from %g%s; if that does not "
                "help, raise grid.points or the viscosity",
                (long long)flow->clock.step, flow->clock.time, symptom,
                fixed ? "time.dt" : "time.cfl",
                fixed               ? stepping->dt
                : stepping->cfl > 0 ? stepping->cfl
                                    : stable,
                fixed ? ", or remove it for an automatic step" : "");
}

Status health_check_speed(const Flow *flow, double speed) {
    const Clock *clock = &flow->clock;
    if (!isfinite(speed)) return health_blew_up(flow, "its values are no longer finite");
    if (clock->cfl > 0 && speed * clock->dt > fmax(100, 4 * clock->cfl))
        return health_blew_up(flow, "its speed is exploding");
    return STATUS_OK;
}

// Whether nothing can raise the group's mean square.
static bool only_fades(const Flow *flow, int group) {
    const Equations *equations = &flow->equations;
    const Terms terms = equations->terms;
    if (settings_of_group(flow->settings, group).force->kind != FORCE_NONE) return false;
    if (group >= terms_vectors(terms))
        return magnitude(equations->gradient[group - terms_vectors(terms)]) == 0;
    return !terms.magnetic && !equations_have_buoyancy(equations);
}

// An unstable step amplifies a passive scalar without changing any speed.
static bool has_grown_unfed(Flow *flow, int group, double square) {
    if (flow->first_square[group] == 0) flow->first_square[group] = square;
    return square > 100 * flow->first_square[group] && only_fades(flow, group);
}

Status health_measure(Flow *flow, Means means) {
    const Equations *equations = &flow->equations;
    const int groups = terms_groups(equations->terms);
    flow_measure(flow, flow->state, means);
    for (int group = 0; group < groups; group++)
        if (!isfinite(means[group][MEAN_SQUARE])) return health_check_speed(flow, INFINITY);
    for (int group = 0; group < groups; group++)
        if (has_grown_unfed(flow, group, means[group][MEAN_SQUARE]))
            return health_blew_up(flow, "a field that nothing feeds has grown tenfold");
    return health_check_speed(flow, equations_least_speed(equations, means[0][MEAN_SQUARE]));
}

Status flow_check_health(Flow *flow) {
    Means means;
    return health_measure(flow, means);
}

bool health_is_due(const Clock *clock) {
    return clock->step % REVIEW_STEPS == 0;
}

Status health_review(Flow *flow) {
    Means means;
    TRY(health_measure(flow, means));
    resolution_review(flow, means);
    growth_review(flow, means);
    rounding_review(flow, means, false);
    return STATUS_OK;
}

void flow_log_verdicts(Flow *flow) {
    Means means;
    flow_measure(flow, flow->state, means);
    rounding_review(flow, means, true);
    resolution_log(flow, means);
}
