#include "trace/store/crew.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_ROOM = RS_MIB };

/* Beside a parcel's size: the sender has a parcel for somebody in this round. */
static const uint64_t BUSY = UINT64_C(1) << 63;

void rs_crew_sum(rs_crew *crew, uint64_t *values, size_t count)
{
    if (crew && count > 0)
        crew->sum(crew, values, count);
}

void rs_crew_broadcast(rs_crew *crew, void *bytes, size_t size)
{
    if (crew && size > 0)
        crew->broadcast(crew, bytes, size);
}

uint64_t *rs_crew_poll(rs_crew *crew, uint64_t value)
{
    uint64_t *values = RS_NEW(uint64_t, rs_crew_count(crew));
    values[rs_crew_number(crew)] = value;
    rs_crew_sum(crew, values, rs_crew_count(crew));
    return values;
}

bool rs_crew_agree(rs_crew *crew, bool fine, rs_error *error)
{
    enum { FINE, STOPPED, FAILED };
    if (!crew)
        return fine;
    uint64_t own = fine ? FINE : error->kind == RS_ERROR_CANCELLED ? STOPPED : FAILED;
    if (own == FAILED)
        crew->raise_alarm(crew);
    uint64_t *outcomes = rs_crew_poll(crew, own);
    unsigned worst = 0;
    for (unsigned process = 1; process < crew->count; process++)
        worst = outcomes[process] > outcomes[worst] ? process : worst;
    bool all_fine = outcomes[worst] == FINE;
    free(outcomes);
    if (all_fine)
        return true;

    /* A sum to which only one adds is a message from that one. */
    uint64_t words[(sizeof *error + sizeof(uint64_t) - 1) / sizeof(uint64_t)] = {0};
    if (crew->number == worst && worst > 0)
        rs_error_set(error, error->kind, "process %u on %s: %s", worst, crew->node, error->message);
    if (crew->number == worst)
        memcpy(words, error, sizeof *error);
    rs_crew_sum(crew, words, RS_COUNT(words));
    memcpy(error, words, sizeof *error);
    return false;
}

typedef struct delivery {
    rs_crew *crew;
    const rs_courier *courier;
    size_t room;    /* for one parcel */
    unsigned reach; /* how many others a process serves in one round */
    unsigned char *sent;
    unsigned char *received;
    uint64_t *sent_sizes;
    uint64_t *received_sizes;
} delivery;

/* Each serves those from `nearest` places after it on, so none hears from more than it serves. False if all are done.
 */
static bool deliver_round(const delivery *self, unsigned nearest)
{
    rs_crew *crew = self->crew;
    const rs_courier *courier = self->courier;
    size_t used = 0;
    for (unsigned to = 0; to < crew->count; to++) {
        unsigned distance = (to + crew->count - crew->number) % crew->count;
        bool served = distance >= nearest && distance - nearest < self->reach;
        self->sent_sizes[to] = served ? courier->pack(courier->context, to, self->sent + used, self->room) : 0;
        used += self->sent_sizes[to];
    }
    for (unsigned to = 0; used > 0 && to < crew->count; to++)
        self->sent_sizes[to] |= BUSY;
    crew->swap(crew, self->sent_sizes, self->received_sizes);
    bool busy = false;
    for (unsigned other = 0; other < crew->count; other++) {
        busy |= self->received_sizes[other] != 0;
        self->sent_sizes[other] &= ~BUSY;
        self->received_sizes[other] &= ~BUSY;
    }
    if (!busy)
        return false;
    crew->exchange(crew, self->sent, self->sent_sizes, self->received, self->received_sizes);
    const unsigned char *parcel = self->received;
    for (unsigned from = 0; from < crew->count; parcel += self->received_sizes[from++])
        if (self->received_sizes[from] > 0)
            courier->unpack(courier->context, from, parcel, self->received_sizes[from]);
    return true;
}

void rs_crew_deliver(rs_crew *crew, const rs_courier *courier)
{
    if (!crew || crew->count < 2)
        return;
    size_t room = RS_CLAMP(RS_CREW_ROUND_BYTES / crew->count, RS_CREW_LEAST_ROOM, MOST_ROOM);
    delivery self = {
        .crew = crew,
        .courier = courier,
        .room = room,
        .reach = (unsigned)(RS_CREW_ROUND_BYTES / room),
        .sent = rs_reallocate(NULL, RS_CREW_ROUND_BYTES, 1),
        .received = rs_reallocate(NULL, RS_CREW_ROUND_BYTES, 1),
        .sent_sizes = RS_NEW(uint64_t, crew->count),
        .received_sizes = RS_NEW(uint64_t, crew->count),
    };
    for (unsigned nearest = 1; nearest < crew->count;)
        if (!deliver_round(&self, nearest))
            nearest += self.reach;
    free(self.sent);
    free(self.received);
    free(self.sent_sizes);
    free(self.received_sizes);
}

typedef struct collection {
    const unsigned char *own;
    size_t left;
    unsigned char *whole;
    uint64_t *places; /* for each process: where in the whole its next bytes go */
} collection;

static size_t pack_own(void *context, unsigned to, unsigned char *parcel, size_t room)
{
    collection *self = context;
    size_t size = to == 0 ? RS_MIN(self->left, room) : 0;
    if (size == 0)
        return 0;
    memcpy(parcel, self->own, size);
    self->own += size;
    self->left -= size;
    return size;
}

static void unpack_in_place(void *context, unsigned from, const unsigned char *parcel, size_t size)
{
    collection *self = context;
    memcpy(self->whole + self->places[from], parcel, size);
    self->places[from] += size;
}

static void collect(rs_crew *crew, const void *own, void *whole, size_t item_size, const uint64_t *firsts)
{
    if (firsts[1] == firsts[crew->count])
        return;
    collection self = {own, (firsts[crew->number + 1] - firsts[crew->number]) * item_size, whole,
                       RS_NEW(uint64_t, crew->count)};
    for (unsigned process = 0; process < crew->count; process++)
        self.places[process] = firsts[process] * item_size;
    rs_crew_deliver(crew, &(rs_courier){pack_own, unpack_in_place, &self});
    free(self.places);
}

void rs_crew_collect(rs_crew *crew, void *items, size_t item_size, const uint64_t *firsts)
{
    if (crew)
        collect(crew, (const unsigned char *)items + firsts[crew->number] * item_size, items, item_size, firsts);
}

static void *resize(void *items, size_t item_size, size_t *count, size_t *capacity, size_t wanted)
{
    *count = wanted;
    if (wanted <= *capacity)
        return items;
    *capacity = wanted;
    return rs_reallocate(items, wanted, item_size);
}

void *rs_crew_gather(rs_crew *crew, void *items, size_t item_size, size_t *count, size_t *capacity)
{
    if (!crew)
        return items;
    uint64_t *firsts = RS_NEW(uint64_t, crew->count + 1);
    firsts[crew->number + 1] = *count;
    rs_crew_sum(crew, firsts + 1, crew->count);
    for (unsigned process = 0; process < crew->count; process++)
        firsts[process + 1] += firsts[process];
    if (rs_crew_leads(crew))
        items = resize(items, item_size, count, capacity, firsts[crew->count]);
    collect(crew, items, items, item_size, firsts);
    free(firsts);
    return items;
}

void *rs_crew_spread(rs_crew *crew, void *items, size_t item_size, size_t *count, size_t *capacity)
{
    uint64_t wanted = *count;
    rs_crew_broadcast(crew, &wanted, sizeof wanted);
    items = resize(items, item_size, count, capacity, wanted);
    rs_crew_broadcast(crew, items, wanted * item_size);
    return items;
}
