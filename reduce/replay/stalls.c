#include "reduce/replay/stalls.h"

#include "base/parallel.h"
#include "reduce/replay/held.h"
#include "reduce/sweep/reader.h"

/* Below this, two ranks that enter their calls one after the other cannot be told from a stall. */
static const rs_time SHORTEST_STALL = 10 * RS_MICROSECOND;

enum {
    ALWAYS_EAGER_BYTES = 1024,
    MOST_STALLS = 1 << 21,
    THINNED_FROM = 1 << 16,
};

typedef struct finder {
    rs_reader *reader;
    rs_stalls found;
    size_t thinned; /* their count when that was last done */
} finder;

typedef struct search {
    const rs_reduction *job;
    rs_time shortest;
    finder *finders;
} search;

/* One end of a message, with the call that completes it. */
typedef struct side {
    uint32_t location;
    rs_state_row call;
} side;

int rs_stall_order(const void *left, const void *right)
{
    const rs_stall *one = left;
    const rs_stall *other = right;
    return one->waiter != other->waiter ? RS_COMPARE(one->waiter, other->waiter)
                                        : RS_COMPARE(one->time.from, other->time.from);
}

static int latest_of_a_call_first(const void *left, const void *right)
{
    const rs_stall *one = left;
    const rs_stall *other = right;
    int order = rs_stall_order(one, other);
    if (order != 0)
        return order;
    return one->time.to != other->time.to ? RS_COMPARE(other->time.to, one->time.to)
                                          : RS_COMPARE(one->busy, other->busy);
}

static void keep_one_a_call(rs_stalls *stalls)
{
    RS_ARRAY_SORT(*stalls, latest_of_a_call_first);
    size_t kept = 0;
    for (size_t index = 0; index < stalls->count; index++) {
        const rs_stall *stall = &stalls->items[index];
        if (kept == 0 || stalls->items[kept - 1].waiter != stall->waiter ||
            stalls->items[kept - 1].time.from != stall->time.from)
            stalls->items[kept++] = *stall;
    }
    stalls->count = kept;
}

static bool is_in_mpi(const rs_state_row *state)
{
    return state->interval.length > 0 && rs_weight_bucket(state->interval.weight) == RS_ACTIVITY_MPI;
}

static rs_time end_of_waiting(rs_reader *reader, const side *own)
{
    uint64_t waits = rs_reader_waits_before(reader, own->location, rs_interval_end(&own->call.interval));
    if (waits == 0)
        return own->call.interval.start;
    rs_wait_row last = rs_reader_wait(reader, own->location, waits - 1);
    return RS_MAX(rs_interval_end(&last.interval), own->call.interval.start);
}

static void judge(const search *self, finder *own, const side *early, const side *late)
{
    rs_time back = late->call.interval.start;
    rs_time rest = rs_interval_end(&early->call.interval) - back;
    if (rest < 0 || back - early->call.interval.start < self->shortest)
        return;
    rs_time ready = RS_MAX(end_of_waiting(own->reader, early), self->job->window.from);
    if (back - ready < RS_MAX(self->shortest, rest))
        return;
    /* Any MPI call would have moved the transfer on. */
    rs_state_row work = rs_reader_state_before(own->reader, late->location, ready + (back - ready) / 2);
    if (is_in_mpi(&work))
        return;
    RS_ARRAY_PUSH(
        own->found,
        (rs_stall){
            early->location, late->location, (uint32_t)early->call.region, (uint32_t)work.region, {ready, back}});
    if (own->found.count >= 2 * own->thinned + THINNED_FROM) {
        keep_one_a_call(&own->found);
        own->thinned = own->found.count;
    }
}

static void examine(const search *self, finder *own, uint32_t location, const rs_message_row *sent)
{
    const rs_reduction *job = self->job;
    rs_time completing = sent->time + sent->pending;
    rs_time received = sent->time + sent->flight;
    if (RS_MAX(completing, received) > job->window.to ||
        rs_rank_set_position(job->ranks, job->index->locations[sent->peer].rank) == RS_NONE)
        return;
    own->reader = own->reader ? own->reader : rs_reader_create(job->index);
    side sender = {location, rs_reader_state_before(own->reader, location, completing + 1)};
    side receiver = {(uint32_t)sent->peer, rs_reader_state_before(own->reader, (uint32_t)sent->peer, received)};
    if (!is_in_mpi(&sender.call) || !is_in_mpi(&receiver.call))
        return;
    if (sender.call.interval.start < receiver.call.interval.start)
        judge(self, own, &sender, &receiver);
    else if (sender.call.interval.start <= received)
        judge(self, own, &receiver, &sender);
}

static bool search_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    const search *self = context;
    const rs_reduction *job = self->job;
    rs_rank rank = job->index->ranks[rs_rank_set_at(job->ranks, (uint32_t)position)];
    for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count; location++) {
        rs_cursor rows;
        rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_SENT), job->window.from);
        for (const rs_message_row *sent = rs_cursor_row(&rows); sent && sent->time < job->window.to;
             sent = rs_cursor_next(&rows))
            if (sent->bytes > ALWAYS_EAGER_BYTES && sent->flight >= self->shortest && sent->peer != location)
                examine(self, &self->finders[worker], location, sent);
    }
    return true;
}

bool rs_stalls_find(rs_stalls *stalls, const rs_reduction *job, rs_error *error)
{
    rs_time_sum rank_time = (rs_time_sum)(job->window.to - job->window.from) * job->ranks->count;
    search self = {job, RS_MAX(SHORTEST_STALL, (rs_time)(rank_time / MOST_STALLS)), RS_NEW(finder, job->threads)};
    bool done =
        rs_parallel_run(&(rs_parallel){job->threads, job->ranks->count, search_rank, &self, job->progress}, error);
    *stalls = (rs_stalls){0};
    for (finder *own = self.finders; own < self.finders + job->threads; own++) {
        for (size_t index = 0; index < own->found.count; index++)
            RS_ARRAY_PUSH(*stalls, own->found.items[index]);
        RS_ARRAY_RELEASE(own->found);
        rs_reader_destroy(&own->reader);
    }
    free(self.finders);
    rs_stalls_add_held(stalls, job, self.shortest);
    keep_one_a_call(stalls);
    return done;
}
