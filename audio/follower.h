/* Follows the playhead block by block. The playhead is known only now and then, and the clock of the sound card only
 * roughly, so the follower moves evenly and is drawn to them: no moment is played twice or left out. */
#pragma once

#include "audio/transport.h"

/* The stretch of the trace that one block plays. Its times have fractions, as a block can be less than 1 ns of it. */
typedef struct rs_passage {
    double from;
    double to;    /* less than `from` when going backward */
    double speed; /* of playing, also while scrubbing: it sets how much of the trace a moment's sound sums up */
    rs_window window;
    bool looping;
    bool sounding;
    bool at_end; /* the playhead has reached the window's end and stays there, and the sound is not muted */
} rs_passage;

/* Start with the zero value. */
typedef struct rs_follower {
    double position;
    bool resting;        /* the last transport was paused, */
    rs_time rest;        /* with the playhead here */
    double scrub_left_s; /* how much longer the last move of a paused playhead sounds */
} rs_follower;

/* The next block's passage. `heard` is when that block will leave the speakers, on rs_clock_now. */
rs_passage rs_follower_advance(rs_follower *follower, const rs_transport *transport, rs_time heard);

/* The time within the window that a loop over it makes of `time`. */
double rs_loop_wrap(rs_window window, double time);
