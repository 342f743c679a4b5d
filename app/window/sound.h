/* Keeps the sound in step with the desk, and the glows in step with the sound. Start with the zero value. */
#pragma once

#include "app/panels/desk.h"
#include "app/window/afterglow.h"

typedef struct rs_window_sound {
    rs_afterglow afterglow;
    rs_glows glows; /* for this frame */
} rs_window_sound;

/* Call once a frame. `clock` is when the playhead was where it is. Voices stay with their ranks while the
 * view is `moving`. */
void rs_window_sound_update(rs_window_sound *sound, rs_desk *desk, rs_time clock, bool moving);
