/* The parts of the timeline: ranks down, time across. */
#pragma once

#include "scenes/mosaic.h"
#include "scenes/timeline/layout.h"

typedef struct rs_arrow {
    rs_message message;
    uint32_t rank; /* the sender's */
    rs_point from; /* cut to the plot's sides */
    rs_point to;
    bool starts; /* the end is the message's own, and no cut */
    bool ends;
} rs_arrow;

/* In the margin, for the rank of a row that causes the most waiting. */
typedef struct rs_blame_bar {
    uint32_t rank;
    float caused;
    rs_box box;
} rs_blame_bar;

typedef struct rs_timeline {
    rs_stage_parameters trace;
    rs_layout layout;
    rs_mosaic detail;
    rs_mosaic backdrop;
    RS_ARRAY(rs_mosaic) threads; /* for the locations that have lanes, from the top down */
    RS_ARRAY(rs_arrow) arrows;
    RS_ARRAY(rs_blame_bar) bars; /* the longest first */
} rs_timeline;

/* Each draws its part, in this order. */
void rs_timeline_draw_states(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_arrows(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_blame(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_axes(const rs_layout *layout, const rs_shot *shot);

/* False if neither end of the message is near enough to be drawn. */
bool rs_timeline_arrow(const rs_timeline *timeline, const rs_message *message, rs_arrow *arrow);

/* The scene's methods that take the mouse. */
rs_pick rs_timeline_pick(const void *state, float x, float y);
const char *rs_timeline_hint(const void *state, float x, float y);
bool rs_timeline_input(const void *state, rs_view *view, const rs_input *input);
void rs_timeline_frame(const void *state, rs_view *view, rs_window window);

/* The middle of the line of small text above the plot. */
static inline float rs_timeline_header_y(const rs_layout *layout)
{
    return layout->plot.top + layout->gap - 12 * layout->scale;
}
