/* The parts of the terrain: time along x, ranks along z, and the waiting that each causes as height. From afar it is
 * land, and close up single calls as blocks. Every place is one of the land's own query, so a stale answer stays true.
 */
#pragma once

#include "scenes/space/space.h"
#include "scenes/terrain/survey.h"

/* Shares of the full height: the slab that the land lies on, a block whose value is the lowest, and how far a line
 * lies above the surface so that it shows. */
#define RS_SLAB_THICKNESS 0.04F
#define RS_BLOCK_BASE 0.07F
#define RS_TERRAIN_LIFT 0.02F

/* The share of its rank's lane that a block covers. */
#define RS_BLOCK_DEPTH 0.76F

typedef struct rs_terrain_mesh {
    uint64_t stamp;
    RS_ARRAY(float) column_at;
    RS_ARRAY(float) row_at;
    RS_ARRAY(float) heights;
} rs_terrain_mesh;

typedef struct rs_terrain_call {
    rs_span span;
    uint32_t position;
    float from; /* along the land, and within it */
    float to;
    float values[2]; /* for RS_CHANNEL_HEIGHT and RS_CHANNEL_COLOR; NAN if there is none */
    float height;    /* of its block, as a share of the full height */
} rs_terrain_call;

typedef struct rs_terrain_calls {
    uint64_t stamp;
    RS_ARRAY(rs_terrain_call) all; /* by position and time */
    rs_metric_scale scale;         /* of their heights */
} rs_terrain_calls;

enum { RS_ARC_SEGMENTS = 16, RS_CONTOURS = 7 /* at most */ };

typedef struct rs_arc {
    rs_message message;
    uint32_t rank; /* the sender */
    rs_point from;
    rs_point to;
    float rise;
    float first; /* the part that is drawn, from 0 to 1 */
    float last;
    bool stub; /* one end is on a rank that is out of sight */
} rs_arc;

typedef struct rs_terrain {
    rs_space space;
    const rs_source *source;
    float scale; /* pixels to a point */
    /* For RS_CHANNEL_HEIGHT and RS_CHANNEL_COLOR. The second is kept only while a metric is bound to it. */
    uint64_t serials[2];
    rs_land land;
    rs_land coloring;
    bool has_land;
    bool has_coloring;
    rs_terrain_mesh mesh;
    float resolved; /* from 0 for land to 1 for blocks; between them only while the view moves */
    rs_terrain_calls calls;
    RS_ARRAY(rs_arc) arcs;
} rs_terrain;

static inline bool rs_is_on_land(float place)
{
    return place >= 0 && place <= 1;
}

static inline bool rs_terrain_shows_calls(const rs_terrain *terrain)
{
    return terrain->resolved >= 0.5F;
}

static inline const rs_metric_scale *rs_terrain_scale(const rs_terrain *terrain)
{
    return rs_terrain_shows_calls(terrain) ? &terrain->calls.scale : &terrain->land.scale;
}

/* Where a place of the land is in the world, at a share of the full height. */
static inline rs_point rs_terrain_point(const rs_terrain *terrain, float along, float across, float height)
{
    return rs_space_point(&terrain->space, along, height, across);
}

/* Of the land or the block at a place, as a share of the full height. */
float rs_terrain_height(const rs_terrain *terrain, float along, float across);

void rs_terrain_draw_land(rs_terrain *terrain, const rs_shot *shot, rs_image cover);

/* Finds the calls if they are few and long enough to be told apart, and sets `resolved`. */
void rs_terrain_resolve(rs_terrain *terrain, const rs_shot *shot, const rs_survey *heights, const rs_survey *colors);

/* Null if none is known there. */
const rs_terrain_call *rs_terrain_call_at(const rs_terrain *terrain, uint32_t position, float along);
rs_solid rs_terrain_block(const rs_terrain *terrain, const rs_terrain_call *call);
void rs_terrain_draw_blocks(const rs_terrain *terrain, const rs_shot *shot);

/* Call it last: names give way to all other labels. */
void rs_terrain_name_blocks(rs_terrain *terrain, const rs_shot *shot);

void rs_terrain_draw_arcs(rs_terrain *terrain, const rs_shot *shot);
void rs_terrain_mark_arc(const rs_terrain *terrain, rs_canvas *canvas, const rs_message *message, float width);

/* What the land or a block shows at a pixel, whatever arcs and pins lie over it. */
rs_pick rs_terrain_pick_surface(const rs_terrain *terrain, float x, float y, rs_point *at);

/* The message whose arc is in sight near a pixel. */
rs_pick rs_terrain_pick_arc(const rs_terrain *terrain, float x, float y, rs_point *at);

/* The ground, the walls behind the land, and the labels of all three axes. */
void rs_terrain_draw_axes(rs_terrain *terrain, const rs_shot *shot);

/* The call-out, the playhead, and the outlines of what is hovered and selected. */
void rs_terrain_draw_marks(rs_terrain *terrain, const rs_shot *shot);

/* These serve as the scene's methods. */
const char *rs_terrain_hint(const void *state, float x, float y);
bool rs_terrain_input(const void *state, rs_view *view, const rs_input *input);

extern const rs_places rs_terrain_places;
