#include "audio/culprits.h"

#include <math.h>

/* Neighbours are adjacent, or within this share of all the ranks. */
static const double NEIGHBOURHOOD = 1.0 / 64;

/* What is less than this share of the worst is the noise of any run. */
static const double FAINTEST = 0.04;

typedef struct spot {
    uint32_t rank;  /* its worst */
    uint32_t first; /* positions */
    uint32_t last;
    double peak;
    double amount;
} spot;

enum { SUSPECT_LIMIT = RS_SUSPECT_GROUPS * RS_SUSPECTS_A_GROUP };

static double amount_of(const rs_suspect *suspect)
{
    return suspect->amounts[RS_EARLIER] + suspect->amounts[RS_LATER];
}

/* In a full group a newcomer takes the place of the least, if it is more. */
void rs_suspects_blame(rs_suspects *suspects, uint32_t row, uint32_t rank, rs_half half, double amount)
{
    rs_suspect *group = suspects->groups[row % RS_SUSPECT_GROUPS];
    rs_suspect *least = group;
    for (rs_suspect *suspect = group; suspect < group + RS_SUSPECTS_A_GROUP; suspect++) {
        if (suspect->rank == rank) {
            suspect->amounts[half] += amount;
            return;
        }
        if (amount_of(suspect) < amount_of(least))
            least = suspect;
    }
    if (amount > amount_of(least)) {
        *least = (rs_suspect){rank};
        least->amounts[half] = amount;
    }
}

static int compare_positions(const void *left, const void *right)
{
    return RS_COMPARE(((const spot *)left)->first, ((const spot *)right)->first);
}

static int compare_amounts(const void *left, const void *right)
{
    const spot *one = left;
    const spot *other = right;
    return one->amount != other->amount ? RS_COMPARE(other->amount, one->amount) : compare_positions(left, right);
}

/* A spot for each suspect that stands out from the noise, in order of position. */
static size_t list_spots(const rs_suspects *suspects, const rs_rank_set *ranks, spot *spots)
{
    const rs_suspect *all = (const rs_suspect *)suspects->groups;
    double worst = 0;
    for (size_t index = 0; index < SUSPECT_LIMIT; index++)
        worst = fmax(worst, amount_of(&all[index]));
    size_t count = 0;
    for (size_t index = 0; index < SUSPECT_LIMIT; index++) {
        double amount = amount_of(&all[index]);
        uint32_t position = amount > FAINTEST * worst ? rs_rank_set_position(ranks, all[index].rank) : RS_NONE;
        if (position != RS_NONE)
            spots[count++] = (spot){all[index].rank, position, position, amount, amount};
    }
    qsort(spots, count, sizeof *spots, compare_positions);
    return count;
}

static size_t join_neighbours(spot *spots, size_t count, double reach)
{
    size_t joined = 0;
    for (size_t index = 0; index < count; index++) {
        spot next = spots[index];
        if (joined == 0 || next.first - spots[joined - 1].last > reach) {
            spots[joined++] = next;
            continue;
        }
        spot *run = &spots[joined - 1];
        run->rank = next.peak > run->peak ? next.rank : run->rank;
        run->peak = fmax(run->peak, next.peak);
        run->amount += next.amount;
        run->last = next.last;
    }
    return joined;
}

void rs_suspects_gather(const rs_suspects *suspects, const rs_rank_set *ranks, const rs_rank_set *chosen,
                        rs_zone zones[RS_ZONES])
{
    spot spots[SUSPECT_LIMIT];
    size_t count = list_spots(suspects, ranks, spots);
    count = join_neighbours(spots, count, fmax(NEIGHBOURHOOD * ranks->count, 1));
    qsort(spots, count, sizeof *spots, compare_amounts);
    double total = 0;
    for (size_t index = 0; index < count; index++)
        total += spots[index].amount;
    for (size_t index = 0; index < RS_ZONES; index++)
        zones[index] =
            index < count ? rs_zone_of_rank(chosen, spots[index].rank, spots[index].amount / total) : (rs_zone){0};
}

double rs_suspects_travel(const rs_suspects *suspects)
{
    const rs_suspect *all = (const rs_suspect *)suspects->groups;
    double totals[RS_HALVES] = {0};
    double common = 0;
    for (size_t index = 0; index < SUSPECT_LIMIT; index++) {
        const double *amounts = all[index].amounts;
        totals[RS_EARLIER] += amounts[RS_EARLIER];
        totals[RS_LATER] += amounts[RS_LATER];
        common += sqrt(amounts[RS_EARLIER] * amounts[RS_LATER]);
    }
    /* Waiting in one half alone says nothing of travel, and gives 0. */
    double total = totals[RS_EARLIER] + totals[RS_LATER];
    return total > 0 ? fmax(2 * (sqrt(totals[RS_EARLIER] * totals[RS_LATER]) - common) / total, 0) : 0;
}
