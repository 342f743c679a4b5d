/* The processes that build one index together. Whoever starts them fills this in, so that nothing here needs MPI.
 *
 * Every process makes the same calls in the same order, on the thread that made the crew, and each call may wait for
 * all. The rs_crew_ functions accept null, which is a process that works alone. */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/units.h"

typedef struct rs_crew rs_crew;

struct rs_crew {
    unsigned number; /* of this process. 0 leads */
    unsigned count;
    const char *node; /* the machine that this process runs on */
    bool spans_nodes; /* then what one process writes, another sees only after a sync */

    /* Replaces each value by its sum over all processes. */
    void (*sum)(rs_crew *crew, uint64_t *values, size_t count);
    /* Replaces the bytes by the leader's. */
    void (*broadcast)(rs_crew *crew, void *bytes, size_t size);
    /* Sends one word to each process, and takes one from each. */
    void (*swap)(rs_crew *crew, const uint64_t *sent, uint64_t *received);
    /* The same with so many bytes for each, end to end, and at most RS_CREW_ROUND_BYTES either way. */
    void (*exchange)(rs_crew *crew, const void *sent, const uint64_t *sent_sizes, void *received,
                     const uint64_t *received_sizes);

    /* These two wait for nobody. Once one process has raised the alarm, listening cancels the others' progress. Any
     * thread may listen, and often. */
    void (*raise_alarm)(rs_crew *crew);
    void (*listen)(rs_crew *crew);

    /* The file that is being written, for a signal handler to remove. */
    atomic_bool has_unfinished;
    char unfinished[PATH_MAX];
};

enum { RS_CREW_ROUND_BYTES = 4 * RS_MIB, RS_CREW_LEAST_ROOM = 64 * 1024 };

static inline unsigned rs_crew_number(const rs_crew *crew)
{
    return crew ? crew->number : 0;
}

static inline unsigned rs_crew_count(const rs_crew *crew)
{
    return crew ? crew->count : 1;
}

static inline bool rs_crew_leads(const rs_crew *crew)
{
    return rs_crew_number(crew) == 0;
}

static inline void rs_crew_listen(rs_crew *crew)
{
    if (crew)
        crew->listen(crew);
}

void rs_crew_sum(rs_crew *crew, uint64_t *values, size_t count);
void rs_crew_broadcast(rs_crew *crew, void *bytes, size_t size);

/* Every process's value, by number. Release with free(). */
uint64_t *rs_crew_poll(rs_crew *crew, uint64_t value);

/* True if all are fine. Otherwise all get the error of the first that failed for a reason of its own. */
bool rs_crew_agree(rs_crew *crew, bool fine, rs_error *error);

/* Carries any amount between any processes, in rounds of bounded size. */
typedef struct rs_courier {
    /* Fills the next parcel for another process and returns its size, or 0 when there is no more. There is room for
     * RS_CREW_LEAST_ROOM at least. Parcels have no alignment. */
    size_t (*pack)(void *context, unsigned to, unsigned char *parcel, size_t room);
    void (*unpack)(void *context, unsigned from, const unsigned char *parcel, size_t size);
    void *context;
} rs_courier;

void rs_crew_deliver(rs_crew *crew, const rs_courier *courier);

/* Each process has filled its items, from firsts[number] up to firsts[number + 1]. The leader gets them all. */
void rs_crew_collect(rs_crew *crew, void *items, size_t item_size, const uint64_t *firsts);

/* Appends the others' items to the leader's, in order of process. Returns the array, which may have moved. */
void *rs_crew_gather(rs_crew *crew, void *items, size_t item_size, size_t *count, size_t *capacity);

/* Replaces the others' items by the leader's. Returns the array, which may have moved. */
void *rs_crew_spread(rs_crew *crew, void *items, size_t item_size, size_t *count, size_t *capacity);

#define RS_CREW_GATHER(crew, array) \
    ((array).items = rs_crew_gather(crew, (array).items, sizeof *(array).items, &(array).count, &(array).capacity))
#define RS_CREW_SPREAD(crew, array) \
    ((array).items = rs_crew_spread(crew, (array).items, sizeof *(array).items, &(array).count, &(array).capacity))
