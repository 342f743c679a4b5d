/* What the owner of the playhead tells the sound. */
#pragma once

#include "audio/hall.h"
#include "base/units.h"

typedef struct rs_transport {
    rs_time playhead; /* at `clock` */
    rs_time clock;    /* on rs_clock_now; 0 for the moment of the update */
    double speed;     /* seconds of the trace a second, negative for backward. Keep it while paused */
    bool playing;     /* while it is false, a playhead that moves is being scrubbed, and sounds briefly */
    bool muted;
    rs_window window; /* playing ends at its edge, */
    bool looping;     /* or goes on from the other edge */
    rs_hall hall;
} rs_transport;
