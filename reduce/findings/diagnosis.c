#include "reduce/findings/diagnosis.h"

#include <string.h>

/* A computing region that causes less of all rank time, incidents apart, is judged together with the other such ones.
 */
static const double MAJOR_SHARE = 0.01;

enum { LISTED_DIVISOR = 10, SHOWN_ROUNDS = 3 };

void rs_pool_add(rs_pool *pool, uint32_t rank, const rs_cost *cost)
{
    rs_cost_add(&pool->cost, cost);
    if (cost->total > 0)
        RS_ARRAY_PUSH(pool->shares, (rs_share){rank, cost->total});
}

void rs_pool_release(rs_pool *pool)
{
    RS_ARRAY_RELEASE(pool->shares);
    *pool = (rs_pool){0};
}

static int by_cost(const void *left, const void *right)
{
    const rs_share *one = left;
    const rs_share *other = right;
    return one->cost != other->cost ? RS_COMPARE(other->cost, one->cost) : RS_COMPARE(one->rank, other->rank);
}

static int by_rank(const void *left, const void *right)
{
    const rs_share *one = left;
    const rs_share *other = right;
    return one->rank != other->rank ? RS_COMPARE(one->rank, other->rank) : by_cost(left, right);
}

rs_rank_list rs_pool_ranks(rs_diagnosis *diagnosis, rs_pool *pool)
{
    RS_ARRAY_SORT(pool->shares, by_rank);
    rs_share *shares = pool->shares.items;
    size_t count = 0;
    for (size_t index = 0; index < pool->shares.count; index++) {
        if (count > 0 && shares[count - 1].rank == shares[index].rank)
            shares[count - 1].cost += shares[index].cost;
        else
            shares[count++] = shares[index];
    }
    pool->shares.count = count;
    RS_ARRAY_SORT(pool->shares, by_cost);
    uint32_t *ranks = RS_ARENA_NEW(&diagnosis->arena, uint32_t, count);
    size_t listed = 0;
    for (; listed < count && shares[listed].cost > shares[0].cost / LISTED_DIVISOR; listed++)
        ranks[listed] = shares[listed].rank;
    return (rs_rank_list){listed, ranks};
}

rs_window rs_with_margin(const rs_diagnosis *diagnosis, rs_window time, double margin)
{
    rs_window window = diagnosis->job->window;
    rs_time more = (rs_time)RS_MIN(margin * (double)(time.to - time.from), (double)(window.to - window.from)) + 1;
    return (rs_window){RS_MAX(time.from - more, window.from), RS_MIN(time.to + more, window.to)};
}

rs_finding rs_pool_finding(rs_diagnosis *diagnosis, rs_pool *pool, rs_finding_kind kind, uint32_t region)
{
    return (rs_finding){
        .kind = kind,
        .ranks = rs_pool_ranks(diagnosis, pool),
        .region = region,
        .time = pool->cost.span,
        .show = rs_with_margin(diagnosis, pool->cost.worst, SHOWN_ROUNDS),
        .cost = pool->cost.total,
    };
}

uint32_t rs_region_named(const rs_index *index, const char *name)
{
    /* From the end, since a program may use the name of an unnamed region. */
    for (uint32_t region = rs_index_summary(index)->region_count; region-- > 0;)
        if (strcmp(rs_index_region(index, region).name, name) == 0)
            return region;
    return RS_NONE;
}

static uint32_t costliest_minor(const rs_diagnosis *self, const double *costs)
{
    uint32_t worst = RS_NONE;
    for (uint32_t region = 0; region < rs_index_summary(self->job->index)->region_count; region++)
        if (self->survey.minor[region] && (worst == RS_NONE || costs[region] > costs[worst]))
            worst = region;
    return worst;
}

static void choose_regions(rs_diagnosis *self)
{
    uint32_t count = rs_index_summary(self->job->index)->region_count;
    double *costs = RS_NEW(double, count);
    for (size_t index = 0; index < self->evidence.suspects.count; index++)
        costs[self->evidence.suspects.items[index].region] +=
            rs_suspect_cost(&self->evidence.suspects.items[index]).total;
    rs_survey *survey = &self->survey;
    survey->minor = RS_NEW(bool, count);
    for (uint32_t region = 0; region < count; region++) {
        rs_activity activity = rs_index_region(self->job->index, region).activity;
        survey->minor[region] = activity == RS_ACTIVITY_COMPUTING || activity == RS_ACTIVITY_GAP;
    }
    uint32_t worst = costliest_minor(self, costs);
    for (; worst != RS_NONE && costs[worst] > MAJOR_SHARE * rs_ordinary_time(self) &&
           survey->region_count < RS_SURVEYED_REGIONS;
         worst = costliest_minor(self, costs)) {
        survey->regions[survey->region_count++] = worst;
        survey->minor[worst] = false;
    }
    self->worst_minor_region = worst;
    rs_evidence_fold(&self->evidence, survey->minor);
    free(costs);
}

static bool gather_evidence(rs_diagnosis *self, rs_error *error)
{
    if (!rs_evidence_gather(&self->evidence, self->job, error) ||
        (rs_dismiss_turns(self) && !rs_evidence_gather(&self->evidence, self->job, error)))
        return false;
    choose_regions(self);
    return rs_survey_take(&self->survey, self->job, error);
}

static int compare_findings(const void *left, const void *right)
{
    const rs_finding *one = left;
    const rs_finding *other = right;
    return one->cost != other->cost ? RS_COMPARE(other->cost, one->cost) : strcmp(one->text, other->text);
}

bool rs_diagnose(rs_diagnosis *diagnosis, const rs_reduction *job, rs_error *error)
{
    static rs_detector *const steps[] = {
        rs_gather_stalls,  rs_measure_pauses, rs_choose_incidents, gather_evidence,  rs_find_outliers,
        rs_find_imbalance, rs_find_stalls,    rs_find_turns,       rs_find_traffic,  rs_find_idle_threads,
        rs_find_hang,      rs_find_polling,   rs_find_damage,      rs_predict_gains,
    };
    *diagnosis =
        (rs_diagnosis){.job = job, .rank_time = (double)(job->window.to - job->window.from) * job->ranks->count};
    for (size_t step = 0; step < RS_COUNT(steps) && diagnosis->rank_time > 0; step++)
        if (!steps[step](diagnosis, error))
            return false;
    RS_ARRAY_SORT(diagnosis->findings, compare_findings);
    return true;
}

void rs_diagnosis_release(rs_diagnosis *diagnosis)
{
    RS_ARRAY_RELEASE(diagnosis->stalls);
    free(diagnosis->credited);
    rs_evidence_release(&diagnosis->evidence);
    rs_survey_release(&diagnosis->survey);
    RS_ARRAY_RELEASE(diagnosis->findings);
    rs_arena_release(&diagnosis->arena);
}
