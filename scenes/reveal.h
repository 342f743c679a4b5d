/* Brings a thing into sight with little movement. */
#pragma once

#include "scenes/scene.h"

/* A part of the run. */
typedef struct rs_tract {
    rs_window time;
    rs_positions positions; /* none if its ranks are not among the view's */
} rs_tract;

/* The pick's window must be set. */
rs_tract rs_tract_of_pick(const rs_stage_parameters *trace, const rs_pick *pick);

/* Pans as little as shows `wanted`, and zooms only if that is too small to be read or too large to be seen whole.
 * What lies `beside` it, which may be null, is shown with it unless it is far off. */
void rs_view_reveal(rs_view *view, rs_tract wanted, const rs_tract *beside);
