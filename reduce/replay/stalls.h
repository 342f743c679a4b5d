/* Finds the calls that were held up because a transfer made no progress while the rank at its other end computed.
 *
 * That rank had begun its part in time, so by the definitions of waits nobody was late. The evidence is that the call
 * ended soon after that rank entered the call that completes its part. */
#pragma once

#include "reduce/module.h"

typedef struct rs_stall {
    uint32_t waiter; /* locations */
    uint32_t busy;
    uint32_t call;      /* the region that the waiter is in */
    uint32_t work;      /* and the busy one */
    rs_window time;     /* from the end of the call's other waiting until the busy one is back in MPI */
    bool in_collective; /* then it lasts until the busy one enters that, which may be in MPI meanwhile */
} rs_stall;

typedef RS_ARRAY(rs_stall) rs_stalls;

/* By waiter, and then by start. */
int rs_stall_order(const void *left, const void *right);

/* For the messages and collectives (held.h) within the job's window and ranks: at most one a call, by waiter and time.
 * A larger trace has a higher threshold, so that there are never more than a few million. Release them after a failure
 * too. */
bool rs_stalls_find(rs_stalls *stalls, const rs_reduction *job, rs_error *error);
