/* Explains one wait: why was the location that it waited for late?
 *
 * The two were last in step when one stopped waiting for the other, or both for a third. Since then they have spent
 * the same time, so whatever the late one did for longer than the waiting one is what made it late. That is time in a
 * region, which is a cause, or waiting of its own, whose causes lie further back. A delay that is followed by waiting
 * held nobody up, as far as that waiting goes, so that part counts as waiting too. Where it waits for another
 * thread of its rank, what that thread does is the reason. */
#pragma once

#include "reduce/sweep/siblings.h"

typedef struct rs_reason {
    uint32_t region;   /* RS_NONE for the late location's own waiting */
    rs_time delay;     /* how much longer than the waiting location it spent there; above 0 */
    rs_time spent;     /* all that it spent there. Of waiting: the length of its waits that end in `since` */
    uint32_t location; /* the late one, or that thread */
} rs_reason;

enum { RS_REASON_LIMIT = 12 };

typedef struct rs_lateness {
    rs_window since;                    /* from when they were in step to the end of the wait */
    size_t count;                       /* at least 1 */
    rs_reason reasons[RS_REASON_LIMIT]; /* the largest first, without the slight ones */
} rs_lateness;

/* One thread uses an examiner. Nothing outside the window exists for it. */
typedef struct rs_examiner {
    const rs_index *index;
    rs_reader *reader;
    rs_window window;
    rs_region_times late;
    rs_region_times waiting;
    rs_region_times after; /* the late location's, since its last wait */
    rs_openmp_role *roles;
} rs_examiner;

rs_examiner rs_examiner_for(rs_index *index, rs_window window);
void rs_examiner_release(rs_examiner *examiner);

/* `number` is that of a wait of the location that overlaps the window. The cost is bounded. */
void rs_examine_wait(rs_examiner *examiner, uint32_t location, uint64_t number, rs_lateness *lateness);
