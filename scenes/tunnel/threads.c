/* Keeps the chords and rings of a picture, so that they can be picked and marked. */
#include "scenes/describe.h"
#include "scenes/tunnel/tunnel.h"

/* In points. */
static const float REACH = 3.5F;
static const float HOVERED_WIDTH = 2.6F;
static const float SELECTED_WIDTH = 3.6F;
static const float CASING = 3;

void rs_tunnel_begin_thread(rs_tunnel *tunnel, rs_thread thread)
{
    thread.first_line = tunnel->lines.count;
    RS_ARRAY_PUSH(tunnel->threads, thread);
}

void rs_tunnel_add_line(rs_tunnel *tunnel, rs_line line)
{
    RS_ARRAY_PUSH(tunnel->lines, line);
    tunnel->threads.items[tunnel->threads.count - 1].line_count++;
}

/* A collective is picked as the call of the member that entered first. That one waited longest, so its description
 * names the rank that came last, and selecting it draws the chain to the cause. */
static rs_pick identity_of(const rs_tunnel *tunnel, const rs_thread *thread)
{
    const rs_source *source = tunnel->trace.source;
    if (thread->kind == RS_THREAD_MESSAGE)
        return (rs_pick){.kind = RS_PICK_MESSAGE,
                         .rank = rs_source_location(source, thread->message.sender).rank,
                         .time = thread->message.sent,
                         .message = thread->message};
    if (thread->kind == RS_THREAD_BUNDLE)
        return (rs_pick){.kind = RS_PICK_BUNDLE,
                         .rank = rs_rank_set_at(tunnel->trace.ranks, thread->bundle.senders.first),
                         .time = thread->bundle.senders.example,
                         .window = rs_window_hull(thread->bundle.senders.time, thread->bundle.receivers.time),
                         .bundle = thread->bundle,
                         .estimated = thread->estimated};
    const rs_collective *collective = &thread->collective;
    return (rs_pick){.kind = RS_PICK_CALL,
                     .rank = rs_source_location(source, collective->first_location).rank,
                     .location = collective->first_location,
                     .depth = RS_NONE,
                     .time = RS_MAX(collective->last_entered - 1, collective->first_entered)};
}

static bool is_picked(const rs_tunnel *tunnel, const rs_thread *thread, const rs_pick *pick)
{
    static const rs_pick_kind kinds[] = {RS_PICK_MESSAGE, RS_PICK_BUNDLE, RS_PICK_CALL};
    if (pick->kind != kinds[thread->kind])
        return false;
    rs_pick own = identity_of(tunnel, thread);
    return own.rank == pick->rank && own.time == pick->time && own.message.receiver == pick->message.receiver &&
           own.bundle.receivers.first == pick->bundle.receivers.first;
}

static void mark(const rs_tunnel *tunnel, rs_canvas *canvas, const rs_pick *pick, float width)
{
    for (size_t index = 0; index < tunnel->threads.count; index++) {
        const rs_thread *thread = &tunnel->threads.items[index];
        if (!is_picked(tunnel, thread, pick))
            continue;
        const rs_line *first = &tunnel->lines.items[thread->first_line];
        for (const rs_line *line = first; line < first + thread->line_count; line++)
            rs_canvas_line(canvas, line->from, line->to, (width + CASING) * canvas->scale, canvas->palette->background);
        for (const rs_line *line = first; line < first + thread->line_count; line++)
            rs_canvas_line(canvas, line->from, line->to, width * canvas->scale, canvas->palette->outline);
    }
}

void rs_tunnel_draw_threads(const rs_tunnel *tunnel, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    for (size_t index = 0; index < tunnel->threads.count; index++) {
        const rs_thread *thread = &tunnel->threads.items[index];
        if (index == 0 || thread->kind != thread[-1].kind)
            rs_canvas_group(canvas, thread->kind == RS_THREAD_COLLECTIVE ? "rings" : "chords", RS_LAYER_WORLD,
                            tunnel->space.scenery.area);
        for (size_t number = 0; number < thread->line_count; number++) {
            rs_line line = tunnel->lines.items[thread->first_line + number];
            rs_canvas_line(canvas, line.from, line.to, line.width, line.color);
        }
    }
    rs_canvas_group(canvas, "picked threads", RS_LAYER_MARKS, tunnel->space.scenery.area);
    mark(tunnel, canvas, &shot->frame->hover, HOVERED_WIDTH);
    mark(tunnel, canvas, &shot->view->selection, SELECTED_WIDTH);
}

static float distance_to(const rs_orbit *orbit, const rs_line *line, vec2s pixel)
{
    rs_point from = rs_orbit_project(orbit, line->from);
    rs_point to = rs_orbit_project(orbit, line->to);
    if (from.z <= 0 || to.z <= 0)
        return INFINITY;
    vec2s way = {{to.x - from.x, to.y - from.y}};
    vec2s offset = {{pixel.x - from.x, pixel.y - from.y}};
    float along = RS_CLAMP(glms_vec2_dot(offset, way) / fmaxf(glms_vec2_norm2(way), 1e-3F), 0, 1);
    return glms_vec2_distance(offset, glms_vec2_scale(way, along));
}

static void note_collective(rs_pick *pick, const rs_thread *thread)
{
    const rs_collective *collective = &thread->collective;
    char members[RS_DESCRIPTION_TEXT_SIZE];
    snprintf(members, sizeof members, "%s%s of the visible ranks", thread->estimated ? "about " : "",
             rs_label_count(collective->members).text);
    rs_pick_note(pick, "Collective of", members);
    rs_pick_note(pick, thread->estimated ? "First of a sample entered" : "First entered",
                 rs_label_instant(collective->first_entered, collective->first_entered, 1).text);
    rs_pick_note(pick, "Last entered", rs_label_instant(collective->last_entered, collective->last_entered, 1).text);
}

rs_pick rs_tunnel_pick_thread(const rs_tunnel *tunnel, float x, float y, rs_point *at)
{
    const rs_thread *nearest = NULL;
    float least = REACH * tunnel->scale;
    for (size_t index = 0; index < tunnel->threads.count; index++) {
        const rs_thread *thread = &tunnel->threads.items[index];
        for (size_t number = 0; number < thread->line_count; number++) {
            const rs_line *line = &tunnel->lines.items[thread->first_line + number];
            float distance = distance_to(&tunnel->space.orbit, line, (vec2s){{x, y}});
            if (distance < least) {
                least = distance;
                nearest = thread;
                *at = line->from;
            }
        }
    }
    if (!nearest)
        return (rs_pick){0};
    rs_pick pick = identity_of(tunnel, nearest);
    if (nearest->kind == RS_THREAD_COLLECTIVE)
        note_collective(&pick, nearest);
    return pick;
}
