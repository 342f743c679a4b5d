/* The model `contention`: `simple`, but bytes between nodes need a link out of one, a link into the other and a bus.
 *
 * A message queues for all three at once, and leaves when its last turn has come. It does not hold one while it waits
 * for another: that would pass one delay along a whole chain of nodes whose links are in truth idle. */
#include "reduce/machines/description.h"

/* Sets of like things, each set a heap of the times at which its things are free again. */
typedef struct pools {
    rs_time *free_at; /* null if there is no limit */
    uint32_t size;
} pools;

typedef struct contention {
    rs_simple_machine simple;
    uint32_t node_count;
    pools outward;
    pools inward;
    pools buses;
} contention;

static pools pools_of(uint32_t count, uint32_t size)
{
    return (pools){size ? RS_NEW(rs_time, (size_t)count * size) : NULL, size};
}

/* Takes the one that is free first, and tells when that use of it ends. */
static inline rs_time occupy(pools all, uint32_t pool, rs_time ready, rs_time duration)
{
    if (!all.free_at)
        return ready + duration;
    rs_time *heap = all.free_at + (size_t)pool * all.size;
    rs_time end = RS_MIN(RS_MAX(heap[0], ready) + duration, 2 * RS_TIME_LIMIT);
    uint32_t place = 0;
    for (uint32_t child = 1; child < all.size; place = child, child = 2 * child + 1) {
        child += child + 1 < all.size && heap[child + 1] < heap[child];
        if (heap[child] >= end)
            break;
        heap[place] = heap[child];
    }
    heap[place] = end;
    return end;
}

static rs_machine_passage transfer(rs_machine *machine, const rs_machine_message *message)
{
    const contention *self = (const contention *)machine;
    uint32_t from = machine->nodes[message->sender];
    uint32_t to = machine->nodes[message->receiver];
    const rs_simple_network *network = &self->simple.networks[from != to];
    rs_time start = rs_simple_start(network, message);
    rs_time duration = rs_simple_time_to_leave(network, message->bytes);
    if (from == to || duration == 0)
        return rs_simple_passage(network, message, start + duration);
    rs_time out = occupy(self->outward, from, start, duration);
    rs_time in = occupy(self->inward, to, start, duration);
    rs_time across = occupy(self->buses, 0, start, duration);
    return rs_simple_passage(network, message, RS_MAX(RS_MAX(out, in), across));
}

static uint32_t turns(uint32_t users, uint32_t things)
{
    return things ? users / things + (users % things != 0) : 1;
}

/* The members are taken to be spread as thinly as the nodes allow. */
static rs_machine_span collective(rs_machine *machine, const rs_machine_meeting *meeting)
{
    const contention *self = (const contention *)machine;
    uint32_t for_links = turns(turns(meeting->members, self->node_count), self->outward.size);
    uint32_t for_buses = turns(meeting->members, self->buses.size);
    return rs_simple_span(&self->simple, meeting, meeting->one_node ? 1 : RS_MAX(for_links, for_buses));
}

static void release(rs_machine *machine)
{
    contention *self = (contention *)machine;
    free(self->outward.free_at);
    free(self->inward.free_at);
    free(self->buses.free_at);
}

rs_machine *rs_contention_create(const rs_machine_file *file, const rs_simple_figures figures[RS_NETWORKS],
                                 uint32_t node_count)
{
    contention *self = RS_NEW(contention, 1);
    *self = (contention){
        .simple = rs_simple_machine_between(figures, file->algorithms),
        .node_count = node_count,
        .outward = pools_of(node_count, file->links),
        .inward = pools_of(node_count, file->links),
        .buses = pools_of(1, file->buses),
    };
    rs_machine *machine = &self->simple.machine;
    machine->in_order = file->links || file->buses;
    machine->transfer = transfer;
    machine->collective = collective;
    machine->release = release;
    return machine;
}
