/* Finds what repeats in one location's sequence of calls, in one pass and bounded memory.
 *
 * A marker is a call, or a call that follows a certain other one. It cuts the sequence into segments. Where segment
 * after segment holds about the same calls, the marker comes once in each iteration of a loop. Times play no part in
 * that, so iterations may shrink, and nothing depends on collectives. */
#pragma once

#include "reduce/calls.h"

/* A run of like segments. */
typedef struct rs_repeat {
    uint32_t region;   /* the marker */
    uint32_t previous; /* the call that it follows, or RS_NONE for any */
    uint64_t segments;
    uint64_t bridged; /* the odd ones among them */
    rs_time from;     /* when the first call of the first iteration begins, which may be before the marker */
    rs_window marks;  /* when the first and the last marker begin */
    rs_time regular;  /* the time in its segments, without the few odd ones that it bridges */
} rs_repeat;

typedef RS_ARRAY(rs_repeat) rs_repeats;

/* Adds the repeats among the calls that begin in the window, if they are regular for at least `least`. They overlap:
 * a loop has many markers, and loops nest. */
void rs_repeats_find(rs_index *index, uint32_t location, rs_window window, rs_time least, rs_repeats *repeats);

/* The next call that begins in the window, or null. `calls` was opened at the window's start. */
const rs_visit_row *rs_next_call(rs_calls *calls, rs_window window);
