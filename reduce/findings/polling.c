/* The finding about loops that pause between their polls. The pauses count as work, and so can hide waiting. */
#include "base/parallel.h"
#include "reduce/findings/words.h"
#include "trace/mpi/functions.h"
#include "trace/store/track.h"

/* Of all rank time. */
static const double POLLING_SHARE = 0.1;

enum { PAUSES_IN_A_LOOP = 3 };

typedef struct search {
    const rs_reduction *job;
    bool *is_poll; /* for each region */
    rs_pauses *ranks;
} search;

static bool measure_rank(void *context, size_t rank, unsigned worker, rs_error *error)
{
    const search *self = context;
    const rs_reduction *job = self->job;
    uint32_t location = job->index->ranks[rank].first_location;
    rs_pauses *own = &self->ranks[rank];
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
            *own = (rs_pauses){own->time + pending, (uint32_t)state->region};
            pending = 0;
        }
    }
    return true;
}

bool rs_measure_pauses(rs_diagnosis *diagnosis, rs_error *error)
{
    const rs_reduction *job = diagnosis->job;
    const rs_summary *summary = rs_index_summary(job->index);
    diagnosis->pauses = RS_ARENA_NEW(&diagnosis->arena, rs_pauses, summary->rank_count);
    search self = {job, RS_NEW(bool, summary->region_count), diagnosis->pauses};
    bool any = false;
    for (uint32_t number = 0; number < summary->region_count; number++) {
        rs_region region = rs_index_region(job->index, number);
        self.is_poll[number] = region.visited && region.activity == RS_ACTIVITY_MPI && rs_mpi_polls(region.name);
        any |= self.is_poll[number];
    }
    bool done =
        !any ||
        rs_parallel_run(&(rs_parallel){job->threads, summary->rank_count, measure_rank, &self, job->progress}, error);
    free(self.is_poll);
    return done;
}

static const rs_pauses *pauses_at(const rs_diagnosis *diagnosis, uint32_t position)
{
    return &diagnosis->pauses[rs_rank_set_at(diagnosis->job->ranks, position)];
}

bool rs_find_polling(rs_diagnosis *diagnosis, rs_error *error)
{
    const rs_rank_set *chosen = diagnosis->job->ranks;
    const rs_pauses *least = pauses_at(diagnosis, 0);
    const rs_pauses *most = least;
    double total = 0;
    for (uint32_t position = 0; position < chosen->count; position++) {
        const rs_pauses *own = pauses_at(diagnosis, position);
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
        if (pauses_at(diagnosis, position)->time < least->time + (most->time - least->time) / 2)
            rs_pool_add(&late, rs_rank_set_at(chosen, position),
                        &(rs_cost){.total = (double)(most->time - pauses_at(diagnosis, position)->time)});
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
    return true;
}
