#include "reduce/patterns/behaviour.h"

#include "base/map.h"
#include "base/parallel.h"
#include "reduce/feed.h"

/* The most traffic counts as this share of time: enough to set a master apart, and not the edge of a grid. */
static const double TRAFFIC_WEIGHT = 0.06;

/* The ranks' times in one region. */
typedef struct spread {
    rs_time least;
    rs_time most;
    uint32_t ranks;
    uint32_t region;
} spread;

typedef struct rank_sums {
    rs_map times; /* rs_time by region */
    rs_time total;
    rs_time waiting;
    uint64_t messages;
    rs_time_sum bytes;
} rank_sums;

typedef struct worker_sums {
    rs_map spreads; /* by region */
    rs_time longest;
} worker_sums;

typedef struct survey {
    const rs_reduction *job;
    rs_behaviour *behaviour;
    worker_sums *workers;
} survey;

/* Many threads of a rank, each years long in a damaged trace, pass what 64 bits hold. */
static void add_within_limit(rs_time *sum, rs_time time)
{
    if (__builtin_add_overflow(*sum, time, sum))
        *sum = INT64_MAX;
}

static void add_time(rank_sums *sums, int64_t region, rs_time time)
{
    add_within_limit(rs_map_insert(&sums->times, (uint64_t)region), time);
    add_within_limit(&sums->total, time);
}

static bool take_rows(void *context, const rs_batch *batch)
{
    rank_sums *sums = context;
    const rs_state_row *states = batch->rows;
    const rs_digest_row *digests = batch->rows;
    const rs_message_row *messages = batch->rows;
    const rs_wait_totals_row *waits = batch->rows;
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->input == RS_FEED_STATES) {
            add_time(sums, states[row].region, states[row].interval.length);
        } else if (batch->input == RS_FEED_STATE_DIGESTS) {
            add_time(sums, digests[row].region, digests[row].total);
        } else if (batch->input == RS_FEED_MESSAGES) {
            sums->messages++;
            sums->bytes += messages[row].bytes;
        } else {
            for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
                add_within_limit(&sums->waiting, waits[row].waiting[kind]);
        }
    }
    return true;
}

static rank_sums read_rank(const rs_reduction *job, size_t position, unsigned more_needs)
{
    rank_sums sums = {RS_MAP_OF(rs_time)};
    rs_feed_rank(&(rs_feeder){job, RS_NEEDS(STATES) | RS_NEEDS(STATE_DIGESTS) | more_needs, take_rows, &sums},
                 rs_rank_set_at(job->ranks, (uint32_t)position));
    return sums;
}

static void widen(spread *range, const spread *more)
{
    range->least = range->ranks ? RS_MIN(range->least, more->least) : more->least;
    range->most = RS_MAX(range->most, more->most);
    range->ranks += more->ranks;
    range->region = more->region;
}

static bool spread_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const survey *self = context;
    worker_sums *all = &self->workers[worker];
    rank_sums sums = read_rank(self->job, position, 0);
    const rs_time *time;
    uint64_t region;
    for (size_t cursor = 0; (time = rs_map_next(&sums.times, &cursor, &region));)
        widen(rs_map_insert(&all->spreads, region), &(spread){*time, *time, 1, (uint32_t)region});
    all->longest = RS_MAX(all->longest, sums.total);
    rs_map_release(&sums.times);
    return true;
}

static int compare_spreads(const void *left, const void *right)
{
    const spread *one = left;
    const spread *other = right;
    if (one->most - one->least != other->most - other->least)
        return RS_COMPARE(other->most - other->least, one->most - one->least);
    return one->most != other->most ? RS_COMPARE(other->most, one->most) : RS_COMPARE(one->region, other->region);
}

static void choose_regions(const survey *self)
{
    uint32_t count = rs_index_summary(self->job->index)->region_count;
    spread *spreads = RS_NEW(spread, count);
    rs_time longest = 1;
    for (const worker_sums *worker = self->workers; worker < self->workers + self->job->threads; worker++) {
        const spread *more;
        for (size_t cursor = 0; (more = rs_map_next(&worker->spreads, &cursor, NULL));)
            widen(&spreads[more->region], more);
        longest = RS_MAX(longest, worker->longest);
    }
    for (uint32_t region = 0; region < count; region++)
        if (spreads[region].ranks < self->job->ranks->count)
            spreads[region].least = 0;
    qsort(spreads, count, sizeof *spreads, compare_spreads);
    for (size_t place = 0; place < RS_FEATURE_REGIONS; place++)
        self->behaviour->regions[place] = place < count && spreads[place].most > 0 ? spreads[place].region : RS_NONE;
    for (size_t feature = 0; feature < RS_FEATURE_LIMIT; feature++)
        self->behaviour->units[feature] = (double)longest;
    free(spreads);
}

/* Leaves the traffic unscaled. */
static bool place_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const survey *self = context;
    const rs_behaviour *behaviour = self->behaviour;
    rank_sums sums = read_rank(self->job, position, RS_NEEDS(MESSAGES) | RS_NEEDS(WAIT_TOTALS));
    float *features = behaviour->points[position].features;
    double longest = behaviour->units[RS_FEATURE_WAITING];
    features[RS_FEATURE_WAITING] = (float)((double)sums.waiting / longest);
    features[RS_FEATURE_MESSAGES] = (float)sums.messages;
    features[RS_FEATURE_BYTES] = (float)sums.bytes;
    for (size_t place = 0; place < RS_FEATURE_REGIONS; place++) {
        const rs_time *time = rs_map_find(&sums.times, behaviour->regions[place]);
        features[RS_FEATURE_FIRST_REGION + place] = time ? (float)((double)*time / longest) : 0;
    }
    rs_map_release(&sums.times);
    return true;
}

static void scale_traffic(rs_behaviour *behaviour, uint32_t count, size_t feature)
{
    float most = 1;
    for (uint32_t point = 0; point < count; point++)
        most = RS_MAX(most, behaviour->points[point].features[feature]);
    behaviour->units[feature] = most / TRAFFIC_WEIGHT;
    for (uint32_t point = 0; point < count; point++)
        behaviour->points[point].features[feature] /= (float)behaviour->units[feature];
}

bool rs_behaviour_measure(const rs_reduction *job, rs_behaviour *behaviour, rs_error *error)
{
    *behaviour = (rs_behaviour){RS_NEW(rs_point, job->ranks->count)};
    survey self = {job, behaviour, RS_NEW(worker_sums, job->threads)};
    for (unsigned worker = 0; worker < job->threads; worker++)
        self.workers[worker].spreads = RS_MAP_OF(spread);
    rs_parallel ranks = {job->threads, job->ranks->count, spread_rank, &self, job->progress};
    bool done = rs_parallel_run(&ranks, error);
    choose_regions(&self);
    ranks.run = place_rank;
    done = done && rs_parallel_run(&ranks, error);
    scale_traffic(behaviour, job->ranks->count, RS_FEATURE_MESSAGES);
    scale_traffic(behaviour, job->ranks->count, RS_FEATURE_BYTES);
    for (unsigned worker = 0; worker < job->threads; worker++)
        rs_map_release(&self.workers[worker].spreads);
    free(self.workers);
    return done;
}
