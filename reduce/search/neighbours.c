/* The event after or before another, on the same location. */
#include "reduce/search/answers.h"
#include "reduce/search/lookup.h"
#include "reduce/search/meeting.h"

typedef struct stepper {
    const rs_local_query *job;
    const rs_subject *subject;
    rs_cursor cursor;
} stepper;

/* Null at either end of the track, and once the query is cancelled. */
static const void *step(stepper *self)
{
    rs_cursor *cursor = &self->cursor;
    uint64_t number = rs_cursor_number(cursor);
    if (rs_progress_cancelled(self->job->progress))
        return NULL;
    if (!self->job->query->backward)
        return rs_cursor_row(cursor) ? rs_cursor_next(cursor) : NULL;
    if (number == 0)
        return NULL;
    if (cursor->row > 0)
        cursor->row--;
    else
        rs_cursor_open_at(cursor, cursor->track, number - 1);
    return rs_cursor_row(cursor);
}

static bool is_beyond(const stepper *self, rs_time from, rs_time to)
{
    const rs_query *query = self->job->query;
    return query->backward ? to <= query->window.from : from >= query->window.to;
}

/* A state is judged by the length of the visit that it lies in. */
static bool keeps_state(const stepper *self, const rs_state_row *state)
{
    uint32_t region = (uint32_t)state->region;
    if (!rs_filter_keeps_region(self->job->filter, region))
        return false;
    if (!rs_filter_has(self->job->filter, RS_FILTER_DURATIONS))
        return true;
    rs_index *index = self->job->index;
    uint32_t location = self->subject->location;
    rs_visit_row visit = {state->interval};
    if (region >= RS_FIRST_NAMED_REGION)
        rs_lookup_visit(index, location, rs_lookup_depth(index, location, state->interval.start) - 1,
                        state->interval.start, &visit);
    return rs_filter_keeps_visit(self->job->filter, region, visit.interval.length);
}

/* From a rank, the first step leads to what it does at the time. */
static const rs_state_row *first_state(stepper *self)
{
    const rs_subject *subject = self->subject;
    rs_span span = {.start = subject->time};
    bool on_call = subject->kind == RS_SUBJECT_CALL && rs_lookup_span(self->job->index, subject, &span, NULL);
    rs_cursor_open(&self->cursor, rs_track_of(self->job->index, subject->location, RS_TRACK_STATES), span.start);
    const rs_state_row *state = rs_cursor_row(&self->cursor);
    bool holds = state && state->interval.start <= span.start;
    bool leaves = self->job->query->backward ? on_call || !holds : on_call && holds && !subject->empty;
    return leaves ? step(self) : state;
}

static rs_found next_stretch(stepper *self)
{
    for (const rs_state_row *state = first_state(self);
         state && !is_beyond(self, state->interval.start, rs_interval_end(&state->interval)); state = step(self))
        if (state->interval.length > 0 && keeps_state(self, state))
            return rs_lookup_stretch(self->job->index, self->subject->location, state->interval.start);
    return (rs_found){0};
}

static rs_found next_message(stepper *self)
{
    const rs_subject *subject = self->subject;
    if (!rs_lookup_message(self->job->index, subject, &self->cursor))
        return (rs_found){0};
    for (const rs_message_row *row; (row = step(self)) && !is_beyond(self, row->time, row->time + 1);) {
        bool alike = row->time == subject->time && row->time + row->flight == subject->end &&
                     row->peer == subject->peer && row->tag == subject->tag;
        if (!alike && rs_filter_keeps_message(self->job->filter, subject->location, row))
            return rs_found_message(subject->location, row, true);
    }
    return (rs_found){0};
}

static rs_found next_collective(stepper *self)
{
    if (!rs_lookup_collective(self->job->index, self->subject, &self->cursor))
        return (rs_found){0};
    for (const rs_collective_row *row; (row = step(self)) && !is_beyond(self, row->time, row->time + 1);) {
        if (row->time == self->subject->end || !rs_filter_keeps_collective(self->job->filter, row))
            continue;
        rs_meeting meeting;
        rs_meeting_of(self->job, self->subject->location, row, &meeting);
        return meeting.found;
    }
    return (rs_found){0};
}

bool rs_answer_neighbour(const rs_local_query *job, rs_error *error)
{
    stepper self = {job, &job->query->subject};
    rs_found *found = RS_NEW_RESULT(job, rs_found);
    if (self.subject->kind == RS_SUBJECT_MESSAGE)
        *found = next_message(&self);
    else if (self.subject->kind == RS_SUBJECT_COLLECTIVE)
        *found = next_collective(&self);
    else
        *found = next_stretch(&self);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
