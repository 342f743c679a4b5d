/* Findings about waiting that no imbalance explains: ranks that work in turn, and ranks held up in MPI or the tracer.
 */
#include <string.h>

#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"

/* Of all rank time. */
static const double TURNS_SHARE = 0.03;
static const double HELD_UP_SHARE = 0.05;
static const double TRACER_SHARE = 0.01;

/* Of a cost: with more passed on from rank to rank it is a chain, and with more on one rank it is that rank's. */
static const double CHAIN_SHARE = 0.5;
static const double SOLE_SHARE = 0.75;
static const double GOOD_PART = 0.35;

/* Two totals are much the same if the smaller is this share of the larger. */
static const double NEAR_SHARE = 0.8;

typedef struct gathered {
    rs_pool pool;
    uint32_t region; /* the costliest */
} gathered;

static rs_activity activity_of(const rs_diagnosis *diagnosis, uint32_t region)
{
    rs_activity activity =
        region == RS_NONE ? RS_ACTIVITY_GAP : rs_index_region(diagnosis->job->index, region).activity;
    return activity == RS_ACTIVITY_GAP ? RS_ACTIVITY_COMPUTING : activity;
}

/* Of computing, only what the waiting rank did not do too: the rest is imbalance. */
static gathered gather(const rs_diagnosis *diagnosis, rs_activity activity)
{
    gathered found = {.region = RS_NONE};
    double most = 0;
    double in_region = 0;
    const rs_suspect *suspects = diagnosis->evidence.suspects.items;
    for (size_t index = 0; index < diagnosis->evidence.suspects.count; index++) {
        const rs_suspect *suspect = &suspects[index];
        in_region = index > 0 && suspect[-1].region == suspect->region ? in_region : 0;
        if (activity_of(diagnosis, suspect->region) != activity)
            continue;
        rs_cost cost = activity == RS_ACTIVITY_COMPUTING ? suspect->costs[RS_MANNER_ALONE] : rs_suspect_cost(suspect);
        rs_pool_add(&found.pool, suspect->rank, &cost);
        in_region += cost.total;
        if (in_region > most) {
            most = in_region;
            found.region = suspect->region;
        }
    }
    return found;
}

static rs_finding begin_finding(rs_diagnosis *diagnosis, gathered *found, rs_finding_kind kind)
{
    return rs_pool_finding(diagnosis, &found->pool, kind,
                           found->region == RS_NONE ? diagnosis->worst_minor_region : found->region);
}

/* `reason` follows "because". */
static void word_lateness(rs_diagnosis *diagnosis, rs_finding *finding, rs_wait_kind kind, const char *reason)
{
    static const struct {
        rs_finding_kind kind;
        const char *title;
        const char *verb;
        const char *advice;
    } kinds[RS_WAIT_KINDS] = {
        {RS_FINDING_LATE_SENDER, "Late sender", "send",
         "Send as soon as the data is ready, and let the receivers post MPI_Irecv and work until they need it."},
        {RS_FINDING_LATE_RECEIVER, "Late receiver", "receive",
         "Post the receives early with MPI_Irecv, or let the senders use MPI_Isend and work on."},
        {RS_FINDING_LATE_COLLECTIVE, "Late at collectives", "join",
         "Drop collectives that only keep ranks in step, or start them with nonblocking calls and work meanwhile."},
    };
    finding->kind = kinds[kind].kind;
    finding->title = kinds[kind].title;
    finding->advice = kinds[kind].advice;
    finding->remedy = rs_remedy_overlap(finding->ranks, kind);
    finding->text = RS_WORDS(
        diagnosis, "%s %s%s%s late, because %s %s. %s", rs_words_ranks(diagnosis, finding->ranks, true),
        kinds[kind].verb, rs_words_agree(finding->ranks, "s", ""), kind == RS_WAIT_COLLECTIVE ? " collectives" : "",
        rs_words_agree(finding->ranks, "it is", "they are"), reason, rs_words_waiting(diagnosis, finding));
}

/* The ranks that are late in that way for a good part of the cost, if that is one, or if they pass nothing on. Where
 * they work before a transfer and their partners after, mending their lateness lets the two overlap. */
static rs_rank_list late_ranks(rs_diagnosis *diagnosis, const rs_cost *cost, rs_wait_kind kind)
{
    rs_pool pool = {0};
    for (size_t index = 0; index < diagnosis->evidence.suspects.count; index++) {
        const rs_suspect *suspect = &diagnosis->evidence.suspects.items[index];
        if (activity_of(diagnosis, suspect->region) == RS_ACTIVITY_COMPUTING)
            rs_pool_add(&pool, suspect->rank, &(rs_cost){.total = suspect->costs[RS_MANNER_ALONE].by_kind[kind]});
    }
    rs_rank_list ranks = rs_pool_ranks(diagnosis, &pool);
    size_t one_way = 0;
    for (size_t index = 0; index < ranks.count; index++)
        one_way += rs_survey_is_one_way(&diagnosis->survey, ranks.items[index], kind);
    bool late = (ranks.count == 1 || one_way == ranks.count) && pool.cost.total >= GOOD_PART * cost->total;
    rs_pool_release(&pool);
    return late ? ranks : (rs_rank_list){0};
}

static bool are_near(double one, double other)
{
    return RS_MIN(one, other) >= NEAR_SHARE * RS_MAX(one, other);
}

/* Waiting is passed back to the first lap, so a ring's last rank is charged little. It shows by working and receiving
 * as the costliest does. */
static rs_rank_list ranks_in_turn(rs_diagnosis *diagnosis, rs_rank_list costly, uint32_t region)
{
    uint32_t rank_count = rs_index_summary(diagnosis->job->index)->rank_count;
    const rs_rank_totals *totals = diagnosis->survey.ranks;
    const rs_rank_totals *model = &totals[costly.items[0]];
    size_t place = rs_survey_place(&diagnosis->survey, region);
    bool *listed = RS_NEW(bool, rank_count);
    uint32_t *ranks = RS_ARENA_NEW(&diagnosis->arena, uint32_t, rank_count);
    size_t count = 0;
    for (; count < costly.count; count++) {
        ranks[count] = costly.items[count];
        listed[ranks[count]] = true;
    }
    for (uint32_t rank = 0; rank < rank_count && model->received > 0; rank++)
        if (!listed[rank] && are_near((double)totals[rank].in_region[place], (double)model->in_region[place]) &&
            are_near((double)totals[rank].received, (double)model->received))
            ranks[count++] = rank;
    free(listed);
    return (rs_rank_list){count, ranks};
}

static void add_turns(rs_diagnosis *diagnosis, gathered *found)
{
    rs_finding finding = begin_finding(diagnosis, found, RS_FINDING_SERIALISATION);
    const char *place = rs_words_place(diagnosis, found->region);
    const rs_cost *cost = &found->pool.cost;
    rs_wait_kind kind = cost->by_kind[RS_WAIT_LATE_RECEIVER] > cost->by_kind[RS_WAIT_LATE_SENDER]
                            ? RS_WAIT_LATE_RECEIVER
                            : RS_WAIT_LATE_SENDER;
    rs_rank_list late = late_ranks(diagnosis, cost, kind);
    if (late.count == 0 && found->pool.shares.items[0].cost >= SOLE_SHARE * finding.cost) {
        late = (rs_rank_list){1, finding.ranks.items};
        kind = rs_cost_main_kind(cost);
    }
    if (late.count > 0) {
        finding.ranks = late;
        word_lateness(diagnosis, &finding, kind, RS_WORDS(diagnosis, "still computing %s", place));
    } else {
        finding.title = "Ranks take turns";
        finding.ranks = ranks_in_turn(diagnosis, finding.ranks, found->region);
        finding.remedy = rs_remedy_overlap(finding.ranks, rs_cost_main_kind(cost));
        finding.text =
            RS_WORDS(diagnosis, "%s compute%s %s one after another, and not at the same time. Ranks wait %s.",
                     rs_words_ranks(diagnosis, finding.ranks, true), rs_words_agree(finding.ranks, "s", ""), place,
                     rs_words_cost(diagnosis, finding.cost, " for their turn"));
        finding.advice = "Send what the next rank needs before the rest of the work, or pass it on in smaller pieces, "
                         "so that the ranks overlap.";
    }
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

static void add_held_up(rs_diagnosis *diagnosis, gathered *found)
{
    if (rs_lacks_events(diagnosis))
        return;
    rs_finding finding = begin_finding(diagnosis, found, RS_FINDING_SERIALISATION);
    const rs_cost *cost = &found->pool.cost;
    const char *place = rs_words_place(diagnosis, found->region);
    if (cost->propagated >= CHAIN_SHARE * cost->total && rs_cost_main_kind(cost) != RS_WAIT_COLLECTIVE &&
        finding.ranks.count > 1) {
        finding.title = "Messages in a chain";
        finding.remedy = rs_remedy_overlap(finding.ranks, rs_cost_main_kind(cost));
        finding.text = RS_WORDS(diagnosis,
                                "Messages go one after another: each rank waits for one that is itself waiting, back "
                                "to a transfer %s. Ranks wait %s.",
                                place, rs_words_cost(diagnosis, finding.cost, " that way"));
        finding.advice = "Start all transfers at once, with MPI_Sendrecv, or with MPI_Irecv and MPI_Isend before any "
                         "wait.";
    } else {
        word_lateness(diagnosis, &finding, rs_cost_main_kind(cost), RS_WORDS(diagnosis, "still busy %s", place));
    }
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

static bool is_tracer_work(rs_region region)
{
    return region.activity == RS_ACTIVITY_TRACER;
}

static void add_tracer(rs_diagnosis *diagnosis, gathered *found)
{
    rs_finding finding = begin_finding(diagnosis, found, RS_FINDING_TRACER_OVERHEAD);
    finding.title = "Tracer overhead";
    finding.text = RS_WORDS(diagnosis, "The tracer holds up %s. %s", rs_words_ranks(diagnosis, finding.ranks, false),
                            rs_words_waiting(diagnosis, &finding));
    finding.advice = "This is not the program's doing. Trace fewer routines, or give the tracer larger buffers.";
    finding.remedy = rs_remedy_free(diagnosis, is_tracer_work, "Without the tracer's own work");
    if (found->region != RS_NONE &&
        strcmp(rs_index_region(diagnosis->job->index, found->region).group, RS_STATE_GROUP) == 0) {
        word_lateness(diagnosis, &finding, rs_cost_main_kind(&found->pool.cost),
                      RS_WORDS(diagnosis, "still in the state %s", rs_words_region(diagnosis, found->region)));
        finding.advice = "Shorten that state, or take it off the path that the others wait for.";
    }
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

bool rs_find_turns(rs_diagnosis *diagnosis, rs_error *error)
{
    const struct {
        rs_activity activity;
        double least_share;
        void (*add)(rs_diagnosis *diagnosis, gathered *found);
    } searches[] = {
        {RS_ACTIVITY_COMPUTING, TURNS_SHARE, add_turns},
        {RS_ACTIVITY_MPI, HELD_UP_SHARE, add_held_up},
        {RS_ACTIVITY_TRACER, TRACER_SHARE, add_tracer},
    };
    for (size_t index = 0; index < RS_COUNT(searches); index++) {
        gathered found = gather(diagnosis, searches[index].activity);
        if (found.pool.cost.total >= searches[index].least_share * diagnosis->rank_time)
            searches[index].add(diagnosis, &found);
        rs_pool_release(&found.pool);
    }
    return true;
}
