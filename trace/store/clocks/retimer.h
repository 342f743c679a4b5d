/* Passes one location's events on with repaired times. */
#pragma once

#include "trace/store/clocks/maps.h"

/* Set these four, and hand `sink` to the reader. */
typedef struct rs_retimer {
    rs_event_sink sink; /* {rs_retimer_take} */
    rs_event_sink *next;
    const rs_clock_maps *maps;
    uint32_t rank; /* or RS_NONE, for a sensor: it has the clock of the first rank that it measures */
    uint64_t near;
} rs_retimer;

bool rs_retimer_take(rs_event_sink *sink, const rs_event *event);
