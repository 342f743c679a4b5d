#include "reduce/patterns/repeats.h"

#include "base/map.h"

enum {
    BINS = 32,         /* a segment's calls are counted in so many bins, by region */
    HISTORY = 1 << 12, /* the calls that are remembered, to find where an iteration begins */
    MARKER_LIMIT = 1 << 15,
    BURST_LIMIT = 8,         /* further calls of one region in a row are not counted: polls come in any number */
    SEGMENTS_AN_ODD_ONE = 5, /* a repeat bridges one odd segment, such as a checkpoint, after so many like ones */
    LIKENESS_PERCENT = 60,   /* of the calls in either of two segments, so many are in both */
};

/* Counts wrap around, and their differences stay right. */
typedef struct tally {
    uint32_t calls[BINS];
} tally;

typedef struct occurrence {
    uint64_t number; /* among the calls */
    rs_time time;
} occurrence;

typedef struct segment {
    occurrence from;
    occurrence to;
    tally content;
} segment;

typedef struct marker {
    bool seen;
    bool has_odd;
    occurrence latest;
    tally before_latest;
    rs_repeat repeat;     /* the one that is growing, if it has segments */
    uint64_t unbroken;    /* the like segments since the last odd one */
    uint64_t last_bridge; /* the call at which the repeat began, or went on after an odd segment */
    tally model;          /* of the repeat's latest segment */
    segment odd;          /* unlike the model: the next segment tells whether the repeat has ended */
} marker;

typedef struct remembered_call {
    uint32_t region;
    rs_time start;
} remembered_call;

typedef struct scan {
    rs_time least;
    rs_repeats *repeats;
    rs_map markers;
    rs_map bins; /* uint32_t by region, counted from 1 */
    tally total;
    uint64_t count;
    uint64_t burst;
    remembered_call history[HISTORY];
} scan;

static bool are_alike(const tally *one, const tally *other)
{
    uint64_t both = 0;
    uint64_t either = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        both += RS_MIN(one->calls[bin], other->calls[bin]);
        either += RS_MAX(one->calls[bin], other->calls[bin]);
    }
    /* A marker in a long burst is itself no longer counted. */
    return either <= 1 || 100 * both >= LIKENESS_PERCENT * either;
}

/* Goes back from the first marker for as long as the calls are those before the second. */
static rs_time iteration_start(const scan *self, const segment *first)
{
    rs_time start = first->from.time;
    uint64_t length = first->to.number - first->from.number;
    for (uint64_t back = 1; back < length && back <= first->from.number; back++) {
        uint64_t number = first->from.number - back;
        if (self->count - number > HISTORY ||
            self->history[number % HISTORY].region != self->history[(number + length) % HISTORY].region)
            break;
        start = self->history[number % HISTORY].start;
    }
    return start;
}

static void end_repeat(scan *self, marker *mark)
{
    if (mark->repeat.segments > 0 && mark->repeat.regular >= self->least)
        RS_ARRAY_PUSH(*self->repeats, mark->repeat);
    mark->repeat.segments = 0;
}

static void extend_repeat(const scan *self, marker *mark, const segment *next)
{
    rs_repeat *repeat = &mark->repeat;
    if (repeat->segments == 0) {
        repeat->from = iteration_start(self, next);
        repeat->marks.from = next->from.time;
        repeat->regular = 0;
        repeat->bridged = 0;
    }
    if (repeat->segments == 0 || mark->has_odd) {
        mark->last_bridge = next->from.number;
        mark->unbroken = 0;
    }
    repeat->segments += mark->has_odd ? 2 : 1;
    repeat->marks.to = next->to.time;
    repeat->regular += next->to.time - next->from.time;
    repeat->bridged += mark->has_odd;
    mark->unbroken++;
    mark->has_odd = false;
    mark->model = next->content;
}

/* Many calls between two runs of like segments are the rest of an outer loop. */
static bool can_bridge(const marker *mark, const segment *odd)
{
    return mark->unbroken >= SEGMENTS_AN_ODD_ONE &&
           2 * (odd->to.number - odd->from.number) <= odd->from.number - mark->last_bridge;
}

static void take_segment(scan *self, marker *mark, const segment *next)
{
    if (mark->repeat.segments == 0 || are_alike(&mark->model, &next->content)) {
        extend_repeat(self, mark, next);
    } else if (mark->has_odd) {
        end_repeat(self, mark);
        mark->has_odd = false;
        extend_repeat(self, mark, &mark->odd);
        take_segment(self, mark, next);
    } else if (can_bridge(mark, next)) {
        mark->has_odd = true;
        mark->odd = *next;
    } else {
        end_repeat(self, mark);
        extend_repeat(self, mark, next);
    }
}

static void take_marker(scan *self, uint32_t previous, uint32_t region, rs_time time)
{
    uint64_t key = (uint64_t)previous << 32 | region;
    marker *mark =
        self->markers.count < MARKER_LIMIT ? rs_map_insert(&self->markers, key) : rs_map_find(&self->markers, key);
    if (!mark)
        return;
    occurrence now = {self->count, time};
    if (mark->seen) {
        segment next = {mark->latest, now, self->total};
        for (size_t bin = 0; bin < BINS; bin++)
            next.content.calls[bin] -= mark->before_latest.calls[bin];
        take_segment(self, mark, &next);
    }
    mark->seen = true;
    mark->repeat.region = region;
    mark->repeat.previous = previous;
    mark->latest = now;
    mark->before_latest = self->total;
}

static void take_call(scan *self, uint32_t region, rs_time start)
{
    uint32_t previous = self->count > 0 ? self->history[(self->count - 1) % HISTORY].region : region;
    take_marker(self, RS_NONE, region, start);
    if (previous != region)
        take_marker(self, previous, region, start);
    self->history[self->count++ % HISTORY] = (remembered_call){region, start};

    uint32_t *bin = rs_map_insert(&self->bins, region);
    if (*bin == 0)
        *bin = (uint32_t)self->bins.count;
    self->burst = previous == region ? self->burst + 1 : 0;
    self->total.calls[*bin % BINS] += self->burst < BURST_LIMIT;
}

const rs_visit_row *rs_next_call(rs_calls *calls, rs_window window)
{
    for (const rs_open_call *call; (call = rs_calls_enter(calls, window.to - 1));)
        if (call->visit.interval.start >= window.from &&
            rs_weight_bucket(call->visit.interval.weight) <= RS_ACTIVITY_MPI)
            return &call->visit;
    return NULL;
}

void rs_repeats_find(rs_index *index, uint32_t location, rs_window window, rs_time least, rs_repeats *repeats)
{
    scan *self = RS_NEW(scan, 1);
    self->least = least;
    self->repeats = repeats;
    self->markers = RS_MAP_OF(marker);
    self->bins = RS_MAP_OF(uint32_t);
    rs_calls calls;
    rs_calls_open(&calls, index, location, window.from);
    for (const rs_visit_row *call; (call = rs_next_call(&calls, window));)
        take_call(self, (uint32_t)call->region, call->interval.start);
    marker *mark;
    for (size_t cursor = 0; (mark = rs_map_next(&self->markers, &cursor, NULL));)
        end_repeat(self, mark);
    rs_calls_release(&calls);
    rs_map_release(&self->markers);
    rs_map_release(&self->bins);
    free(self);
}
