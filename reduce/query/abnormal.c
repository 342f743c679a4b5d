/* The most abnormal states of a window. The index lists them for the whole trace, the worst first. */
#include "base/map.h"
#include "reduce/query/local.h"
#include "reduce/query/sieve.h"

/* The cost of sorting is bounded by keeping only this many series, the worst. */
enum { MOST_SERIES = 8192 };

/* The abnormal states of one location and region whose excess is at least half that of the first. */
typedef struct series {
    size_t count;
    rs_oddity first[RS_ODDITY_HABIT - 1];
} series;

typedef struct search {
    const rs_local_query *job;
    rs_map taken_cells;
    rs_map latest_series; /* for a location and region, its place in `all`, from 1 */
    RS_ARRAY(series) all;
} search;

/* Among the query's, or RS_NONE. */
static uint32_t offset_of(const rs_local_query *job, int64_t location)
{
    const rs_query *query = job->query;
    uint32_t position = rs_rank_set_position(query->ranks, job->index->locations[location].rank);
    return position != RS_NONE && position - query->first < query->count ? position - query->first : RS_NONE;
}

/* Lists it, unless one that was offered earlier has its cell. */
static void offer(search *self, const rs_oddity *oddity)
{
    const rs_query *query = self->job->query;
    rs_answer *answer = self->job->answer;
    rs_window window = query->window;
    rs_time offset = RS_MAX(oddity->time.from, window.from) - window.from;
    uint64_t column = (uint64_t)((rs_time_sum)offset * query->columns / (window.to - window.from));
    uint64_t row = offset_of(self->job, oddity->location) / rs_query_ranks_a_row(query);
    bool *is_taken = rs_map_insert(&self->taken_cells, row * query->columns + column);
    answer->truncated = !*is_taken && answer->oddities.count == query->limit;
    if (!*is_taken && !answer->truncated)
        RS_ARRAY_PUSH(answer->oddities, *oddity);
    *is_taken = true;
}

static void add_to_series(search *self, const rs_oddity *oddity)
{
    uint64_t key = (uint64_t)oddity->location << 32 | oddity->region;
    const size_t *place = rs_map_find(&self->latest_series, key);
    series *latest = place ? &self->all.items[*place - 1] : NULL;
    if (latest && oddity->excess >= latest->first[0].excess / 2) {
        if (latest->count < RS_COUNT(latest->first))
            latest->first[latest->count] = *oddity;
        latest->count++;
    } else if (self->all.count < MOST_SERIES) {
        RS_ARRAY_PUSH(self->all, (series){1, {*oddity}});
        *(size_t *)rs_map_insert(&self->latest_series, key) = self->all.count;
    }
}

static int compare_oddities(const void *left, const void *right)
{
    const rs_oddity *one = left;
    const rs_oddity *other = right;
    if (rs_oddity_weight(one) != rs_oddity_weight(other))
        return RS_COMPARE(rs_oddity_weight(other), rs_oddity_weight(one));
    if (one->time.from != other->time.from)
        return RS_COMPARE(one->time.from, other->time.from);
    return RS_COMPARE(one->location, other->location);
}

static void offer_series(search *self)
{
    RS_ARRAY(rs_oddity) candidates = {0};
    for (size_t index = 0; index < self->all.count; index++) {
        series *like = &self->all.items[index];
        bool habit = like->count >= RS_ODDITY_HABIT;
        like->first[0].repeats = habit ? (uint32_t)like->count - 1 : 0;
        for (size_t member = 0; member < (habit ? 1 : like->count); member++)
            RS_ARRAY_PUSH(candidates, like->first[member]);
    }
    RS_ARRAY_SORT(candidates, compare_oddities);
    for (size_t index = 0; index < candidates.count && !self->job->answer->truncated; index++)
        offer(self, &candidates.items[index]);
    RS_ARRAY_RELEASE(candidates);
}

static bool passes(const rs_local_query *job, const rs_abnormal_row *row)
{
    rs_sieve sieve = rs_sieve_of(job->shown, job->index, (uint32_t)row->location);
    bool kept = rs_sieve_keeps(&sieve, row->start, (uint32_t)row->region);
    rs_sieve_release(&sieve);
    return kept;
}

bool rs_answer_abnormal(const rs_local_query *job, rs_error *error)
{
    search self = {job, RS_MAP_OF(bool), RS_MAP_OF(size_t)};
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of_abnormal(job->index), 0);
    for (const rs_abnormal_row *row = rs_cursor_row(&cursor); row && !job->answer->truncated;
         row = rs_cursor_next(&cursor)) {
        rs_window time = {row->start, row->start + row->length};
        if (rs_window_overlap(job->query->window, time.from, time.to) == 0 ||
            offset_of(job, row->location) == RS_NONE || !passes(job, row))
            continue;
        rs_oddity oddity = {time, (uint32_t)row->location, (uint32_t)row->region, row->excess, row->typical};
        if (job->query->folds_habits)
            add_to_series(&self, &oddity);
        else
            offer(&self, &oddity);
    }
    offer_series(&self);
    rs_map_release(&self.taken_cells);
    rs_map_release(&self.latest_series);
    RS_ARRAY_RELEASE(self.all);
    return true;
}
