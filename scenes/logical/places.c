/* Where things are among the steps, and what is under a pixel. */
#include "scenes/describe.h"
#include "scenes/logical/logical.h"

enum { RAY_STEPS = 2048, MESSAGE_REACH = 3 /* pixels */ };

static const float LIFT = 0.012F; /* of a line on the steps, as a share of the full height */

float rs_logical_height(const rs_logical *self, double step, double position)
{
    size_t cell;
    if (rs_sheet_cell(&self->close, step, position, &cell))
        return rs_logical_block_height(self, cell);
    return rs_sheet_cell(&self->whole, step, position, &cell) ? rs_terraces_height(&self->terraces, &self->whole, cell)
                                                              : 0;
}

static bool locate(const rs_space *space, uint32_t position, rs_time time, rs_point *at)
{
    const rs_logical *self = (const rs_logical *)space;
    rs_window shown = space->scenery.shown;
    double step;
    double exact;
    if (time < RS_MIN(shown.from, self->whole.time.from - 1) || time > RS_MAX(shown.to, self->whole.time.to) ||
        !rs_sheet_step_at(&self->whole, position, time, &step))
        return false;
    rs_patch close = self->close.patch;
    if (rs_sheet_step_at(&self->close, position, time, &exact) && exact > close.first_step &&
        exact <= close.first_step + close.steps - 0.5)
        step = exact;
    *at = rs_logical_point(self, step, position + 0.5, rs_logical_height(self, step, position + 0.5) + LIFT);
    return true;
}

/* How far along the ray from the eye it enters and leaves the box. False if it misses. */
static bool cross_box(const rs_logical *self, vec3s ray, rs_point low, rs_point high, vec2s *within)
{
    vec3s eye = rs_vector_of(self->space.orbit.eye.position);
    vec3s one = glms_vec3_div(glms_vec3_sub(rs_vector_of(low), eye), ray);
    vec3s other = glms_vec3_div(glms_vec3_sub(rs_vector_of(high), eye), ray);
    *within = (vec2s){{fmaxf(glms_vec3_max(glms_vec3_minv(one, other)), 0), glms_vec3_min(glms_vec3_maxv(one, other))}};
    return within->x <= within->y;
}

typedef struct hit {
    float distance;
    const rs_sheet *sheet; /* null if nothing is hit */
    size_t cell;
    rs_step_mark step;
} hit;

static rs_point along_ray(const rs_logical *self, vec3s ray, float distance)
{
    return rs_point_of(glms_vec3_muladds(ray, distance, rs_vector_of(self->space.orbit.eye.position)));
}

/* The terraces, and between blocks the floor, which stands for the step of its cell. */
static hit hit_ground(const rs_logical *self, vec3s ray)
{
    const rs_space *space = &self->space;
    vec2s within;
    if (!cross_box(self, ray, rs_space_point(space, 0, 0, 0), rs_space_point(space, 1, 1, 1), &within))
        return (hit){INFINITY};
    for (int sample = 0; sample <= RAY_STEPS; sample++) {
        hit found = {glm_lerp(within.x, within.y, (float)sample / RAY_STEPS), &self->close};
        rs_point at = along_ray(self, ray, found.distance);
        double step = rs_logical_step_of(self, at);
        double position = rs_logical_position_of(self, at);
        float height = 0;
        if (!rs_sheet_cell(found.sheet, step, position, &found.cell)) {
            found.sheet = &self->whole;
            if (!rs_sheet_cell(found.sheet, step, position, &found.cell))
                continue;
            height = rs_terraces_height(&self->terraces, found.sheet, found.cell);
        }
        if (at.y <= (height + 1.0F / RAY_STEPS) * rs_logical_pitch(self).y) {
            found.step = found.sheet->grid.cells[found.cell].latest;
            return found;
        }
    }
    return (hit){INFINITY};
}

static hit hit_nearest(const rs_logical *self, vec3s ray)
{
    hit nearest = hit_ground(self, ray);
    for (size_t index = 0; index < self->pieces.count; index++) {
        const rs_logical_piece *piece = &self->pieces.items[index];
        vec2s within;
        if (cross_box(self, ray, piece->solid.low, piece->solid.high, &within) && within.x < nearest.distance)
            nearest = (hit){within.x, piece->sheet, piece->cell, piece->step};
    }
    return nearest;
}

static void note_metric(rs_pick *pick, const rs_gauge *gauge, float value)
{
    if (gauge->bound)
        rs_pick_note(pick, gauge->scale.title, rs_label_metric(&gauge->scale, value).text);
}

static rs_pick pick_step(const rs_logical *self, const hit *found)
{
    const rs_step_mark *step = &found->step;
    /* A receive may be at the very end of its call. */
    rs_pick pick = {.kind = RS_PICK_CALL,
                    .rank = rs_logical_rank(self, step->location),
                    .location = step->location,
                    .depth = RS_NONE,
                    .time = step->time - (step->kind == RS_STEP_RECEIVE)};
    rs_note note;
    snprintf(note.value, sizeof note.value, "%.20s, a %s", rs_label_count(step->number).text,
             rs_step_kind_name(step->kind));
    rs_pick_note(&pick, "Step", note.value);
    rs_pick_note(&pick, "Lateness", rs_label_time(step->lateness).text);
    rs_pick_note(&pick, "Of it added here", rs_label_time(step->added).text);
    note_metric(&pick, &self->gauges.color, found->sheet->color_values[found->cell]);
    note_metric(&pick, &self->gauges.height, found->sheet->height_values[found->cell]);
    return pick;
}

static float distance_to_line(vec2s pointer, rs_point from, rs_point to)
{
    vec2s start = {{from.x, from.y}};
    vec2s way = glms_vec2_sub((vec2s){{to.x, to.y}}, start);
    float share = glms_vec2_dot(glms_vec2_sub(pointer, start), way) / fmaxf(glms_vec2_norm2(way), 1e-6F);
    return glms_vec2_distance(pointer, glms_vec2_muladds(way, RS_CLAMP(share, 0, 1), start));
}

/* Of those nearer than `distance`. An arc's first and last line are left to the blocks that it stands on. */
static const rs_logical_arc *arc_at(const rs_logical *self, vec2s pointer, float distance)
{
    const rs_orbit *orbit = &self->space.orbit;
    const rs_logical_arc *nearest = NULL;
    float least = MESSAGE_REACH;
    for (size_t index = 0; index < self->arcs.count; index++) {
        const rs_logical_arc *arc = &self->arcs.items[index];
        for (int line = 1; line + 1 < RS_LOGICAL_ARC_LINES; line++) {
            rs_point from = rs_orbit_project(orbit, rs_logical_arc_point(arc, line));
            rs_point to = rs_orbit_project(orbit, rs_logical_arc_point(arc, line + 1));
            float away = distance_to_line(pointer, from, to);
            float depth = fminf(from.z, to.z);
            if (depth > 0 && depth <= distance && away < least) {
                least = away;
                nearest = arc;
            }
        }
    }
    return nearest;
}

static rs_pick pick_message(const rs_logical *self, const rs_step_message *message)
{
    rs_pick pick = {.kind = RS_PICK_MESSAGE,
                    .rank = rs_logical_rank(self, message->message.sender),
                    .location = message->message.sender,
                    .time = message->message.sent,
                    .message = message->message};
    rs_pick_note(&pick, "Sent at step", rs_label_count(message->sent_at).text);
    rs_pick_note(&pick, "Received at step", rs_label_count(message->received_at).text);
    return pick;
}

static rs_pick pick(const rs_space *space, float x, float y, rs_point *at)
{
    const rs_logical *self = (const rs_logical *)space;
    if (!self->whole.grid.cells)
        return (rs_pick){0};
    vec3s ray = rs_orbit_ray(&space->orbit, x, y);
    hit found = hit_nearest(self, ray);
    const rs_logical_arc *arc = arc_at(self, (vec2s){{x, y}}, found.distance);
    if (found.sheet)
        *at = along_ray(self, ray, found.distance);
    else if (arc)
        *at = rs_logical_arc_point(arc, RS_LOGICAL_ARC_LINES / 2);
    if (arc)
        return pick_message(self, &arc->message);
    return found.sheet && found.step.number ? pick_step(self, &found) : (rs_pick){0};
}

const rs_places rs_logical_places = {.locate = locate, .pick = pick};
