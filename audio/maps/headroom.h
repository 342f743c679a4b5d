/* Keeps a map of many streams under full scale. */
#pragma once

#include "audio/sound_map.h"

/* Turns a block down by a gain that is constant for the map, and is 1 for the shipped ones. */
void rs_headroom_keep(rs_sound_choice choice, rs_voice *voices, size_t voice_count);
