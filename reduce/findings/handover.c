#include "reduce/findings/handover.h"

#include <math.h>

#include "reduce/findings/rounds.h"

/* The other rank's excess is the same load if it is within this factor, give or take so many standard deviations. */
static const double LIKE_FACTOR = 1.5;
static const double LIKE_DEVIATIONS = 2;

/* Of the costliest rank's uneven cost: a second rank with more is named without any help from here. */
static const double MINOR_SHARE = 0.1;

enum { FEW_ROUNDS = 5, STATES_AT_A_TIME = 4096 };

/* The rounds at one end of the window, counted from that end. */
typedef struct edge {
    rs_rounds rounds;
    const rs_round_visit *heavy; /* the visits of the rank that has the load elsewhere */
    double excess;               /* that load, in nanoseconds a visit */
    double variance;             /* of a visit */
} edge;

static const rs_round_visit *visit_at(const edge *self, const rs_round_visit *own, size_t step)
{
    return own + (self->rounds.sampling == RS_SAMPLE_END ? self->rounds.count - 1 - step : step);
}

/* From one round to the next, and without the greatest change, so that the load and its handover add nothing. */
static double variance_of(const rs_rounds *rounds)
{
    double all = 0;
    double most = 0;
    for (size_t round = 1; round < rounds->count; round++) {
        double squares = 0;
        for (size_t visit = round; visit < rounds->ranks.count * rounds->count; visit += rounds->count)
            squares += pow(rounds->visits[visit].excess - rounds->visits[visit - 1].excess, 2);
        all += squares;
        most = RS_MAX(most, squares);
    }
    size_t left_out = rounds->count > FEW_ROUNDS;
    return (left_out ? all - most : all) / 2 / (double)((rounds->ranks.count - 1) * (rounds->count - 1 - left_out));
}

/* A delay of another rank is no handover: the heavy one's visits must get shorter too. */
static bool is_relieved(const edge *self, size_t steps)
{
    size_t rest = self->rounds.count - steps;
    double drop = 0;
    for (size_t step = 0; step < self->rounds.count; step++)
        drop += visit_at(self, self->heavy, step)->length / (step < steps ? -(double)steps : (double)rest);
    return rest == 0 ? !self->rounds.whole : drop > self->excess / 2;
}

/* The logarithm of how much likelier the outermost rounds are with the load on that rank, for as many of them as make
 * it likeliest. It is 0 if what that rank has there is not the same load. */
static double fit_of(const edge *self, const rs_round_visit *own)
{
    double lead = 0;
    double most = 0;
    size_t steps = 0;
    for (size_t step = 0; step < self->rounds.count; step++) {
        lead += visit_at(self, own, step)->length - visit_at(self, self->heavy, step)->length;
        steps = lead > most ? step + 1 : steps;
        most = RS_MAX(most, lead);
    }
    double load = self->excess * (double)steps;
    double leeway = LIKE_DEVIATIONS * sqrt(2 * self->variance * (double)steps);
    bool alike = steps > 0 && most + leeway > load / LIKE_FACTOR && most - leeway < load * LIKE_FACTOR;
    return alike && is_relieved(self, steps) ? self->excess * most / self->variance : 0;
}

/* RS_NONE unless another rank has the load at that end. */
static uint32_t holder_at(const rs_diagnosis *diagnosis, const rs_load *load, rs_sampling end, double excess)
{
    edge self = {rs_rounds_sample(diagnosis, end, load->region, load->suspects, load->suspect_count)};
    self.heavy = rs_rounds_of_rank(&self.rounds, load->suspects->rank);
    uint32_t holder = RS_NONE;
    if (self.heavy) {
        size_t ranks = self.rounds.ranks.count;
        self.excess = excess * self.rounds.mean_total / (double)self.rounds.count / (1 + excess / (double)ranks);
        self.variance = RS_MAX(variance_of(&self.rounds), 1);
        double best = log((double)(ranks - 1) / RS_FALSE_ALARMS);
        for (size_t place = 0; place < ranks; place++) {
            double fit = fit_of(&self, self.rounds.visits + place * self.rounds.count);
            holder = fit > best ? self.rounds.ranks.items[place] : holder;
            best = RS_MAX(best, fit);
        }
    }
    rs_rounds_release(&self.rounds);
    return holder;
}

/* Sets the ends of the two spells where the earlier rank's total is furthest ahead of the later one's. */
static void date_handover(const rs_diagnosis *diagnosis, uint32_t region, rs_holder pair[2])
{
    rs_window rest[2] = {diagnosis->job->window, diagnosis->job->window};
    rs_round_visits visits[2] = {0};
    double lead = 0;
    double most = -INFINITY;
    bool ahead = false;
    for (rs_time reached = INT64_MIN; rest[0].from > reached;) {
        reached = rest[0].from;
        for (size_t side = 0; side < 2; side++) {
            visits[side].count = 0;
            rs_round_visits_read(&visits[side], diagnosis, pair[side].rank, region, rest[side], STATES_AT_A_TIME);
        }
        for (size_t round = 0; round < RS_MIN(visits[0].count, visits[1].count); round++) {
            const rs_round_visit *earlier = &visits[0].items[round];
            const rs_round_visit *later = &visits[1].items[round];
            pair[1].time.from = ahead ? later->time.from : pair[1].time.from;
            lead += earlier->length - later->length;
            ahead = lead > most;
            pair[0].time.to = ahead ? earlier->time.to : pair[0].time.to;
            most = RS_MAX(most, lead);
            rest[0].from = earlier->time.to;
            rest[1].from = later->time.to;
        }
    }
    RS_ARRAY_RELEASE(visits[0]);
    RS_ARRAY_RELEASE(visits[1]);
}

static bool is_mainly_on_one_rank(const rs_load *load)
{
    const rs_suspect *first = load->suspects;
    bool seems_steady = rs_load_is_steadily_heavy(load, first->rank, first);
    for (size_t index = 1; index < load->suspect_count && !seems_steady; index++)
        if (first[index].costs[RS_MANNER_UNEVEN].total > MINOR_SHARE * first->costs[RS_MANNER_UNEVEN].total)
            return false;
    return load->times[first->rank] - load->usual > load->least_excess &&
           rs_suspect_cost(first).total >= load->least_cost;
}

rs_handover rs_handover_of(const rs_diagnosis *diagnosis, const rs_load *load)
{
    if (load->region == RS_NONE || load->usual <= 0 || !is_mainly_on_one_rank(load))
        return (rs_handover){0};
    uint32_t heavy = load->suspects->rank;
    rs_handover found = {.excess = load->times[heavy] / load->usual - 1};
    uint32_t ranks[RS_MOST_HOLDERS] = {holder_at(diagnosis, load, RS_SAMPLE_START, found.excess), heavy,
                                       holder_at(diagnosis, load, RS_SAMPLE_END, found.excess)};
    if (ranks[0] == RS_NONE && ranks[2] == RS_NONE)
        return (rs_handover){0};
    found.chief = ranks[0] != RS_NONE;
    for (size_t index = 0; index < RS_MOST_HOLDERS; index++)
        if (ranks[index] != RS_NONE)
            found.holders[found.count++] = (rs_holder){ranks[index], diagnosis->job->window};
    for (size_t index = 1; index < found.count; index++)
        date_handover(diagnosis, load->region, &found.holders[index - 1]);
    /* The total shows only the part of the load that the rank has while it holds it. */
    rs_window window = diagnosis->job->window;
    rs_window held = found.holders[found.chief].time;
    double share = (double)RS_MAX(held.to - held.from, 1) / (double)(window.to - window.from);
    found.excess /= rs_index_summary(diagnosis->job->index)->rank_count == 2 ? RS_MAX(2 * share - 1, share / 2) : share;
    return found;
}
