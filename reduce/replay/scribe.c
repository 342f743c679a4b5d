#include "reduce/replay/scribe.h"

#include <errno.h>
#include <string.h>

#include "trace/log/encode.h"

/* Calls that are nested deeper count as part of what they are in. */
enum { MOST_DEPTHS = 256, PIECE_BYTES = 512 * RS_KIB, STEP_ROOM = 96, MOST_AWAITED = 1024 };

/* Of the operations and calls that share an instant, only so many are sorted out. */
enum { MOST_TIES = 256 };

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
    rs_script_tally tally;
    RS_ARRAY(held_piece) held;
    unsigned char *at;

    /* Of the present actor. Times count from the window's start. */
    rs_actor *actor;
    uint32_t rank;
    rs_time now;
    bool meets_late_receivers;
    rs_operation_queue operations;
    RS_ARRAY(rs_cursor) lanes;
    rs_agenda next_visits;           /* of the lanes */
    RS_ARRAY(rs_visit_row) upcoming; /* taken from the lanes to look ahead; all begin at one instant */
    RS_ARRAY(rs_replayed) ties;      /* at the instant between two calls */
    size_t next_stall;
    size_t next_resumption;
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
    RS_ARRAY_RESERVE(self->held, 1);
    RS_ARRAY_RESERVE(self->begun, 1);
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
    bool sets_up = begun->step.code == RS_STEP_MEET && numbers[6] % 2 == 1;
    self->tally.communicates |= !sets_up;
    self->tally.has_sizes |= numbers[4] > 0;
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
static bool read_visit(rs_scribe *self, rs_visit_row *visit)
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

static bool take_visit(rs_scribe *self, rs_visit_row *visit)
{
    if (self->upcoming.count == 0)
        return read_visit(self, visit);
    *visit = self->upcoming.items[0];
    memmove(self->upcoming.items, self->upcoming.items + 1, --self->upcoming.count * sizeof *visit);
    return true;
}

static rs_time next_unread_start(const rs_scribe *self)
{
    return self->next_visits.count ? self->next_visits.items[0].time : INT64_MAX;
}

static rs_time next_start(const rs_scribe *self)
{
    return self->upcoming.count ? self->upcoming.items[0].interval.start : next_unread_start(self);
}

static rs_deed deed_of(const rs_replayed *operation)
{
    if (operation->is_end)
        return RS_DEED_COMPLETE;
    if (operation->step.code == RS_STEP_RECEIVE)
        return operation->spans ? RS_DEED_POST : RS_DEED_RECEIVE;
    return operation->step.code == RS_STEP_SEND ? RS_DEED_SEND : RS_DEED_MEET;
}

static bool can_make(const rs_scribe *self, int64_t region, const rs_replayed *operation)
{
    const rs_script_region *call = &self->script->regions[region];
    if (deed_of(operation) == RS_DEED_MEET)
        return call->is_mpi && operation->step.numbers[5] == (uint64_t)region;
    return call->is_mpi && (call->deeds & deed_of(operation));
}

/* Whether the present call does one thing of that kind, and has it already. */
static bool is_taken(const rs_scribe *self, int64_t region, const rs_replayed *operation)
{
    if (self->script->regions[region].repeats && deed_of(operation) != RS_DEED_MEET)
        return false;
    bool completes = deed_of(operation) & (RS_DEED_RECEIVE | RS_DEED_COMPLETE);
    unsigned alike = completes ? RS_DEED_RECEIVE : deed_of(operation);
    for (size_t index = 0; index < self->begun.count; index++)
        if (deed_of(&self->begun.items[index]) == alike)
            return true;
    return completes && self->awaited.count > 0;
}

static bool later_call_can_make(rs_scribe *self, rs_time instant, const rs_replayed *operation)
{
    for (size_t index = 0; index < MOST_TIES; index++) {
        rs_visit_row visit;
        if (index == self->upcoming.count) {
            if (next_unread_start(self) != instant || !read_visit(self, &visit))
                return false;
            RS_ARRAY_PUSH(self->upcoming, visit);
        }
        visit = self->upcoming.items[index];
        if (can_make(self, visit.region, operation))
            return true;
        if (visit.interval.length > 0 && self->script->regions[visit.region].is_mpi)
            return false;
    }
    return false;
}

static void add_tie(rs_scribe *self, const rs_replayed *operation)
{
    RS_ARRAY_PUSH(self->ties, *operation);
    size_t place = self->ties.count - 1;
    for (; place > 0 && self->ties.items[place - 1].precedence > operation->precedence; place--)
        self->ties.items[place] = self->ties.items[place - 1];
    self->ties.items[place] = *operation;
}

static void gather_ties(rs_scribe *self)
{
    for (size_t index = 0; index < self->ties.count; index++)
        gather(self, &self->ties.items[index]);
    self->ties.count = 0;
}

/* Where calls touch or take no time, the time of an operation does not tell whose it is. It is left to a later call
 * that can have made it, if this one cannot. */
static void gather_operations(rs_scribe *self, int64_t region, rs_window time)
{
    bool touches = next_start(self) == time.to;
    if (time.from < time.to || !touches)
        gather_ties(self);
    rs_beat horizon = 2 * time.to + (time.from == time.to || !touches);
    rs_replayed operation;
    for (rs_beat beat; rs_operation_queue_take(&self->operations, horizon, &operation, &beat);) {
        if (touches && beat / 2 == time.to && !operation.dropped && self->ties.count < MOST_TIES)
            add_tie(self, &operation);
        else
            gather(self, &operation);
    }
    size_t left = 0;
    for (size_t index = 0; index < self->ties.count; index++) {
        const rs_replayed *tie = &self->ties.items[index];
        if ((can_make(self, region, tie) && !is_taken(self, region, tie)) || !later_call_can_make(self, time.to, tie))
            gather(self, tie);
        else
            self->ties.items[left++] = *tie;
    }
    self->ties.count = left;
}

static void put_resumptions(rs_scribe *self, rs_time until)
{
    const rs_script *script = self->script;
    for (; self->next_resumption < script->stalls.count; self->next_resumption++) {
        const rs_stall *stall = script->resumptions[self->next_resumption];
        if (stall->busy != self->actor->location || stall->time.to - script->window.from > until)
            return;
        PUT(self, RS_STEP_RESUME, (uint64_t)(stall - script->stalls.items));
    }
}

/* `own` is the call's time without its waiting, which a stall is part of. */
static void put_stalls(rs_scribe *self, rs_window call, rs_time own)
{
    const rs_script *script = self->script;
    for (; self->next_stall < script->stalls.count; self->next_stall++) {
        const rs_stall *stall = &script->stalls.items[self->next_stall];
        if (stall->waiter != self->actor->location || stall->time.from - script->window.from >= call.to)
            return;
        own -= stall->time.to - stall->time.from;
        if (own < 0)
            continue;
        PUT(self, RS_STEP_STALL, self->next_stall);
        self->tally.stalled += stall->time.to - stall->time.from;
    }
}

static void count_call(rs_scribe *self, uint32_t region, rs_call_kind kind, rs_time length, rs_time own)
{
    const rs_mpi_function *function = self->script->regions[region].function;
    if (!function || function->role == RS_MPI_OTHER) {
        rs_time kept = kind == RS_CALL_KEPT ? own : 0;
        self->tally.kept += kept;
        self->tally.modelled += length - kept;
        self->tally.transfers += kind == RS_CALL_MODELLED ? own : 0;
    }
    if (kind == RS_CALL_KEPT && own > 0) {
        rs_kept_calls *kept = rs_map_insert(&self->kept, region);
        *kept = (rs_kept_calls){region, kept->calls + 1, kept->time + own};
    }
    self->actor->calls++;
}

/* What is nested in a call is part of it. A probe's waiting passes to the receive that follows. */
static void put_call(rs_scribe *self, const rs_visit_row *visit)
{
    rs_window time = {self->now, RS_MAX(rs_interval_end(&visit->interval), self->now)};
    const rs_script_region *call = &self->script->regions[visit->region];
    for (rs_visit_row inner; next_start(self) < time.to;)
        take_visit(self, &inner);
    gather_operations(self, visit->region, time);
    PUT(self, RS_STEP_CALL, (uint64_t)visit->region);
    put_resumptions(self, RS_MAX(time.from, time.to - 1));
    bool modelled = put_operations(self, call, time.from);
    rs_call_kind kind = modelled ? RS_CALL_MODELLED : call->polls ? RS_CALL_FAILED_POLL : RS_CALL_KEPT;
    rs_time waiting = waiting_within(self, time);
    waiting = modelled || call->probes ? waiting : 0;
    rs_time own = time.to - time.from - waiting;
    put_stalls(self, time, modelled ? own : 0);
    PUT(self, RS_STEP_RETURN, (uint64_t)visit->region, (uint64_t)visit->folded, kind, (uint64_t)own, (uint64_t)waiting);
    count_call(self, (uint32_t)visit->region, kind, time.to - time.from, own);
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

/* The first of the script's stalls whose waiter, or whose busy one, is this location or a later one. */
static size_t first_stall(const rs_script *script, uint32_t location, bool busy)
{
    size_t low = 0;
    for (size_t high = script->stalls.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((busy ? script->resumptions[middle]->busy : script->stalls.items[middle].waiter) < location)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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
    self->next_stall = first_stall(script, location, false);
    self->next_resumption = first_stall(script, location, true);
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
    put_resumptions(scribe, INT64_MAX);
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
    rs_script_tally *sum = &doomed->script->tally;
    *sum = (rs_script_tally){sum->communicates || doomed->tally.communicates, sum->has_sizes || doomed->tally.has_sizes,
                             sum->modelled + doomed->tally.modelled,          sum->kept + doomed->tally.kept,
                             sum->transfers + doomed->tally.transfers,        sum->stalled + doomed->tally.stalled};
    rs_map_release(&doomed->attendances);
    rs_map_release(&doomed->kept);
    rs_operation_queue_release(&doomed->operations);
    RS_ARRAY_RELEASE(doomed->held);
    RS_ARRAY_RELEASE(doomed->lanes);
    RS_ARRAY_RELEASE(doomed->next_visits);
    RS_ARRAY_RELEASE(doomed->upcoming);
    RS_ARRAY_RELEASE(doomed->ties);
    RS_ARRAY_RELEASE(doomed->visits);
    RS_ARRAY_RELEASE(doomed->begun);
    RS_ARRAY_RELEASE(doomed->awaited);
    free(doomed);
    *scribe = NULL;
}
