/* Traces waiting back to the locations that are late again and again.
 *
 * Behind a slow rank in a ring, each rank is late because it waited earlier, and works while the next waits for it. So
 * all waits are visited in the order in which they end, and each takes over the origin of those that made the other
 * side late. What a location's habit accounts for is charged to it, however long the chain. The rest goes to the
 * location waited for, as blame.c expects it, so that a single delay is seen to travel. */
#include "trace/store/build/builder.h"

enum {
    REMEMBERED_WAITS = 8,
    /* A delay is a habit once its location has ended so many that are at least half as long. */
    HABIT_DELAYS = 3,
    WAITS_A_CHECK = 1 << 16,
};

/* An origin that accounts for this share of a wait takes it all. Otherwise noise would wear it down along a chain. */
static const double WHOLE_SHARE = 0.6;

typedef struct traced_wait {
    rs_window time;
    uint32_t waited_for;
    uint32_t origin; /* the location whose own work accounts for the most of it */
    float owed;      /* the share that it accounts for */
    float delay;     /* nanoseconds for which the origin held up the first of the chain */
} traced_wait;

typedef struct history {
    traced_wait waits[REMEMBERED_WAITS]; /* a ring */
    uint64_t count;
    double waiting; /* in all of them, also those forgotten */
    /* The delays of its own making. Waits for it that overlap are one delay. */
    rs_time delayed_until;
    float latest_delay;
    float longest_delays[HABIT_DELAYS]; /* falling, and without the latest */
} history;

_Static_assert(sizeof(history) <= RS_ORIGIN_BYTES_A_LOCATION, "the budget of memory counts on this");

static size_t remembered(const history *past)
{
    return RS_MIN(past->count, REMEMBERED_WAITS);
}

static const traced_wait *recall(const history *past, size_t age)
{
    return &past->waits[(past->count - 1 - age) % REMEMBERED_WAITS];
}

/* When one last stopped waiting for the other, or both for a third; or else as far back as both are known. */
static rs_time last_in_step(const history *pasts, const rs_ended_wait *wait)
{
    const history *sides[] = {&pasts[wait->location], &pasts[wait->waited_for]};
    const int64_t others[] = {wait->waited_for, wait->location};
    size_t ages[] = {0, 0};
    for (;;) {
        const traced_wait *next[] = {NULL, NULL};
        for (size_t side = 0; side < RS_COUNT(sides); side++)
            if (ages[side] < remembered(sides[side]))
                next[side] = recall(sides[side], ages[side]);
        if (!next[0] && !next[1])
            return INT64_MIN;
        size_t later = !next[0] || (next[1] && next[1]->time.to > next[0]->time.to);
        const traced_wait *last = next[later];
        const traced_wait *other = next[1 - later];
        bool together = other && other->time.to == last->time.to && other->waited_for == last->waited_for;
        if (last->time.to <= wait->start && (together || last->waited_for == others[later]))
            return last->time.to;
        if (++ages[later] == REMEMBERED_WAITS)
            return last->time.from;
    }
}

static double length_since(rs_window time, rs_time since)
{
    return time.to > since ? (double)(time.to - RS_MAX(time.from, since)) : 0;
}

static double waiting_since(const history *past, rs_time since)
{
    double waiting = 0;
    for (size_t age = 0; age < remembered(past) && recall(past, age)->time.to > since; age++)
        waiting += length_since(recall(past, age)->time, since);
    return waiting;
}

/* The latest wait of the origin that accounts for the most waiting since then, with all that it does as `owed`. */
static traced_wait main_origin(const history *past, rs_time since)
{
    traced_wait main = {0};
    for (size_t age = 0; age < remembered(past) && recall(past, age)->time.to > since; age++) {
        traced_wait candidate = *recall(past, age);
        double owed = 0;
        for (size_t older = age; older < remembered(past) && recall(past, older)->time.to > since; older++)
            if (recall(past, older)->origin == candidate.origin)
                owed += recall(past, older)->owed * length_since(recall(past, older)->time, since);
        candidate.owed = (float)owed;
        main = candidate.owed > main.owed ? candidate : main;
    }
    return main;
}

/* Since they were in step both have spent the same time. As far as the late one has waited more, it is not at fault. */
static traced_wait trace_back(const history *pasts, const rs_ended_wait *wait)
{
    const history *own = &pasts[wait->location];
    const history *late = &pasts[wait->waited_for];
    rs_window time = {wait->start, wait->end};
    rs_time since = last_in_step(pasts, wait);
    double waited = waiting_since(late, since);
    double more = waited - waiting_since(own, since);
    /* A wait that began before all that is remembered is judged from the start of the run. */
    if (since > time.from)
        more = late->waiting - own->waiting;
    double inherited = more > 0 && waited > 0 ? RS_MIN(more / (double)(time.to - time.from), 1) : 0;
    traced_wait traced = inherited > 0 ? main_origin(late, since) : (traced_wait){0};
    double owed = inherited > 0 ? inherited * traced.owed / waited : 0;
    if (owed <= 1 - inherited) {
        owed = 1 - inherited;
        traced.origin = (uint32_t)wait->waited_for;
        traced.delay = (float)(owed * (double)(time.to - time.from));
    }
    return (traced_wait){time, (uint32_t)wait->waited_for, traced.origin, owed < WHOLE_SHARE ? (float)owed : 1,
                         traced.delay};
}

static void note_delay(history *past, const traced_wait *wait)
{
    if (wait->time.from >= past->delayed_until) {
        float *longest = past->longest_delays;
        size_t place = HABIT_DELAYS;
        for (; place > 0 && longest[place - 1] < past->latest_delay; place--)
            if (place < HABIT_DELAYS)
                longest[place] = longest[place - 1];
        if (place < HABIT_DELAYS)
            longest[place] = past->latest_delay;
        past->latest_delay = 0;
    }
    past->latest_delay = RS_MAX(past->latest_delay, wait->delay);
    past->delayed_until = wait->time.to;
}

static void charge(rs_worker *worker, rs_stream stream, uint32_t location, rs_window time)
{
    if (time.from >= time.to)
        return;
    rs_worker_emit(worker, stream, &(rs_blame_step){location, time.from, 1});
    rs_worker_emit(worker, stream, &(rs_blame_step){location, time.to, -1});
}

static void visit(rs_worker *worker, history *pasts, const rs_ended_wait *wait)
{
    traced_wait traced = trace_back(pasts, wait);
    history *origin = &pasts[traced.origin];
    if (traced.origin == traced.waited_for)
        note_delay(origin, &traced);
    rs_time split = wait->start;
    if (2 * origin->longest_delays[HABIT_DELAYS - 1] >= traced.delay)
        split = wait->end - (rs_time)((1 - (double)traced.owed) * (double)(wait->end - wait->start));
    charge(worker, RS_STREAM_SETTLED, traced.origin, (rs_window){wait->start, split});
    charge(worker, RS_STREAM_ARRIVING, traced.waited_for, (rs_window){split, wait->end});
    history *own = &pasts[wait->location];
    own->waits[own->count++ % REMEMBERED_WAITS] = traced;
    own->waiting += (double)(wait->end - wait->start);
}

void rs_stage_trace_origins(rs_worker *worker, int64_t first, int64_t end)
{
    rs_builder *builder = worker->builder;
    history *pasts = RS_NEW(history, builder->location_count);
    for (uint32_t location = 0; location < builder->location_count; location++)
        pasts[location].delayed_until = INT64_MIN;
    rs_merge waits;
    const rs_ended_wait *wait = rs_merge_open(&waits, builder->streams[RS_STREAM_ENDED], first, end);
    for (uint64_t count = 1; wait && (count % WAITS_A_CHECK != 0 || !rs_builder_stopped(builder)); count++) {
        visit(worker, pasts, wait);
        wait = rs_merge_next(&waits);
    }
    rs_merge_release(&waits);
    free(pasts);
}
