#include "reduce/replay/held.h"

#include "reduce/sweep/reader.h"

/* Among many members, one enters shortly before any call ends. So a call must also last this many times as long as that
 * of the last member, whom nobody can hold. */
enum { UNHELD_FACTOR = 2 };

/* A blocking call that went on after all that it needs had entered. */
typedef struct lingerer {
    int64_t communicator;
    int64_t instance;
    rs_time end;
    uint32_t location;
    uint32_t region;
    rs_time ready;
    /* The last member that entered by its end. */
    uint32_t holder;
    rs_time holder_entered;
    rs_time unheld; /* the last member's time in the collective */
} lingerer;

typedef struct search {
    const rs_reduction *job;
    rs_time shortest;
    RS_ARRAY(lingerer) calls; /* by collective, and then by end */
} search;

typedef void member_visitor(search *self, uint32_t location, const rs_collective_row *row);

static bool needs_only_some(int64_t kind)
{
    return kind == RS_COLLECTIVE_ONE_TO_ALL || kind == RS_COLLECTIVE_ALL_TO_ONE || kind == RS_COLLECTIVE_SCAN;
}

static void visit_members(search *self, member_visitor *visit)
{
    const rs_reduction *job = self->job;
    for (uint32_t position = 0; position < job->ranks->count && !rs_progress_cancelled(job->progress); position++) {
        rs_rank rank = job->index->ranks[rs_rank_set_at(job->ranks, position)];
        for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count;
             location++) {
            rs_cursor rows;
            rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_COLLECTIVES), job->window.from);
            for (const rs_collective_row *row = rs_cursor_row(&rows); row; row = rs_cursor_next(&rows))
                if (needs_only_some(row->kind))
                    visit(self, location, row);
        }
    }
}

static void note_lingerer(search *self, uint32_t location, const rs_collective_row *row)
{
    rs_time entered = row->time - row->lead;
    rs_time ready = RS_MAX(entered + row->waiting, self->job->window.from);
    rs_time end = entered + row->spent;
    if (row->pending == 0 && end <= self->job->window.to && RS_MIN(end, row->time) - ready >= self->shortest)
        RS_ARRAY_PUSH(self->calls, (lingerer){row->communicator, row->instance, end, location, (uint32_t)row->region,
                                              ready, RS_NONE, INT64_MIN});
}

static int by_collective(const lingerer *one, const lingerer *other)
{
    return one->communicator != other->communicator ? RS_COMPARE(one->communicator, other->communicator)
                                                    : RS_COMPARE(one->instance, other->instance);
}

static int by_end(const void *left, const void *right)
{
    const lingerer *one = left;
    const lingerer *other = right;
    int order = by_collective(one, other);
    order = order ? order : RS_COMPARE(one->end, other->end);
    return order ? order : RS_COMPARE(one->location, other->location);
}

/* The first call of the row's collective that ends no earlier than `time`; or null. */
static lingerer *first_ending(const search *self, const rs_collective_row *row, rs_time time)
{
    lingerer key = {row->communicator, row->instance, time};
    size_t low = RS_ARRAY_BELOW(self->calls, &key, by_end);
    return low < self->calls.count && by_collective(&self->calls.items[low], &key) == 0 ? &self->calls.items[low]
                                                                                        : NULL;
}

static void offer_holder(lingerer *call, uint32_t location, rs_time entered)
{
    if (call && entered > call->holder_entered) {
        call->holder = location;
        call->holder_entered = entered;
    }
}

/* Only the first call that a member can concern hears of it, and hands that on later. */
static void note_member(search *self, uint32_t location, const rs_collective_row *row)
{
    offer_holder(first_ending(self, row, row->time - row->lead), location, row->time - row->lead);
    lingerer *first = row->lead == 0 ? first_ending(self, row, INT64_MIN) : NULL;
    if (first)
        first->unheld = RS_MAX(first->unheld, row->spent);
}

static void judge(const search *self, const lingerer *call, rs_reader *reader, rs_stalls *stalls)
{
    if (call->holder == RS_NONE || call->holder == call->location)
        return;
    rs_time held = call->holder_entered - call->ready;
    if (held < self->shortest || held < call->end - call->holder_entered || held / UNHELD_FACTOR < call->unheld)
        return;
    rs_state_row work = rs_reader_state_before(reader, call->holder, call->ready + held / 2);
    RS_ARRAY_PUSH(*stalls, (rs_stall){call->location,
                                      call->holder,
                                      call->region,
                                      (uint32_t)work.region,
                                      {call->ready, call->holder_entered},
                                      .in_collective = true});
}

void rs_stalls_add_held(rs_stalls *stalls, const rs_reduction *job, rs_time shortest)
{
    search self = {job, shortest};
    visit_members(&self, note_lingerer);
    if (self.calls.count == 0)
        return;
    RS_ARRAY_SORT(self.calls, by_end);
    visit_members(&self, note_member);
    rs_reader *reader = rs_reader_create(job->index);
    for (lingerer *call = self.calls.items; call < self.calls.items + self.calls.count; call++) {
        if (call > self.calls.items && by_collective(call - 1, call) == 0) {
            offer_holder(call, call[-1].holder, call[-1].holder_entered);
            call->unheld = call[-1].unheld;
        }
        judge(&self, call, reader, stalls);
    }
    rs_reader_destroy(&reader);
    RS_ARRAY_RELEASE(self.calls);
}
