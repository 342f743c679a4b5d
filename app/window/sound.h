/* Keeps the sound in step with the desk. The zero value has not yet looked for a sound card. */
#pragma once

#include "app/panels/desk.h"
#include "audio/player.h"

typedef struct rs_window_sound {
    rs_player *player;
    rs_error trouble; /* once there is one, the window goes on without sound */
} rs_window_sound;

/* Opens the sound card when sound is first wanted. Trouble is said once, and left on the desk. `clock` is when the
 * playhead was where it is. */
void rs_window_sound_update(rs_window_sound *sound, const rs_study *study, rs_desk *desk, rs_time clock);

/* Before the study or its ranks change. The next update starts it again. */
void rs_window_sound_stop(rs_window_sound *sound);
