/* Notes whom a thread's failed polls ask for. They get no record, since they fold, and matter only if it never stops.
 */
#pragma once

#include "capture/mpi/communicators.h"

/* Tells one poll's arguments from another's, without looking its handle up. */
static inline uint64_t rs_spin_key(uint64_t handle, int source, int tag)
{
    return handle * UINT64_C(0x9e3779b97f4a7c15) + ((uint64_t)(uint32_t)source << 32 | (uint32_t)tag);
}

/* Whether the poll needs no further note. */
static inline bool rs_spin_has(const rs_pen *pen, uint64_t key)
{
    for (uint32_t place = 0; place < pen->spin->count; place++)
        if (pen->polled[place] == key)
            return true;
    return pen->spin->count == RS_LOG_MOST_AWAITED;
}

/* The last place stands for all that find no room. A null communicator is one that we do not know. */
static inline void rs_spin_add(rs_pen *pen, uint64_t key, const rs_communicator *communicator, uint32_t peer, int tag)
{
    uint32_t place = pen->spin->count;
    if (place == RS_LOG_MOST_AWAITED)
        return;
    bool last = place + 1 == RS_LOG_MOST_AWAITED;
    pen->polled[place] = key;
    pen->spin->awaited[place] = (rs_log_awaited){0};
    if (communicator)
        pen->spin->awaited[place] = (rs_log_awaited){communicator->identity, .peer = last ? RS_NONE : peer,
                                                     .tag = last ? -1 : tag, .kind = RS_LOG_EXPECT};
    __atomic_store_n(&pen->spin->count, place + 1, __ATOMIC_RELEASE);
}
