#include "reduce/findings/weights.h"

#include "trace/store/track.h"

/* Of the window: a listener is in MPI for this long. */
static const double LISTENING_SHARE = 0.9;

/* Evenly spread over the window. A prime is in step with no loop. */
enum { MOMENTS = 1021 };

static uint64_t states_within(const rs_reduction *job, uint32_t location, rs_window time)
{
    rs_track states = rs_track_of(job->index, location, RS_TRACK_STATES);
    return rs_track_count_before(&states, time.to) - rs_track_count_before(&states, time.from);
}

/* A main thread that only waits for the other to end changes its state far more seldom than that one. */
static bool only_listens(const rs_reduction *job, uint32_t main_thread, uint32_t location)
{
    rs_track states = rs_track_of(job->index, location, RS_TRACK_STATES);
    uint64_t sums[RS_SUMS];
    rs_track_total(&states, job->window, sums);
    rs_window extent = rs_index_location(job->index, location).extent;
    rs_window alive = {RS_MAX(extent.from, job->window.from), RS_MIN(extent.to, job->window.to)};
    return (double)sums[RS_ACTIVITY_MPI] >= LISTENING_SHARE * (double)(job->window.to - job->window.from) &&
           2 * states_within(job, main_thread, alive) > states_within(job, location, alive);
}

/* How many of the moments are before that time. */
static size_t moments_before(rs_window window, rs_time time)
{
    rs_time_sum count = (rs_time_sum)(time - window.from) * MOMENTS / (window.to - window.from);
    return (size_t)RS_CLAMP(count, 0, MOMENTS);
}

static void count_waiting(const rs_reduction *job, uint32_t location, uint32_t waiting[MOMENTS])
{
    rs_cursor rows;
    rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_WAITS), job->window.from);
    for (const rs_interval_row *wait = rs_cursor_row(&rows); wait && wait->start < job->window.to;
         wait = rs_cursor_next(&rows)) {
        size_t end = moments_before(job->window, rs_interval_end(wait));
        for (size_t moment = moments_before(job->window, wait->start); moment < end; moment++)
            waiting[moment]++;
    }
}

/* The mean number of the threads that wait, while any does. */
static double waiting_at_once(const rs_reduction *job, rs_rank rank, const double *weights)
{
    uint32_t waiting[MOMENTS] = {0};
    for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count; location++)
        if (weights[location] > 0)
            count_waiting(job, location, waiting);
    double threads = 0;
    double moments = 0;
    for (size_t moment = 0; moment < MOMENTS; moment++) {
        threads += waiting[moment];
        moments += waiting[moment] > 0;
    }
    return moments > 0 ? threads / moments : 1;
}

static void weigh_rank(const rs_reduction *job, rs_rank rank, double *weights)
{
    uint32_t end = rank.first_location + rank.location_count;
    uint32_t waiters = 0;
    for (uint32_t location = rank.first_location; location < end; location++) {
        bool counts = location == rank.first_location || !only_listens(job, rank.first_location, location);
        weights[location] = counts;
        if (counts && rank.location_count > 1) {
            rs_track waits = rs_track_of(job->index, location, RS_TRACK_WAITS);
            waiters += rs_track_count_before(&waits, job->window.to) > 0;
        }
    }
    double at_once = waiters > 1 ? waiting_at_once(job, rank, weights) : 1;
    for (uint32_t location = rank.first_location; location < end; location++)
        weights[location] /= at_once;
}

double *rs_waiting_weights(const rs_reduction *job)
{
    double *weights = RS_NEW(double, rs_index_summary(job->index)->location_count);
    for (uint32_t position = 0; position < job->ranks->count; position++)
        weigh_rank(job, job->index->ranks[rs_rank_set_at(job->ranks, position)], weights);
    return weights;
}
