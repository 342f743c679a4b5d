/* The finding about loops that pause between their polls. The pauses count as work, and so can hide waiting. */
#include "base/parallel.h"
#include "reduce/findings/words.h"
#include "trace/mpi/functions.h"
#include "trace/store/track.h"

/* Of all rank time. */
static const double POLLING_SHARE = 0.1;

enum { PAUSES_IN_A_LOOP = 3 };

typedef struct pauses {
    rs_time time;
    uint32_t poll; /* the region */
} pauses;

typedef struct search {
    const rs_reduction *job;
    bool *is_poll; /* for each region */
    pauses *ranks; /* for each of the job's */
} search;

static bool measure_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const search *self = context;
    const rs_reduction *job = self->job;
    uint32_t location = job->index->ranks[rs_rank_set_at(job->ranks, (uint32_t)position)].first_location;
    pauses *own = &self->ranks[position];
    uint64_t polls = 0; /* in a row */
    rs_time pending = 0;
    rs_cursor rows;
    rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_STATES), job->window.from);
    for (const rs_state_row *state = rs_cursor_row(&rows); state && state->interval.start < job->window.to;
         state = rs_cursor_next(&rows)) {
        rs_activity activity = (rs_activity)rs_weight_bucket(state->interval.weight);
        if (activity == RS_ACTIVITY_COMPUTING && polls > 0) {
            pending += state->interval.length;
        } else if (activity == RS_ACTIVITY_MPI && !self->is_poll[state->region]) {
            polls = 0;
            pending = 0;
        } else if (activity == RS_ACTIVITY_MPI && ++polls > PAUSES_IN_A_LOOP) {
            *own = (pauses){own->time + pending, (uint32_t)state->region};
            pending = 0;
        }
    }
    return true;
}

static void add_polling(rs_diagnosis *diagnosis, const pauses *ranks)
{
    const rs_rank_set *chosen = diagnosis->job->ranks;
    const pauses *least = ranks;
    const pauses *most = ranks;
    double total = 0;
    for (const pauses *own = ranks; own < ranks + chosen->count; own++) {
        least = own->time < least->time ? own : least;
        most = own->time > most->time ? own : most;
        total += (double)own->time;
    }
    double cost = total - (double)least->time * chosen->count;
    /* Where ranks poll as they work, the one with the most work pauses the most, and is seen to be waited for. */
    double explained = 0;
    for (size_t index = 0; index < diagnosis->findings.count; index++)
        explained += diagnosis->findings.items[index].cost;
    rs_pool late = {0};
    for (uint32_t position = 0; position < chosen->count; position++)
        if (ranks[position].time < least->time + (most->time - least->time) / 2)
            rs_pool_add(&late, rs_rank_set_at(chosen, position),
                        &(rs_cost){.total = (double)(most->time - ranks[position].time)});
    if (cost >= POLLING_SHARE * diagnosis->rank_time && explained < cost / 2 &&
        2 * late.shares.count <= chosen->count) {
        rs_finding finding = rs_pool_finding(diagnosis, &late, RS_FINDING_POLLING, most->poll);
        finding.show = finding.time = diagnosis->job->window;
        finding.cost = cost;
        finding.title = "Waiting between polls";
        finding.text =
            RS_WORDS(diagnosis,
                     "The others spend longer between calls of %s than %s. That counts as work. If they only "
                     "sleep or spin there, they wait %s.",
                     rs_words_region(diagnosis, most->poll), rs_words_ranks(diagnosis, finding.ranks, false),
                     rs_words_cost(diagnosis, cost, ""));
        finding.advice = "If so, the ranks that poll least have too much work. Record with a blocking call in place of "
                         "the loop, to see who waits for whom.";
        RS_ARRAY_PUSH(diagnosis->findings, finding);
    }
    rs_pool_release(&late);
}

bool rs_find_polling(rs_diagnosis *diagnosis, rs_error *error)
{
    const rs_reduction *job = diagnosis->job;
    uint32_t region_count = rs_index_summary(job->index)->region_count;
    search self = {job, RS_NEW(bool, region_count), RS_NEW(pauses, job->ranks->count)};
    bool any = false;
    for (uint32_t region = 0; region < region_count; region++) {
        self.is_poll[region] =
            diagnosis->survey.in_call[region] > 0 && rs_mpi_polls(rs_index_region(job->index, region).name);
        any |= self.is_poll[region];
    }
    bool done = !any || rs_parallel_run(
                            &(rs_parallel){job->threads, job->ranks->count, measure_rank, &self, job->progress}, error);
    if (any && done)
        add_polling(diagnosis, self.ranks);
    free(self.is_poll);
    free(self.ranks);
    return done;
}
