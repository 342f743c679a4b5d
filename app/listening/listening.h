/* How a study is to be heard. */
#pragma once

#include "audio/output.h"
#include "audio/sound_map.h"
#include "audio/tempo.h"

/* The zero value is an overview with every stream of the default map. */
typedef struct rs_listening {
    double seconds; /* how long the study's window lasts */
    rs_sound_choice choice;
    rs_sound_output output;
} rs_listening;

static inline double rs_listening_seconds(const rs_listening *listening)
{
    return listening->seconds > 0 ? listening->seconds : RS_OVERVIEW_SECONDS;
}
