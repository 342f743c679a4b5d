#include "scenes/space/blocked.h"

#include "scenes/hangs.h"

enum { NAMED_CALLS = 3, ARC_SEGMENTS = 12 };

/* In points. */
enum { MARK_RADIUS = 6, STEM = 40, NEAR = 70, LONGEST_RISE = 130, ARROW_HEAD = 9 };

static const float BOW = 0.3F; /* of an arrow's length; two that oppose each other bow to different sides */

static bool place_of(const rs_space *space, uint32_t rank, rs_time since, rs_point *at, rs_point *pixel)
{
    return since <= space->scenery.shown.to && rs_space_locate(space, rank, space->scenery.shown.to, at) &&
           rs_space_sees(space, *at, pixel);
}

static void draw_stroke(rs_canvas *canvas, vec2s from, vec2s to, vec2s depths, rs_color color)
{
    rs_canvas_line(canvas, (rs_point){from.x, from.y, depths.x}, (rs_point){to.x, to.y, depths.y}, 2.2F * canvas->scale,
                   color);
}

static void draw_arrow(rs_canvas *canvas, rs_point from, rs_point to, rs_color color)
{
    vec2s start = {{from.x, from.y}};
    vec2s way = {{to.x - from.x, to.y - from.y}};
    float length = glms_vec2_norm(way);
    float gap = 1.5F * MARK_RADIUS * canvas->scale;
    if (length <= 2 * gap)
        return;
    vec2s before = start;
    vec2s back = {0};
    float depth = from.z;
    for (int step = 1; step <= ARC_SEGMENTS; step++) {
        float along = (1 - gap / length) * (float)step / ARC_SEGMENTS;
        vec2s at = glms_vec2_muladds((vec2s){{way.y, -way.x}}, 4 * BOW * along * (1 - along),
                                     glms_vec2_muladds(way, along, start));
        vec2s depths = {{depth, glm_lerp(from.z, to.z, along)}};
        draw_stroke(canvas, before, at, depths, color);
        depth = depths.y;
        back = glms_vec2_scale_as(glms_vec2_sub(before, at), ARROW_HEAD * canvas->scale);
        before = at;
    }
    draw_stroke(canvas, before, glms_vec2_add(before, glms_vec2_rotate(back, 0.45F)), glms_vec2_fill(depth), color);
    draw_stroke(canvas, before, glms_vec2_add(before, glms_vec2_rotate(back, -0.45F)), glms_vec2_fill(depth), color);
}

static rs_color color_of(const rs_palette *palette, bool at_fault)
{
    return at_fault ? palette->caused[1] : palette->states[RS_STATE_WAITING];
}

static void draw_mark(rs_space *space, rs_canvas *canvas, const rs_hang *hang, rs_point pixel)
{
    const rs_palette *palette = canvas->palette;
    rs_point at;
    rs_point awaited;
    if (hang->waits_for->count > 0 && place_of(space, hang->waits_for->items[0], hang->time.from, &at, &awaited))
        draw_arrow(canvas, pixel, awaited, hang->cycle ? palette->caused[1] : palette->faint_text);
    rs_canvas_line(canvas, pixel, pixel, (2 * MARK_RADIUS + 3) * canvas->scale, palette->background);
    rs_canvas_line(canvas, pixel, pixel, 2 * MARK_RADIUS * canvas->scale, color_of(palette, hang->at_fault));
    space->blocked[space->blocked_count++] =
        (rs_blocked_mark){pixel, MARK_RADIUS * canvas->scale, .pick = rs_hang_pick(hang)};
}

static const char *state_group(rs_canvas *canvas, const rs_hang_group *group)
{
    char function[32];
    rs_name_clean(function, sizeof function, group->function);
    bool many = group->count > 1;
    const char *who = group->count > RS_NAMED_HANGING_RANKS
                          ? rs_arena_format(&canvas->texts, "%s ranks", rs_label_count(group->count).text)
                          : rs_arena_format(&canvas->texts, "Rank%s %s", rs_plural(group->count),
                                            rs_label_ranks(&(rs_rank_list){group->count, group->ranks}).text);
    const char *verb = group->outside    ? (many ? "are outside MPI," : "is outside MPI,")
                       : group->at_fault ? (many ? "hang" : "hangs")
                                         : (many ? "wait" : "waits");
    return rs_arena_format(&canvas->texts, "%s %s in %s", who, verb, function);
}

static rs_blocked_mark *mark_of(rs_space *space, const rs_hang_group *group)
{
    for (rs_blocked_mark *mark = space->blocked; mark < space->blocked + space->blocked_count; mark++)
        for (size_t index = 0; index < RS_MIN(group->count, RS_NAMED_HANGING_RANKS); index++)
            if (mark->pick.rank == group->ranks[index])
                return mark;
    return NULL;
}

/* The name rises above the marks that are near, so that it covers neither them nor their arrows. */
static void name_group(rs_space *space, rs_canvas *canvas, const rs_hang_group *group)
{
    rs_blocked_mark *own = mark_of(space, group);
    rs_point at;
    if (!own || !rs_space_locate(space, own->pick.rank, space->scenery.shown.to, &at))
        return;
    float top = own->pixel.y;
    for (const rs_blocked_mark *mark = space->blocked; mark < space->blocked + space->blocked_count; mark++)
        if (fabsf(mark->pixel.x - own->pixel.x) < NEAR * canvas->scale)
            top = fminf(top, mark->pixel.y);
    size_t labels = space->labels.count;
    rs_space_flag(space, canvas, at, STEM + fminf((own->pixel.y - top) / canvas->scale, LONGEST_RISE),
                  state_group(canvas, group), color_of(canvas->palette, group->at_fault));
    if (space->labels.count > labels)
        own->name = space->labels.taken[labels];
}

void rs_blocked_draw(rs_space *space, const rs_shot *shot)
{
    const rs_answer *answer = rs_hangs_ask(shot->trace);
    if (!answer)
        return;
    rs_canvas_group(shot->canvas, "hangs", RS_LAYER_SCREEN, space->scenery.area);
    /* Of many ranks, the first of each group stands for it. */
    rs_positions shown = rs_view_positions(shot->view);
    uint32_t group = (shown.count + RS_BLOCKED_MARKS - 1) / RS_BLOCKED_MARKS;
    for (uint32_t first = shown.first; first < shown.first + shown.count; first += group) {
        uint32_t last = RS_MIN(first + group, shown.first + shown.count) - 1;
        rs_hang hang;
        rs_point at;
        rs_point pixel;
        if (!rs_hangs_find_among(shot->trace, answer, (rs_positions){first, last + 1 - first}, &hang) ||
            !place_of(space, hang.rank, hang.time.from, &at, &pixel))
            continue;
        draw_mark(space, shot->canvas, &hang, pixel);
    }
    rs_hang_group groups[NAMED_CALLS];
    size_t count = rs_hangs_group(answer, groups, NAMED_CALLS);
    rs_canvas_group(shot->canvas, "hung calls", RS_LAYER_SCREEN, space->scenery.area);
    /* Where some are at fault, the arrows say enough of the others. */
    for (size_t index = 0; index < count && groups[index].at_fault == groups[0].at_fault; index++)
        name_group(space, shot->canvas, &groups[index]);
}

const rs_pick *rs_blocked_pick(const rs_space *space, float x, float y)
{
    for (const rs_blocked_mark *mark = space->blocked; mark < space->blocked + space->blocked_count; mark++)
        if (hypotf(x - mark->pixel.x, y - mark->pixel.y) <= mark->radius || rs_box_holds(mark->name, x, y))
            return &mark->pick;
    return NULL;
}
