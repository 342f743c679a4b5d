/* Findings about transfers and collectives that stand still until a rank that computes calls MPI again. */
#include <string.h>

#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"

/* Of all rank time. Noise alone puts equal ranks out of step, so that must cost more to be worth a word. */
static const double OVERLOADED_SHARE = 0.03;
static const double OUT_OF_STEP_SHARE = 0.10;

/* With so many times the work of the rank that waits for it, a rank is overloaded and not just out of step. */
static const double MORE_WORK = 1.1;

enum { LONGEST_CHAIN = 16 };

/* Which stalls make one finding. */
typedef struct sort {
    bool in_collective;
    bool overloaded;
} sort;

/* One rank's stalls. */
typedef struct hold {
    double time;
    uint32_t by; /* the busy rank of the last */
} hold;

typedef struct gathered {
    rs_pool pool;
    hold *holds;      /* for each rank of the trace */
    double *in_call;  /* the cost for each call that stood still */
    double *in_work;  /* the cost for each region that the busy ranks were in */
    double busy_work; /* the totals of those ranks, and of the ones that wait, each times the stall's length */
    double waiter_work;
} gathered;

static double work_of(const rs_diagnosis *diagnosis, uint32_t location)
{
    const rs_rank_totals *totals = &diagnosis->survey.ranks[diagnosis->job->index->locations[location].rank];
    double work = 0;
    for (size_t place = 0; place < RS_COUNT(totals->in_region); place++)
        work += (double)totals->in_region[place];
    return work;
}

static bool is_overloaded(const rs_diagnosis *diagnosis, const rs_stall *stall)
{
    return work_of(diagnosis, stall->busy) > MORE_WORK * work_of(diagnosis, stall->waiter);
}

static bool belongs(const rs_diagnosis *diagnosis, const rs_stall *stall, sort wanted)
{
    const rs_reduction *job = diagnosis->job;
    return rs_rank_set_position(job->ranks, job->index->locations[stall->waiter].rank) != RS_NONE &&
           stall->in_collective == wanted.in_collective && is_overloaded(diagnosis, stall) == wanted.overloaded;
}

/* A member that is itself in MPI only hands a delay on. */
static bool is_for_work(const rs_diagnosis *diagnosis, const rs_stall *stall)
{
    return !stall->in_collective || rs_index_region(diagnosis->job->index, stall->work).activity != RS_ACTIVITY_MPI;
}

/* The stall that the busy location was last in itself, if that can explain this one; or null. */
static const rs_stall *stall_behind(const rs_stalls *stalls, const rs_stall *stall)
{
    rs_stall key = {.waiter = stall->busy, .time.from = stall->time.to};
    size_t low = RS_ARRAY_BELOW(*stalls, &key, rs_stall_order);
    const rs_stall *last = low > 0 ? &stalls->items[low - 1] : NULL;
    return last && last->waiter == stall->busy &&
                   2 * (last->time.to - last->time.from) >= stall->time.to - stall->time.from
               ? last
               : NULL;
}

/* A member that was held joins the next collective late. An overloaded rank at that chain's start is to blame. */
static void follow_chains(rs_diagnosis *diagnosis)
{
    const rs_stalls *stalls = &diagnosis->stalls;
    for (rs_stall *stall = stalls->items; stall < stalls->items + stalls->count; stall++) {
        const rs_stall *link = stall->in_collective ? stall : NULL;
        for (int length = 0; link && length < LONGEST_CHAIN; length++, link = stall_behind(stalls, link)) {
            rs_stall traced = *stall;
            traced.busy = link->busy;
            traced.work = link->work;
            if (is_overloaded(diagnosis, &traced) && is_for_work(diagnosis, &traced)) {
                *stall = traced;
                break;
            }
        }
    }
}

static void gather(gathered *found, const rs_diagnosis *diagnosis, const rs_stall *stall)
{
    double length = (double)(stall->time.to - stall->time.from - diagnosis->credited[stall - diagnosis->stalls.items]);
    rs_pool_add(&found->pool, diagnosis->job->index->locations[stall->busy].rank,
                &(rs_cost){length, .span = stall->time, .worst = stall->time, .worst_cost = length});
    hold *own = &found->holds[diagnosis->job->index->locations[stall->waiter].rank];
    *own = (hold){own->time + length, diagnosis->job->index->locations[stall->busy].rank};
    found->in_call[stall->call] += length;
    found->in_work[stall->work] += length;
    found->busy_work += length * work_of(diagnosis, stall->busy);
    found->waiter_work += length * work_of(diagnosis, stall->waiter);
}

/* Those who wait for a rank whose time in MPI is mostly these stalls wait for the rank that holds it. */
static void take_passed_on(gathered *found, rs_diagnosis *diagnosis)
{
    for (size_t index = 0; index < diagnosis->evidence.suspects.count; index++) {
        rs_suspect *suspect = &diagnosis->evidence.suspects.items[index];
        const hold *own = &found->holds[suspect->rank];
        if (suspect->region == RS_NONE || found->in_call[suspect->region] == 0 ||
            2 * own->time <= RS_MAX((double)diagnosis->survey.ranks[suspect->rank].in_mpi, 0))
            continue;
        rs_cost cost = rs_suspect_cost(suspect);
        rs_pool_add(&found->pool, own->by, &cost);
        memset(suspect->costs, 0, sizeof suspect->costs);
    }
}

/* What a finding has taken is no longer time in MPI itself. */
static void take_from_survey(rs_diagnosis *diagnosis, const rs_stall *stall, rs_time length)
{
    rs_survey *survey = &diagnosis->survey;
    survey->in_call[stall->call] = RS_MAX(survey->in_call[stall->call] - (double)length, 0);
    survey->ranks[diagnosis->job->index->locations[stall->waiter].rank].in_mpi -= length;
}

static uint32_t costliest(const rs_diagnosis *diagnosis, const double *costs)
{
    uint32_t region = 0;
    for (uint32_t other = 0; other < rs_index_summary(diagnosis->job->index)->region_count; other++)
        region = costs[other] > costs[region] ? other : region;
    return region;
}

/* Returns the sentence that says what stands still. */
static const char *word_transfers(rs_diagnosis *diagnosis, rs_finding *finding, bool overloaded)
{
    rs_rank_list ranks = finding->ranks;
    finding->title = overloaded ? "Load imbalance stalls transfers" : "Transfers stall";
    finding->advice =
        overloaded ? RS_WORDS(diagnosis,
                              "Give %s less work. Or call MPI_Testall now and then during that work, so that the "
                              "transfers go on.",
                              rs_words_agree(ranks, "it", "them"))
                   : "Call MPI_Testall now and then during that work, or turn on the MPI library's asynchronous "
                     "progress.";
    return RS_WORDS(diagnosis, "%s nonblocking transfers wait until %s MPI again.",
                    rs_words_agree(ranks, "Its", "Their"), rs_words_agree(ranks, "it calls", "they call"));
}

static const char *word_collectives(rs_diagnosis *diagnosis, rs_finding *finding, bool overloaded, uint32_t call)
{
    rs_rank_list ranks = finding->ranks;
    finding->title = overloaded ? "Load imbalance stalls collectives" : "Collectives stall";
    finding->advice = overloaded ? RS_WORDS(diagnosis, "Give %s less work. Or use the collective's nonblocking form.",
                                            rs_words_agree(ranks, "it", "them"))
                                 : "Start the collective with a nonblocking call, and work meanwhile.";
    return RS_WORDS(diagnosis, "The library holds others in %s until %s.", rs_words_region(diagnosis, call),
                    rs_words_agree(ranks, "it joins", "they join"));
}

static bool are_same_ranks(const rs_diagnosis *diagnosis, rs_rank_list one, rs_rank_list other)
{
    bool *in_one = RS_NEW(bool, rs_index_summary(diagnosis->job->index)->rank_count);
    for (size_t place = 0; place < one.count; place++)
        in_one[one.items[place]] = true;
    bool same = one.count == other.count;
    for (size_t place = 0; same && place < other.count; place++)
        same = in_one[other.items[place]];
    free(in_one);
    return same;
}

/* The finding that has named the same work of the same ranks already, or null. */
static rs_finding *same_imbalance(const rs_diagnosis *diagnosis, const rs_finding *stalled)
{
    for (size_t index = 0; index < diagnosis->findings.count; index++) {
        rs_finding *other = &diagnosis->findings.items[index];
        if (other->kind == RS_FINDING_LOAD_IMBALANCE && other->region == stalled->region &&
            are_same_ranks(diagnosis, other->ranks, stalled->ranks))
            return other;
    }
    return NULL;
}

static void add_to(rs_diagnosis *diagnosis, rs_finding *imbalance, const rs_finding *stalled, const char *effect)
{
    imbalance->cost += stalled->cost;
    imbalance->time = rs_window_hull(imbalance->time, stalled->time);
    imbalance->text = RS_WORDS(diagnosis, "%s %s That costs %s more, which pictures and tables show as time in MPI.",
                               imbalance->text, effect, rs_label_seconds(stalled->cost / RS_SECOND).text);
}

static void add_finding(rs_diagnosis *diagnosis, gathered *found, sort which)
{
    uint32_t region = costliest(diagnosis, found->in_work);
    rs_finding_kind late = which.in_collective ? RS_FINDING_LATE_COLLECTIVE : RS_FINDING_LATE_SENDER;
    rs_finding finding =
        rs_pool_finding(diagnosis, &found->pool, which.overloaded ? RS_FINDING_LOAD_IMBALANCE : late, region);
    rs_rank_list ranks = finding.ranks;
    const char *excess = "";
    if (which.overloaded) {
        finding.remedy = rs_remedy_balance(ranks, RS_NONE);
        excess = RS_WORDS(diagnosis, " %s %s partners, mostly",
                          rs_words_longer(diagnosis, found->busy_work, found->waiter_work),
                          rs_words_agree(ranks, "its", "their"));
    } else {
        finding.remedy = rs_remedy_overlap(ranks, which.in_collective ? RS_WAIT_COLLECTIVE : RS_WAIT_LATE_SENDER);
    }
    const char *effect = which.in_collective ? word_collectives(diagnosis, &finding, which.overloaded,
                                                                costliest(diagnosis, found->in_call))
                                             : word_transfers(diagnosis, &finding, which.overloaded);
    rs_finding *told = which.overloaded ? same_imbalance(diagnosis, &finding) : NULL;
    if (told) {
        add_to(diagnosis, told, &finding, effect);
        return;
    }
    finding.text = RS_WORDS(diagnosis, "%s compute%s%s %s. %s %s Pictures and tables show that as time in MPI.",
                            rs_words_ranks(diagnosis, ranks, true), rs_words_agree(ranks, "s", ""), excess,
                            rs_words_place(diagnosis, region), effect, rs_words_waiting(diagnosis, &finding));
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

static void find_among(rs_diagnosis *diagnosis, sort which)
{
    const rs_stalls *stalls = &diagnosis->stalls;
    uint32_t regions = rs_index_summary(diagnosis->job->index)->region_count;
    gathered found = {.holds = RS_NEW(hold, rs_index_summary(diagnosis->job->index)->rank_count),
                      .in_call = RS_NEW(double, regions),
                      .in_work = RS_NEW(double, regions)};
    for (size_t index = 0; index < stalls->count; index++)
        if (belongs(diagnosis, &stalls->items[index], which) && is_for_work(diagnosis, &stalls->items[index]))
            gather(&found, diagnosis, &stalls->items[index]);
    bool matters =
        found.pool.cost.total >= (which.overloaded ? OVERLOADED_SHARE : OUT_OF_STEP_SHARE) * diagnosis->rank_time;
    if (matters && which.overloaded)
        take_passed_on(&found, diagnosis);
    if (matters)
        add_finding(diagnosis, &found, which);
    for (size_t index = 0; index < stalls->count; index++) {
        const rs_stall *stall = &stalls->items[index];
        if (belongs(diagnosis, stall, which))
            take_from_survey(diagnosis, stall,
                             matters && is_for_work(diagnosis, stall) ? stall->time.to - stall->time.from
                                                                      : diagnosis->credited[index]);
    }
    rs_pool_release(&found.pool);
    free(found.holds);
    free(found.in_call);
    free(found.in_work);
}

bool rs_gather_stalls(rs_diagnosis *diagnosis, rs_error *error)
{
    rs_reduction job = *diagnosis->job;
    rs_rank_set everyone = rs_rank_set_all(rs_index_summary(job.index)->rank_count);
    job.ranks = &everyone;
    bool found = rs_stalls_find(&diagnosis->stalls, &job, error);
    diagnosis->credited = RS_NEW(rs_time, diagnosis->stalls.count + 1);
    return found;
}

bool rs_find_stalls(rs_diagnosis *diagnosis, rs_error *error)
{
    static const sort sorts[] = {{false, true}, {false, false}, {true, true}, {true, false}};
    follow_chains(diagnosis);
    for (size_t index = 0; index < RS_COUNT(sorts); index++)
        find_among(diagnosis, sorts[index]);
    return true;
}
