/* Keeps a view at the edge of a growing recording, until the user takes it elsewhere. No toolkit calls. The zero value
 * follows nothing. */
#pragma once

#include "scenes/view.h"

typedef enum rs_live_phase {
    RS_LIVE_OFF,
    RS_LIVE_GROWING,
    RS_LIVE_STALLED, /* it is still being recorded, and has had no event for some seconds */
    RS_LIVE_ENDED,
    RS_LIVE_KILLED, /* the recorder is gone, and has left its folder */
    RS_LIVE_DELETED,
    RS_LIVE_PHASES,
} rs_live_phase;

typedef struct rs_live {
    rs_live_phase phase;
    bool at_edge;
    bool invited; /* the user wants to go there, or if it is there, to undo the zoom */
    rs_time span; /* of the visible time at the edge, once the recording is that long; 0 until the user zooms */

    /* The playhead that has run out of events rests until there are more, and a little longer to have some in hand. */
    bool starved;
    rs_time rests_until; /* on rs_clock_now */
    bool resting;

    /* As they were last left here, so that any difference is the user's doing. */
    rs_window window;
    rs_playback playback;
} rs_live;

/* It begins at the edge of a run that still goes on. */
rs_live rs_live_begin(rs_live_phase phase, rs_view *view, rs_time clock);

/* Call when the user may have changed the view. Moving away or pausing leaves the edge. */
void rs_live_heed(rs_live *live, rs_view *view, rs_time clock);

/* Call when the playhead has advanced. */
void rs_live_keep_up(rs_live *live, rs_view *view, rs_time clock);

/* Gives the view new bounds, which one at the edge moves along with. `hangs` if the trace may end in a hang. */
void rs_live_extend(rs_live *live, rs_view *view, rs_live_phase phase, rs_window bounds, bool hangs, rs_time clock);

/* One or two words for the window's title, or null. */
const char *rs_live_word(const rs_live *live);

/* A sentence about the phase. */
const char *rs_live_sentence(rs_live_phase phase);
