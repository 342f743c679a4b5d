#include "reduce/findings/noise.h"

#include <math.h>

enum { SAMPLED_RANKS = 16, SAMPLED_STATES = 8192, FEWEST_STATES = 5, MOST_PLACED_ROUNDS = 128, LONGEST_RHYTHM = 8 };

static const double RHYTHM_CORRELATION = 0.7;

typedef struct variation {
    double count;
    double mean;
    double squares; /* of the differences from the mean */
} variation;

static variation sample_rank(const rs_diagnosis *diagnosis, uint32_t rank, uint32_t region)
{
    variation found = {0};
    rs_round_visits visits = {0};
    rs_round_visits_read(&visits, diagnosis, rank, region, diagnosis->job->window, SAMPLED_STATES);
    for (size_t index = 0; index < visits.count; index++) {
        double length = visits.items[index].length;
        double step = length - found.mean;
        found.mean += step / ++found.count;
        found.squares += step * (length - found.mean);
    }
    RS_ARRAY_RELEASE(visits);
    return found;
}

/* The number of standard deviations that one of so many normal values exceeds that seldom. */
static double rare_deviation(uint32_t count)
{
    double deviation = 0;
    while (count * erfc(deviation / M_SQRT2) / 2 > RS_FALSE_ALARMS)
        deviation += 1.0 / 64;
    return deviation;
}

double rs_excess_by_chance(const rs_diagnosis *diagnosis, uint32_t region, uint32_t heaviest_rank, double usual)
{
    uint32_t rank_count = rs_index_summary(diagnosis->job->index)->rank_count;
    variation own = sample_rank(diagnosis, heaviest_rank, region);
    if (own.count < FEWEST_STATES || own.mean <= 0 || usual <= 0)
        return INFINITY;
    double squares = 0;
    double freedom = 0;
    for (uint32_t rank = 0; rank < rank_count; rank += (rank_count + SAMPLED_RANKS - 1) / SAMPLED_RANKS) {
        variation other = sample_rank(diagnosis, rank, region);
        squares += other.squares;
        freedom += RS_MAX(other.count - 1, 0);
    }
    if (freedom < FEWEST_STATES)
        return INFINITY;
    /* A rank whose total is high because of a few long visits varies more than the others. */
    double own_variance = own.squares / (own.count - 1);
    double variance = own_variance > 3 * squares / freedom ? own_variance : squares / freedom;
    double deviation = rare_deviation(rank_count);
    /* Student's correction for a variance that is itself an estimate, and the uncertainty of the median. */
    deviation *= (1 + (deviation * deviation + 1) / (4 * freedom)) * sqrt(1 + 2.0 / rank_count);
    return deviation * sqrt(variance / (usual * own.mean));
}

/* Fisher's method: by chance, the negative logarithms of the visits' places sum to a gamma variate. */
bool rs_stands_high(const rs_rounds *rounds, uint32_t rank, uint32_t rank_count)
{
    const rs_round_visit *own = rs_rounds_of_rank(rounds, rank);
    if (!own || rounds->count > MOST_PLACED_ROUNDS)
        return false;
    size_t all = rounds->ranks.count * rounds->count;
    double sum = 0;
    for (size_t round = 0; round < rounds->count; round++) {
        size_t place = 0;
        for (size_t other = 0; other < all; other++)
            place += rounds->visits[other].excess >= own[round].excess;
        sum -= log(((double)place - 0.5) / (double)all);
    }
    double by_chance = 0;
    double logarithm = -sum;
    for (size_t term = 1; term <= rounds->count; term++) {
        by_chance += exp(logarithm);
        logarithm += log(sum / (double)term);
    }
    return by_chance * rank_count < RS_FALSE_ALARMS;
}

bool rs_has_rhythm(const rs_rounds *rounds)
{
    for (size_t lag = 1; lag <= LONGEST_RHYTHM; lag++) {
        double products = 0;
        double squares = 0;
        for (size_t rank = 0; rank < rounds->ranks.count; rank++) {
            const rs_round_visit *own = rounds->visits + rank * rounds->count;
            double mean = 0;
            for (size_t round = 0; round < rounds->count; round++)
                mean += own[round].excess / (double)rounds->count;
            for (size_t round = lag; round < rounds->count; round++) {
                products += (own[round].excess - mean) * (own[round - lag].excess - mean);
                squares += (own[round].excess - mean) * (own[round].excess - mean);
            }
        }
        if (products > RHYTHM_CORRELATION * squares)
            return true;
    }
    return false;
}
