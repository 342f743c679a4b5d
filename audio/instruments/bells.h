/* The struck cues of the percussion: a splash, bells, a chime and a knell, each from the place of its cause. */
#pragma once

#include "audio/instruments/instrument.h"
#include "audio/instruments/resonator.h"

/* Outliers take turns at two bells, so one rings on in its place while the next is struck in another. */
enum { RS_BELL_COUNT = 2, RS_BELLS_VOICE_COUNT = RS_BELL_COUNT + 2 };

/* Start with the zero value. */
typedef struct rs_bells {
    rs_resonator bells[RS_BELL_COUNT];
    rs_resonator splash;
    rs_resonator chime;
    rs_resonator knell;
    rs_zone origins[RS_BELLS_VOICE_COUNT];
    size_t next_bell;
    double next_toll_s;
} rs_bells;

/* Follows SPLASH, BELL, CHIME, KNELL and their origins. */
void rs_bells_play(rs_bells *bells, const rs_sound_settings *settings, rs_voice *voices);
