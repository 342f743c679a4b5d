#include "reduce/sweep/path.h"

#include "reduce/sweep/siblings.h"

typedef struct walker {
    const rs_index *index;
    rs_reader *reader;
    rs_openmp_role *roles;
    rs_time *crossed_at; /* for each location, when the path last left it; finds the rings that wrong clocks make */
    uint32_t location;
    rs_time time;
} walker;

static uint32_t last_to_end(const rs_index *index)
{
    uint32_t last = 0;
    for (uint32_t location = 1; location < rs_index_summary(index)->location_count; location++)
        if (index->locations[location].extent.to > index->locations[last].extent.to)
            last = location;
    return last;
}

/* How far back the path can stay on a thread that is not the main one: while that joins it, and while it is busy. */
static rs_time busy_since(const walker *self, uint32_t main_thread, rs_time limit)
{
    rs_time since = self->time;
    rs_state_row of_main = rs_reader_state_before(self->reader, main_thread, since);
    if (!self->roles &&
        rs_awaited_sibling(self->index, self->reader, NULL, main_thread, &of_main).location == self->location)
        since = RS_CLAMP(rs_index_location(self->index, self->location).extent.from, of_main.interval.start, since);
    while (since > limit) {
        rs_state_row state = rs_reader_state_before(self->reader, self->location, since);
        if (state.interval.length == 0 || rs_interval_end(&state.interval) < since)
            break;
        since = state.interval.start;
    }
    return RS_MAX(since, limit);
}

/* The last thread of its rank that the location has waited for since then. */
static rs_sibling last_awaited(const walker *self, rs_time since)
{
    rs_sibling found = {RS_NONE};
    for (rs_time time = self->time; time > since && found.location == RS_NONE;) {
        rs_state_row state = rs_reader_state_before(self->reader, self->location, time);
        if (state.interval.length == 0)
            break;
        if (rs_interval_end(&state.interval) <= self->time && self->crossed_at[self->location] != time)
            found = rs_awaited_sibling(self->index, self->reader, self->roles, self->location, &state);
        time = state.interval.start;
    }
    return found.ready > since ? found : (rs_sibling){RS_NONE};
}

/* Moves back to the start of the present leg, and on to the location of the leg before. */
static void step_back(walker *self)
{
    uint32_t here = self->location;
    uint64_t before = rs_reader_waits_before(self->reader, here, self->time);
    rs_wait_row wait = before ? rs_reader_wait(self->reader, here, before - 1) : (rs_wait_row){.waited_for = here};
    rs_time start = RS_MIN(rs_interval_end(&wait.interval), self->time);
    uint32_t next = (uint32_t)wait.waited_for;
    if (start == self->time && self->crossed_at[here] == start) {
        start = wait.interval.start;
        next = here;
    }
    uint32_t main_thread = self->index->ranks[self->index->locations[here].rank].first_location;
    rs_time busy = here == main_thread ? start : busy_since(self, main_thread, start);
    rs_sibling sibling = rs_has_siblings(self->index, here) ? last_awaited(self, busy) : (rs_sibling){RS_NONE};
    self->location = sibling.location != RS_NONE ? sibling.location : busy > start ? main_thread : next;
    self->time = self->crossed_at[here] = sibling.location != RS_NONE ? sibling.ready : busy;
}

bool rs_follow_critical_path(const rs_reduction *job, rs_reader *reader, rs_leg_sink *sink, void *context,
                             rs_error *error)
{
    const rs_summary *summary = rs_index_summary(job->index);
    walker self = {
        .index = job->index,
        .reader = reader,
        .roles = rs_openmp_roles(job->index),
        .crossed_at = RS_NEW(rs_time, summary->location_count),
        .location = last_to_end(job->index),
        .time = summary->duration,
    };
    while (self.time > RS_MAX(job->window.from, 0) && !rs_progress_cancelled(job->progress)) {
        uint32_t location = self.location;
        rs_time end = RS_MIN(self.time, job->window.to);
        step_back(&self);
        rs_window leg = {RS_MAX(self.time, job->window.from), end};
        if (leg.from < leg.to)
            sink(context, location, leg);
    }
    free(self.roles);
    free(self.crossed_at);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
