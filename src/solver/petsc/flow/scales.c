// Below, k is the least wavenumber, U the rms velocity and B the rms magnetic field with its
// background. Every size is an rms, and only its order of magnitude matters.
#include "solver/petsc/flow/scales.h"

#include <float.h>
#include <math.h>

// A bound on the error in a sum, over its largest term.
static const double round_off = 1e-15;
// A difference must change a group's terms by much more than that error, so its scale is at least
// this part of the largest term.
static const double least_resolved = 1e-4;
// The imbalance that a step leaves in a passive group is allowed for with this margin, up to so
// many times the present one.
static const double advection_margin = 4, largest_allowance = 1e4;

typedef struct {
    int groups;
    double size[MAX_GROUPS];
    double own[MAX_GROUPS]; // the largest of its rate of change, losses and advection
    // The terms that may cancel, and then leave only their round-off: a force or buoyancy that the
    // pressure balances, or the advection of a mean.
    double cancelling[MAX_GROUPS];
    double rate[MAX_GROUPS]; // an imbalance in its terms moves it by imbalance / rate
    // Moving the group by 1 changes the velocity's terms by `push`, and the reverse by `stir`.
    double push[MAX_GROUPS], stir[MAX_GROUPS];
} Balance;

static double size_of_mean(const double means[MEANS_PER_GROUP]) {
    return sqrt(fmax(means[MEAN_SQUARE] - means[MEAN_VARIANCE], 0));
}

static void find_terms(const Flow *flow, const Iterate *iterate, Balance *balance) {
    const Equations *equations = &flow->equations;
    const double k = equations_least_wavenumber(equations);
    // The round-off of a product spreads over all modes, and is then differentiated.
    const double k_max = fmax(k, magnitude(flow->cutoff));
    const double speed = sqrt(iterate->means[0][MEAN_SQUARE]);
    for (int g = 0; g < balance->groups; g++) {
        const double *means = iterate->means[g], varying = sqrt(means[MEAN_VARIANCE]);
        const int s = g - terms_vectors(equations->terms);
        balance->size[g] = sqrt(means[MEAN_SQUARE]);
        balance->own[g] = fmax(fmax(iterate->change[g], iterate->losses[g]),
                               k * (g == 0 ? varying : speed) * varying);
        balance->cancelling[g] =
            sqrt(flow->forcing.summary[g].mean_square) + k_max * speed * size_of_mean(means);
        if (g == 0) {
            balance->cancelling[0] += 2 * magnitude(equations->rotation) * varying;
        } else if (s < 0) {
            const double background = magnitude(equations->background);
            const double whole = background + balance->size[g];
            balance->push[g] = balance->stir[g] = k * whole;
            balance->cancelling[g] += k_max * speed * background;
            balance->cancelling[0] += k_max * whole * whole;
        } else {
            balance->push[g] = magnitude(equations->buoyancy[s]);
            balance->stir[g] = magnitude(equations->gradient[s]) + k * varying;
            balance->cancelling[g] += magnitude(equations->gradient[s]) * speed;
            balance->cancelling[0] += balance->push[g] * varying;
        }
    }
}

static double least_loss_rate(const Group *group, double k) {
    const RootLoss hyper = group->hyper, hypo = group->hypo;
    return group->diffusivity * k * k + group->drag +
           (hyper.power != 0 ? pow(hyper.root * k * k, hyper.power) : 0) +
           (hypo.power != 0 ? pow(hypo.root / (k * k), -hypo.power) : 0);
}

static void find_rates(const Equations *equations, Balance *balance) {
    const double k = equations_least_wavenumber(equations);
    const double waves = equations_wave_frequency(equations) + k * magnitude(equations->background);
    // An acceleration a makes eddies that turn at the rate sqrt(k a).
    const double acceleration = fmax(balance->own[0], balance->cancelling[0]);
    balance->rate[0] = least_loss_rate(equations->groups, k) + waves + sqrt(k * acceleration);
    const double speed = fmax(balance->size[0], means_ratio(balance->own[0], balance->rate[0]));
    double fastest = balance->rate[0];
    for (int g = 1; g < balance->groups; g++) {
        balance->rate[g] = least_loss_rate(&equations->groups[g], k) + waves + k * speed;
        fastest = fmax(fastest, balance->rate[g]);
    }
    if (fastest == 0) fastest = 1;
    for (int g = 0; g < balance->groups; g++)
        if (balance->rate[g] == 0) balance->rate[g] = fastest;
}

// Raises each group's imbalance to what the others' imbalances will cause in it. Groups act on each
// other only through the velocity.
static void spread(const Balance *balance, double imbalance[MAX_GROUPS]) {
    for (int g = 1; g < balance->groups; g++)
        imbalance[0] = fmax(imbalance[0], balance->push[g] * imbalance[g] / balance->rate[g]);
    for (int g = 1; g < balance->groups; g++)
        imbalance[g] = fmax(imbalance[g], balance->stir[g] * imbalance[0] / balance->rate[0]);
}

// How far a Newton step moves a group. Unlike the flow itself, it knows of no eddies yet to come.
static double newton_move(const Equations *equations, const Balance *balance, int group,
                          double imbalance) {
    const double k = equations_least_wavenumber(equations);
    const double rate = least_loss_rate(&equations->groups[group], k) + k * balance->size[0];
    return imbalance / (rate > 0 ? rate : balance->rate[group]);
}

// A step that moves the velocity by du and another group by df leaves the imbalance k du df in that
// group. As far as the group is passive, the next step removes that, so it must not make the line
// search cut this one short. In a group that drives the velocity it is a sign of too long a step.
static void allow_for_advection(const Equations *equations, const Balance *balance,
                                double imbalance[MAX_GROUPS]) {
    const double k = equations_least_wavenumber(equations);
    const double stirring = k * newton_move(equations, balance, 0, imbalance[0]);
    for (int g = 1; g < balance->groups; g++) {
        const double move = newton_move(equations, balance, g, imbalance[g]);
        const bool is_magnetic = g < terms_vectors(equations->terms);
        const double pushing = (balance->push[g] + (is_magnetic ? k * move : 0)) * move;
        const double most =
            pushing > 0 ? fmin(largest_allowance, imbalance[0] / pushing) : largest_allowance;
        imbalance[g] =
            fmax(imbalance[g], fmin(advection_margin * stirring * move, most * imbalance[g]));
    }
}

static bool is_forced(const Flow *flow, int group) {
    const Force *force = settings_of_group(flow->settings, group).force;
    return flow->forcing.summary[group].mean_square > 0 ||
           (force->kind == FORCE_CONSTANT_POWER && force->power != 0);
}

// Whether a force feeds the group, directly or through another, so that it cannot simply vanish.
static bool is_fed(const Flow *flow, const Balance *balance, int group) {
    const Equations *equations = &flow->equations;
    bool is_moved = is_forced(flow, 0);
    for (int g = 1; g < balance->groups; g++)
        is_moved = is_moved || (is_forced(flow, g) && balance->push[g] > 0);
    if (group == 0) return is_moved;
    const int s = group - terms_vectors(equations->terms);
    const double *uniform = s < 0 ? equations->background : equations->gradient[s];
    return is_forced(flow, group) || (is_moved && magnitude(uniform) > 0);
}

// A group that is zero, and on which nothing acts, may have any scale.
static double or_one(double scale) {
    return scale > 0 ? scale : 1;
}

Scales scales_of_iterate(const Flow *flow, const Iterate *iterate, double peaks[MAX_GROUPS]) {
    const double tolerance = flow->settings->stepping.steady_tolerance;
    Balance balance = {.groups = terms_groups(flow->equations.terms)};
    find_terms(flow, iterate, &balance);
    find_rates(&flow->equations, &balance);
    double coming[MAX_GROUPS]; // the terms that the next step will bring, also to a field at zero
    memcpy(coming, iterate->change, sizeof coming);
    spread(&balance, coming);
    allow_for_advection(&flow->equations, &balance, coming);
    spread(&balance, balance.cancelling);

    Scales scales = {.flow_rate = balance.rate[0]};
    for (int g = 0; g < balance.groups; g++) {
        peaks[g] = fmax(peaks[g], fmax(balance.own[g], coming[g]));
        // The terms of a field that vanishes do so with it, and give nothing to compare with.
        const double vanished = is_fed(flow, &balance, g) ? 0 : tolerance * peaks[g];
        const double noise = fmin(1, round_off / tolerance) * balance.cancelling[g];
        const double terms = fmax(balance.own[g], fmax(vanished, noise));
        const double change = fmax(terms, fmax(coming[g], least_resolved * balance.cancelling[g]));
        scales.terms[g] = or_one(terms);
        scales.change[g] = or_one(change);
        scales.field[g] = or_one(fmax(balance.size[g], change / balance.rate[g]));
        scales.noise[g] = DBL_EPSILON * balance.cancelling[g];
        scales.is_round_off[g] = noise > fmax(balance.own[g], vanished);
    }
    return scales;
}
