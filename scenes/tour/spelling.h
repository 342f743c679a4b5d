/* How a view is shown and what is chosen in it, as keys and values. A tour's stop and the options of `render` use the
 * same words. The scene, the visible part and playback are left to each. */
#pragma once

#include "scenes/tour/file.h"

typedef struct rs_spelt {
    const char *key;
    const char *value; /* null for a switch that is on */
    bool any_bytes;    /* a file holds the value as rs_value_escaped gives it */
} rs_spelt;

typedef struct rs_spelling {
    RS_ARRAY(rs_spelt) words;
    rs_arena texts;
} rs_spelling;

/* Leaves out what reading on this ground would assume. */
rs_spelling rs_spelling_of(const rs_view *view, const rs_tour_ground *ground);
void rs_spelling_release(rs_spelling *spelling);

void rs_spelling_add(rs_spelling *spelling, const char *key, const char *format, ...) RS_PRINTF(3);
