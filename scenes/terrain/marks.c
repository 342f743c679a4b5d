/* What lies over the terrain. */
#include "scenes/terrain/terrain.h"
#include "scenes/ticks.h"

enum { TRACE_SEGMENTS = 96 };

/* In points. */
enum { PIN_HEIGHT = 22, CALL_OUT_HEIGHT = 52, TAG_HALF_WIDTH = 48, TAG_HEIGHT = 24 };

static const float STEM_RADII = 3.5F; /* the height of an abnormal visit's pin, in radii of its head */
static const float LIFT = 0.02F;      /* of a line on the surface, as a share of the full height, so that it shows */

static bool on_land(float place)
{
    return place >= 0 && place <= 1;
}

/* A line over the surface between two places. */
static void trace_surface(const rs_terrain *terrain, rs_canvas *canvas, vec2s from, vec2s to, float width,
                          rs_color color)
{
    rs_point before = {0};
    for (int step = 0; step <= TRACE_SEGMENTS; step++) {
        vec2s place = glms_vec2_lerp(from, to, (float)step / TRACE_SEGMENTS);
        rs_point at =
            rs_terrain_point(terrain, place.x, place.y, rs_land_height(&terrain->land, place.x, place.y) + LIFT);
        if (step > 0)
            rs_canvas_line(canvas, before, at, width, color);
        before = at;
    }
}

/* A tag that would touch the call-out gives way to it. */
static void draw_tag(rs_canvas *canvas, const char *text, rs_point at, rs_box call_out)
{
    float reach = TAG_HALF_WIDTH * canvas->scale;
    rs_box forbidden = {call_out.left - reach, call_out.top, call_out.right + reach,
                        call_out.bottom + TAG_HEIGHT * canvas->scale};
    if (!rs_box_holds(forbidden, at.x, at.y))
        rs_canvas_tag(canvas, text, at, canvas->palette->outline);
}

static void draw_playhead(const rs_terrain *terrain, const rs_shot *shot, rs_box call_out)
{
    rs_canvas *canvas = shot->canvas;
    rs_time playhead = shot->view->playback.playhead;
    float along = rs_land_along(&terrain->land, playhead);
    if (!shot->frame->playhead || !on_land(along))
        return;
    rs_color color = canvas->palette->outline;
    rs_color foot = rs_color_faded(color, 0.16F);
    rs_color head = rs_color_faded(color, 0.04F);
    const rs_vertex corners[] = {{rs_terrain_point(terrain, along, 0, 0), foot},
                                 {rs_terrain_point(terrain, along, 0, 1), head},
                                 {rs_terrain_point(terrain, along, 1, 1), head},
                                 {rs_terrain_point(terrain, along, 1, 0), foot}};
    rs_canvas_group(canvas, "playhead", RS_LAYER_MARKS, terrain->area);
    rs_canvas_quad(canvas, corners);
    for (size_t index = 1; index < RS_COUNT(corners); index++)
        rs_canvas_line(canvas, corners[index - 1].at, corners[index].at, canvas->scale, rs_color_faded(color, 0.45F));
    trace_surface(terrain, canvas, (vec2s){{along, 0}}, (vec2s){{along, 1}}, 1.6F * canvas->scale, color);

    rs_point flag = rs_orbit_project(&terrain->orbit, corners[terrain->orbit.forward.z < 0 ? 1 : 2].at);
    rs_canvas_group(canvas, "playhead", RS_LAYER_SCREEN, terrain->area);
    if (flag.z > 0 && rs_box_holds(terrain->area, flag.x, flag.y))
        draw_tag(canvas, rs_label_within(playhead, terrain->land.query.window).text, flag, call_out);
}

/* Where a place on the surface is on the screen. False if it is out of sight. */
static bool find_foot(const rs_terrain *terrain, vec2s place, rs_point *foot)
{
    rs_point seen = rs_orbit_project(&terrain->orbit, rs_terrain_surface(terrain, place.x, place.y));
    *foot = (rs_point){seen.x, seen.y};
    return seen.z > 0 && rs_box_holds(terrain->area, seen.x, seen.y);
}

/* A dot on the surface with a line up from it. Returns the line's top; false if the place is out of sight. */
static bool draw_pin(const rs_terrain *terrain, rs_canvas *canvas, vec2s place, float height, rs_point *top)
{
    rs_point foot;
    if (!find_foot(terrain, place, &foot))
        return false;
    *top = (rs_point){foot.x, foot.y - height * canvas->scale};
    rs_canvas_line(canvas, foot, foot, 9 * canvas->scale, canvas->palette->background);
    rs_canvas_line(canvas, foot, foot, 6 * canvas->scale, canvas->palette->outline);
    rs_canvas_line(canvas, foot, *top, 1.2F * canvas->scale, canvas->palette->outline);
    return true;
}

static float across_of(const rs_terrain *terrain, uint32_t rank)
{
    return rs_land_across(&terrain->land, rs_rank_set_position(terrain->land.query.ranks, rank));
}

static void draw_pick(const rs_terrain *terrain, rs_canvas *canvas, const rs_pick *pick, rs_pick_role role,
                      rs_box call_out)
{
    vec2s place = {{rs_land_along(&terrain->land, pick->time), across_of(terrain, pick->rank)}};
    if (pick->kind == RS_PICK_NOTHING || !on_land(place.y))
        return;
    bool selected = role == RS_PICK_SELECTED;
    const char *name = selected ? "selection" : "hover";
    rs_color color = canvas->palette->outline;
    rs_canvas_group(canvas, name, RS_LAYER_MARKS, terrain->area);
    trace_surface(terrain, canvas, (vec2s){{0, place.y}}, (vec2s){{1, place.y}}, (selected ? 1.8F : 1) * canvas->scale,
                  rs_color_faded(color, selected ? 1 : 0.6F));
    rs_canvas_group(canvas, name, RS_LAYER_SCREEN, terrain->area);
    rs_point top;
    if (pick->kind != RS_PICK_ODDITY && on_land(place.x) &&
        draw_pin(terrain, canvas, place, selected ? PIN_HEIGHT : 0, &top) && selected)
        draw_tag(canvas, rs_arena_format(&canvas->texts, "Rank %u", pick->rank), top, call_out);
}

/* Returns the box that it takes. */
static rs_box draw_call_out(const rs_terrain *terrain, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_blame *blame = &shot->blame;
    float across = blame->stands_out ? across_of(terrain, blame->culprit) : -1;
    if (!on_land(across))
        return (rs_box){0};
    rs_canvas_group(canvas, "call-out", RS_LAYER_SCREEN, terrain->area);
    float along = rs_land_summit(&terrain->land, rs_rank_set_position(shot->trace->ranks, blame->culprit));
    rs_point top;
    if (!draw_pin(terrain, canvas, (vec2s){{along, across}}, CALL_OUT_HEIGHT, &top))
        return (rs_box){0};
    const char *text = rs_arena_format(&canvas->texts, "Rank %u causes %s of the waiting", blame->culprit,
                                       rs_label_share(blame->share).text);
    return rs_canvas_tag(canvas, text, top, canvas->palette->caused[1]);
}

static void draw_abnormal(rs_terrain *terrain, const rs_shot *shot, rs_box call_out)
{
    rs_canvas *canvas = shot->canvas;
    rs_pins_ask(&terrain->pins, shot->trace, shot->view, canvas->scale);
    rs_canvas_group(canvas, "abnormal stems", RS_LAYER_SCREEN, terrain->area);
    for (rs_pin *pin = terrain->pins.items; pin < terrain->pins.items + terrain->pins.count; pin++) {
        vec2s place = {{rs_land_along(&terrain->land, pin->pick.time), across_of(terrain, pin->pick.rank)}};
        rs_point foot;
        pin->placed = on_land(place.x) && on_land(place.y) && find_foot(terrain, place, &foot);
        if (!pin->placed)
            continue;
        pin->at = (rs_point){foot.x, foot.y - STEM_RADII * pin->radius};
        rs_canvas_line(canvas, foot, pin->at, canvas->scale, rs_color_faded(canvas->palette->abnormal, 0.8F));
        rs_canvas_line(canvas, foot, foot, 3 * canvas->scale, canvas->palette->abnormal);
    }
    rs_pins_draw(&terrain->pins, canvas, terrain->area, call_out);
}

void rs_terrain_draw_marks(rs_terrain *terrain, const rs_shot *shot)
{
    rs_box call_out = draw_call_out(terrain, shot);
    draw_playhead(terrain, shot, call_out);
    draw_abnormal(terrain, shot, call_out);
    draw_pick(terrain, shot->canvas, &shot->frame->hover, RS_PICK_HOVERED, call_out);
    draw_pick(terrain, shot->canvas, &shot->view->selection, RS_PICK_SELECTED, call_out);
}
