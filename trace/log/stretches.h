/* Names a main thread's computation outside all regions by the call site that it leads to, as a visit of its own. */
#pragma once

#include "trace/event.h"
#include "trace/log/meanings.h"

/* So many markers, samples and flushes within a stretch are held back until its name is known. */
enum { RS_STRETCH_EVENTS = 16 };

typedef struct rs_stretch_namer {
    rs_event_sink sink;
    rs_event_sink *next;
    const rs_log_meanings *meanings;
    uint32_t depth;
    bool stretching;
    rs_time since;
    size_t held_count;
    rs_event held[RS_STRETCH_EVENTS];
    char names[RS_STRETCH_EVENTS][RS_MARKER_NAME_LIMIT + 1];
} rs_stretch_namer;

void rs_stretch_namer_begin(rs_stretch_namer *namer, const rs_log_meanings *meanings, rs_event_sink *next);

/* Passes on what is held back. False if the sink asks to stop. */
bool rs_stretch_namer_end(rs_stretch_namer *namer);
