/* Findings about transfers that stand still until a rank that computes calls MPI again. */
#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"

/* Of all rank time. Noise alone puts equal ranks out of step, so that must cost more to be worth a word. */
static const double OVERLOADED_SHARE = 0.03;
static const double OUT_OF_STEP_SHARE = 0.10;

/* With so many times the work of the rank that waits for it, a rank is overloaded and not just out of step. */
static const double MORE_WORK = 1.1;

typedef struct gathered {
    rs_pool pool;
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

static bool belongs(const rs_diagnosis *diagnosis, const rs_stall *stall, bool overloaded)
{
    const rs_reduction *job = diagnosis->job;
    return rs_rank_set_position(job->ranks, job->index->locations[stall->waiter].rank) != RS_NONE &&
           is_overloaded(diagnosis, stall) == overloaded;
}

static void gather(gathered *found, const rs_diagnosis *diagnosis, const rs_stall *stall)
{
    double length = (double)(stall->time.to - stall->time.from - diagnosis->credited[stall - diagnosis->stalls.items]);
    rs_pool_add(&found->pool, diagnosis->job->index->locations[stall->busy].rank,
                &(rs_cost){length, .span = stall->time, .worst = stall->time, .worst_cost = length});
    found->in_work[stall->work] += length;
    found->busy_work += length * work_of(diagnosis, stall->busy);
    found->waiter_work += length * work_of(diagnosis, stall->waiter);
}

/* What a finding has taken is no longer time in MPI itself. */
static void take_from_survey(rs_diagnosis *diagnosis, const rs_stall *stall, rs_time length)
{
    rs_survey *survey = &diagnosis->survey;
    survey->in_call[stall->call] = RS_MAX(survey->in_call[stall->call] - (double)length, 0);
    survey->ranks[diagnosis->job->index->locations[stall->waiter].rank].in_mpi -= length;
}

static void add_finding(rs_diagnosis *diagnosis, gathered *found, bool overloaded)
{
    uint32_t region = 0;
    for (uint32_t other = 0; other < rs_index_summary(diagnosis->job->index)->region_count; other++)
        region = found->in_work[other] > found->in_work[region] ? other : region;
    rs_finding finding = rs_pool_finding(diagnosis, &found->pool,
                                         overloaded ? RS_FINDING_LOAD_IMBALANCE : RS_FINDING_LATE_SENDER, region);
    rs_rank_list ranks = finding.ranks;
    const char *excess = "";
    if (overloaded) {
        finding.title = "Load imbalance stalls transfers";
        finding.remedy = rs_remedy_balance(ranks, RS_NONE);
        finding.advice = RS_WORDS(diagnosis,
                                  "Give %s less work. Or call MPI_Testall now and then during that work, so that the "
                                  "transfers go on.",
                                  rs_words_agree(ranks, "it", "them"));
        excess = RS_WORDS(diagnosis, " %s %s partners, mostly",
                          rs_words_longer(diagnosis, found->busy_work, found->waiter_work),
                          rs_words_agree(ranks, "its", "their"));
    } else {
        finding.title = "Transfers stall";
        finding.remedy = rs_remedy_overlap(ranks, RS_WAIT_LATE_SENDER);
        finding.advice = "Call MPI_Testall now and then during that work, or turn on the MPI library's asynchronous "
                         "progress.";
    }
    finding.text = RS_WORDS(diagnosis, "%s compute%s%s %s. %s nonblocking transfers wait until %s MPI again. %s",
                            rs_words_ranks(diagnosis, ranks, true), rs_words_agree(ranks, "s", ""), excess,
                            rs_words_place(diagnosis, region), rs_words_agree(ranks, "Its", "Their"),
                            rs_words_agree(ranks, "it calls", "they call"), rs_words_waiting(diagnosis, &finding));
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

static void find_among(rs_diagnosis *diagnosis, const rs_stalls *stalls, bool overloaded)
{
    gathered found = {.in_work = RS_NEW(double, rs_index_summary(diagnosis->job->index)->region_count)};
    for (size_t index = 0; index < stalls->count; index++)
        if (belongs(diagnosis, &stalls->items[index], overloaded))
            gather(&found, diagnosis, &stalls->items[index]);
    bool matters = found.pool.cost.total >= (overloaded ? OVERLOADED_SHARE : OUT_OF_STEP_SHARE) * diagnosis->rank_time;
    if (matters)
        add_finding(diagnosis, &found, overloaded);
    for (size_t index = 0; index < stalls->count; index++) {
        const rs_stall *stall = &stalls->items[index];
        if (belongs(diagnosis, stall, overloaded))
            take_from_survey(diagnosis, stall,
                             matters ? stall->time.to - stall->time.from : diagnosis->credited[index]);
    }
    rs_pool_release(&found.pool);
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
    find_among(diagnosis, &diagnosis->stalls, true);
    find_among(diagnosis, &diagnosis->stalls, false);
    return true;
}
