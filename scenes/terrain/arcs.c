/* Messages among single calls, as arcs from the send to the end of the receive. */
#include "scenes/sifting.h"
#include "scenes/terrain/terrain.h"

enum { MOST_ARCS = 700, FEW_ARCS = 16, FEWEST_SEGMENTS = 3 };

/* In points. */
static const float ARC_WIDTH = 1.2F;
static const float HEAD_WIDTH = 4;
static const float PICKING_REACH = 3;

/* In the world: the height of an arc over the line between its ends, at least and for each unit of its length. */
static const float LEAST_RISE = 0.035F;
static const float RISE_A_LENGTH = 0.16F;
static const float STUB_LENGTH = 0.14F;

static const float ARCS_SHARE = 0.25F; /* of the picture's triangles */
static const float STUB_OPACITY = 0.4F;
static const float TAIL_OPACITY = 0.45F;

static rs_point arc_point(const rs_arc *arc, int step, int steps)
{
    float part = glm_lerp(arc->first, arc->last, (float)step / (float)steps);
    rs_point at = rs_point_of(glms_vec3_lerp(rs_vector_of(arc->from), rs_vector_of(arc->to), part));
    at.y += 4 * arc->rise * part * (1 - part);
    return at;
}

/* False if its rank is out of sight; then only the side on which that lies means anything. */
static bool place_end(const rs_terrain *terrain, uint32_t location, rs_time time, rs_point *at)
{
    const rs_land *land = &terrain->land;
    uint32_t rank = rs_source_location(terrain->source, location).rank;
    uint32_t position = rs_rank_set_position(land->query.ranks, rank);
    float along = rs_land_along(land, time);
    float across = position != RS_NONE                                           ? rs_land_across(land, position)
                   : rank < rs_rank_set_at(land->query.ranks, land->query.first) ? -1
                                                                                 : 2;
    *at = rs_terrain_point(terrain, along, across, RS_BLOCK_BASE * terrain->resolved);
    return rs_is_on_land(across);
}

/* Narrows the drawn part to the window. */
static void clip_arc(rs_arc *arc, float half_length)
{
    float run = arc->to.x - arc->from.x;
    if (run == 0) {
        arc->last = fabsf(arc->from.x) <= half_length ? arc->last : 0;
        return;
    }
    float one = (-half_length - arc->from.x) / run;
    float other = (half_length - arc->from.x) / run;
    arc->first = fmaxf(arc->first, fminf(one, other));
    arc->last = fminf(arc->last, fmaxf(one, other));
}

/* A message to or from a rank that is out of sight is half of a short arc, on that rank's side. */
static rs_arc arc_of(const rs_terrain *terrain, const rs_message *message)
{
    rs_arc arc = {*message, rs_source_location(terrain->source, message->sender).rank};
    bool starts = place_end(terrain, message->sender, message->sent, &arc.from);
    bool ends = place_end(terrain, message->receiver, message->received, &arc.to);
    if (starts != ends) {
        rs_point seen = starts ? arc.from : arc.to;
        rs_point *unseen = starts ? &arc.to : &arc.from;
        *unseen = (rs_point){seen.x, seen.y, seen.z + copysignf(STUB_LENGTH, unseen->z - seen.z)};
    }
    arc.rise = LEAST_RISE + RISE_A_LENGTH * fminf(hypotf(arc.to.x - arc.from.x, arc.to.z - arc.from.z), 2);
    arc.first = starts ? 0 : 0.5F;
    arc.last = ends ? 1 : 0.5F;
    arc.stub = starts != ends;
    clip_arc(&arc, terrain->space.scenery.half.x);
    return arc;
}

/* It brightens toward the receiver, where it ends in a dot. */
static void draw_arc(rs_canvas *canvas, const rs_arc *arc, int steps, float width, rs_color color)
{
    rs_point before = arc_point(arc, 0, steps);
    for (int step = 1; step <= steps; step++) {
        rs_point at = arc_point(arc, step, steps);
        float opacity = glm_lerp(TAIL_OPACITY, 1, (float)step / (float)steps);
        rs_canvas_line(canvas, before, at, width, rs_color_faded(color, opacity));
        before = at;
    }
    if (arc->last == 1 && !arc->stub)
        rs_canvas_line(canvas, before, before, width + (HEAD_WIDTH - ARC_WIDTH) * canvas->scale, color);
}

static void write_excess(const rs_terrain *terrain, rs_canvas *canvas)
{
    rs_box area = terrain->space.scenery.area;
    rs_canvas_group(canvas, "message count", RS_LAYER_SCREEN, area);
    rs_canvas_write(canvas, "Too many messages for arcs: zoom in",
                    (rs_point){area.right, area.top + rs_canvas_type(canvas, RS_TEXT_SMALL).size}, 1, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
}

void rs_terrain_draw_arcs(rs_terrain *terrain, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_query *grid = &terrain->land.query;
    if (!rs_terrain_shows_calls(terrain))
        return;
    rs_query query = {.kind = RS_QUERY_MESSAGES,
                      .window = grid->window,
                      .ranks = grid->ranks,
                      .first = grid->first,
                      .count = grid->count,
                      .columns = 1,
                      .limit = MOST_ARCS};
    const rs_answer *answer = rs_shot_ask(shot, "terrain messages", 0, &query);
    if (answer && answer->truncated)
        write_excess(terrain, canvas);
    if (!answer || answer->messages.count == 0)
        return;
    float count = (float)answer->messages.count;
    int steps =
        RS_CLAMP((int)((float)rs_shot_triangles(shot) * ARCS_SHARE / 2 / count), FEWEST_SEGMENTS, RS_ARC_SEGMENTS);
    rs_color color = rs_color_faded(canvas->palette->message, fminf(sqrtf(FEW_ARCS / count), 1) * terrain->resolved);
    rs_canvas_group(canvas, "arcs", RS_LAYER_MARKS, terrain->space.scenery.area);
    for (size_t index = 0; index < answer->messages.count; index++) {
        rs_arc arc = arc_of(terrain, &answer->messages.items[index]);
        if (arc.first >= arc.last)
            continue;
        RS_ARRAY_PUSH(terrain->arcs, arc);
        draw_arc(canvas, &arc, arc.stub ? (steps + 1) / 2 : steps, ARC_WIDTH * canvas->scale,
                 rs_color_faded(color, arc.stub ? STUB_OPACITY : 1));
    }
}

void rs_terrain_mark_arc(const rs_terrain *terrain, rs_canvas *canvas, const rs_message *message, float width)
{
    rs_arc arc = arc_of(terrain, message);
    if (arc.first < arc.last)
        draw_arc(canvas, &arc, RS_ARC_SEGMENTS, width, canvas->palette->outline);
}

static float pixels_away(rs_point from, rs_point to, float x, float y)
{
    vec2s way = {{to.x - from.x, to.y - from.y}};
    vec2s offset = {{x - from.x, y - from.y}};
    float part = RS_CLAMP(glms_vec2_dot(offset, way) / fmaxf(glms_vec2_norm2(way), 1e-6F), 0, 1);
    return from.z > 0 && to.z > 0 ? glms_vec2_distance(offset, glms_vec2_scale(way, part)) : INFINITY;
}

rs_pick rs_terrain_pick_arc(const rs_terrain *terrain, float x, float y, rs_point *at)
{
    const rs_orbit *orbit = &terrain->space.orbit;
    rs_pick pick = {0};
    float least = PICKING_REACH * terrain->scale;
    for (const rs_arc *arc = terrain->arcs.items; arc < terrain->arcs.items + terrain->arcs.count; arc++) {
        rs_point before = rs_orbit_project(orbit, arc_point(arc, 0, RS_ARC_SEGMENTS));
        for (int step = 1; step <= RS_ARC_SEGMENTS; step++) {
            rs_point place = arc_point(arc, step, RS_ARC_SEGMENTS);
            rs_point pixel = rs_orbit_project(orbit, place);
            float away = pixels_away(before, pixel, x, y);
            before = pixel;
            if (away >= least || rs_space_hides(&terrain->space, place))
                continue;
            least = away;
            *at = place;
            pick = (rs_pick){RS_PICK_MESSAGE, arc->rank,         arc->message.sender,
                             RS_NONE,         arc->message.sent, .message = arc->message};
        }
    }
    return pick;
}
