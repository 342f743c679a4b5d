/* The parts of the terrain: time along x, ranks along z, and the waiting that each causes as height. */
#pragma once

#include "scenes/mosaic.h"
#include "scenes/space/space.h"
#include "scenes/terrain/land.h"

/* Of the slab that the land lies on, as a share of the full height. */
#define RS_SLAB_THICKNESS 0.04F

/* Of a line on the surface, so that it shows. */
#define RS_TERRAIN_LIFT 0.02F

static inline bool rs_is_on_land(float place)
{
    return place >= 0 && place <= 1;
}

typedef struct rs_terrain {
    rs_space space;
    rs_land land; /* empty until the first answer; the axes are those of its query, so a stale one stays true */
    rs_mosaic mosaic;
    uint64_t cover_stamp;
    RS_ARRAY(rs_color) cover;
} rs_terrain;

/* Where a place of the land is in the world, at a share of the full height. */
static inline rs_point rs_terrain_point(const rs_terrain *terrain, float along, float across, float height)
{
    return rs_space_point(&terrain->space, along, height, across);
}

static inline rs_point rs_terrain_surface(const rs_terrain *terrain, float along, float across)
{
    return rs_terrain_point(terrain, along, across, rs_land_height(&terrain->land, along, across));
}

/* The ground, the walls behind the land, and the labels of all three axes. */
void rs_terrain_draw_axes(rs_terrain *terrain, const rs_shot *shot);

/* The playhead, and the lines along the hovered and the selected rank. */
void rs_terrain_draw_marks(rs_terrain *terrain, const rs_shot *shot);

extern const rs_places rs_terrain_places;
