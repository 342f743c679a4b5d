/* Where an unfinished run stands at its end: the MPI calls that never returned, whom each waits for, and the cycles. */
#pragma once

#include "reduce/table.h"
#include "trace/store/index.h"

typedef enum rs_holdup {
    RS_HOLDUP_OTHER,        /* a send or a receive, or nothing that is known */
    RS_HOLDUP_ABSENCE,      /* a member has not entered the collective */
    RS_HOLDUP_DISAGREEMENT, /* a member has entered a different one */
    RS_HOLDUP_INSIDE,       /* all have entered the same one */
    RS_HOLDUP_EPOCH,        /* a window's epoch cannot begin or end */
    RS_HOLDUP_LOCK,         /* a lock on a window is not granted, and its holder is not known */
    RS_HOLDUP_HOLDER,       /* the same, but its holder is known */
} rs_holdup;

/* How many collectives a waiting rank has entered on a communicator, and the absent member that is furthest behind. */
typedef struct rs_arrears {
    int64_t own_calls; /* 0 if the trace does not tell */
    uint32_t absentee;
    int64_t absentee_calls;
} rs_arrears;

typedef struct rs_unfinished_call {
    uint32_t location;
    uint32_t region;
    rs_time since;
    rs_rank_list waits_for; /* rising; cut short where all lists together would be too long */
    size_t awaited;         /* how many ranks it waits for, named or not */
    uint32_t cycle;         /* counted from 1 in order of lowest rank, or 0 */
    const char *reason;
    bool untraced;        /* recording was off, so what went before it is not known */
    uint32_t place;       /* in the source, or RS_NONE */
    const char *mismatch; /* the part of the reason that names a send which just misses its receive, or null */
    rs_holdup holdup;
    rs_arrears arrears;
    uint64_t communicator; /* the identity of the one that all its needs share, or RS_UNKNOWN_COMMUNICATOR */
} rs_unfinished_call;

typedef struct rs_standstill {
    RS_ARRAY(rs_unfinished_call) calls; /* by location */
    bool *waited_for;                   /* for each rank; null if there are no calls */
    rs_arena memory;
} rs_standstill;

/* Empty for a run that finished. The cost follows the ranks and what was pending, not the events. */
rs_standstill rs_standstill_find(rs_index *index);
void rs_standstill_release(rs_standstill *standstill);
