/* Follows one location's sends, receives and collectives from their start to the end of the call that completes them.
 */
#pragma once

#include "trace/store/build/census.h"

typedef struct rs_operations {
    rs_worker *worker;
    uint32_t location;
    uint32_t rank;
    int64_t serial;
    bool awaits_requests;
    rs_map requests;                      /* begun and not completed */
    rs_map probes;                        /* by channel: the call that found the next message */
    rs_blocked_call blind_probe;          /* the last one that did not say what it found, until a receive follows */
    RS_ARRAY(struct rs_operation) ending; /* completed in a call that has not returned yet */
    rs_census census;
} rs_operations;

/* The MPI call that an event happens in. Outside any, depth is RS_NONE and `entered` the event's own time. */
typedef struct rs_call {
    rs_time entered;
    uint32_t depth;
    uint32_t region;
} rs_call;

void rs_operations_begin(rs_operations *operations, rs_worker *worker, uint32_t location);
void rs_operations_take(rs_operations *operations, const rs_event *event, rs_call call);
void rs_operations_leave(rs_operations *operations, uint32_t depth, rs_time time);

/* The location ends inside this call, which is left next. A wait or test is taken to be for all pending requests. */
void rs_operations_hang(rs_operations *operations, rs_call call, bool for_requests, bool untraced);

/* Passes on the operations that nothing completed. */
void rs_operations_end(rs_operations *operations);
void rs_operations_release(rs_operations *operations);
