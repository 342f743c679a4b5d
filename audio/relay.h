/* Hands the sound from one state of a growing recording to the next without a break. The newer is read alongside until
 * it has all that is being played, and the older is let go on a thread, since that waits for its queries. The zero
 * value is at rest. */
#pragma once

#include <pthread.h>

#include "audio/feed.h"
#include "audio/maps/supply.h"

typedef struct rs_relay {
    rs_feed *feed; /* null at rest. These two are the newer, or while it is `retiring` the older */
    rs_supply *supply;
    rs_time deadline; /* for the newer */
    bool retiring;
    pthread_t thread;
    atomic_bool retired;
} rs_relay;

/* At rest only. Takes them over. */
void rs_relay_begin(rs_relay *relay, rs_feed *feed, rs_supply *supply);

/* Call before each block, with those that are in use. It never waits. */
void rs_relay_advance(rs_relay *relay, const rs_passage *passage, rs_feed **feed, rs_supply **supply);

/* Brings it to rest, whether the newer is ready or not. */
void rs_relay_finish(rs_relay *relay, rs_feed **feed, rs_supply **supply);

static inline bool rs_relay_at_rest(const rs_relay *relay)
{
    return !relay->retiring && !relay->feed;
}
