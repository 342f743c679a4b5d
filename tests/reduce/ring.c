#include "tests/reduce/ring.h"

#include "tests/support/random.h"

enum { CALL_COST = 5 };

static void add_state(ring_rank *rank, rs_time from, rs_time to, ring_doing doing, uint32_t waited_for)
{
    if (from < to)
        RS_ARRAY_PUSH(rank->states, (ring_state){{from, to}, doing, waited_for});
}

/* Each rank computes, sends to the next and receives from the one before. Now and then one is held up for long. */
static void iterate(ring *self, uint64_t *seed, rs_time *now, rs_time *sends)
{
    uint32_t count = self->rank_count;
    for (uint32_t rank = 0; rank < count; rank++) {
        sends[rank] = now[rank] + 1 + random_below(seed, random_below(seed, 200) ? 100 : 5000);
        script_call(&self->run, rank, random_below(seed, 2) ? "relax" : "mix", (rs_window){now[rank], sends[rank]},
                    NULL, 0);
        CALL(&self->run, rank, "MPI_Send", sends[rank], sends[rank] + CALL_COST,
             sending((rank + 1) % count, 0, RS_BLOCKING));
        add_state(&self->ranks[rank], now[rank], sends[rank], RING_COMPUTING, RS_NONE);
        add_state(&self->ranks[rank], sends[rank], sends[rank] + CALL_COST, RING_MPI, RS_NONE);
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t sender = (rank + count - 1) % count;
        rs_time entered = sends[rank] + CALL_COST;
        /* No send is still in its call when its receive is posted, so none waits for its receiver. */
        if (entered > sends[sender] && entered < sends[sender] + CALL_COST) {
            add_state(&self->ranks[rank], entered, entered + CALL_COST, RING_COMPUTING, RS_NONE);
            entered += CALL_COST;
        }
        rs_time ready = RS_MAX(entered, sends[sender]);
        now[rank] = ready + CALL_COST;
        CALL(&self->run, rank, "MPI_Recv", entered, now[rank], receiving(sender, 0, RS_BLOCKING));
        add_state(&self->ranks[rank], entered, ready, RING_WAITING, sender);
        add_state(&self->ranks[rank], ready, now[rank], RING_MPI, RS_NONE);
        RS_ARRAY_PUSH(self->ranks[sender].sent, (rs_message){sends[sender], now[rank], sender, rank, 8});
        self->duration = RS_MAX(self->duration, now[rank]);
    }
}

ring ring_create(uint64_t seed, uint32_t ranks, unsigned iterations, const rs_store_options *options)
{
    ring self = {.run = script_begin(ranks), .rank_count = ranks, .ranks = RS_NEW(ring_rank, ranks)};
    rs_time *now = RS_NEW(rs_time, ranks);
    rs_time *sends = RS_NEW(rs_time, ranks);
    for (unsigned iteration = 0; iteration < iterations; iteration++)
        iterate(&self, &seed, now, sends);
    free(now);
    free(sends);
    script_open(&self.run, options);
    return self;
}

void ring_release(ring *self)
{
    for (uint32_t rank = 0; rank < self->rank_count; rank++) {
        RS_ARRAY_RELEASE(self->ranks[rank].states);
        RS_ARRAY_RELEASE(self->ranks[rank].sent);
    }
    free(self->ranks);
    script_release(&self->run);
}

rs_window ring_random_window(const ring *self, uint64_t *seed)
{
    rs_time length = 3 + (2 * self->duration >> random_below(seed, 16));
    rs_time from = random_below(seed, self->duration) - length / 2;
    return (rs_window){from, from + length};
}

rs_time ring_time(const ring *self, uint32_t rank, rs_window window, ring_doing doing)
{
    rs_time total = 0;
    for (size_t index = 0; index < self->ranks[rank].states.count; index++) {
        const ring_state *state = &self->ranks[rank].states.items[index];
        if (state->doing == doing)
            total += rs_window_overlap(window, state->time.from, state->time.to);
    }
    return total;
}
