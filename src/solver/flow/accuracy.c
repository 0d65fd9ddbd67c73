// Each estimate is read as the angle by which the step would have turned a single wave, and the
// next step is scaled to make the largest such angle the accurate one.
//
// A field's estimate is compared with that field's change in the step, so neither its units, its
// mean nor a steady part of it can hide an error. Its tail's is compared with the tail's size,
// which keeps the spectrum right up to the cutoff.
#include "solver/flow/accuracy.h"

#include "solver/flow/schemes.h"
#include "solver/review/review.h"

// A step is at least this part of the one before, since the first step of a field that starts from
// zero has a large relative error however short it is.
static const double most_shrinkage = 0.5;
// While the accurate step is this much longer than those that are taken, every other one estimates.
static const double safe_margin = 1.2;
// A change need not be resolved if it is below this many tolerances of the field's size in a
// radian, nor a tail that is below this part of the field's size.
static const double negligible_tolerances = 0.1, negligible_tail = 1e-8;
// An estimate is trusted only above this many round-offs of the step's terms.
static const double round_offs = 2;

// The rms values of one part of a group.
typedef struct {
    double change; // over the whole step
    double error, size;
} Part;

static double tolerance_of(const Stepping *stepping) {
    return stepping->tolerance > 0 ? stepping->tolerance
                                   : stepping_default_tolerance(stepping->scheme);
}

double accuracy_turn(const Stepping *stepping, int part) {
    const Tableau *tableau = scheme_tableau(stepping->scheme);
    const double looseness = tolerance_of(stepping) / stepping_default_tolerance(stepping->scheme);
    return tableau->accurate_turn[part] * pow(looseness, 1.0 / tableau->order);
}

Status accuracy_check(const Stepping *stepping, Precision precision) {
    const double finest = precision == PRECISION_SINGLE ? 1e-6 : 1e-13;
    if (stepping_is_steady(stepping) || stepping->dt > 0 || tolerance_of(stepping) >= finest)
        return STATUS_OK;
    return FAIL(STATUS_INPUT,
                "time.tolerance is %g, which is lost in the round-off of run.precision: %s; it "
                "needs to be at least %g there",
                tolerance_of(stepping), precision_names[precision], finest);
}

static Part part_of(const Tableau *tableau, const double *sums, int part, double round_off) {
    return (Part){sqrt(sums[STEP_CHANGE + part]) / tableau->time[1],
                  fmax(0, sqrt(sums[STEP_ERROR + part]) - round_off),
                  sqrt(sums[STEP_VARIANCE + part])};
}

// A standing wave stops changing twice in each period, so a rate is remembered for a while. It also
// shrinks with its field, or it would hide the errors of one that dies fast.
static double remember_change(Flow *flow, int group, Part whole) {
    const Stepping *stepping = &flow->settings->stepping;
    const double fading =
        accuracy_turn(stepping, PART_WHOLE) / scheme_tableau(stepping->scheme)->remembered_turn;
    RecentChange *recent = &flow->recent_change[group];
    const double kept = fmin(whole.size / recent->size, 1) / (1 + fading);
    *recent = (RecentChange){fmax(whole.change / flow->clock.dt, kept * recent->rate), whole.size};
    return recent->rate * flow->clock.dt;
}

// Under phase shifting the guess holds aliases, which cancel in the step itself. They come from the
// tail, and are about as large as its change. Where they may be all that the estimate sees, the
// part's own rate of change gives the turn.
static double without_aliases(const Flow *flow, double turn, Part part, Part tail) {
    const bool is_shifted = flow->settings->grid.dealias == DEALIAS_PHASE_SHIFT;
    return is_shifted && part.error < 2 * tail.change ? fmin(turn, part.change / part.size) : turn;
}

// How many times too long the step was for one group.
static double excess_of(Flow *flow, int group, const double *sums, double rounding) {
    const Stepping *stepping = &flow->settings->stepping;
    const Tableau *tableau = scheme_tableau(stepping->scheme);
    const double round_off =
        round_offs * (rounding + flow_epsilon(flow) * sqrt(sums[STEP_VARIANCE]));
    Part whole = part_of(tableau, sums, PART_WHOLE, round_off);
    Part tail = part_of(tableau, sums, PART_TAIL, round_off);
    if (whole.size == 0) return 0;
    const double accurate = accuracy_turn(stepping, PART_WHOLE);
    whole.change = remember_change(flow, group, whole) +
                   negligible_tolerances * tolerance_of(stepping) * accurate * whole.size;
    tail.size += negligible_tail * whole.size;

    const double factor = tableau->weights.estimate_factor, power = tableau->weights.estimate_power;
    const double whole_turn = pow(whole.error / (factor * whole.change), 1 / power);
    const double tail_turn = pow(tail.error / (factor * tail.size), 1 / (power + 1));
    return fmax(without_aliases(flow, whole_turn, whole, tail) / accurate,
                without_aliases(flow, tail_turn, tail, tail) / accuracy_turn(stepping, PART_TAIL));
}

bool accuracy_wants_estimate(const Flow *flow, const Clock *next) {
    return next->step % 2 == 0 || flow->proposed_step < safe_margin * next->pace;
}

void accuracy_propose_step(Flow *flow) {
    const int groups = terms_groups(flow->equations.terms);
    double sums[MAX_GROUPS][STEP_SUMS], rms[MAX_GROUPS], excess = 0;
    exact_sum_totals(flow->comm, flow->sums + flow->first_step_sum, flow->threads, flow->sum_count,
                     groups * STEP_SUMS, (double *)sums);
    for (int g = 0; g < groups; g++)
        rms[g] = sqrt(sums[g][STEP_SQUARE]);
    for (int g = 0; g < groups; g++)
        excess =
            fmax(excess, excess_of(flow, g, sums[g], rounding_of_step(flow, &flow->clock, rms, g)));
    flow->proposed_step = flow->clock.dt * fmax(1 / excess, most_shrinkage);
}
