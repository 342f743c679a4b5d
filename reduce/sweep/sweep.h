/* The one traversal for what cannot be merged from shards, because it passes from rank to rank.
 *
 * Every location's rows are gathered on several threads, sorted through a scratch file in $TMPDIR, and visited on one
 * thread in order of time. An effect never precedes its cause, so that is a causal order; only the rows of one moment
 * are left for the visitor to order. It needs no state but what is in flight. */
#pragma once

#include "reduce/module.h"
#include "trace/store/page.h"

/* How every row begins. These three fields decide the order, and no two rows agree in them. */
typedef struct rs_sweep_key {
    rs_time time;
    int64_t location;
    int64_t serial;
} rs_sweep_key;

enum { RS_SWEEP_COLUMNS = RS_PAGE_COLUMNS - 1 };

/* One thread's way into the sweep. */
typedef struct rs_gathering rs_gathering;

void rs_gathering_add(rs_gathering *gathering, const void *row);

typedef struct rs_sweep {
    const rs_reduction *job;
    bool backward;
    size_t columns; /* of a row, which is a struct of at most RS_SWEEP_COLUMNS int64_t fields */
    /* Is called for every location of the trace. No two calls with one `worker`, below job->threads, run at once. */
    void (*gather)(void *context, unsigned worker, uint32_t location, rs_gathering *gathering);
    /* Gets all the rows of one moment, by location and serial. */
    bool (*visit)(void *context, const void *rows, size_t count, rs_error *error);
    void *context;
} rs_sweep;

bool rs_sweep_run(const rs_sweep *sweep, rs_error *error);
