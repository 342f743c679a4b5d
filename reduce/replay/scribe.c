#include "reduce/replay/scribe.h"

#include <errno.h>

#include "trace/log/encode.h"

/* Calls that are nested deeper count as part of what they are in. */
enum { MOST_DEPTHS = 256, PIECE_BYTES = 512 * RS_KIB, STEP_ROOM = 96, MOST_AWAITED = 1024 };

typedef struct open_visit {
    rs_time end;
    uint32_t region;
    uint64_t folded;
} open_visit;

typedef struct attendance {
    uint32_t ranks;
    uint32_t latest; /* of them, plus one */
} attendance;

/* A piece that is not in the file yet. */
typedef struct held_piece {
    rs_actor *actor;
    size_t number;
} held_piece;

struct rs_scribe {
    rs_script *script;
    rs_script_file *file;
    rs_map attendances; /* by communicator */
    rs_map kept;        /* rs_kept_calls by region */
    RS_ARRAY(held_piece) held;
    unsigned char *at;

    /* Of the present actor. Times count from the window's start. */
    rs_actor *actor;
    uint32_t rank;
    rs_time now;
    bool meets_late_receivers;
    rs_operation_queue operations;
    RS_ARRAY(rs_cursor) lanes;
    rs_agenda next_visits;       /* of the lanes */
    RS_ARRAY(open_visit) visits; /* the one that ends first is last */
    RS_ARRAY(rs_replayed) begun; /* in the present call */
    RS_ARRAY(uint64_t) awaited;
    rs_cursor waits;
    rs_cursor later_waits;
    unsigned char bytes[PIECE_BYTES];
};

rs_scribe *rs_scribe_create(rs_script *script, rs_script_file *file)
{
    rs_scribe *self = RS_NEW(rs_scribe, 1);
    self->script = script;
    self->file = file;
    self->attendances = RS_MAP_OF(attendance);
    self->kept = RS_MAP_OF(rs_kept_calls);
    self->at = self->bytes;
    return self;
}

static void flush(rs_scribe *self)
{
    size_t size = (size_t)(self->at - self->bytes);
    uint64_t offset = atomic_fetch_add(&self->file->size, size);
    if (!self->file->failure && !rs_file_write_at(self->file->descriptor, self->bytes, size, offset))
        self->file->failure = errno;
    for (const held_piece *piece = self->held.items; piece < self->held.items + self->held.count; piece++)
        piece->actor->pieces.items[piece->number] += offset;
    self->held.count = 0;
    self->at = self->bytes;
}

static void begin_piece(rs_scribe *self)
{
    RS_ARRAY_PUSH(self->held, (held_piece){self->actor, self->actor->pieces.count});
    RS_ARRAY_PUSH(self->actor->pieces, (uint64_t)(self->at - self->bytes));
}

static void put(rs_scribe *self, rs_step_code code, const uint64_t *numbers, size_t count)
{
    if ((size_t)(self->bytes + PIECE_BYTES - self->at) < STEP_ROOM + count * (sizeof *numbers + 2)) {
        *self->at++ = RS_STEP_TURN;
        flush(self);
        begin_piece(self);
    }
    *self->at++ = (unsigned char)code;
    if (code == RS_STEP_WAIT)
        self->at = rs_log_put_number(self->at, count);
    for (size_t index = 0; index < count; index++)
        self->at = rs_log_put_number(self->at, numbers[index]);
}

#define PUT(self, code, ...) \
    put(self, code, (const uint64_t[]){__VA_ARGS__}, RS_COUNT(((const uint64_t[]){__VA_ARGS__})))

static void work_until(rs_scribe *self, rs_time time)
{
    if (time > self->now)
        PUT(self, RS_STEP_WORK,
            self->visits.count ? self->visits.items[self->visits.count - 1].region : RS_REGION_UNNAMED,
            (uint64_t)(time - self->now));
    self->actor->work += RS_MAX(time - self->now, 0);
    self->now = RS_MAX(self->now, time);
}

static void advance(rs_scribe *self, rs_time time)
{
    for (; self->visits.count > 0 && self->visits.items[self->visits.count - 1].end <= time; self->visits.count--) {
        const open_visit *visit = &self->visits.items[self->visits.count - 1];
        work_until(self, visit->end);
        PUT(self, RS_STEP_LEAVE, visit->region, visit->folded);
    }
    work_until(self, time);
}

/* In a call, waiting for a late receiver comes first, or straight after that for a late sender. */
static bool waited_for_receive(rs_scribe *self, const rs_replayed *send, rs_time entered)
{
    rs_time time = send->spans ? send->end_time : entered + self->script->window.from;
    rs_cursor_open(&self->later_waits, self->waits.track, time);
    const rs_wait_row *wait = rs_cursor_row(&self->later_waits);
    if (wait && wait->interval.start <= time && rs_weight_bucket(wait->interval.weight) == RS_WAIT_LATE_SENDER) {
        time = rs_interval_end(&wait->interval);
        wait = rs_cursor_next(&self->later_waits);
    }
    return wait && wait->interval.start <= time && rs_weight_bucket(wait->interval.weight) == RS_WAIT_LATE_RECEIVER &&
           (uint64_t)wait->waited_for == send->step.numbers[1];
}

static void put_begun(rs_scribe *self, rs_replayed *begun, const rs_script_region *call, rs_time entered)
{
    uint64_t *numbers = begun->step.numbers;
    if (begun->step.code == RS_STEP_SEND) {
        numbers[5] = call->protocol;
        numbers[6] = self->meets_late_receivers && waited_for_receive(self, begun, entered);
    } else if (begun->step.code == RS_STEP_MEET) {
        attendance *there = rs_map_insert(&self->attendances, numbers[3]);
        there->ranks += there->latest != self->rank + 1;
        there->latest = self->rank + 1;
    }
    put(self, begun->step.code, numbers, begun->step.code == RS_STEP_RECEIVE ? 5 : RS_STEP_NUMBERS);
}

/* A call begins all its operations before it waits for any. Returns whether it has one that is modelled. */
static bool put_operations(rs_scribe *self, const rs_script_region *call, rs_time entered)
{
    bool alone = self->begun.count == 1 && self->awaited.count == 0;
    bool any = self->begun.count > 0 || self->awaited.count > 0;
    for (rs_replayed *begun = self->begun.items; begun < self->begun.items + self->begun.count; begun++) {
        uint64_t *request = &begun->step.numbers[0];
        if (!begun->spans && call->only_begins && begun->step.code != RS_STEP_RECEIVE) {
            *request = RS_STEP_UNAWAITED;
        } else if (!begun->spans && !alone) {
            *request = self->operations.requests++;
            RS_ARRAY_PUSH(self->awaited, *request);
        }
        put_begun(self, begun, call, entered);
    }
    for (size_t first = 0; first < self->awaited.count; first += MOST_AWAITED)
        put(self, RS_STEP_WAIT, self->awaited.items + first, RS_MIN(self->awaited.count - first, MOST_AWAITED));
    self->begun.count = self->awaited.count = 0;
    return any;
}

static void gather(rs_scribe *self, const rs_replayed *operation)
{
    if (operation->is_end)
        RS_ARRAY_PUSH(self->awaited, operation->step.numbers[0]);
    else if (!operation->dropped)
        RS_ARRAY_PUSH(self->begun, *operation);
}

/* Some formats have messages outside any call. Nothing waits for such a send. */
static void put_loose_operations(rs_scribe *self, rs_beat horizon)
{
    rs_replayed operation;
    for (rs_beat beat; rs_operation_queue_take(&self->operations, horizon, &operation, &beat);) {
        advance(self, beat / 2);
        gather(self, &operation);
        put_operations(self, &(rs_script_region){.only_begins = true}, self->now);
    }
}

static rs_time waiting_within(rs_scribe *self, rs_window call)
{
    call = (rs_window){call.from + self->script->window.from, call.to + self->script->window.from};
    rs_time waiting = 0;
    for (const rs_wait_row *wait = rs_cursor_row(&self->waits); wait && wait->interval.start < call.to;
         wait = rs_cursor_next(&self->waits))
        waiting += rs_window_overlap(call, wait->interval.start, rs_interval_end(&wait->interval));
    return waiting;
}

/* False after the last. Its interval is clipped, and counts from the window's start. */
static bool take_visit(rs_scribe *self, rs_visit_row *visit)
{
    rs_window window = self->script->window;
    uint32_t depth;
    if (!rs_agenda_take(&self->next_visits, &depth))
        return false;
    *visit = *(const rs_visit_row *)rs_cursor_row(&self->lanes.items[depth]);
    rs_time end = RS_MIN(rs_interval_end(&visit->interval), window.to);
    visit->interval.start = RS_MAX(visit->interval.start, window.from) - window.from;
    visit->interval.length = end - window.from - visit->interval.start;
    const rs_visit_row *next = rs_cursor_next(&self->lanes.items[depth]);
    if (next && next->interval.start <= window.to)
        rs_agenda_add(&self->next_visits, (rs_turn){RS_MAX(next->interval.start - window.from, 0), depth});
    return true;
}

static rs_time next_start(const rs_scribe *self)
{
    return self->next_visits.count ? self->next_visits.items[0].time : INT64_MAX;
}

/* What is nested in a call is part of it. A probe's waiting passes to the receive that follows. */
static void put_call(rs_scribe *self, const rs_visit_row *visit)
{
    rs_window time = {self->now, RS_MAX(rs_interval_end(&visit->interval), self->now)};
    const rs_script_region *call = &self->script->regions[visit->region];
    for (rs_visit_row inner; next_start(self) < time.to;)
        take_visit(self, &inner);
    rs_beat horizon = 2 * time.to + (time.from == time.to || next_start(self) > time.to);
    rs_replayed operation;
    for (rs_beat beat; rs_operation_queue_take(&self->operations, horizon, &operation, &beat);)
        gather(self, &operation);
    PUT(self, RS_STEP_CALL, (uint64_t)visit->region);
    bool modelled = put_operations(self, call, time.from);
    rs_call_kind kind = modelled ? RS_CALL_MODELLED : call->polls ? RS_CALL_FAILED_POLL : RS_CALL_KEPT;
    rs_time waiting = waiting_within(self, time);
    waiting = modelled || call->probes ? waiting : 0;
    rs_time own = time.to - time.from - waiting;
    PUT(self, RS_STEP_RETURN, (uint64_t)visit->region, (uint64_t)visit->folded, kind, (uint64_t)own, (uint64_t)waiting);
    if (kind == RS_CALL_KEPT && own > 0) {
        rs_kept_calls *kept = rs_map_insert(&self->kept, (uint64_t)visit->region);
        *kept = (rs_kept_calls){(uint32_t)visit->region, kept->calls + 1, kept->time + own};
    }
    self->actor->calls++;
    self->now = time.to;
}

static void put_entry(rs_scribe *self, const rs_visit_row *row)
{
    open_visit visit = {rs_interval_end(&row->interval), (uint32_t)row->region, (uint64_t)row->folded};
    PUT(self, RS_STEP_ENTER, visit.region);
    RS_ARRAY_PUSH(self->visits, visit);
    size_t place = self->visits.count - 1;
    for (; place > 0 && self->visits.items[place - 1].end < visit.end; place--)
        self->visits.items[place] = self->visits.items[place - 1];
    self->visits.items[place] = visit;
}

static void open_tracks(rs_scribe *self)
{
    const rs_script *script = self->script;
    uint32_t location = self->actor->location;
    uint32_t depths = RS_MIN(rs_index_location(script->index, location).depths, MOST_DEPTHS);
    RS_ARRAY_RESERVE(self->lanes, depths);
    for (uint32_t depth = 0; depth < depths; depth++) {
        rs_cursor_open(&self->lanes.items[depth], rs_track_of_lane(script->index, location, depth),
                       script->window.from);
        const rs_visit_row *first = rs_cursor_row(&self->lanes.items[depth]);
        if (first && first->interval.start <= script->window.to)
            rs_agenda_add(&self->next_visits, (rs_turn){RS_MAX(first->interval.start - script->window.from, 0), depth});
    }
    rs_track waits = rs_track_of(script->index, location, RS_TRACK_WAITS);
    uint64_t sums[RS_SUMS];
    rs_track_total(&waits, script->window, sums);
    self->meets_late_receivers = sums[RS_WAIT_LATE_RECEIVER] > 0;
    rs_cursor_open(&self->waits, waits, script->window.from);
    rs_operation_queue_open(&self->operations, script, location);
}

void rs_scribe_write(rs_scribe *scribe, uint32_t number)
{
    scribe->actor = &scribe->script->actors[number];
    scribe->rank = scribe->script->actor_ranks[number];
    scribe->now = scribe->actor->time.from;
    if (scribe->bytes + PIECE_BYTES - scribe->at < PIECE_BYTES / 2)
        flush(scribe);
    begin_piece(scribe);
    open_tracks(scribe);
    for (rs_visit_row visit; take_visit(scribe, &visit);) {
        put_loose_operations(scribe, 2 * visit.interval.start - 1);
        advance(scribe, visit.interval.start);
        (scribe->script->regions[visit.region].is_mpi ? put_call : put_entry)(scribe, &visit);
    }
    put_loose_operations(scribe, 2 * (scribe->script->window.to - scribe->script->window.from) + 1);
    advance(scribe, RS_MAX(scribe->actor->time.to, scribe->now));
    scribe->visits.count = 0;
    put(scribe, RS_STEP_END, NULL, 0);
}

static void add_kept(rs_script *script, const rs_kept_calls *more)
{
    for (rs_kept_calls *kept = script->kept.items; kept < script->kept.items + script->kept.count; kept++) {
        if (kept->region == more->region) {
            *kept = (rs_kept_calls){more->region, kept->calls + more->calls, kept->time + more->time};
            return;
        }
    }
    RS_ARRAY_PUSH(script->kept, *more);
}

void rs_scribe_destroy(rs_scribe **scribe)
{
    rs_scribe *doomed = *scribe;
    if (!doomed)
        return;
    flush(doomed);
    size_t cursor = 0;
    uint64_t communicator;
    for (const attendance *there; (there = rs_map_next(&doomed->attendances, &cursor, &communicator));)
        *(uint32_t *)rs_map_insert(&doomed->script->members, communicator) += there->ranks;
    cursor = 0;
    for (const rs_kept_calls *kept; (kept = rs_map_next(&doomed->kept, &cursor, NULL));)
        add_kept(doomed->script, kept);
    rs_map_release(&doomed->attendances);
    rs_map_release(&doomed->kept);
    rs_operation_queue_release(&doomed->operations);
    RS_ARRAY_RELEASE(doomed->held);
    RS_ARRAY_RELEASE(doomed->lanes);
    RS_ARRAY_RELEASE(doomed->next_visits);
    RS_ARRAY_RELEASE(doomed->visits);
    RS_ARRAY_RELEASE(doomed->begun);
    RS_ARRAY_RELEASE(doomed->awaited);
    free(doomed);
    *scribe = NULL;
}
