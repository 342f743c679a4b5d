/* The floor with its times, the ranks round the mouth, and the names of collectives and calls. */
#include "scenes/naming.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"
#include "scenes/tunnel/tunnel.h"

enum { TIME_STEPS = 9, MOST_NAMED_RANKS = 32, SHORTEST_NAMED_PART = 16, NAMED_RINGS = 3 };

/* In points. */
static const float RANK_SPACING = 56;
static const float GAP = 7;
static const float LOWEST_NAMED_CALL = 17;
static const float PLATE_MARGIN = 3;

static const float PLATE_HEIGHT = 1.3F; /* in ems */
static const float PLATE_OPACITY = 0.92F;

static const float TICK_LENGTH = 0.02F;       /* of the radius */
static const float RANK_DISTANCE = 2.4F;      /* radii that the picture is high where an eye inside gets its labels */
static const float RING_NAME_SPACING = 0.07F; /* of the way around */
static const float WIDEST_FLAT = 0.06F; /* of the way around, on each side of a name: beyond it the wall curves away */

static bool is_seen_from_aside(const rs_tunnel *tunnel)
{
    return tunnel->aside > 0.5F;
}

static bool is_seen_from_above(const rs_tunnel *tunnel)
{
    static const float STEEP = 0.9F; /* the sine of the tilt */
    return -tunnel->space.orbit.aspect.y > STEEP;
}

/* On the screen, from one place of the world toward another. */
static vec2s way_on_screen(const rs_tunnel *tunnel, rs_point from, rs_point to)
{
    rs_point one = rs_orbit_project(&tunnel->space.orbit, from);
    rs_point other = rs_orbit_project(&tunnel->space.orbit, to);
    return (vec2s){{other.x - one.x, other.y - one.y}};
}

static bool set_label(rs_tunnel *tunnel, rs_canvas *canvas, rs_text text, vec2s direction, float gap)
{
    rs_space *space = &tunnel->space;
    return rs_labels_set(&space->labels, canvas, &space->orbit, text, glms_vec2_normalize(direction), gap);
}

void rs_tunnel_draw_floor(const rs_tunnel *tunnel, rs_canvas *canvas)
{
    rs_time_ticks ticks = rs_time_ticks_of(tunnel->sight.time, TIME_STEPS);
    vec2s left = rs_tunnel_direction(rs_tunnel_angle(0));
    vec2s right = rs_tunnel_direction(rs_tunnel_angle(1));
    rs_color near = canvas->palette->surface;
    rs_color far = rs_color_mix(canvas->palette->background, near, rs_tunnel_clarity(tunnel, 1));
    rs_canvas_group(canvas, "floor", RS_LAYER_WORLD, tunnel->space.scenery.area);
    rs_canvas_quad(canvas, (rs_vertex[]){{rs_tunnel_point(tunnel, left, 0), near},
                                         {rs_tunnel_point(tunnel, left, 1), far},
                                         {rs_tunnel_point(tunnel, right, 1), far},
                                         {rs_tunnel_point(tunnel, right, 0), near}});
    left.y = right.y = left.y + RS_TUNNEL_LIFT;
    for (rs_time time = ticks.first; time <= tunnel->sight.time.to; time += ticks.step) {
        float depth = rs_tunnel_depth(tunnel, time);
        rs_canvas_line(canvas, rs_tunnel_point(tunnel, left, depth), rs_tunnel_point(tunnel, right, depth),
                       canvas->scale,
                       rs_color_faded(canvas->palette->faint_text, rs_tunnel_clarity(tunnel, depth) / 2));
    }
}

/* On a plate, so that no message crosses it. `downward` is 1 for below the anchor, and -1 for above. */
static bool write_on_plate(rs_tunnel *tunnel, rs_canvas *canvas, const char *text, rs_point anchor, float downward,
                           float gap)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    vec2s half = {
        {rs_canvas_measure(canvas, text, style) / 2 + PLATE_MARGIN * canvas->scale, PLATE_HEIGHT * style.size / 2}};
    rs_point at = rs_orbit_project(&tunnel->space.orbit, anchor);
    at.y += downward * (half.y + gap * canvas->scale);
    rs_box plate = {at.x - half.x, at.y - half.y, at.x + half.x, at.y + half.y};
    if (at.z <= 0 || !rs_labels_claim(&tunnel->space.labels, plate))
        return false;
    rs_canvas_plate(canvas, plate, at.z, rs_color_faded(canvas->palette->background, PLATE_OPACITY));
    rs_canvas_write(canvas, text, at, 0.5F, RS_TEXT_SMALL, canvas->palette->text);
    return true;
}

/* They lie on the floor, and hang below it where the floor is seen edge on. */
static void write_times(rs_tunnel *tunnel, rs_canvas *canvas, const rs_time_ticks *ticks)
{
    const rs_orbit *orbit = &tunnel->space.orbit;
    bool edge_on = is_seen_from_aside(tunnel) && !is_seen_from_above(tunnel);
    vec2s foot = edge_on ? (vec2s){{copysignf(0.2F, orbit->eye.position.x), -1}} : rs_tunnel_direction(0);
    bool above = is_seen_from_above(tunnel);
    rs_point anchor = rs_tunnel_point(tunnel, above ? (vec2s){{1, 0}} : foot, above || edge_on ? 0.5F : 0);
    set_label(tunnel, canvas, rs_title_text(canvas, "Time", anchor), above ? (vec2s){{1, 0}} : (vec2s){{0, 1}},
              edge_on ? 4 * GAP : 2 * GAP);
    rs_canvas_group(canvas, "times", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    for (rs_time time = ticks->first; time <= tunnel->sight.time.to; time += ticks->step)
        write_on_plate(tunnel, canvas, rs_time_ticks_label(ticks, time).text,
                       rs_tunnel_point(tunnel, foot, rs_tunnel_depth(tunnel, time)), edge_on ? 1 : -1,
                       edge_on ? GAP : 1);
}

static void write_rank(rs_tunnel *tunnel, rs_canvas *canvas, uint32_t position, float depth)
{
    vec2s direction = rs_tunnel_direction(rs_tunnel_angle(rs_tunnel_around(tunnel, position, 1)));
    rs_point foot = rs_tunnel_point(tunnel, direction, depth);
    /* From aside the mouth is seen edge on, and the labels stand in front of it. */
    rs_point tip = rs_tunnel_point(tunnel, glms_vec2_scale(direction, 1 + TICK_LENGTH * (1 - tunnel->aside)),
                                   depth - TICK_LENGTH * tunnel->aside / 4);
    const char *number = rs_arena_format(&canvas->texts, "%u", rs_rank_set_at(tunnel->trace.ranks, position));
    rs_text text = rs_tick_text(canvas, number, tip);
    if (depth > 0)
        text.color = canvas->palette->text;
    if (position == tunnel->culprit) {
        text = rs_title_text(canvas, number, tip);
        text.color = canvas->palette->caused[1];
    }
    if (set_label(tunnel, canvas, text, way_on_screen(tunnel, foot, tip), GAP / 2))
        rs_canvas_line(canvas, foot, tip, canvas->scale, text.color);
}

/* Round the mouth; or for an eye that is inside, round the wall a little way ahead. */
static void write_ranks(rs_tunnel *tunnel, rs_canvas *canvas)
{
    const rs_orbit *orbit = &tunnel->space.orbit;
    float framed = RANK_DISTANCE * orbit->half.y * orbit->eye.projection[5] / 2;
    float ahead = (1 - (orbit->eye.position.z + orbit->forward.z * framed) / orbit->half.z) / 2;
    rs_point pixel;
    bool is_inside =
        !is_seen_from_aside(tunnel) && !rs_space_sees(&tunnel->space, rs_tunnel_wall(tunnel, 0.5F, 0, 0), &pixel);
    float depth = is_inside ? RS_CLAMP(ahead, 0, 1) : 0;
    float girth =
        GLM_PIf * (orbit->half.x + orbit->half.y) * rs_tunnel_size(tunnel, rs_tunnel_wall(tunnel, 0.5F, depth, 1));
    float room = RS_CLAMP(girth / (RANK_SPACING * canvas->scale), 4, RS_LABEL_LIMIT / 3.0F);
    rs_positions shown = tunnel->shown;
    uint32_t step = rs_rank_step((float)shown.count / room, shown.count);
    if (tunnel->culprit != RS_NONE)
        write_rank(tunnel, canvas, tunnel->culprit, depth);
    for (uint32_t position = (shown.first + step - 1) / step * step; position < shown.first + shown.count;
         position += step)
        if (rs_tunnel_faces_eye(tunnel, rs_tunnel_around(tunnel, position, 1)))
            write_rank(tunnel, canvas, position, depth);
    bool is_aside = is_seen_from_aside(tunnel) && !is_seen_from_above(tunnel);
    vec2s outward = is_aside ? (vec2s){{0, 1}} : (vec2s){{-1, 0}};
    set_label(tunnel, canvas,
              rs_title_text(canvas, rs_rows_title(tunnel->trace.source), rs_tunnel_point(tunnel, outward, 0)),
              (vec2s){{outward.x, -outward.y}}, is_aside ? 4 * GAP : 8 * GAP);
}

/* The nearest ring of each of a few kinds, under the ceiling or else at its first member. */
static void name_rings(rs_tunnel *tunnel, rs_canvas *canvas)
{
    /* Clear of the flag on the rank at fault. */
    float culprit = tunnel->culprit == RS_NONE ? 0 : rs_tunnel_around(tunnel, tunnel->culprit, 1);
    float ceiling = fabsf(culprit - 0.5F) < 2 * RING_NAME_SPACING ? culprit + 2 * RING_NAME_SPACING : 0.5F;
    uint32_t named[NAMED_RINGS];
    size_t count = 0;
    rs_canvas_group(canvas, "ring names", RS_LAYER_SCREEN, tunnel->space.scenery.area);
    for (size_t index = tunnel->threads.count; index-- > 0 && count < NAMED_RINGS;) {
        const rs_thread *ring = &tunnel->threads.items[index];
        bool is_new = ring->kind == RS_THREAD_COLLECTIVE && ring->line_count > 0;
        for (size_t other = 0; is_new && other < count; other++)
            is_new = named[other] != ring->collective.region;
        if (!is_new)
            continue;
        named[count++] = ring->collective.region;
        char name[32];
        rs_name_clean(name, sizeof name, rs_region_title(tunnel->trace.source, ring->collective.region));
        uint32_t position = rs_rank_set_position(
            tunnel->trace.ranks, rs_source_location(tunnel->trace.source, ring->collective.first_location).rank);
        bool is_whole = ring->collective.members == tunnel->shown.count;
        float around =
            is_whole ? ceiling + RING_NAME_SPACING * (float)(count - 1) : rs_tunnel_around(tunnel, position, 1);
        rs_point at = rs_tunnel_wall(tunnel, around, rs_tunnel_depth(tunnel, ring->collective.last_entered), 0);
        rs_space_flag(&tunnel->space, canvas, at, 0, name, rs_tunnel_ring_color(canvas->palette));
    }
}

static bool name_call(rs_tunnel *tunnel, const rs_shot *shot, const rs_span *span)
{
    rs_canvas *canvas = shot->canvas;
    const rs_source *source = tunnel->trace.source;
    uint32_t position = rs_rank_set_position(tunnel->trace.ranks, rs_source_location(source, span->location).rank);
    float around = rs_tunnel_around(tunnel, position, 1);
    float from = fmaxf(rs_tunnel_depth(tunnel, span->start), 0);
    float to = fminf(rs_tunnel_depth(tunnel, span->end), 1);
    if (from >= to || around < 0 || around > 1 || !rs_tunnel_faces_eye(tunnel, around))
        return false;
    float depth = (from + to) / 2;
    float half = fminf(0.5F / (float)tunnel->shown.count, WIDEST_FLAT);
    vec2s along = way_on_screen(tunnel, rs_tunnel_wall(tunnel, around, from, 0), rs_tunnel_wall(tunnel, around, to, 0));
    vec2s across = way_on_screen(tunnel, rs_tunnel_wall(tunnel, around - half, depth, 0),
                                 rs_tunnel_wall(tunnel, around + half, depth, 0));
    rs_span_look look = rs_span_look_of(source, span);
    char name[40];
    rs_name_clean(name, sizeof name, look.name);
    rs_text text = rs_tick_text(canvas, name, rs_tunnel_wall(tunnel, around, depth, 2 * RS_TUNNEL_LIFT));
    text.color = rs_color_ink(rs_tunnel_shade(
        tunnel, shot, rs_palette_state(canvas->palette, shot->view->hidden, look.state, look.tone), around, depth));
    /* The name's box fits the parallelogram of the call if it is no wider than that across either pair of sides. */
    vec2s box = {
        {rs_canvas_measure(canvas, name, text.style) + GAP * canvas->scale, LOWEST_NAMED_CALL * canvas->scale}};
    float area = fabsf(glms_vec2_cross(along, across));
    if (box.x * fabsf(along.y) + box.y * fabsf(along.x) >= area ||
        box.x * fabsf(across.y) + box.y * fabsf(across.x) >= area)
        return false;
    if (position != tunnel->culprit && !rs_view_shows_path(shot->view))
        return set_label(tunnel, canvas, text, glms_vec2_zero(), 0);
    /* A glowing line runs along the middle of this rank. */
    rs_canvas_group(canvas, "call plates", RS_LAYER_SCREEN, tunnel->space.scenery.area);
    bool written = write_on_plate(tunnel, canvas, name, text.anchor, 0, 0);
    rs_canvas_group(canvas, "call names", RS_LAYER_MARKS, tunnel->space.scenery.area);
    return written;
}

static void name_calls(rs_tunnel *tunnel, const rs_shot *shot)
{
    if (tunnel->shown.count > MOST_NAMED_RANKS || tunnel->color.serial)
        return;
    rs_query query = {.kind = RS_QUERY_STATES,
                      .window = tunnel->sight.stock,
                      .ranks = tunnel->trace.ranks,
                      .first = tunnel->shown.first,
                      .count = tunnel->shown.count,
                      .shortest = tunnel->sight.unit / SHORTEST_NAMED_PART,
                      .limit = tunnel->shown.count * rs_sight_columns(&tunnel->sight, SHORTEST_NAMED_PART)};
    const rs_answer *answer = rs_shot_ask(shot, "tunnel calls", 0, &query);
    rs_canvas_group(shot->canvas, "call names", RS_LAYER_MARKS, tunnel->space.scenery.area);
    /* A name is not repeated along a rank until another has come between. */
    const rs_span *named = NULL;
    for (size_t index = 0; answer && index < answer->spans.count; index++) {
        const rs_span *span = &answer->spans.items[index];
        bool repeats = named && named->location == span->location && named->region == span->region;
        if (!repeats && !span->muted && name_call(tunnel, shot, span))
            named = span;
    }
}

void rs_tunnel_draw_labels(rs_tunnel *tunnel, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_time_ticks ticks = rs_time_ticks_of(tunnel->sight.time, TIME_STEPS);
    rs_canvas_group(canvas, "axes", RS_LAYER_MARKS, rs_canvas_whole(canvas));
    write_ranks(tunnel, canvas);
    write_times(tunnel, canvas, &ticks);
    name_rings(tunnel, canvas);
    name_calls(tunnel, shot);
}
