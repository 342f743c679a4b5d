#include "base/progress.h"

#include "base/clock.h"

static const double SHARE_FOR_ESTIMATE = 0.02;

void rs_progress_stage(rs_progress *progress, const char *stage, double to, uint64_t total)
{
    if (!progress)
        return;
    if (!progress->stage || to < progress->to) {
        progress->started = rs_clock_now();
        progress->to = 0;
    }
    progress->from = progress->to;
    progress->done = 0;
    progress->total = total;
    progress->to = to;
    progress->stage = stage;
}

void rs_progress_advance(rs_progress *progress, uint64_t steps)
{
    if (progress)
        atomic_fetch_add_explicit(&progress->done, steps, memory_order_relaxed);
}

void rs_progress_set(rs_progress *progress, const char *stage, double share)
{
    rs_progress_stage(progress, stage, share, 0);
    if (progress && share == 0)
        progress->started = rs_clock_now();
    if (progress)
        progress->from = share;
}

double rs_progress_share(const rs_progress *progress)
{
    uint64_t total = progress ? progress->total : 0;
    if (total == 0)
        return progress ? progress->from : 0;
    double within = (double)progress->done / (double)total;
    return progress->from + (progress->to - progress->from) * RS_MIN(within, 1);
}

rs_time rs_progress_time_left(const rs_progress *progress)
{
    double share = rs_progress_share(progress);
    if (!progress || share < SHARE_FOR_ESTIMATE)
        return -1;
    return (rs_time)((double)(rs_clock_now() - progress->started) * (1 - share) / share);
}
