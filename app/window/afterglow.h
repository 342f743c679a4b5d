/* Turns what is heard into glows that rise and fade. However dense the cues, a kind lights up only a few times a
 * second, and each glow outlasts the next one's rise, so nothing flashes. The zero value is dark. */
#pragma once

#include "audio/cue.h"
#include "scenes/glow.h"

/* One that fades can overlap one that takes its place. */
enum { RS_AFTERGLOW_SOURCES = 2 * RS_CULPRIT_LIMIT };

typedef struct rs_ember {
    rs_cue cue;
    rs_time heard_at;
} rs_ember;

typedef struct rs_pulse {
    uint32_t rank;
    float brightness; /* 0 if the place is free */
} rs_pulse;

typedef struct rs_afterglow {
    rs_ember embers[RS_GLOW_LIMIT - RS_AFTERGLOW_SOURCES];
    size_t ember_count;
    rs_time barred_until[RS_CUE_KIND_COUNT];
    rs_pulse pulses[RS_AFTERGLOW_SOURCES];
    rs_time clock;
} rs_afterglow;

/* In the order in which they are heard, which may be a little in the future. */
void rs_afterglow_kindle(rs_afterglow *afterglow, const rs_cue *cue, rs_time heard_at);

/* The glows at `clock`. Frames must go on while there are any. */
void rs_afterglow_advance(rs_afterglow *afterglow, const rs_heard *heard, rs_time playhead, rs_time clock,
                          rs_glows *glows);
