// Each estimate is read as the angle by which the step would have turned a single wave, and the
// next step is scaled to make the largest such angle the accurate one.
//
// A field's estimate is compared with that field's change in the step, so neither its units, its
// mean nor a steady part of it can hide an error. Each band's is compared with the band's size, which
// keeps faint waves and the spectrum right.
#include "solver/flow/accuracy.h"

#include "solver/flow/schemes.h"
#include "solver/forcing/limits.h"
#include "solver/review/review.h"

// A step is at least this part of the one before, since the first step of a field that starts from
// zero has a large relative error however short it is.
static const double most_shrinkage = 0.5;
// While the accurate step is this much longer than those that are taken, every other one estimates.
static const double safe_margin = 1.2;
// A change need not be resolved if it is below this many tolerances of the field's size in a
// radian, nor a band that is below this part of the field's size.
static const double negligible_tolerances = 0.1, negligible_band = 1e-8;
// An estimate is trusted only above this many round-offs of the step's terms.
static const double round_offs = 2;
// A part that is this much larger than that is no mere round-off.
static const double clear_size = 300;

// One part of a group, as rms values.
typedef struct {
    double change; // over the whole step
    double error, size;
    // A wave that turns by an angle has an error of unit * angle^power.
    double unit, power;
} Part;

// What an estimate may hold beside the step's error.
typedef struct {
    double round_off, aliases;
    double random_share; // of the part's change, or of a band's size
} Noise;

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

// A standing wave stops changing twice in each period, so a rate is remembered for a while. It also
// shrinks with its field, or it would hide the errors of one that dies fast.
static double remember_change(Flow *flow, int group, const Part *whole) {
    const Stepping *stepping = &flow->settings->stepping;
    const double forgetting =
        accuracy_turn(stepping, PART_WHOLE) / scheme_tableau(stepping->scheme)->remembered_turn;
    RecentChange *recent = &flow->recent_change[group];
    const double kept = fmin(whole->size / recent->size[PART_WHOLE], 1) / (1 + forgetting);
    recent->rate = fmax(whole->change / flow->clock.dt, kept * recent->rate);
    return recent->rate * flow->clock.dt;
}

static void remember_sizes(Flow *flow, int group, const Part parts[PARTS]) {
    RecentChange *recent = &flow->recent_change[group];
    for (int p = 0; p < PARTS; p++) {
        const double rate = log(recent->size[p] / parts[p].size) / (flow->clock.time - recent->time);
        // A band that is filling up outgrows its errors. A whole field that grows takes them along.
        flow->stage.fading[group][p] = !isfinite(rate) ? 0 : p == PART_WHOLE ? fmax(rate, 0) : rate;
        recent->size[p] = parts[p].size;
    }
    recent->time = flow->clock.time;
}

static void read_parts(Flow *flow, int group, const double *sums, Part parts[PARTS]) {
    const Stepping *stepping = &flow->settings->stepping;
    const Tableau *tableau = scheme_tableau(stepping->scheme);
    const double factor = tableau->weights.estimate_factor, power = tableau->weights.estimate_power;
    const double whole = sqrt(sums[STEP_VARIANCE + PART_WHOLE]);
    for (int p = 0; p < PARTS; p++) {
        Part *part = &parts[p];
        *part = (Part){sqrt(sums[STEP_CHANGE + p]) / tableau->time[1], sqrt(sums[STEP_ERROR + p]),
                       sqrt(sums[STEP_VARIANCE + p]), .power = power + 1};
        // A wave that is passing through zero, or is just arising, shows its size by its change.
        const double swing = p == PART_TAIL ? 0 : part->change / accuracy_turn(stepping, p);
        part->unit = factor * (fmax(part->size, swing) + negligible_band * whole);
    }
    const double negligible =
        negligible_tolerances * tolerance_of(stepping) * accuracy_turn(stepping, PART_WHOLE) * whole;
    parts[PART_WHOLE].unit = factor * (remember_change(flow, group, &parts[PART_WHOLE]) + negligible);
    parts[PART_WHOLE].power = power;
    remember_sizes(flow, group, parts);
}

static double turn_of_error(const Part *part, double error) {
    return error > 0 && part->unit > 0 ? pow(error / part->unit, 1 / part->power) : 0;
}

// Where round-off or aliases may be all that the estimate sees, the part's own rate of change gives
// the turn, unless the part itself is little more than round-off.
static double turn_of_part(const Part *part, Noise noise, double factor) {
    const double error = part->error - noise.random_share * part->unit / factor;
    const bool is_real = part->size > clear_size * noise.round_off;
    const double own = is_real ? fmin(turn_of_error(part, error), part->change / part->size) : 0;
    return fmax(own, turn_of_error(part, error - noise.round_off - noise.aliases));
}

// How many times too long the step was for one group.
static double excess_of(Flow *flow, int group, const double *sums, double rounding) {
    const Stepping *stepping = &flow->settings->stepping;
    Part parts[PARTS];
    read_parts(flow, group, sums, parts);
    // Under phase shifting the guess holds aliases, which cancel in the step itself. They come from
    // the tail, and are about as large as its change. A random force is only as right as a force that
    // is constant during a step can be.
    const bool is_shifted = flow->settings->grid.dealias == DEALIAS_PHASE_SHIFT;
    const double forgetting = limits_random_rate(flow);
    const Noise noise = {round_offs * (rounding + flow_epsilon(flow) * parts[PART_WHOLE].size),
                         is_shifted ? 2 * parts[PART_TAIL].change : 0,
                         flow->clock.dt * fmax(forgetting, 0) / 4};
    const double factor = scheme_tableau(stepping->scheme)->weights.estimate_factor;
    double excess = 0;
    for (int p = 0; p < PARTS; p++) {
        // No faint wave lasts in a flow that is stirred at random.
        if (forgetting >= 0 && (p == PART_LOW || p == PART_HIGH)) continue;
        excess = fmax(excess, turn_of_part(&parts[p], noise, factor) / accuracy_turn(stepping, p));
    }
    return excess;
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
