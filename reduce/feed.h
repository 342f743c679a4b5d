/* Reads a rank's rows for a module: cuts them to the window, and drops those that the filter does not keep. */
#pragma once

#include "reduce/module.h"

typedef struct rs_feeder {
    const rs_reduction *job;
    unsigned needs;
    /* Gets empty batches too, so that it can stop a long search for rows. False ends the feeding. */
    bool (*take)(void *context, const rs_batch *batch);
    void *context;
} rs_feeder;

bool rs_feed_rank(const rs_feeder *feeder, uint32_t rank);

/* Whether a visit counts in the job's window. An instant at the trace's very end belongs to a window that ends there.
 */
bool rs_reduction_holds(const rs_reduction *job, const rs_interval_row *visit);
