/* The parts of the terrain: time along x, ranks along z, and the waiting that each causes as height. */
#pragma once

#include "scenes/methods.h"
#include "scenes/mosaic.h"
#include "scenes/orbit.h"
#include "scenes/pins.h"
#include "scenes/terrain/land.h"

/* Of the slab that the land lies on, as a share of the full height. */
#define RS_SLAB_THICKNESS 0.04F

typedef struct rs_terrain {
    rs_box area;
    rs_orbit orbit;
    rs_land land; /* empty until the first answer; the axes are those of its query, so a stale one stays true */
    rs_mosaic mosaic;
    uint64_t cover_stamp;
    RS_ARRAY(rs_color) cover;
    rs_pins pins;
    rs_point first_rank; /* at the playhead, for sound */
    rs_point last_rank;
} rs_terrain;

/* Where a place of the land is in the world, at a share of the full height. */
static inline rs_point rs_terrain_point(const rs_terrain *terrain, float along, float across, float height)
{
    rs_point half = terrain->orbit.half;
    return (rs_point){(2 * along - 1) * half.x, 2 * height * half.y, (2 * across - 1) * half.z};
}

static inline rs_point rs_terrain_surface(const rs_terrain *terrain, float along, float across)
{
    return rs_terrain_point(terrain, along, across, rs_land_height(&terrain->land, along, across));
}

/* The ground, the walls behind the land, and the labels of all three axes. */
void rs_terrain_draw_axes(const rs_terrain *terrain, const rs_shot *shot);

/* The playhead, the hovered and the selected place, the abnormal visits, and the call-out on the rank at fault. */
void rs_terrain_draw_marks(rs_terrain *terrain, const rs_shot *shot);

/* The scene's methods that take the mouse. */
rs_pick rs_terrain_pick(const void *state, float x, float y);
bool rs_terrain_input(const void *state, rs_view *view, const rs_input *input);
void rs_terrain_frame(const void *state, rs_view *view, rs_window window);
