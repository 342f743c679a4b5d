/* The line above a chart in the window that says what it sums, where that is not what the scene shows. */
#pragma once

#include "scenes/charts/chart.h"
#include "scenes/pair.h"

typedef struct rs_scope {
    rs_box runs[RS_RUNS]; /* where a click chooses each; empty with one run */
} rs_scope;

/* Takes the line off the top of the area, if there is anything to say. `pair` is null with one run. */
void rs_scope_draw(rs_scope *scope, rs_plot *plot, const rs_pair *pair, rs_box *area);

/* RS_RUNS if none is there. */
size_t rs_scope_run_at(const rs_scope *scope, float x, float y);
