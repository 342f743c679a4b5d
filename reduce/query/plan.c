/* Answers RS_QUERY_PLAN. */
#include "reduce/patterns/loops.h"
#include "reduce/query/local.h"

/* The loop is looked for among about this many events of a rank, in the middle of the window. */
static const double SAMPLED_EVENTS = 1e5;

static rs_time iteration_of(const rs_local_query *job)
{
    const rs_summary *summary = rs_index_summary(job->index);
    rs_window window = job->query->window;
    double sampled = SAMPLED_EVENTS * summary->rank_count / (double)RS_MAX(summary->events, 1);
    rs_time margin = (rs_time)RS_MAX(((double)(window.to - window.from) - sampled * (double)summary->duration) / 2, 0);
    rs_loops loops = rs_loops_find(&(rs_reduction){.index = job->index,
                                                   .window = {window.from + margin, window.to - margin},
                                                   .ranks = rs_rank_set_rising(job->query->ranks),
                                                   .progress = job->progress});
    rs_time longest = 0;
    rs_time iteration = 0;
    for (size_t index = 0; index < loops.found.count; index++) {
        const rs_loop *loop = &loops.found.items[index];
        if (loop->time.to - loop->time.from > longest) {
            longest = loop->time.to - loop->time.from;
            iteration = longest / (rs_time)loop->iterations;
        }
    }
    rs_loops_release(&loops);
    return iteration;
}

bool rs_answer_plan(const rs_local_query *job, rs_error *error)
{
    job->answer->plan = rs_floor_plan_find(job->index, job->query->window, job->query->placing);
    job->answer->iteration = iteration_of(job);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
