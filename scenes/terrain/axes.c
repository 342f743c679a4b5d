/* The terrain's axes. They are those of the land's own query, so an answer that stands in stays true. */
#include "scenes/space/axes.h"

#include "scenes/terrain/terrain.h"

enum { HEIGHT_SPACING = 15 }; /* points */

static void add_heights(rs_axes *axes, const rs_terrain *terrain, rs_canvas *canvas)
{
    const rs_land *land = &terrain->land;
    uint32_t levels = (uint32_t)(land->top / land->step * 1.001F);
    uint32_t stride = rs_axis_room(&terrain->space, canvas, RS_UPWARD, HEIGHT_SPACING) < (float)levels ? 2 : 1;
    for (uint32_t level = 1; level <= levels; level++) {
        double ranks = (double)((float)level * land->step);
        const char *text = ranks < 1000
                               ? rs_arena_format(&canvas->texts, "%.3g", ranks)
                               : rs_arena_format(&canvas->texts, "%s", rs_label_count((uint64_t)llround(ranks)).text);
        rs_axis_add(&axes->of[RS_UPWARD], (float)ranks / land->top, level % stride == 0 ? text : "", false);
    }
}

void rs_terrain_draw_axes(rs_terrain *terrain, const rs_shot *shot)
{
    const rs_query *query = &terrain->land.query;
    rs_axes axes = {.of = {{"Time"}, {"Ranks kept waiting"}, {"Rank"}}, .ground = -RS_SLAB_THICKNESS};
    rs_axis_add_times(&axes, RS_ALONG_X, &terrain->space, shot->canvas, query->window);
    rs_axis_add_ranks(&axes, RS_ALONG_Z, &terrain->space, shot, (rs_positions){query->first, query->count});
    add_heights(&axes, terrain, shot->canvas);
    rs_axes_draw(&axes, &terrain->space, shot->canvas);
}
