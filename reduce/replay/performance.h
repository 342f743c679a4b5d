/* A script as the engine's workload, changed as a question asks. */
#pragma once

#include "reduce/replay/balance.h"

typedef struct rs_performance {
    rs_workload workload;
    const rs_script *script;
    const rs_question *question;
    const rs_machine *machine;
    const uint32_t *written_regions; /* for each of the trace's, where the prediction is written; else null */
    bool as_recorded;                /* the machine */
    bool follows_stalls;             /* or else they are part of their calls' own time */
    rs_balance balance;
    double *speedups; /* for each region; null if none has one */
    bool *excused;    /* for each actor */
    bool *absent;     /* likewise */
    rs_map absentees; /* uint32_t: how many ranks of each communicator */
    rs_time event_cost;
    rs_map one_node; /* bool, by communicator */
    struct rs_player *players;
    RS_ARRAY(uint64_t) requests;
} rs_performance;

/* Set the fields from `script` to `follows_stalls` first, and release it even after a failure. */
bool rs_performance_begin(rs_performance *performance, rs_error *error);
void rs_performance_release(rs_performance *performance);
