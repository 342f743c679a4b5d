/* What lies over the terrain. */
#include "scenes/terrain/terrain.h"
#include "scenes/ticks.h"

enum { TRACE_SEGMENTS = 96 };

/* A line over the surface between two places. */
static void trace_surface(const rs_terrain *terrain, rs_canvas *canvas, vec2s from, vec2s to, float width,
                          rs_color color)
{
    rs_point before = {0};
    for (int step = 0; step <= TRACE_SEGMENTS; step++) {
        vec2s place = glms_vec2_lerp(from, to, (float)step / TRACE_SEGMENTS);
        rs_point at = rs_terrain_point(terrain, place.x, place.y,
                                       rs_land_height(&terrain->land, place.x, place.y) + RS_TERRAIN_LIFT);
        if (step > 0)
            rs_canvas_line(canvas, before, at, width, color);
        before = at;
    }
}

static void draw_playhead(rs_terrain *terrain, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_time playhead = shot->view->playback.playhead;
    float along = rs_land_along(&terrain->land, playhead);
    if (!shot->frame->playhead || !rs_is_on_land(along))
        return;
    rs_color color = canvas->palette->outline;
    rs_color foot = rs_color_faded(color, 0.16F);
    rs_color head = rs_color_faded(color, 0.04F);
    const rs_vertex corners[] = {{rs_terrain_point(terrain, along, 0, 0), foot},
                                 {rs_terrain_point(terrain, along, 0, 1), head},
                                 {rs_terrain_point(terrain, along, 1, 1), head},
                                 {rs_terrain_point(terrain, along, 1, 0), foot}};
    rs_canvas_group(canvas, "playhead", RS_LAYER_MARKS, terrain->space.scenery.area);
    rs_canvas_quad(canvas, corners);
    for (size_t index = 1; index < RS_COUNT(corners); index++)
        rs_canvas_line(canvas, corners[index - 1].at, corners[index].at, canvas->scale, rs_color_faded(color, 0.45F));
    trace_surface(terrain, canvas, (vec2s){{along, 0}}, (vec2s){{along, 1}}, 1.6F * canvas->scale, color);

    rs_canvas_group(canvas, "playhead", RS_LAYER_SCREEN, terrain->space.scenery.area);
    rs_space_flag(&terrain->space, canvas, corners[terrain->space.orbit.forward.z < 0 ? 1 : 2].at, 0,
                  rs_label_within(playhead, terrain->land.query.window).text, color);
}

static void draw_rank_line(const rs_terrain *terrain, rs_canvas *canvas, const rs_pick *pick, rs_pick_role role)
{
    float across = rs_land_across(&terrain->land, rs_rank_set_position(terrain->land.query.ranks, pick->rank));
    if (pick->kind == RS_PICK_NOTHING || !rs_is_on_land(across))
        return;
    bool selected = role == RS_PICK_SELECTED;
    rs_canvas_group(canvas, selected ? "selection" : "hover", RS_LAYER_MARKS, terrain->space.scenery.area);
    trace_surface(terrain, canvas, (vec2s){{0, across}}, (vec2s){{1, across}}, (selected ? 1.8F : 1) * canvas->scale,
                  rs_color_faded(canvas->palette->outline, selected ? 1 : 0.6F));
}

void rs_terrain_draw_marks(rs_terrain *terrain, const rs_shot *shot)
{
    const rs_land *land = &terrain->land;
    uint32_t culprit = rs_rank_set_position(shot->trace->ranks, shot->blame.culprit);
    if (shot->blame.stands_out && rs_is_on_land(rs_land_across(land, culprit)))
        rs_space_call_out(&terrain->space, shot, rs_land_time(land, rs_land_summit(land, culprit)));
    draw_playhead(terrain, shot);
    draw_rank_line(terrain, shot->canvas, &shot->frame->hover, RS_PICK_HOVERED);
    draw_rank_line(terrain, shot->canvas, &shot->view->selection, RS_PICK_SELECTED);
}
