#include "trace/store/clocks/retimer.h"

static rs_time repaired(rs_retimer *retimer, rs_time time)
{
    return rs_clock_maps_apply(retimer->maps, retimer->rank, time, &retimer->near);
}

bool rs_retimer_take(rs_event_sink *sink, const rs_event *event)
{
    rs_retimer *retimer = (rs_retimer *)sink;
    if (event->kind == RS_EVENT_COUNTER && event->counter != RS_NONE && retimer->rank == RS_NONE)
        retimer->rank = event->peer;
    rs_event moved = *event;
    rs_counted_calls counted;
    if (event->kind == RS_EVENT_COUNTED) {
        counted = *event->counted;
        counted.span = (rs_window){repaired(retimer, counted.span.from), repaired(retimer, counted.span.to)};
        moved.counted = &counted;
    } else if (event->kind != RS_EVENT_PROBLEM) {
        moved.time = repaired(retimer, event->time);
    }
    if (event->kind == RS_EVENT_FLUSH && event->time == rs_time_within_limit(event->time)) {
        rs_time end = rs_time_within_limit(event->time + (rs_time)RS_MIN(event->count, RS_TIME_LIMIT));
        moved.count = (uint64_t)(repaired(retimer, end) - moved.time);
    }
    return retimer->next->take(retimer->next, &moved);
}
