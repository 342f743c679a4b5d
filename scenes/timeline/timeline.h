/* The parts of the timeline: ranks down, time across. */
#pragma once

#include "scenes/hangs.h"
#include "scenes/pins.h"
#include "scenes/timeline/layout.h"

typedef struct rs_arrow {
    rs_message message;
    uint32_t rank; /* the sender's */
    rs_point from; /* cut to the plot's sides */
    rs_point to;
    bool starts; /* the end is the message's own, and no cut */
    bool ends;
} rs_arrow;

enum { RS_STRAND_SEGMENTS = 10 };

/* The curve as which a bundle is drawn. */
typedef struct rs_strand {
    rs_bundle bundle;
    bool estimated;
    size_t segments;
    rs_point points[RS_STRAND_SEGMENTS + 1];
} rs_strand;

/* In the margin, for the rank of a row that causes the most waiting. */
typedef struct rs_blame_bar {
    uint32_t rank;
    float caused;
    rs_box box;
} rs_blame_bar;

/* A call that never returned. */
typedef struct rs_hang_bar {
    rs_box box;
    rs_box after; /* in the layout's aftermath */
    rs_hang hang;
} rs_hang_bar;

/* The line as which a collective is drawn. */
typedef struct rs_rod {
    rs_collective collective;
    rs_positions asked; /* which its sectors divide */
    rs_box box;         /* of no width */
} rs_rod;

/* What the ruler snaps to: where a visit or a message begins or ends. */
typedef struct rs_edge {
    rs_time time;
    float top;
    float bottom;
} rs_edge;

/* The paint of a region's dye, kept for one picture. */
typedef struct rs_known_paint {
    bool known;
    uint32_t region;
    unsigned paint;
} rs_known_paint;

enum { RS_KNOWN_PAINTS = 256 };

typedef struct rs_timeline {
    rs_stage_parameters trace;
    rs_layout layout;
    RS_ARRAY(rs_arrow) arrows;
    RS_ARRAY(rs_strand) strands;
    RS_ARRAY(rs_rod) rods;
    bool lacks_rods; /* the collectives are too many to draw */
    RS_ARRAY(rs_edge) edges;
    rs_tool tool;
    rs_window laid; /* the measurement, as it was before the drag that is under way */
    rs_pins pins;
    rs_known_paint paints[RS_KNOWN_PAINTS]; /* by the lowest bits of the region */
    RS_ARRAY(rs_hang_bar) hangs;
    RS_ARRAY(rs_blame_bar) bars; /* the longest first */
} rs_timeline;

/* Each draws its part, in this order. */
void rs_timeline_draw_states(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_hangs(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_collectives(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_arrows(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_path(const rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_blame(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_markers(const rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_abnormal(rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_axes(const rs_layout *layout, const rs_shot *shot);
void rs_timeline_draw_chain(const rs_timeline *timeline, const rs_shot *shot);
void rs_timeline_draw_tools(rs_timeline *timeline, const rs_shot *shot);

/* A part of the states, which lies under their names. */
void rs_timeline_draw_gaps(const rs_timeline *timeline, const rs_shot *shot);

/* Draws a collective boldly, and gives the rows from its first member to its last. False if it is not drawn. */
bool rs_timeline_mark_collective(const rs_timeline *timeline, rs_canvas *canvas, const rs_collective *collective,
                                 rs_box *rows);

/* Sets the lattice of a query for messages, and draws the bundles of its answer. */
void rs_timeline_plan_bundles(const rs_layout *layout, rs_query *query);
void rs_timeline_draw_bundles(rs_timeline *timeline, rs_canvas *canvas, const rs_answer *answer);

/* Draws a bundle boldly, with an outline around each end. */
void rs_timeline_mark_bundle(const rs_layout *layout, rs_canvas *canvas, const rs_bundle *bundle, float width,
                             rs_color color);

/* The bar of a location's states; beyond the plot if it is scrolled out. False if its rank is not chosen. */
bool rs_timeline_bar(const rs_timeline *timeline, uint32_t location, rs_box *bar);

/* A stub if one end is on a rank that is not chosen. False if nothing of it is near enough to be drawn. */
bool rs_timeline_arrow(const rs_timeline *timeline, const rs_message *message, rs_arrow *arrow);

/* Only the top and the bottom of `rows` matter. */
void rs_timeline_add_edge(rs_timeline *timeline, rs_time time, rs_box rows);

/* The tool with which a drag works, which depends on where it began and on the key that is held. */
rs_tool rs_timeline_tool_of(const rs_timeline *timeline, const rs_input *drag);

/* Lays the ruler along a drag. One that begins on an end of the ruler moves that end. */
void rs_timeline_measure(const rs_timeline *timeline, rs_view *view, const rs_input *drag);
void rs_timeline_zoom_to_box(const rs_layout *layout, rs_view *view, const rs_input *drag);

/* The scene's methods that take the mouse. */
rs_pick rs_timeline_pick(const void *state, float x, float y);
const char *rs_timeline_hint(const void *state, float x, float y);
bool rs_timeline_input(const void *state, rs_view *view, const rs_input *input);
void rs_timeline_frame(const void *state, rs_view *view, rs_window window);

/* Of the rim around a thin line, without which a light one would be lost on amber and a dark one on red. */
static inline rs_color rs_timeline_rim_color(const rs_canvas *canvas)
{
    return rs_color_faded(canvas->palette->background, 0.6F);
}

/* The middle of the line of small text above the plot. */
static inline float rs_timeline_header_y(const rs_layout *layout)
{
    return layout->plot.top + layout->gap - 12 * layout->scale;
}
