#include "reduce/findings/drift.h"

#include <math.h>

/* The weight of the latest round in what counts as "of late": one for much noise, and one for short spells. */
static const double PATIENT_WEIGHT = 0.35;
static const double HASTY_WEIGHT = 0.6;
/* Of the drift: visits with less excess end a spell. */
static const double SPELL_BAR = 2.0 / 3;
/* Of the weightiest suspect: noise alone gives a rank less. */
static const double TAKING_PART = 0.3;

/* The noise is taken from the steps between rounds, since the excesses themselves also vary with the drift. */
static rs_drift forecast(const rs_rounds *rounds, double latest_weight)
{
    double *of_late = RS_NEW(double, rounds->ranks.count);
    double sum = 0;
    double squares = 0;
    size_t slowest = 0;
    for (size_t round = 0; round < rounds->count; round++) {
        if (round > 0) {
            const rs_round_visit *foreseen = &rounds->visits[slowest * rounds->count + round];
            sum += foreseen->excess;
            squares += pow(foreseen->excess - foreseen[-1].excess, 2) / 2;
        }
        slowest = 0;
        for (size_t place = 0; place < rounds->ranks.count; place++) {
            of_late[place] += latest_weight * (rounds->visits[place * rounds->count + round].excess - of_late[place]);
            slowest = of_late[place] > of_late[slowest] ? place : slowest;
        }
    }
    free(of_late);
    return (rs_drift){sum / rounds->mean_total, sqrt(squares) / rounds->mean_total};
}

rs_drift rs_drift_of(const rs_rounds *rounds)
{
    if (rounds->count == 0 || rounds->mean_total <= 0)
        return (rs_drift){0};
    rs_drift patient = forecast(rounds, PATIENT_WEIGHT);
    rs_drift hasty = forecast(rounds, HASTY_WEIGHT);
    return hasty.excess > patient.excess ? hasty : patient;
}

/* The run of visits that is the furthest above `bar` in sum. */
static void find_spell(rs_suspect *suspect, const rs_rounds *rounds, double bar)
{
    const rs_round_visit *visits = rs_rounds_of_rank(rounds, suspect->rank);
    suspect->longest = (rs_spell){0};
    suspect->delay = suspect->spent = 0;
    double best = 0;
    double excess = 0;
    double spent = 0;
    for (size_t first = 0, round = 0; visits && round < rounds->count; round++) {
        excess += visits[round].excess;
        spent += visits[round].length;
        double above = excess - bar * (double)(round + 1 - first);
        if (above <= 0) {
            first = round + 1;
            excess = spent = 0;
        } else if (above > best) {
            best = above;
            /* The mean includes the rank itself. */
            suspect->delay = excess * (double)rounds->ranks.count / (double)(rounds->ranks.count - 1);
            suspect->spent = spent;
            suspect->longest = (rs_spell){{visits[first].time.from, visits[round].time.to}, excess};
        }
    }
}

/* A spell that lies beyond the sample shows only in the suspect's cost. */
static double weight_of(const rs_suspect *suspect, const rs_rounds *rounds)
{
    return rounds->whole ? suspect->longest.cost : rs_suspect_cost(suspect).total;
}

void rs_drift_blame(rs_drift drift, const rs_rounds *rounds, rs_suspect *suspects, size_t count)
{
    double most = 0;
    for (rs_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        find_spell(suspect, rounds, SPELL_BAR * drift.excess * rounds->mean_total / (double)rounds->count);
        most = RS_MAX(most, weight_of(suspect, rounds));
    }
    for (rs_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        if (weight_of(suspect, rounds) >= TAKING_PART * most) {
            rs_cost_add(&suspect->costs[RS_MANNER_UNEVEN], &suspect->costs[RS_MANNER_SLIGHT]);
            suspect->costs[RS_MANNER_SLIGHT] = (rs_cost){0};
        }
    }
}
