/* Lays a lane's flat states under its calls, so that the two nest. */
#include "trace/import/rows.h"

static rs_activity activity_of(const rs_backdrop_filter *self, uint32_t region)
{
    return self->definitions->regions.items[region].activity;
}

static bool is_in_sight(const rs_backdrop_filter *self)
{
    if (self->region == 0 || self->open_calls > 0)
        return false;
    return activity_of(self, self->region) != RS_ACTIVITY_COMPUTING || (!self->main && self->open_visits == 0);
}

static bool show(rs_backdrop_filter *self, bool shown, rs_time time)
{
    if (shown == self->shown)
        return true;
    self->shown = shown;
    return self->next->take(self->next, &(rs_event){shown ? RS_EVENT_ENTER : RS_EVENT_LEAVE, self->region, time});
}

/* Whether a backdrop shows is decided once all events of an instant are in. */
static bool advance(rs_backdrop_filter *self, rs_time time)
{
    bool going = time <= self->now || show(self, is_in_sight(self) && self->end > self->now, self->now);
    self->now = time;
    if (self->region == 0 || self->end > time)
        return going;
    return going && show(self, false, self->end);
}

bool rs_backdrop_filter_take(rs_event_sink *sink, const rs_event *event)
{
    rs_backdrop_filter *self = (rs_backdrop_filter *)sink;
    if (event->kind == RS_EVENT_PROBLEM)
        return self->next->take(self->next, event);
    bool steps = event->kind == RS_EVENT_ENTER || event->kind == RS_EVENT_LEAVE;
    bool is_backdrop = event->kind == RS_EVENT_OTHER && event->region != 0;
    /* A message that arrives as a state ends belongs to that state. */
    bool stays = event->kind == RS_EVENT_RECEIVE && event->time == self->end && self->end > self->now;
    if (stays) {
        bool going = show(self, is_in_sight(self), self->now);
        self->now = event->time;
        return going && self->next->take(self->next, event);
    }
    if (!advance(self, event->time) || ((steps || is_backdrop) && !show(self, false, event->time)))
        return false;
    if (is_backdrop) {
        self->region = event->region;
        self->end = event->time + (rs_time)event->count;
    } else if (steps) {
        uint32_t *counts[] = {&self->open_visits, &self->open_calls};
        for (size_t index = 0; index < 1U + (activity_of(self, event->region) == RS_ACTIVITY_MPI); index++)
            *counts[index] = event->kind == RS_EVENT_ENTER ? *counts[index] + 1 : RS_MAX(*counts[index], 1) - 1;
    } else if (event->kind == RS_EVENT_SEND && !show(self, is_in_sight(self) && self->end > self->now, self->now)) {
        return false;
    }
    return self->next->take(self->next, event);
}

void rs_backdrop_filter_end(rs_backdrop_filter *filter)
{
    if (filter->region != 0 && filter->end > filter->now)
        rs_backdrop_filter_take(&filter->sink, &(rs_event){RS_EVENT_OTHER, .time = filter->end});
    show(filter, false, filter->now);
}
