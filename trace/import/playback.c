/* Turns a lane's sorted rows into events. */
#include <string.h>

#include "trace/import/rows.h"
#include "trace/mpi/functions.h"
#include "trace/store/rows.h"

/* Passing over so many rows of other lanes costs less than opening the sorter's runs anew. */
enum { LONGEST_SKIP = 1 << 14 };

/* The communicator of collectives that are taken to be among all ranks. */
enum { ASSUMED_WORLD = 0 };

typedef struct open_visit {
    rs_time end;
    uint32_t region;
    uint64_t folded;
    uint64_t number; /* in order of beginning */
} open_visit;

typedef struct cursor {
    const rs_import *import;
    rs_merge merge;
    uint64_t row_number; /* of the merge's present row */
    const rs_lane *lane;
    rs_event_sink *sink;
    bool going;
    uint64_t requests;
    bool tangled;                /* some open visits overlap */
    RS_ARRAY(open_visit) visits; /* the one that ends first is last */
    RS_ARRAY(uint32_t) pushed;
} cursor;

void *rs_import_open_cursor(void *trace)
{
    cursor *self = RS_NEW(cursor, 1);
    self->import = trace;
    return self;
}

void rs_import_close_cursor(void *state)
{
    cursor *self = state;
    rs_merge_release(&self->merge);
    RS_ARRAY_RELEASE(self->visits);
    RS_ARRAY_RELEASE(self->pushed);
    free(self);
}

static void deliver(cursor *self, const rs_event *event)
{
    self->going = self->going && self->sink->take(self->sink, event);
}

static uint32_t rank_of(const cursor *self, int64_t lane)
{
    if (lane == RS_NONE || lane == RS_OTHER_RANK)
        return (uint32_t)lane;
    const rs_lane *peer = rs_import_lane_at(self->import, (uint32_t)lane);
    return peer->bystander ? RS_NONE : peer->rank;
}

static void enter(cursor *self, rs_time time, uint32_t region, rs_time length)
{
    const rs_import *import = self->import;
    deliver(self, &(rs_event){RS_EVENT_ENTER, region, time, .count = (uint64_t)length});
    const rs_mpi_function *function = import->assumes_world ? import->functions.items[region] : NULL;
    if (function && rs_collective_kind_name(function->collective))
        deliver(self, &(rs_event){.kind = RS_EVENT_COLLECTIVE,
                                  .time = time,
                                  .peer = RS_NONE,
                                  .communicator = ASSUMED_WORLD,
                                  .request = rs_mpi_returns_at_once(function) ? --self->requests : RS_BLOCKING,
                                  .count = import->definitions->rank_count,
                                  .position = self->lane->rank,
                                  .collective = function->collective});
}

static void end_visits_before(cursor *self, rs_time time)
{
    while (self->visits.count > 0 && self->visits.items[self->visits.count - 1].end < time) {
        const open_visit *visit = &self->visits.items[--self->visits.count];
        uint32_t later = 0;
        for (const open_visit *other = self->visits.items; self->tangled && other < visit; other++)
            later += other->region == visit->region && other->number > visit->number;
        self->tangled &= self->visits.count > 0;
        deliver(self,
                &(rs_event){RS_EVENT_LEAVE, visit->region, visit->end, .count = visit->folded, .position = later});
    }
}

static void begin_visit(cursor *self, rs_time time, const rs_import_row *row)
{
    open_visit visit = {time + row->amount, (uint32_t)row->subject, (uint64_t)row->count, self->row_number};
    RS_ARRAY_PUSH(self->visits, visit);
    size_t place = self->visits.count - 1;
    for (; place > 0 && self->visits.items[place - 1].end < visit.end; place--)
        self->visits.items[place] = self->visits.items[place - 1];
    self->visits.items[place] = visit;
    self->tangled |= place + 1 < self->visits.count;
    enter(self, time, visit.region, row->amount);
}

static void pop(cursor *self, rs_time time, size_t count)
{
    for (; count > 0; count--)
        deliver(self, &(rs_event){RS_EVENT_LEAVE, self->pushed.items[--self->pushed.count], time});
}

static void deliver_operation(cursor *self, rs_time time, const rs_import_row *row)
{
    const rs_import *import = self->import;
    rs_event event = {
        .kind = (rs_event_kind)row->kind,
        .time = time,
        .peer = rank_of(self, row->subject),
        .tag = (int32_t)row->detail,
        .communicator = (uint64_t)row->communicator,
        .bytes = (uint64_t)row->amount,
        .request = row->request ? (uint64_t)row->request : RS_BLOCKING,
        .count = (uint64_t)row->count,
    };
    if (event.kind == RS_EVENT_ACCESS)
        event.access = (rs_access_kind)row->detail;
    if (event.kind == RS_EVENT_COLLECTIVE) {
        const uint32_t *seat = rs_map_find(&import->seats, rs_import_seat_key(event.communicator, self->lane->rank));
        if (!seat || row->time < import->collectives_from)
            return;
        event.collective = (rs_collective_kind)row->detail;
        event.position = *seat;
        event.count = *(const uint32_t *)rs_map_find(&import->sizes, event.communicator);
    }
    deliver(self, &event);
}

static void play(cursor *self, const rs_import_row *row)
{
    rs_time time = row->time + self->lane->shift;
    uint32_t subject = (uint32_t)row->subject;
    /* What belongs within a call is still in one that ends at its time. */
    end_visits_before(self, time + (row->order != RS_AT_CLOSE && row->order != RS_ORDER_OPENING));
    switch (row->kind) {
    case RS_ROW_PUSH:
        RS_ARRAY_PUSH(self->pushed, subject);
        enter(self, time, subject, 0);
        break;
    case RS_EVENT_ENTER:
        enter(self, time, subject, 0);
        break;
    case RS_EVENT_LEAVE:
        deliver(self, &(rs_event){RS_EVENT_LEAVE, subject, time, .count = (uint64_t)row->count});
        break;
    case RS_ROW_POP:
        if (self->pushed.count == 0)
            deliver(self, &(rs_event){.kind = RS_EVENT_PROBLEM, .problem = RS_PROBLEM_STRAY_LEAVES, .count = 1});
        pop(self, time, self->pushed.count > 0);
        break;
    case RS_ROW_CLEAR:
        pop(self, time, self->pushed.count);
        break;
    case RS_ROW_VISIT:
        begin_visit(self, time, row);
        break;
    case RS_ROW_BACKDROP:
        deliver(self, &(rs_event){RS_EVENT_OTHER, subject, time, .count = (uint64_t)row->amount});
        break;
    case RS_EVENT_COUNTER:
        deliver(self, &(rs_event){self->lane->rank == RS_NONE ? RS_EVENT_OTHER : RS_EVENT_COUNTER, .time = time,
                                  .peer = self->lane->rank, .value = rs_real_of(row->amount),
                                  .request = (uint64_t)row->request, .counter = subject});
        break;
    case RS_EVENT_OTHER:
        deliver(self, &(rs_event){RS_EVENT_OTHER, .time = time});
        break;
    default:
        deliver_operation(self, time, row);
    }
}

static void seek(cursor *self, uint32_t lane)
{
    uint64_t first = self->lane->first_row;
    if (!self->merge.row || self->row_number > first || first - self->row_number > LONGEST_SKIP) {
        rs_merge_release(&self->merge);
        rs_merge_open(&self->merge, self->import->sorter, lane, INT64_MAX);
        self->row_number = first;
    }
    for (; self->merge.row && self->row_number < first; self->row_number++)
        rs_merge_next(&self->merge);
}

static void play_lane(cursor *self, uint32_t number)
{
    const rs_lane *lane = self->lane;
    bool spans = self->import->main_spans_rank && lane->main && lane->span.from <= lane->span.to;
    rs_window own = {lane->extent.from + (lane->rows ? lane->shift : 0),
                     lane->extent.to + (lane->rows ? lane->shift : 0)};
    if (spans && lane->span.from < own.from)
        deliver(self, &(rs_event){RS_EVENT_OTHER, .time = lane->span.from});
    seek(self, number);
    for (const rs_import_row *row = self->merge.row; self->going && row && row->lane == number;
         row = rs_merge_next(&self->merge), self->row_number++)
        play(self, row);
    end_visits_before(self, INT64_MAX);
    rs_time end;
    if (lane->end != RS_NO_TIME && !__builtin_sub_overflow(lane->end, self->import->origin, &end))
        pop(self, RS_CLAMP(end, own.to, RS_TIME_LIMIT), self->pushed.count);
    if (spans && lane->span.to > own.to)
        deliver(self, &(rs_event){RS_EVENT_OTHER, .time = lane->span.to});
}

bool rs_import_read(void *state, uint64_t handle, rs_event_sink *sink, rs_error *error)
{
    cursor *self = state;
    const rs_import *import = self->import;
    if (handle == rs_import_clock_handle(import)) {
        if (import->extent.from <= import->extent.to &&
            sink->take(sink, &(rs_event){RS_EVENT_OTHER, .time = import->extent.from}))
            sink->take(sink, &(rs_event){RS_EVENT_OTHER, .time = import->extent.to});
        return true;
    }
    uint32_t number = import->located.items[handle];
    self->lane = rs_import_lane_at(import, number);
    rs_backdrop_filter filter = {{rs_backdrop_filter_take}, sink, import->definitions, self->lane->main};
    self->sink = self->lane->has_backdrop ? &filter.sink : sink;
    self->going = true;
    self->requests = RS_BLOCKING;
    self->visits.count = self->pushed.count = 0;
    play_lane(self, number);
    if (self->going)
        rs_backdrop_filter_end(&filter);
    self->sink = NULL;
    int failure = rs_sorter_failure(import->sorter);
    return !failure || rs_fail(error, "cannot read back the sorted events of %s: %s", import->path, strerror(failure));
}
