/* A random ring exchange, and everything about it worked out without the store: the naive twin of the queries. */
#pragma once

#include "tests/support/script.h"

typedef enum ring_doing { RING_COMPUTING, RING_MPI, RING_WAITING } ring_doing;

typedef struct ring_state {
    rs_window time;
    ring_doing doing;
    uint32_t waited_for;
} ring_state;

typedef struct ring_rank {
    RS_ARRAY(ring_state) states;
    RS_ARRAY(rs_message) sent;
} ring_rank;

typedef struct ring {
    script run;
    uint32_t rank_count;
    ring_rank *ranks;
    rs_time duration;
} ring;

/* The trace is open, with these options, which may be null. */
ring ring_create(uint64_t seed, uint32_t ranks, unsigned iterations, const rs_store_options *options);
void ring_release(ring *self);

/* Of any length from a few nanoseconds to more than the trace. */
rs_window ring_random_window(const ring *self, uint64_t *seed);

/* What the rank spends of the window on that. */
rs_time ring_time(const ring *self, uint32_t rank, rs_window window, ring_doing doing);
