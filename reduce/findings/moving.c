#include "reduce/findings/moving.h"

#include "reduce/findings/handover.h"
#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"

/* Of all rank time. Every machine has some noise, so what moves must cost this much to be worth a word, unless
 * it is known to drift. */
static const double MOVING_SHARE = 0.03;

/* Of the uneven cost: with more, it is one rank's doing. */
static const double SOLE_SHARE = 0.9;

/* A delay costs each rank its own length at most. Where the waiting is this many times that, it is the order of the
 * work that keeps it up, as in a ring that passes a token. */
static const double FAR_MORE = 1.5;

static const double MOST_OF_THE_TIME = 0.85;

enum { NAMED_SPELLS = 3 };

static bool is_uneven(const rs_suspect *suspect)
{
    return suspect->costs[RS_MANNER_UNEVEN].total > 0;
}

static int by_start(const void *left, const void *right)
{
    const rs_suspect *one = *(const rs_suspect *const *)left;
    const rs_suspect *other = *(const rs_suspect *const *)right;
    rs_time start = one->longest.time.from;
    return start != other->longest.time.from ? RS_COMPARE(start, other->longest.time.from)
                                             : RS_COMPARE(one->rank, other->rank);
}

/* The earliest of the costly spells. Returns how many. */
static size_t choose_spells(const rs_load *load, size_t rank_count, rs_holder spells[NAMED_SPELLS])
{
    RS_ARRAY(const rs_suspect *) slow = {0};
    double costliest = 0;
    const rs_suspect *end = load->suspects + load->suspect_count;
    for (const rs_suspect *suspect = load->suspects; suspect < end; suspect++)
        costliest = is_uneven(suspect) ? RS_MAX(costliest, suspect->longest.cost) : costliest;
    for (double least = costliest / 2; slow.count < RS_MIN(rank_count, NAMED_SPELLS) && least > 0; least /= 2) {
        slow.count = 0;
        for (const rs_suspect *suspect = load->suspects; suspect < end; suspect++)
            if (is_uneven(suspect) && suspect->longest.cost >= least)
                RS_ARRAY_PUSH(slow, suspect);
    }
    RS_ARRAY_SORT(slow, by_start);
    size_t count = RS_MIN(slow.count, NAMED_SPELLS);
    for (size_t index = 0; index < count; index++)
        spells[index] = (rs_holder){slow.items[index]->rank, slow.items[index]->longest.time};
    RS_ARRAY_RELEASE(slow);
    return count;
}

/* "...: rank 8 from 0 s to 4.8 ms, rank 9 from 4.8 ms to 9.6 ms, and so on among 9 ranks" */
static void tell_spells(rs_diagnosis *diagnosis, const rs_load *load, rs_finding *finding, const char *longer,
                        const rs_holder *spells, size_t count)
{
    const char *list = "";
    double told = 0;
    for (size_t index = 0; index < count; index++) {
        rs_window time = spells[index].time;
        list = RS_WORDS(diagnosis, "%s%srank %u from %s to %s", list, index ? ", " : "", spells[index].rank,
                        rs_label_time(time.from).text, rs_label_time(time.to).text);
        told += (double)(time.to - time.from);
        finding->show = index ? rs_window_hull(finding->show, time) : time;
    }
    if (finding->ranks.count > count)
        list = RS_WORDS(diagnosis, "%s, and so on among %s ranks", list, rs_label_count(finding->ranks.count).text);
    else if (told < MOST_OF_THE_TIME * (double)(finding->time.to - finding->time.from))
        list = RS_WORDS(diagnosis, "%s, and at other times", list);
    finding->title = "Moving imbalance";
    finding->text =
        RS_WORDS(diagnosis, "The slow rank changes, and computes %s its peers %s: %s. The others wait %s.", longer,
                 rs_words_place(diagnosis, load->region), list, rs_words_cost(diagnosis, finding->cost, ""));
    finding->show = rs_with_margin(diagnosis, finding->show, 1.0 / NAMED_SPELLS);
    finding->advice = "Rebalance as the run goes, or synchronise less often. If the work is equal, pin the ranks and "
                      "look for other load. `reduce causes --by time` says who is slow when.";
}

static void add_uneven(rs_diagnosis *diagnosis, const rs_load *load, rs_pool *pool, const char *longer)
{
    rs_finding finding = rs_pool_finding(diagnosis, pool, RS_FINDING_MOVING_IMBALANCE, rs_load_region(diagnosis, load));
    const char *place = rs_words_place(diagnosis, load->region);
    if (pool->shares.items[0].cost >= SOLE_SHARE * finding.cost && !load->moves)
        finding.ranks.count = 1;
    finding.remedy = rs_remedy_balance(finding.ranks, load->to_balance);
    if (finding.ranks.count == 1 || !load->moves) {
        finding.kind = RS_FINDING_LOAD_IMBALANCE;
        finding.title = "Load imbalance at times";
        finding.text = RS_WORDS(diagnosis, "%s at times compute%s %s others %s. %s",
                                rs_words_ranks(diagnosis, finding.ranks, true), rs_words_agree(finding.ranks, "s", ""),
                                longer, place, rs_words_waiting(diagnosis, &finding));
        finding.advice = "See what is different then. `reduce causes --by time` says when.";
    } else if (load->random) {
        finding.title = "Moving imbalance";
        finding.text =
            RS_WORDS(diagnosis, "The slow rank changes at random, and computes %s its peers %s. The others wait %s.",
                     longer, place, rs_words_cost(diagnosis, finding.cost, ""));
        finding.advice = "No round foretells the next, so no fixed shares would help. Synchronise less often, or hand "
                         "out work on demand. If the work is equal, pin the ranks and look for other load.";
    } else {
        rs_holder spells[NAMED_SPELLS];
        tell_spells(diagnosis, load, &finding, longer, spells, choose_spells(load, finding.ranks.count, spells));
    }
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

void rs_find_uneven(rs_diagnosis *diagnosis, const rs_load *load)
{
    rs_pool pool = {0};
    double spent = 0;
    double delay = 0;
    for (const rs_suspect *suspect = load->suspects; suspect < load->suspects + load->suspect_count; suspect++) {
        if (!is_uneven(suspect))
            continue;
        rs_pool_add(&pool, suspect->rank, &suspect->costs[RS_MANNER_UNEVEN]);
        spent += suspect->spent;
        delay += suspect->delay;
    }
    bool counts = spent > 0 && pool.cost.total > (load->drifts ? 0 : MOVING_SHARE * diagnosis->rank_time);
    if (counts && !load->drifts && pool.cost.total > FAR_MORE * delay * diagnosis->job->ranks->count)
        for (rs_suspect *suspect = load->suspects; suspect < load->suspects + load->suspect_count; suspect++)
            rs_cost_move(&suspect->costs[RS_MANNER_ALONE], &suspect->costs[RS_MANNER_UNEVEN], 1);
    else if (counts)
        add_uneven(diagnosis, load, &pool, rs_words_longer(diagnosis, spent, spent - delay));
    rs_pool_release(&pool);
}

/* Takes as much of the holder's costs as it causes at that rate in its spell. */
static void take_holder(rs_pool *pool, const rs_load *load, rs_holder holder, double rate)
{
    for (rs_suspect *suspect = load->suspects; suspect < load->suspects + load->suspect_count; suspect++) {
        double total = suspect->rank == holder.rank ? rs_suspect_cost(suspect).total : 0;
        rs_cost taken = {0};
        for (rs_manner manner = 0; manner < RS_MANNERS && total > 0; manner++)
            rs_cost_move(&taken, &suspect->costs[manner],
                         RS_MIN(rate * (double)(holder.time.to - holder.time.from) / total, 1));
        rs_pool_add(pool, holder.rank, &taken);
    }
}

void rs_find_handover(rs_diagnosis *diagnosis, rs_load *load)
{
    rs_handover handover = rs_handover_of(diagnosis, load);
    if (handover.count == 0)
        return;
    rs_holder chief = handover.holders[handover.chief];
    double rate = rs_suspect_cost(load->suspects).total / (double)RS_MAX(chief.time.to - chief.time.from, 1);
    uint32_t *ranks = RS_ARENA_NEW(&diagnosis->arena, uint32_t, handover.count);
    size_t count = 0;
    ranks[count++] = chief.rank;
    rs_pool pool = {0};
    for (const rs_holder *holder = handover.holders; holder < handover.holders + handover.count; holder++) {
        take_holder(&pool, load, *holder, rate);
        if (holder->rank != chief.rank && holder->rank != ranks[count - 1])
            ranks[count++] = holder->rank;
        load->times[holder->rank] = load->usual;
    }
    rs_finding finding = rs_pool_finding(diagnosis, &pool, RS_FINDING_MOVING_IMBALANCE, load->region);
    finding.ranks = (rs_rank_list){count, ranks};
    finding.remedy = rs_remedy_balance(finding.ranks, load->to_balance);
    tell_spells(diagnosis, load, &finding, rs_words_longer(diagnosis, 1 + handover.excess, 1), handover.holders,
                handover.count);
    RS_ARRAY_PUSH(diagnosis->findings, finding);
    rs_pool_release(&pool);
    load->drifts = false;
}
