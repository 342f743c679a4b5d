#include "reduce/findings/drift.h"

/* Of the most that any rank has: noise alone gives a rank fewer slow rounds, and less cost. */
static const double FEW_ROUNDS = 0.08;
static const double LITTLE_COST = 0.6;

/* Of all rounds of a sample. */
static const double LONG_SPELL = 1.0 / 16;

enum { FEWEST_ROUNDS = 8 };

/* What one rank of the sample has to do with the drift. */
typedef struct part {
    double slow_rounds;
    double delay;     /* its excess in the rounds in which it is the last */
    double explained; /* as much of that as falls in its spells */
    rs_spell longest; /* its cost is the number of rounds */
    rs_spell present;
} part;

static const rs_round_visit *visit_at(const rs_rounds *rounds, size_t place, size_t round)
{
    return &rounds->visits[place * rounds->count + round];
}

rs_drift rs_drift_of(const rs_rounds *rounds)
{
    rs_drift drift = {0};
    if (rounds->count < FEWEST_ROUNDS || rounds->mean_total <= 0 || !rs_trail_find(&drift.trail, rounds))
        return drift;
    size_t ranks = rounds->ranks.count;
    double sureness = 0;
    double in_hindsight = 0;
    for (size_t cell = 0; cell < ranks * rounds->count; cell++) {
        double excess = visit_at(rounds, cell % ranks, cell / ranks)->excess / rounds->mean_total;
        double chance = drift.trail.foreseen[cell];
        drift.foreseen += chance * excess;
        in_hindsight += drift.trail.slow[cell] * excess;
        sureness += chance * (chance - 1 / (double)ranks) / (double)rounds->count;
    }
    /* Either estimate errs upwards: hindsight picks up noise, and a regression on the forecast its modesty. */
    drift.excess = RS_MIN(in_hindsight, drift.foreseen * (1 - 1 / (double)ranks) / sureness);
    return drift;
}

void rs_drift_release(rs_drift *drift)
{
    rs_trail_release(&drift->trail);
}

static part *parts_of(const rs_drift *drift, const rs_rounds *rounds)
{
    part *parts = RS_NEW(part, rounds->ranks.count);
    size_t before = SIZE_MAX;
    for (size_t round = 0; round < rounds->count; round++) {
        const double *slow = drift->trail.slow + round * rounds->ranks.count;
        size_t likeliest = 0;
        size_t last = 0;
        for (size_t place = 0; place < rounds->ranks.count; place++) {
            likeliest = slow[place] > slow[likeliest] ? place : likeliest;
            last = visit_at(rounds, place, round)->excess > visit_at(rounds, last, round)->excess ? place : last;
        }
        parts[last].delay += visit_at(rounds, last, round)->excess;
        parts[last].explained += slow[last] * visit_at(rounds, last, round)->excess;

        part *own = &parts[likeliest];
        rs_window time = visit_at(rounds, likeliest, round)->time;
        if (likeliest != before)
            own->present = (rs_spell){time, 0};
        own->present = (rs_spell){rs_window_hull(own->present.time, time), own->present.cost + slow[likeliest]};
        own->longest = own->present.cost > own->longest.cost ? own->present : own->longest;
        own->slow_rounds += slow[likeliest];
        before = likeliest;
    }
    return parts;
}

static part part_of(const rs_suspect *suspect, const rs_rounds *rounds, const part *parts)
{
    const rs_round_visit *visits = rs_rounds_of_rank(rounds, suspect->rank);
    return visits ? parts[(size_t)(visits - rounds->visits) / rounds->count] : (part){0};
}

/* A sample from all over the window meets every long spell. */
static bool may_miss_spells(const rs_rounds *rounds, const part *parts)
{
    for (const part *own = parts; own < parts + rounds->ranks.count && rounds->sampling == RS_SAMPLE_SPREAD; own++)
        if (own->longest.cost > LONG_SPELL * (double)rounds->count)
            return false;
    return !rounds->whole;
}

void rs_drift_blame(const rs_drift *drift, const rs_rounds *rounds, rs_suspect *suspects, size_t count)
{
    part *parts = parts_of(drift, rounds);
    part all = {0};
    for (const part *own = parts; own < parts + rounds->ranks.count; own++)
        all = (part){RS_MAX(all.slow_rounds, own->slow_rounds), all.delay + own->delay, all.explained + own->explained};
    bool gappy = may_miss_spells(rounds, parts);
    double costliest = rs_suspect_cost(suspects).total;
    for (rs_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        part own = part_of(suspect, rounds, parts);
        suspect->longest = own.longest;
        /* The mean includes the slow rank itself. */
        suspect->spent = 1 + drift->excess;
        suspect->delay = drift->excess * (double)rounds->ranks.count / (double)(rounds->ranks.count - 1);
        /* A spell that the sample leaves out shows only in the suspect's cost. */
        bool unseen = gappy || !rs_rounds_of_rank(rounds, suspect->rank);
        if (own.slow_rounds < FEW_ROUNDS * all.slow_rounds || own.delay <= 0)
            own = unseen && rs_suspect_cost(suspect).total >= LITTLE_COST * costliest ? all : (part){0};
        if (own.delay > 0)
            rs_cost_move(&suspect->costs[RS_MANNER_UNEVEN], &suspect->costs[RS_MANNER_SLIGHT],
                         own.explained / own.delay);
    }
    free(parts);
}
