/* Fits the detail of moving pictures to the machine, from how long they take to make.
 *
 * Detail is a ladder. It goes down as soon as frames are late, and up a rung at a time while they have time to spare.
 * A rung that proved too slow is tried again only when frames have become much quicker, so the picture does not
 * flicker between two. The zero value starts at the detail 1, which suits software rendering. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/units.h"

typedef enum rs_pace {
    RS_PACE_RESTING,
    RS_PACE_PLAYING, /* only the playhead moves, which in some scenes costs next to nothing */
    RS_PACE_MOVING,
} rs_pace;

typedef struct rs_effort {
    bool moving;     /* for rs_frame */
    float detail;    /* for rs_frame: from 1/4 to 64 */
    bool rough;      /* for rs_placement's `moving`: there is no time for anti-aliasing */
    float sharpness; /* of a headset's pictures: the share of their full width and height */
} rs_effort;

enum { RS_GOVERNOR_FRAMES = 7 };

typedef struct rs_governor {
    rs_time period; /* of a headset's frames, which are judged by it; 0 in a window */
    int rung;
    rs_time times[RS_GOVERNOR_FRAMES]; /* since the last verdict, in rising order */
    size_t time_count;
    rs_time spent;
    rs_time climbed_at;  /* the frames' time that led to this rung; 0 unless the last step was upward */
    rs_time retry_below; /* what frames must beat for the next rung to be tried again; 0 if it has not failed */
    unsigned late_playing;
} rs_governor;

/* Playback gets the picture of a view at rest, unless that has proved too slow since it began. */
rs_effort rs_governor_effort(const rs_governor *governor, rs_pace pace);

/* Call after every frame. `work` runs until the picture is finished, and leaves out any wait for the display. */
void rs_governor_note(rs_governor *governor, rs_pace pace, rs_time work);
