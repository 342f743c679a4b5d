/* The close-up: each step in front of the camera is a block, and messages join them. */
#include "scenes/logical/logical.h"
#include "scenes/sifting.h"

/* In points: the smallest steps that are blocks. */
enum { LEAST_PITCH = 11 };

/* The shares of the picture's triangles. A close-up that could hold less than a part of what is in sight is left out.
 */
enum { TRIANGLES_A_BLOCK = 16, TRIANGLES_A_MESSAGE = 3 * 2 * RS_LOGICAL_ARC_LINES, LEAST_PART_OF_SIGHT = 4 };

/* Its edges move by this many steps and ranks at a time, which spares queries. */
enum { EDGE_STRIDE = 4 };

/* Shares of a cell's shorter side. */
static const float BLOCK_THICKNESS = 0.3F;
static const float SIGN_RADIUS = 0.17F;

static const float LIFT = 0.0008F;   /* in the world */
static const float ARC_RISE = 0.12F; /* a share of its length */

/* Where a pixel's ray meets the ground, or a place far out in its direction. */
static rs_point ground_at(const rs_logical *self, float x, float y)
{
    vec3s eye = rs_vector_of(self->space.orbit.eye.position);
    vec3s ray = rs_orbit_ray(&self->space.orbit, x, y);
    return rs_point_of(glms_vec3_muladds(ray, eye.y / fmaxf(-ray.y, 1e-3F), eye));
}

typedef struct stretch {
    double from;
    double to;
} stretch;

static stretch widened(stretch old, double place)
{
    return (stretch){fmin(old.from, place), fmax(old.to, place)};
}

/* At most `length` of it, as near to `middle` as can be, as whole places. */
static rs_positions shortened(stretch whole, double middle, double length)
{
    double count = RS_CLAMP(floor(length), 1, whole.to - whole.from);
    double first = RS_CLAMP(EDGE_STRIDE * round((middle - count / 2) / EDGE_STRIDE), whole.from, whole.to - count);
    return (rs_positions){(uint32_t)first, (uint32_t)count};
}

static stretch clipped(stretch seen, uint32_t first, uint32_t count)
{
    return (stretch){fmax(EDGE_STRIDE * floor(seen.from / EDGE_STRIDE - 0.5), first),
                     fmin(EDGE_STRIDE * ceil(seen.to / EDGE_STRIDE + 0.5), first + count)};
}

static rs_patch choose_patch(const rs_logical *self, const rs_shot *shot)
{
    const rs_orbit *orbit = &self->space.orbit;
    rs_box area = self->space.scenery.area;
    rs_patch all = self->whole.patch;
    rs_point focus = ground_at(self, (area.left + area.right) / 2, glm_lerp(area.top, area.bottom, 0.6F));
    double step = rs_logical_step_of(self, focus);
    double position = rs_logical_position_of(self, focus);
    float depth = rs_orbit_project(orbit, rs_logical_point(self, step, position, 0)).z;
    rs_point pitch = rs_logical_pitch(self);
    float pixels = fminf(pitch.x, pitch.z) * orbit->eye.projection[5] * orbit->height / 2 / depth;
    if (!(pixels >= LEAST_PITCH * shot->canvas->scale))
        return (rs_patch){0};

    stretch steps = {step, step};
    stretch ranks = {position, position};
    for (int corner = 0; corner < 4; corner++) {
        rs_point at = ground_at(self, corner & 1 ? area.left : area.right, corner & 2 ? area.top : area.bottom);
        steps = widened(steps, rs_logical_step_of(self, at));
        ranks = widened(ranks, rs_logical_position_of(self, at));
    }
    steps = clipped(steps, all.first_step, all.steps);
    ranks = clipped(ranks, all.positions.first, all.positions.count);
    if (steps.from >= steps.to || ranks.from >= ranks.to)
        return (rs_patch){0};
    double most = (double)rs_shot_triangles(shot) / TRIANGLES_A_BLOCK;
    double part = most / ((steps.to - steps.from) * (ranks.to - ranks.from));
    if (part * LEAST_PART_OF_SIGHT < 1 && shot->view->camera.flight <= 0)
        return (rs_patch){0};
    rs_positions across = shortened(ranks, position, fmax((ranks.to - ranks.from) * sqrt(part), EDGE_STRIDE));
    rs_positions along = shortened(steps, step, most / across.count);
    return (rs_patch){along.first, along.count, across};
}

const rs_answer *rs_logical_ask_close(const rs_logical *self, const rs_shot *shot)
{
    rs_patch patch = choose_patch(self, shot);
    rs_query query = {.kind = RS_QUERY_STEPS,
                      .window = shot->view->window,
                      .ranks = shot->trace->ranks,
                      .first = patch.positions.first,
                      .count = patch.positions.count,
                      .rows = patch.positions.count,
                      .ranks_a_row = 1,
                      .columns = patch.steps,
                      .limit = rs_shot_triangles(shot) / TRIANGLES_A_MESSAGE,
                      .first_step = patch.first_step,
                      .step_count = patch.steps};
    const rs_answer *answer = patch.steps ? rs_shot_ask(shot, "logical steps", RS_LOGICAL_CLOSE, &query) : NULL;
    /* Steps from another part of a large trace have other numbers. */
    return answer && answer->steps.swept.from == self->whole.grid.swept.from ? answer : NULL;
}

float rs_logical_block_height(const rs_logical *self, size_t cell)
{
    const rs_step_mark *step = &self->close.grid.cells[cell].adding;
    rs_point pitch = rs_logical_pitch(self);
    float least = fminf(BLOCK_THICKNESS * fminf(pitch.x, pitch.z) / pitch.y, 0.06F);
    if (!step->number)
        return 0;
    if (self->gauges.height.bound)
        return fmaxf(self->close.heights[cell], least);
    return fmaxf(least + self->close.heights[cell],
                 rs_metric_share(&self->gauges.height.scale, rs_seconds(step->added)));
}

/* A send has a point toward its receive, and a receive a square. */
static void draw_sign(rs_canvas *canvas, const rs_logical_piece *block, float radius)
{
    rs_solid solid = block->solid;
    rs_point at = {(solid.low.x + solid.high.x) / 2, solid.high.y + LIFT, (solid.low.z + solid.high.z) / 2};
    rs_color ink = rs_color_mix(solid.color, rs_color_ink(solid.color), 0.6F);
    rs_vertex back[] = {{{at.x - radius, at.y, at.z - radius}, ink}, {{at.x - radius, at.y, at.z + radius}, ink}};
    if (block->step.kind == RS_STEP_SEND)
        rs_canvas_triangle(canvas, back[0], back[1], (rs_vertex){{at.x + 1.4F * radius, at.y, at.z}, ink});
    else if (block->step.kind == RS_STEP_RECEIVE)
        rs_canvas_quad(canvas, (rs_vertex[]){back[0],
                                             back[1],
                                             {{at.x + radius, at.y, at.z + radius}, ink},
                                             {{at.x + radius, at.y, at.z - radius}, ink}});
}

static void draw_block(rs_logical *self, rs_canvas *canvas, size_t cell)
{
    /* Half of the share of its cell along and across. Those of a collective join into one bar. */
    static const vec2s reaches[] = {
        [RS_STEP_SEND] = {{0.38F, 0.3F}}, [RS_STEP_RECEIVE] = {{0.38F, 0.38F}}, [RS_STEP_COLLECTIVE] = {{0.24F, 0.5F}}};
    const rs_sheet *sheet = &self->close;
    rs_step_mark step = sheet->grid.cells[cell].latest;
    uint32_t position = sheet->query.first + (uint32_t)cell / sheet->grid.columns;
    if (!step.number || !rs_patch_holds(self->whole.patch, step.number, position))
        return;
    vec2s reach = reaches[step.kind];
    rs_logical_piece block = {{rs_logical_point(self, step.number + 0.5 - reach.x, position + 0.5 - reach.y, 0),
                               rs_logical_point(self, step.number + 0.5 + reach.x, position + 0.5 + reach.y,
                                                rs_logical_block_height(self, cell)),
                               sheet->colors[cell]},
                              step,
                              sheet,
                              cell};
    if (rs_logical_is_tower(self, &step))
        block.solid.color = rs_logical_tower_color(self, canvas->palette, block.solid.color);
    rs_point pitch = rs_logical_pitch(self);
    rs_canvas_solid(canvas, block.solid);
    draw_sign(canvas, &block, SIGN_RADIUS * fminf(pitch.x, pitch.z));
    RS_ARRAY_PUSH(self->pieces, block);
}

static void draw_floor(const rs_logical *self, rs_canvas *canvas)
{
    rs_patch patch = self->close.patch;
    rs_vertex corners[4];
    for (int corner = 0; corner < 4; corner++) {
        rs_point at = rs_logical_point(self, patch.first_step + (corner == 1 || corner == 2 ? patch.steps : 0),
                                       patch.positions.first + (corner >= 2 ? patch.positions.count : 0), 0);
        corners[corner] = (rs_vertex){{at.x, LIFT, at.z}, canvas->palette->surface};
    }
    rs_canvas_quad(canvas, corners);
}

rs_point rs_logical_arc_point(const rs_logical_arc *arc, int index)
{
    vec3s from = rs_vector_of(arc->from);
    vec3s to = rs_vector_of(arc->to);
    float share = (float)index / RS_LOGICAL_ARC_LINES;
    vec3s at = glms_vec3_lerp(from, to, share);
    at.y += 4 * share * (1 - share) * fminf(ARC_RISE * glms_vec3_distance(from, to), ARC_RISE / 2);
    return rs_point_of(at);
}

/* An end on a rank that is out of sight lies on the edge. */
static rs_point arc_end(const rs_logical *self, uint32_t location, uint32_t step)
{
    double position = rs_logical_position(self, location);
    rs_point at = rs_logical_point(self, step + 0.5, position, rs_logical_height(self, step + 0.5, position));
    at.y += 2 * LIFT;
    return at;
}

static void draw_message(rs_logical *self, rs_canvas *canvas, const rs_step_message *message)
{
    static const float FAR_STRIDES = 6; /* a message that crosses more ranks than this is fainter */
    rs_logical_arc arc = {arc_end(self, message->message.sender, message->sent_at),
                          arc_end(self, message->message.receiver, message->received_at), *message};
    rs_patch all = self->whole.patch;
    bool sent_within = rs_patch_holds(all, message->sent_at, rs_logical_position(self, message->message.sender));
    bool received_within =
        rs_patch_holds(all, message->received_at, rs_logical_position(self, message->message.receiver));
    if (!sent_within && !received_within)
        return;
    bool near = fabsf(arc.to.z - arc.from.z) <= FAR_STRIDES * rs_logical_pitch(self).z;
    float opacity = !sent_within || !received_within ? 0.1F : near ? 0.65F : 0.16F;
    for (int line = 0; line < RS_LOGICAL_ARC_LINES; line++)
        rs_canvas_line(canvas, rs_logical_arc_point(&arc, line), rs_logical_arc_point(&arc, line + 1),
                       1.2F * canvas->scale, rs_color_faded(canvas->palette->message, opacity));
    RS_ARRAY_PUSH(self->arcs, arc);
}

void rs_logical_draw_blocks(rs_logical *self, const rs_shot *shot, const rs_answer *close)
{
    rs_canvas *canvas = shot->canvas;
    rs_canvas_group(canvas, "blocks", RS_LAYER_WORLD, self->space.scenery.area);
    for (size_t cell = 0; cell < rs_sheet_size(&self->close); cell++)
        draw_block(self, canvas, cell);
    draw_floor(self, canvas);
    if (rs_view_hides(shot->view, RS_OVERLAY_MESSAGES))
        return;
    rs_canvas_group(canvas, "messages", RS_LAYER_WORLD, self->space.scenery.area);
    for (size_t index = 0; index < close->step_messages.count; index++)
        draw_message(self, canvas, &close->step_messages.items[index]);
}
