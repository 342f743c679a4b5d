/* Pairs the sends that no completed receive took with the receives that were still open, wildcards included. What is
 * left of either, and is awaited by the call that its location ends in, becomes a need. */
#pragma once

#include "trace/store/build/builder.h"

typedef struct rs_leftovers {
    rs_worker *worker;
    rs_merge ends;
    /* The rest is about one receiver. */
    int64_t receiver;
    RS_ARRAY(rs_open_end) receives;
    rs_map patterns;      /* for each source, tag and communicator asked for: how many receives are open, and met */
    rs_map awaited_sends; /* by location and serial */
    unsigned strays;      /* sends that no call awaits */
} rs_leftovers;

/* For the receivers from `first` up to `end`. */
void rs_leftovers_open(rs_leftovers *leftovers, rs_worker *worker, int64_t first, int64_t end);

/* Takes the unmatched sends, in order of receiver. */
void rs_leftovers_take(rs_leftovers *leftovers, const rs_message_end *send);
void rs_leftovers_finish(rs_leftovers *leftovers);
