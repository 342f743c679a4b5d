/* What the files of the topology scene share. */
#pragma once

#include "scenes/topology/loads.h"
#include "scenes/topology/site.h"

/* A column of this height gets a call-out. */
#define RS_NAMED_HEIGHT 0.5F

/* A thing that was drawn, as picking needs it. A lamp is the box around its ball. */
typedef struct rs_body {
    rs_solid solid;
    rs_episode shows;
    uint32_t location; /* of a lamp; otherwise RS_NONE */
} rs_body;

typedef struct rs_pulse {
    rs_point at;
    rs_message message;
    uint32_t sender; /* its rank */
} rs_pulse;

/* The seats of the deck from `low` to `high`, both included. */
typedef struct rs_patch {
    rs_seat low;
    rs_seat high;
} rs_patch;

typedef struct rs_skin {
    uint64_t stamp;
    RS_ARRAY(rs_color) pixels;
} rs_skin;

typedef struct rs_topology {
    rs_space space;
    rs_site site;
    rs_loads loads;
    rs_time iteration;
    rs_time playhead;
    rs_window window;
    bool stacked;
    float rise;        /* in the world: of the tallest column, or of the stack */
    rs_seat focus;     /* of the deck, in the middle of the picture */
    float seat_points; /* the size of a seat there, on the screen */
    bool crowded;      /* some messages at the playhead have no pulse */
    bool has_lamps;
    rs_skin skins[RS_DIMENSIONS]; /* of the deck and the layers' sides, by the dimension that each faces */
    RS_ARRAY(rs_body) bodies;
    RS_ARRAY(rs_pulse) pulses;
} rs_topology;

/* places.c */
extern const rs_places rs_topology_places;

/* Sets `focus` and `seat_points`, once the camera is aimed. */
void rs_topology_find_focus(rs_topology *topology, const rs_canvas *canvas);

/* The square of at most so many seats around the focus, or the whole deck if it has no more. */
rs_patch rs_topology_patch(const rs_topology *topology, uint32_t seats);

/* The top of a rank's column or cube. False for a rank that is not shown. */
bool rs_topology_top(const rs_topology *topology, uint32_t rank, rs_point *top);

/* Whether a place on a rank is in the picture, with no other rank's column before it. */
bool rs_topology_sees(const rs_topology *topology, uint32_t rank, rs_point at);

/* The height in the world of a time in the stack. */
float rs_topology_level(const rs_topology *topology, rs_time time);

/* columns.c, skins.c */
void rs_topology_draw_columns(rs_topology *topology, const rs_shot *shot);
void rs_topology_draw_skin(rs_topology *topology, const rs_shot *shot, rs_dimension facing);

/* links.c: whether two ranks are shown, and one of them on the deck. */
bool rs_topology_shows_link(const rs_topology *topology, const uint32_t ranks[2]);

/* Sets the line's ends to a short piece of such a link, between two shares of the way from its first rank. */
void rs_topology_link_piece(const rs_topology *topology, const uint32_t ranks[2], float from, float to, rs_line *line);
void rs_topology_draw_links(const rs_topology *topology, const rs_shot *shot);

/* moment.c: the pulses and the lamps. */
void rs_topology_draw_moment(rs_topology *topology, const rs_shot *shot);

/* words.c: the heading says what the layout is, and what time the columns stand for. */
void rs_topology_write_heading(const rs_topology *topology, const rs_shot *shot, rs_box line);
void rs_topology_call_out(rs_topology *topology, const rs_shot *shot);

/* axes.c: also the names of nodes and the numbers of ranks. */
void rs_topology_draw_axes(rs_topology *topology, const rs_shot *shot);

static inline uint32_t rs_patch_seats(rs_patch patch)
{
    return (patch.high.at[RS_ALONG_X] - patch.low.at[RS_ALONG_X] + 1) *
           (patch.high.at[RS_ALONG_Z] - patch.low.at[RS_ALONG_Z] + 1);
}

/* Row after row. */
static inline rs_seat rs_patch_seat(rs_patch patch, uint32_t number)
{
    uint32_t width = patch.high.at[RS_ALONG_X] - patch.low.at[RS_ALONG_X] + 1;
    patch.low.at[RS_ALONG_X] += number % width;
    patch.low.at[RS_ALONG_Z] += number / width;
    return patch.low;
}
