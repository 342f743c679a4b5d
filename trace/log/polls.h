/* Folds a run of polls into one visit with a count, so that a run that ends in success is one call that blocked.
 *
 * A poll joins the failed one before it if less than a microsecond lies between them, so work between polls stays
 * work. A long run allows a slightly longer pause, or every interrupt would cut it. */
#pragma once

#include "trace/definitions.h"
#include "trace/event.h"

/* Start with the zero value. */
typedef struct rs_poll_folder {
    uint32_t site;
    uint32_t region; /* of the last visit entered */
    rs_time entered; /* the start of its run */
    uint64_t folded; /* polls before the present one in that run */
    bool empty;      /* nothing has happened since it was entered */
    bool holding;    /* a failed poll's exit, */
    rs_time left;    /* at this time */
} rs_poll_folder;

/* Passes the event on, unless it is folded away or held back. For an ENTER or a LEAVE, `region` describes its region.
 * False if the sink asks to stop. */
bool rs_poll_folder_take(rs_poll_folder *folder, const rs_event *event, const rs_region_definition *region,
                         rs_event_sink *sink);

/* Passes on what is held back. */
bool rs_poll_folder_end(rs_poll_folder *folder, rs_event_sink *sink);
