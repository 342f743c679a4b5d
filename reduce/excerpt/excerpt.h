/* A part of an indexed trace, retold as the events that a reader would deliver for a run of its own.
 *
 * Its cost follows the size of the part, and its memory is bounded. Times count from the window's start, and the ranks
 * that are kept are numbered from 0 in their order. Visits are clipped to the window, and are all closed. A message is
 * kept if both its ends are, and a collective if its last member enters in the window.
 *
 * Beyond what trace/event.h says:
 * - An ENTER has the visit's length in `count`.
 * - A location's first and last events are OTHER, and no other is.
 * - Both ends of a message have the same `count`. Only messages that are alike in every respect share one.
 * - Every request has a number of its own. A send or a collective may never complete.
 * - A MARKER of the whole run stands on the first location, with 1 in `count`.
 * - Communicators are numbered from 0 in the order of their definitions, and 0 is MPI_COMM_WORLD. Their enrolments may
 *   repeat a rank. Positions follow the order of the ranks.
 * - A rank's first location is its main thread. Locations without a rank hold only times and counters,
 *   and follow the threads of the rank that those measure.
 * - MPI_Finalize has no COLLECTIVE, and a probe has a PROBE only if it waited. */
#pragma once

#include "reduce/ranks.h"
#include "trace/format.h"

typedef struct rs_excerpt rs_excerpt;

typedef struct rs_excerpt_request {
    rs_window window;
    const rs_rank_set *ranks; /* not empty */
    const char *filter;       /* as rs_terms_add writes it; may be null. Its terms about ranks must hold for `ranks` */
    rs_progress *progress;    /* may be null */
    double share;             /* of the whole job that is done once the excerpt is made */
} rs_excerpt_request;

/* rs_source_excerpt makes one. */
void rs_excerpt_destroy(rs_excerpt **excerpt);

const rs_definitions *rs_excerpt_definitions(const rs_excerpt *excerpt);

/* Delivers the events of the location at that place in the definitions. One thread at a time; in order is fastest. */
bool rs_excerpt_read(rs_excerpt *excerpt, size_t location, rs_event_sink *sink, rs_error *error);

/* The messages of which only one end lies in the window and on its ranks. */
uint64_t rs_excerpt_severed_messages(const rs_excerpt *excerpt);
