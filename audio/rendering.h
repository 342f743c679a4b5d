/* Renders a window of a trace into memory, as fast as it can. It needs no sound card. */
#pragma once

#include "audio/cue.h"
#include "audio/device.h"
#include "audio/sound_map.h"
#include "audio/transport.h"
#include "reduce/query/source.h"

typedef struct rs_rendering {
    rs_source *source; /* null for the legend, */
    uint32_t stream;   /* of this one among the chosen */
    const rs_rank_set *ranks;
    rs_sound_choice choice;
    const char *filter; /* as rs_terms_add writes it; may be null */

    rs_hearing hearing;
    rs_window window;
    double seconds; /* how long the window lasts; the sound fades in and out within it */
    rs_hall hall;
    /* If there are any, the sound follows these as it follows a window's, and not `window` and `hall`. Their clocks
     * count from the sound's start and rise, and each holds until the next. */
    const rs_transport *transports;
    size_t transport_count;
    /* Is told of each block, and how far into the sound it begins. May be null. */
    void (*observe)(void *context, double seconds, const rs_sounded *sounded, const rs_voiced *voiced);
    /* Takes the sound a part at a time, at RS_SAMPLE_RATE_HZ, the samples of RS_CHANNELS in turn. If it is null,
     * nothing is mixed. */
    bool (*sink)(void *context, const float *samples, size_t frames, rs_error *error);
    void *context;
} rs_rendering;

/* `progress` may be null. */
bool rs_rendering_run(const rs_rendering *rendering, rs_progress *progress, rs_error *error);
