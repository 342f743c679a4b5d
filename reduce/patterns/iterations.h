/* Cuts a repeat into iterations. An iteration runs from the end of the one before to the end of its own last call. */
#pragma once

#include "base/map.h"
#include "reduce/patterns/repeats.h"

typedef struct rs_loop_region {
    uint64_t calls;
    uint64_t order; /* of its first call, from 0 */
} rs_loop_region;

typedef struct rs_iterations {
    rs_map regions; /* rs_loop_region by region, over the first `counted` iterations */
    uint64_t counted;
    uint64_t count; /* the iterations read so far */

    /* The rest is private. */
    rs_repeat repeat;
    rs_window window;
    rs_calls calls;
    RS_ARRAY(rs_visit_row) lead; /* the latest calls: so many come before the marker in an iteration */
    size_t oldest;               /* in `lead` */
    uint32_t previous;           /* the region of the latest call read */
    uint32_t closer;             /* of the latest call that has been given to an iteration */
    uint64_t length;             /* the calls in the latest whole iteration */
    rs_time end;                 /* of the iterations read so far */
    rs_time busy_until;          /* the latest end of a call that has been given to an iteration */
    bool ended;
} rs_iterations;

/* No iteration begins before the window, and only calls that begin in it count. */
void rs_iterations_open(rs_iterations *iterations, rs_index *index, uint32_t location, const rs_repeat *repeat,
                        rs_window window);
void rs_iterations_release(rs_iterations *iterations);

/* False after the last. */
bool rs_iterations_next(rs_iterations *iterations, rs_window *time);
