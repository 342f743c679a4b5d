#include "reduce/findings/trail.h"

#include <math.h>

#include "base/map.h"

/* How sharply the slow rank stands out of the noise, and for how many rounds it stays the slow one. */
static const double CONTRASTS[] = {0.15, 0.35, 0.8, 2, 6};
static const double SPELL_LENGTHS[] = {1, 3, 10, 50};
/* Of the moves of a load that travels, as a front does through a divided domain: these go to any rank. */
static const double STRAY_SHARE = 0.02;

/* Standard deviations by which the rounds must fit better in their own order than shuffled. */
static const double ORDER_DEVIATIONS = 3;

/* Among so few ranks, short spells say little of the next round unless they keep a beat. */
enum { FEW_RANKS = 4, LONGEST_BEAT = 6 };
enum { SHUFFLES = 24 };

typedef struct habit {
    double leaving; /* the probability of a move, where there can be one */
    int direction;  /* to the next rank, to the one before, or 0 for any */
    size_t beat;    /* there can be one before every so many rounds, */
    size_t phase;   /* beginning with this one */
} habit;

typedef RS_ARRAY(habit) habits;

typedef struct chain {
    size_t ranks;
    size_t rounds;
    double *weights; /* by round and rank: how well the round fits that rank's being slow. A round's mean is 1 */
    double contrast;
    habit habit;
} chain;

typedef struct placed {
    double excess;
    size_t cell;
} placed;

static int by_excess(const void *left, const void *right)
{
    return RS_COMPARE(((const placed *)left)->excess, ((const placed *)right)->excess);
}

/* The odds of a visit's place among all visits. Places make the test hold for noise of any shape. */
static double *odds_of(const rs_rounds *rounds)
{
    size_t count = rounds->ranks.count * rounds->count;
    placed *order = RS_NEW(placed, count);
    for (size_t visit = 0; visit < count; visit++)
        order[visit] =
            (placed){rounds->visits[visit].excess, visit % rounds->count * rounds->ranks.count + visit / rounds->count};
    qsort(order, count, sizeof *order, by_excess);
    double *odds = RS_NEW(double, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].excess == order[first].excess)
            end++;
        double place = (double)(first + end) / 2;
        for (size_t tied = first; tied < end; tied++)
            odds[order[tied].cell] = place / ((double)count - place);
    }
    free(order);
    return odds;
}

/* Scales the row to that sum, and returns the sum that it had. */
static double scale_row(double *row, size_t count, double wanted)
{
    double sum = 0;
    for (size_t rank = 0; rank < count; rank++)
        sum += row[rank];
    for (size_t rank = 0; rank < count; rank++)
        row[rank] *= wanted / sum;
    return sum;
}

static void weigh(chain *self, const double *odds)
{
    for (size_t cell = 0; cell < self->ranks * self->rounds; cell++)
        self->weights[cell] = pow(odds[cell], self->contrast);
    for (size_t round = 0; round < self->rounds; round++)
        scale_row(self->weights + round * self->ranks, self->ranks, (double)self->ranks);
}

static habits habits_of(size_t ranks)
{
    habits all = {0};
    for (int direction = -1; direction <= 1; direction++) {
        for (size_t length = 0; length < RS_COUNT(SPELL_LENGTHS); length++)
            RS_ARRAY_PUSH(all, (habit){1 / SPELL_LENGTHS[length], direction, 1, 0});
        for (size_t beat = 2; beat <= LONGEST_BEAT && direction != 0 && ranks <= FEW_RANKS; beat++)
            for (size_t phase = 0; phase < beat; phase++)
                RS_ARRAY_PUSH(all, (habit){1, direction, beat, phase});
    }
    return all;
}

static void advance(const chain *self, size_t to_step, const double *belief, double *next)
{
    habit own = self->habit;
    double leaving = to_step % own.beat == own.phase ? own.leaving : 0;
    double strays = leaving * (own.direction ? STRAY_SHARE : 1);
    size_t source = own.direction > 0 ? self->ranks - 1 : 1;
    for (size_t rank = 0; rank < self->ranks; rank++) {
        next[rank] = (1 - leaving) * belief[rank] + (leaving - strays) * belief[source] + strays / (double)self->ranks;
        source = source + 1 < self->ranks ? source + 1 : 0;
    }
}

/* The logarithm of how much likelier the rounds are, in that order, under the chain than by chance. If `foreseen` is
 * given, each of its rows is multiplied by what the rounds before it tell. */
static double follow(const chain *self, const size_t *order, double *foreseen)
{
    double *belief = RS_NEW(double, 2 * self->ranks);
    double *expected = belief + self->ranks;
    for (size_t rank = 0; rank < self->ranks; rank++)
        expected[rank] = 1 / (double)self->ranks;
    double fit = 0;
    for (size_t step = 0; step < self->rounds; step++) {
        size_t row = order[step] * self->ranks;
        for (size_t rank = 0; rank < self->ranks; rank++) {
            belief[rank] = expected[rank] * self->weights[row + rank];
            if (foreseen)
                foreseen[row + rank] *= expected[rank];
        }
        fit += log(scale_row(belief, self->ranks, 1));
        advance(self, step + 1, belief, expected);
    }
    free(belief);
    return fit;
}

/* Makes `self` the chain that fits best, and returns the logarithm of the mean likelihood ratio of all. By chance that
 * ratio has a mean of 1, so it reaches n in at most one run of n. */
static double choose(chain *self, const double *odds, const size_t *order)
{
    chain tried = *self;
    double best = -INFINITY;
    double sum = 0; /* of the ratios, over the best one */
    habits all = habits_of(self->ranks);
    for (size_t contrast = 0; contrast < RS_COUNT(CONTRASTS); contrast++) {
        tried.contrast = CONTRASTS[contrast];
        weigh(&tried, odds);
        for (size_t index = 0; index < all.count; index++) {
            tried.habit = all.items[index];
            double fit = follow(&tried, order, NULL);
            if (fit > best) {
                sum *= exp(best - fit);
                best = fit;
                *self = tried;
            }
            sum += exp(fit - best);
        }
    }
    weigh(self, odds);
    size_t chains = all.count * RS_COUNT(CONTRASTS);
    RS_ARRAY_RELEASE(all);
    return best + log(sum / (double)chains);
}

static size_t *rounds_in_order(size_t count, bool backwards)
{
    size_t *order = RS_NEW(size_t, count);
    for (size_t step = 0; step < count; step++)
        order[step] = backwards ? count - 1 - step : step;
    return order;
}

/* Ranks that are always slow fit a chain too, but as well with the rounds in any order. */
static bool order_matters(const chain *self)
{
    size_t *order = rounds_in_order(self->rounds, false);
    double fit = follow(self, order, NULL);
    double sum = 0;
    double squares = 0;
    uint64_t draw = 1;
    for (int shuffle = 0; shuffle < SHUFFLES; shuffle++) {
        for (size_t left = self->rounds; left > 1; left--) {
            draw = rs_hash_mix(draw, left);
            size_t *drawn = &order[draw % left];
            size_t round = *drawn;
            *drawn = order[left - 1];
            order[left - 1] = round;
        }
        double loss = fit - follow(self, order, NULL);
        sum += loss;
        squares += loss * loss;
    }
    free(order);
    double mean = sum / SHUFFLES;
    return mean > 1 && mean > ORDER_DEVIATIONS * sqrt(RS_MAX(squares / SHUFFLES - mean * mean, 0));
}

static rs_trail trail_of(chain self, const size_t *order)
{
    size_t cells = self.ranks * self.rounds;
    rs_trail trail = {RS_NEW(double, cells), RS_NEW(double, cells)};
    for (size_t cell = 0; cell < cells; cell++)
        trail.foreseen[cell] = 1;
    follow(&self, order, trail.foreseen);
    size_t *backwards = rounds_in_order(self.rounds, true);
    self.habit.direction = -self.habit.direction;
    self.habit.phase = (self.rounds + self.habit.beat - self.habit.phase) % self.habit.beat;
    follow(&self, backwards, trail.foreseen);
    free(backwards);
    for (size_t cell = 0; cell < cells; cell++)
        trail.slow[cell] = trail.foreseen[cell] * self.weights[cell];
    for (size_t row = 0; row < cells; row += self.ranks) {
        scale_row(trail.foreseen + row, self.ranks, 1);
        scale_row(trail.slow + row, self.ranks, 1);
    }
    return trail;
}

bool rs_trail_find(rs_trail *trail, const rs_rounds *rounds)
{
    chain best = {rounds->ranks.count, rounds->count, RS_NEW(double, rounds->ranks.count * rounds->count)};
    double *odds = odds_of(rounds);
    size_t *order = rounds_in_order(rounds->count, false);
    bool found = choose(&best, odds, order) > -log(RS_FALSE_ALARMS) && order_matters(&best);
    *trail = found ? trail_of(best, order) : (rs_trail){0};
    free(order);
    free(odds);
    free(best.weights);
    return found;
}

void rs_trail_release(rs_trail *trail)
{
    free(trail->slow);
    free(trail->foreseen);
    *trail = (rs_trail){0};
}
