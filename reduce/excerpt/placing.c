/* Puts each operation into the call that made it. The index has only its time, at which one call may end, several more
 * take no time, and another begin. */
#include <string.h>

#include "reduce/excerpt/teller.h"
#include "trace/mpi/functions.h"

/* Placing costs the product of a moment's operations and calls, so a moment with more is placed in parts. */
enum { MOST_STEPS = 256, MOST_OPERATIONS = 1 << 16 };

/* Why a call may have made an operation, the weightiest first. */
enum { FITS_NAME = 8, FITS_ACTIVITY = 4, FITS_TIME = 2, FITS_TURN = 1 };

typedef struct call {
    rs_window time;
    uint32_t region;
    unsigned habits;
    uint32_t taken; /* a bit for each kind of operation that it has got at this moment */
} call;

typedef struct operation {
    rs_event event;
    size_t slot; /* it stands before the step of this number */
    size_t serial;
} operation;

typedef struct placer {
    rs_event_sink sink;
    rs_event_sink *next;
    rs_excerpt *excerpt;
    uint32_t location; /* in the index */
    bool going;
    bool begun;
    rs_time now;
    RS_ARRAY(call) open;
    /* Of the present moment. */
    RS_ARRAY(rs_event) steps; /* all but operations */
    RS_ARRAY(call) slots;     /* the innermost call before each step, and after the last */
    RS_ARRAY(operation) operations;
} placer;

unsigned rs_call_habits(const char *name, rs_activity activity)
{
    if (activity != RS_ACTIVITY_MPI)
        return 0;
    const rs_mpi_function *function = rs_mpi_function_find(name);
    name = function ? function->name : name;
    unsigned habits = RS_CALL_IS_MPI;
    if (strncmp(name, "MPI_Start", strlen("MPI_Start")) == 0)
        return habits | RS_CALL_SENDS | RS_CALL_RECEIVES | RS_CALL_RETURNS_AT_ONCE;
    habits |= strcasestr(name, "send") ? RS_CALL_SENDS : 0;
    habits |= strcasestr(name, "recv") ? RS_CALL_RECEIVES : 0;
    habits |= strcasestr(name, "probe") ? RS_CALL_PROBES : 0;
    habits |= rs_mpi_completes_requests(name) ? RS_CALL_COMPLETES : 0;
    habits |= function && rs_mpi_returns_at_once(function) ? RS_CALL_RETURNS_AT_ONCE : 0;
    return habits | (!function || function->collective != RS_COLLECTIVE_NONE ? RS_CALL_IS_COLLECTIVE : 0);
}

static bool fits_name(const call *maker, const rs_event *event)
{
    bool at_once = maker->habits & RS_CALL_RETURNS_AT_ONCE;
    switch (event->kind) {
    case RS_EVENT_SEND:
        return (maker->habits & RS_CALL_SENDS) && (at_once || event->request == RS_BLOCKING);
    case RS_EVENT_POST:
        return maker->habits & (RS_CALL_RECEIVES | RS_CALL_PROBES);
    case RS_EVENT_RECEIVE:
        return (maker->habits & RS_CALL_COMPLETES) || ((maker->habits & RS_CALL_RECEIVES) && !at_once);
    case RS_EVENT_COMPLETE:
        return maker->habits & RS_CALL_COMPLETES;
    case RS_EVENT_PROBE:
        return maker->habits & RS_CALL_PROBES;
    default:
        return maker->habits & RS_CALL_IS_COLLECTIVE;
    }
}

static unsigned fitness(const call *maker, const rs_event *event)
{
    bool is_mpi = maker->habits & RS_CALL_IS_MPI;
    if (event->kind == RS_EVENT_COLLECTIVE && event->request == RS_OUTSIDE_CALLS)
        return is_mpi ? 0 : FITS_ACTIVITY;
    unsigned fit = maker->taken & 1U << event->kind ? 0 : FITS_TURN;
    if (event->time == (event->kind == RS_EVENT_RECEIVE ? maker->time.to : maker->time.from))
        fit += FITS_TIME;
    if (event->kind == RS_EVENT_ACCESS)
        return fit + (maker->region == event->count ? FITS_NAME : 0);
    /* These have the time at which their call was entered. */
    bool marks_entry = event->kind != RS_EVENT_SEND && event->kind != RS_EVENT_RECEIVE;
    if (marks_entry && !(fit & FITS_TIME))
        return !is_mpi;
    return fit + (is_mpi ? FITS_ACTIVITY : 0) + (fits_name(maker, event) ? FITS_NAME : 0);
}

static size_t best_slot(const placer *self, const rs_event *event, size_t first)
{
    size_t best = first;
    for (size_t slot = first + 1; slot < self->slots.count; slot++)
        if (fitness(&self->slots.items[slot], event) > fitness(&self->slots.items[best], event))
            best = slot;
    return best;
}

static bool waits_for_receiver(const placer *self, const call *maker)
{
    rs_time origin = self->excerpt->window.from;
    rs_track waits = rs_track_of(self->excerpt->index, self->location, RS_TRACK_WAITS);
    uint64_t sums[RS_SUMS];
    rs_track_total(&waits, (rs_window){maker->time.from + origin, maker->time.to + origin}, sums);
    return sums[RS_WAIT_LATE_RECEIVER] > 0;
}

/* The index does not tell a blocking send from one that is completed at once, or never. */
static void unblock_send(placer *self, size_t number)
{
    operation *send = &self->operations.items[number];
    const call *maker = &self->slots.items[send->slot];
    send->event.request = ++self->excerpt->requests;
    operation completion = {
        {RS_EVENT_COMPLETE, .time = self->now, .request = send->event.request}, send->slot, self->operations.count};
    if (!waits_for_receiver(self, maker)) {
        completion.slot = best_slot(self, &completion.event, send->slot);
        if (!(self->slots.items[completion.slot].habits & RS_CALL_COMPLETES))
            return;
    }
    RS_ARRAY_PUSH(self->operations, completion);
}

static void place_operations(placer *self)
{
    size_t last_collective = 0;
    size_t last_send = 0;
    for (size_t number = 0, count = self->operations.count; number < count; number++) {
        operation *own = &self->operations.items[number];
        rs_event *event = &own->event;
        /* Matching goes by the order of these. */
        size_t *least = event->kind == RS_EVENT_SEND ? &last_send : &(size_t){0};
        if (event->kind == RS_EVENT_COLLECTIVE && event->collective != RS_COLLECTIVE_SETUP)
            least = &last_collective;
        if (event->kind == RS_EVENT_COMPLETE && number > 0 && own[-1].event.request == event->request)
            *least = own[-1].slot;
        *least = own->slot = best_slot(self, event, *least);
        call *maker = &self->slots.items[own->slot];
        maker->taken |= 1U << event->kind;
        if (event->request == RS_OUTSIDE_CALLS)
            event->request = RS_BLOCKING;
        if (event->kind == RS_EVENT_SEND && event->request == RS_BLOCKING && (maker->habits & RS_CALL_RETURNS_AT_ONCE))
            unblock_send(self, number);
    }
}

static int compare_operations(const void *left, const void *right)
{
    const operation *one = left;
    const operation *other = right;
    return one->slot != other->slot ? RS_COMPARE(one->slot, other->slot) : RS_COMPARE(one->serial, other->serial);
}

static void deliver(placer *self, const rs_event *event)
{
    self->going = self->going && self->next->take(self->next, event);
}

static void add_slot(placer *self)
{
    RS_ARRAY_PUSH(self->slots,
                  self->open.count ? self->open.items[self->open.count - 1] : (call){{INT64_MIN, INT64_MAX}});
}

static void end_moment(placer *self)
{
    add_slot(self);
    place_operations(self);
    RS_ARRAY_SORT(self->operations, compare_operations);
    for (size_t slot = 0, number = 0; slot < self->slots.count; slot++) {
        for (; number < self->operations.count && self->operations.items[number].slot == slot; number++)
            deliver(self, &self->operations.items[number].event);
        if (slot < self->steps.count)
            deliver(self, &self->steps.items[slot]);
    }
    self->steps.count = self->slots.count = self->operations.count = 0;
}

static void leave(placer *self, const rs_event *event)
{
    size_t place = self->open.count - 1;
    while (place > 0 &&
           (self->open.items[place].region != event->region || self->open.items[place].time.to != event->time))
        place--;
    memmove(self->open.items + place, self->open.items + place + 1, (--self->open.count - place) * sizeof(call));
}

static void take_step(placer *self, rs_event event)
{
    const rs_excerpt *excerpt = self->excerpt;
    add_slot(self);
    if (event.kind == RS_EVENT_ENTER) {
        RS_ARRAY_PUSH(
            self->open,
            (call){{event.time, event.time + (rs_time)event.count}, event.region, excerpt->habits.items[event.region]});
    } else if (event.kind == RS_EVENT_LEAVE) {
        leave(self, &event);
    } else if (event.kind == RS_EVENT_MARKER) {
        const rs_marker_record *marker = &excerpt->index->markers[event.count];
        event.name = excerpt->index->texts + marker->name;
        event.count = marker->location == RS_NONE;
    }
    RS_ARRAY_PUSH(self->steps, event);
}

static bool is_operation(rs_event_kind kind)
{
    return (kind >= RS_EVENT_SEND && kind <= RS_EVENT_COMPLETE) || kind == RS_EVENT_ACCESS ||
           kind == RS_EVENT_NEIGHBOUR;
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    placer *self = (placer *)sink;
    if (!self->begun)
        deliver(self, &(rs_event){RS_EVENT_OTHER, .time = event->time});
    else if (event->time != self->now || self->steps.count == MOST_STEPS || self->operations.count == MOST_OPERATIONS)
        end_moment(self);
    self->begun = true;
    self->now = event->time;
    if (is_operation(event->kind))
        RS_ARRAY_PUSH(self->operations, (operation){*event, .serial = self->operations.count});
    else if (event->kind != RS_EVENT_OTHER)
        take_step(self, *event);
    return self->going;
}

bool rs_excerpt_read(rs_excerpt *excerpt, size_t location, rs_event_sink *sink, rs_error *error)
{
    uint64_t lane = excerpt->definitions.locations.items[location].handle;
    placer self = {{take}, sink, excerpt, excerpt->origins.items[lane], .going = true};
    bool read = rs_import_read(excerpt->cursor, lane, &self.sink, error);
    if (read && self.begun) {
        end_moment(&self);
        deliver(&self, &(rs_event){RS_EVENT_OTHER, .time = self.now});
    }
    RS_ARRAY_RELEASE(self.open);
    RS_ARRAY_RELEASE(self.steps);
    RS_ARRAY_RELEASE(self.slots);
    RS_ARRAY_RELEASE(self.operations);
    return read && rs_index_sound(excerpt->index, error);
}
