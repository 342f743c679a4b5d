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
        rs_point at =
            rs_terrain_point(terrain, place.x, place.y, rs_terrain_height(terrain, place.x, place.y) + RS_TERRAIN_LIFT);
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
    rs_space_flag(&terrain->space, canvas, corners[terrain->space.orbit.aspect.z < 0 ? 1 : 2].at, 0,
                  rs_label_within(playhead, terrain->land.query.window).text, color);
}

static void outline_block(rs_canvas *canvas, rs_solid block, float width, rs_color color)
{
    const rs_point corners[] = {{block.low.x, block.high.y, block.low.z},
                                {block.high.x, block.high.y, block.low.z},
                                block.high,
                                {block.low.x, block.high.y, block.high.z}};
    for (size_t index = 0; index < RS_COUNT(corners); index++)
        rs_canvas_line(canvas, corners[index], corners[(index + 1) % RS_COUNT(corners)], width, color);
}

/* A call's block or a message's arc where those show, and else a line along the rank. */
static void draw_outline(const rs_terrain *terrain, rs_canvas *canvas, const rs_pick *pick, rs_pick_role role)
{
    if (pick->kind == RS_PICK_NOTHING)
        return;
    uint32_t position = rs_rank_set_position(terrain->land.query.ranks, pick->rank);
    float across = rs_land_across(&terrain->land, position);
    const rs_terrain_call *call = rs_terrain_call_at(terrain, position, rs_land_along(&terrain->land, pick->time));
    bool selected = role == RS_PICK_SELECTED;
    bool close_up = rs_terrain_shows_calls(terrain);
    float width = (selected ? 1.8F : 1) * canvas->scale;
    rs_color color = rs_color_faded(canvas->palette->outline, selected ? 1 : 0.6F);
    rs_canvas_group(canvas, selected ? "selection" : "hover", RS_LAYER_MARKS, terrain->space.scenery.area);
    if (close_up && pick->kind == RS_PICK_MESSAGE)
        rs_terrain_mark_arc(terrain, canvas, &pick->message, width + 1.5F * canvas->scale);
    else if (close_up && call)
        outline_block(canvas, rs_terrain_block(terrain, call), width, color);
    else if (!close_up && rs_is_on_land(across))
        trace_surface(terrain, canvas, (vec2s){{0, across}}, (vec2s){{1, across}}, width, color);
}

void rs_terrain_draw_marks(rs_terrain *terrain, const rs_shot *shot)
{
    const rs_land *land = &terrain->land;
    uint32_t culprit = rs_rank_set_position(shot->trace->ranks, shot->blame.culprit);
    if (shot->blame.stands_out && rs_is_on_land(rs_land_across(land, culprit)))
        rs_space_call_out(&terrain->space, shot, rs_land_time(land, rs_land_summit(land, culprit)));
    draw_playhead(terrain, shot);
    draw_outline(terrain, shot->canvas, &shot->frame->hover, RS_PICK_HOVERED);
    draw_outline(terrain, shot->canvas, &shot->view->selection, RS_PICK_SELECTED);
}
