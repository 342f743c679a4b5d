#include "scenes/loops.h"

#include <math.h>

enum { MOST_LOOPS = 64 };

const rs_table *rs_loops_ask(const rs_shot *shot)
{
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = shot->view->bounds,
                      .ranks = shot->trace->ranks,
                      .module = "phases",
                      .option = "by=phase\n",
                      .limit = MOST_LOOPS};
    const rs_answer *answer = rs_asker_get(shot->trace->asker, "loops", 0, &query);
    return answer ? &answer->table : NULL;
}

/* In seconds, and negative within the loop. Without a time, the longer loop is the nearer. */
static double distance_to(const rs_table *loops, size_t row, const rs_time *time)
{
    double duration = rs_table_get(loops, row, "duration_s").number;
    if (!time)
        return -duration;
    double since = rs_seconds(*time) - rs_table_get(loops, row, "time_s").number;
    return fmax(-since, since - duration);
}

static rs_time nearest_period(const rs_table *loops, const rs_time *time)
{
    double least = INFINITY;
    rs_time period = 0;
    for (size_t row = 0; loops && row < loops->row_count; row++) {
        double away = distance_to(loops, row, time);
        if (away < least && rs_table_get(loops, row, "iterations").integer > 1 &&
            rs_nanoseconds(rs_table_get(loops, row, "period_s").number, &period))
            least = away;
    }
    return period;
}

rs_time rs_loops_main_period(const rs_table *loops)
{
    return nearest_period(loops, NULL);
}

rs_time rs_loops_period_at(const rs_table *loops, rs_time time)
{
    return nearest_period(loops, &time);
}
