/* Two runs under one view. The view keeps the first run's clock, and its bounds hold both runs. */
#pragma once

#include "scenes/scene.h"

/* The last of rs_charts. */
extern const rs_scene rs_chart_differences;

enum { RS_RUN_FIRST, RS_RUN_SECOND, RS_RUNS };

typedef struct rs_pair {
    const char *names[RS_RUNS]; /* any bytes */
    rs_window spans[RS_RUNS];   /* the part of each that is studied, on its own clock */
    rs_stage_parameters second;
    bool gutter; /* for the frames of both */
} rs_pair;

/* Sets `gutter` if either timeline has one. Call whenever the ranks have changed. */
void rs_pair_find_gutter(rs_pair *pair, const rs_stage_parameters *first);

/* Puts a moment of the second run below one of the first. A view that showed all goes on doing so. */
void rs_pair_align(const rs_pair *pair, rs_view *view, rs_time first, rs_time second);

/* The view as the second run has it: on its clock, with its selection, and with the same part of its ranks. */
rs_view rs_pair_second_view(const rs_pair *pair, const rs_view *view);

/* Takes over what was done to such a view, but for its scene. */
void rs_pair_take_back(const rs_pair *pair, rs_view *view, const rs_view *second);

/* What the view shows of a run's span, on that run's clock. It may be empty. */
rs_window rs_pair_visible(const rs_pair *pair, const rs_view *view, size_t run);

/* The run that the view's scene is about, if that is a chart of one run. Otherwise the first. */
size_t rs_pair_charted_run(const rs_view *view);
