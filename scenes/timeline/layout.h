/* Where the timeline's times, ranks and lanes lie on the screen. */
#pragma once

#include "scenes/methods.h"
#include "scenes/timeline/groups.h"

/* A line of an expanded rank: the states of a thread, or its calls at one depth. */
typedef struct rs_lane {
    uint32_t position;
    uint32_t location;
    uint32_t depth;  /* RS_NONE for the states */
    uint32_t deeper; /* on a thread's last lane, the depths for which there was no room */
    float top;
    float bottom;
} rs_lane;

/* The room that is made for a rank's lanes, below its row. */
typedef struct rs_opening {
    uint32_t position;
    uint32_t rank;
    float height;
} rs_opening;

typedef struct rs_layout {
    rs_box area;
    rs_box plot;
    /* Beside the plot and as high, for the calls that last beyond the trace's end. It has no width if there are none,
     * or the end is out of sight.
     */
    rs_box aftermath;
    float scale;
    /* The view's window, moved by less than a pixel onto a lattice of pixels, so that panning changes no colour. */
    rs_window window;
    float labels_left; /* the gutter's column ends there */
    rs_row_groups groups;
    rs_dyes given_dyes;            /* the view's */
    rs_dyes dyes;                  /* those of them that this trace has a use for */
    uint32_t pinned;               /* the first positions, which have rows of their own at the top of the plot */
    float pinned_pitch;            /* as `pitch` */
    float parting;                 /* below them */
    rs_positions shown;            /* in the rest of the plot, which is its body */
    float pitch;                   /* pixels from one rank to the next */
    float gap;                     /* the part of that which is empty, at its top */
    float padding;                 /* above and below a rank's lanes, where rows have no gap to set them off */
    RS_ARRAY(rs_opening) openings; /* from the top down */
    RS_ARRAY(rs_lane) lanes;       /* from the top down */
} rs_layout;

void rs_layout_make(rs_layout *layout, const rs_shot *shot, rs_box area);
void rs_layout_release(rs_layout *layout);

uint32_t rs_layout_columns(const rs_layout *layout);

/* The middle of the ruler's labels. */
float rs_layout_ruler_y(const rs_layout *layout);

/* May lie far outside the plot. */
double rs_layout_x(const rs_layout *layout, rs_time time);
rs_time rs_layout_time(const rs_layout *layout, float x);

/* The whole pixels of a rank's row, without its gap and its lanes. Where ranks outnumber pixels it may be empty. */
rs_box rs_layout_row(const rs_layout *layout, uint32_t position);
rs_box rs_layout_lane(const rs_layout *layout, const rs_lane *lane);

/* The plot below the pinned ranks. */
rs_box rs_layout_body(const rs_layout *layout);
float rs_layout_pitch_at(const rs_layout *layout, uint32_t position);

/* The shown or pinned position that is nearest. */
uint32_t rs_layout_position(const rs_layout *layout, float y);

/* Null if there is none. */
const rs_lane *rs_layout_lane_at(const rs_layout *layout, float y);
const rs_lane *rs_layout_lane_of(const rs_layout *layout, uint32_t location, uint32_t depth);

/* The body's positions, and the pinned ones too while no rank is scrolled out between them. */
rs_positions rs_layout_unbroken(const rs_layout *layout);

/* In the body, or pinned. */
bool rs_layout_shows(const rs_layout *layout, uint32_t position);
bool rs_layout_opens(const rs_layout *layout, uint32_t position);

/* Whether rows are high enough for a line of text. */
bool rs_layout_roomy(const rs_layout *layout);
