/* A knob on a track. */
#pragma once

#include "app/panels/ui.h"

typedef struct rs_slider {
    const char *name; /* as in rs_button */
    size_t number;
    float least; /* whole numbers, with 0 between them */
    float most;
    bool dimmed;
    const char *hint; /* for the bottom bar */
} rs_slider;

/* Room that the knob needs at each end of the track. */
#define RS_SLIDER_END 6.0F

/* Gives the value as the user leaves it: a whole number. A double click goes back to 0. */
float rs_slider_show(rs_ui *ui, rs_box box, const rs_slider *slider, float value);

/* The track of one that cannot be used now. `hint` may be null. */
void rs_slider_show_idle(rs_ui *ui, rs_box box, const char *hint);
