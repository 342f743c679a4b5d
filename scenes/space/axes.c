#include "scenes/space/axes.h"

#include "scenes/naming.h"
#include "scenes/ticks.h"

/* In points. */
enum { TIME_SPACING = 78, RANK_SPACING = 34, LABEL_GAP = 6, TITLE_GAP = 30, SHORTEST_LABELLED_EDGE = 36 };

static const float APRON = 0.045F; /* how far the ground reaches beyond the box, in the world */

typedef struct drawing {
    const rs_axes *axes;
    rs_space *space;
    rs_canvas *canvas;
    vec3s near;  /* the edges toward the eye: 0 or 1 */
    vec3s outer; /* the same, moved out by the apron */
} drawing;

static rs_point place_of(const rs_space *space, vec3s place)
{
    return rs_space_point(space, place.x, place.y, place.z);
}

static vec3s moved(vec3s place, rs_dimension dimension, float to)
{
    place.raw[dimension] = to;
    return place;
}

static rs_dimension other_than(rs_dimension dimension)
{
    return dimension == RS_ALONG_X ? RS_ALONG_Z : RS_ALONG_X;
}

static vec3s near_corner(const rs_space *space, float ground)
{
    return (vec3s){{space->orbit.aspect.x <= 0 ? 1 : 0, ground, space->orbit.aspect.z <= 0 ? 1 : 0}};
}

/* For a visitor it goes by the angle that the edge takes up, so that ticks do not come and go as the head turns. */
static float edge_on_screen(const rs_space *space, rs_dimension dimension)
{
    vec3s corner = near_corner(space, 0);
    if (space->visited) {
        vec3s eye = rs_vector_of(space->orbit.eye.position);
        float angle = glms_vec3_angle(glms_vec3_sub(rs_vector_of(place_of(space, moved(corner, dimension, 0))), eye),
                                      glms_vec3_sub(rs_vector_of(place_of(space, moved(corner, dimension, 1))), eye));
        return angle * space->orbit.eye.projection[5] * space->orbit.height / 2;
    }
    rs_point one = rs_orbit_project(&space->orbit, place_of(space, moved(corner, dimension, 0)));
    rs_point other = rs_orbit_project(&space->orbit, place_of(space, moved(corner, dimension, 1)));
    float longest = 2 * (space->orbit.width + space->orbit.height);
    return one.z > 0 && other.z > 0 ? fminf(hypotf(other.x - one.x, other.y - one.y), longest) : space->orbit.width;
}

float rs_axis_room(const rs_space *space, const rs_canvas *canvas, rs_dimension dimension, float spacing)
{
    return RS_CLAMP(edge_on_screen(space, dimension) / (spacing * canvas->scale), 2, RS_TICK_LIMIT - 2);
}

void rs_axis_add(rs_axis *axis, float at, const char *text, bool stressed)
{
    static const float ROUNDING = 1e-3F;
    if (axis->count == RS_TICK_LIMIT || !(at >= -ROUNDING && at <= 1 + ROUNDING))
        return;
    rs_tick *tick = &axis->ticks[axis->count++];
    *tick = (rs_tick){at, stressed};
    rs_name_clean(tick->text.text, sizeof tick->text.text, text);
}

void rs_axis_add_times(rs_axes *axes, rs_dimension dimension, const rs_space *space, const rs_canvas *canvas,
                       rs_window window)
{
    float spacing = dimension == RS_UPWARD ? RANK_SPACING : TIME_SPACING;
    rs_time_ticks ticks = rs_time_ticks_of(window, fmaxf(rs_axis_room(space, canvas, dimension, spacing), 3));
    for (rs_time time = ticks.first; time <= window.to; time += ticks.step)
        rs_axis_add(&axes->of[dimension], (float)((double)(time - window.from) / (double)(window.to - window.from)),
                    rs_time_ticks_label(&ticks, time).text, false);
}

void rs_axis_add_values(rs_axes *axes, rs_dimension dimension, const rs_space *space, const rs_canvas *canvas,
                        const rs_metric_scale *scale)
{
    double range = scale->high - scale->low;
    if (!(range > 0) || !isfinite(range))
        return;
    double step = rs_round_step(
        range / rs_axis_room(space, canvas, dimension, dimension == RS_UPWARD ? RANK_SPACING : TIME_SPACING));
    for (int index = 0; index < RS_TICK_LIMIT; index++) {
        double value = (ceil(scale->low / step) + index) * step;
        rs_axis_add(&axes->of[dimension], (float)((value - scale->low) / range), rs_label_metric(scale, value).text,
                    false);
    }
}

static void add_rank(rs_axis *axis, const rs_shot *shot, rs_positions positions, uint32_t position, bool stressed)
{
    rs_axis_add(axis, (float)(((double)position - positions.first + 0.5) / positions.count),
                rs_arena_format(&shot->canvas->texts, "%s",
                                rs_label_row(shot->trace->source, rs_rank_set_at(shot->trace->ranks, position)).text),
                stressed);
}

void rs_axis_add_ranks(rs_axes *axes, rs_dimension dimension, const rs_space *space, const rs_shot *shot,
                       rs_positions positions)
{
    rs_axis *axis = &axes->of[dimension];
    if (shot->blame.stands_out)
        add_rank(axis, shot, positions, rs_rank_set_position(shot->trace->ranks, shot->blame.culprit), true);
    double least = positions.count / (double)rs_axis_room(space, shot->canvas, dimension, RANK_SPACING);
    uint32_t step = rs_rank_step(least, shot->view->rank_count);
    for (uint32_t position = (positions.first + step - 1) / step * step; position < positions.first + positions.count;
         position += step)
        add_rank(axis, shot, positions, position, false);
}

static void draw_line(const drawing *self, vec3s from, vec3s to, rs_color color)
{
    rs_canvas_line(self->canvas, place_of(self->space, from), place_of(self->space, to), self->canvas->scale, color);
}

/* The edge along a dimension, with its ticks' lines on the ground and up the wall behind. */
static void draw_ground(const drawing *self, rs_dimension dimension, float wall_height)
{
    const rs_palette *palette = self->canvas->palette;
    const rs_axis *axis = &self->axes->of[dimension];
    rs_dimension across = other_than(dimension);
    draw_line(self, moved(self->outer, dimension, 1 - self->near.raw[dimension]), self->outer, palette->rule);
    for (const rs_tick *tick = axis->ticks; tick < axis->ticks + axis->count; tick++) {
        if (tick->stressed)
            continue;
        vec3s near = moved(self->near, dimension, tick->at);
        vec3s far = moved(near, across, 1 - near.raw[across]);
        draw_line(self, moved(near, across, self->outer.raw[across]), near,
                  rs_color_mix(palette->rule, palette->faint_text, 0.3F));
        if (self->axes->grid)
            draw_line(self, near, far, rs_color_faded(palette->rule, 0.7F));
        if (wall_height > 0 && (self->axes->grid || dimension == RS_ALONG_X))
            draw_line(self, moved(far, RS_UPWARD, 0), moved(far, RS_UPWARD, wall_height),
                      rs_color_faded(palette->rule, 0.5F));
    }
}

static void draw_walls(const drawing *self, float height)
{
    const rs_axis *axis = &self->axes->of[RS_UPWARD];
    vec3s near = self->near;
    const vec3s corners[] = {{{1 - near.x, 0, near.z}}, {{1 - near.x, 0, 1 - near.z}}, {{near.x, 0, 1 - near.z}}};
    rs_color rule = self->canvas->palette->rule;
    for (size_t index = 0; index < RS_COUNT(corners); index++) {
        draw_line(self, corners[index], moved(corners[index], RS_UPWARD, height), rule);
        if (index > 0 && self->axes->grid)
            draw_line(self, corners[index - 1], corners[index], rule);
        for (const rs_tick *tick = axis->ticks; index > 0 && tick < axis->ticks + axis->count; tick++)
            draw_line(self, moved(corners[index - 1], RS_UPWARD, tick->at), moved(corners[index], RS_UPWARD, tick->at),
                      rule);
    }
}

static void set_label(const drawing *self, rs_text text, vec2s direction, float gap)
{
    /* It stands beside the box, and not on the edge that it is anchored to. */
    rs_point beside = {text.anchor.x + copysignf(APRON, text.anchor.x), text.anchor.y,
                       text.anchor.z + copysignf(APRON, text.anchor.z)};
    if (!rs_space_hides(self->space, beside))
        rs_labels_set(&self->space->labels, self->canvas, &self->space->orbit, text, direction, gap);
}

static void label_ticks(const drawing *self, rs_dimension dimension, vec3s edge, vec2s direction)
{
    const rs_axis *axis = &self->axes->of[dimension];
    for (const rs_tick *tick = axis->ticks; tick < axis->ticks + axis->count; tick++) {
        rs_point anchor = place_of(self->space, moved(edge, dimension, tick->at));
        rs_text text = (tick->stressed ? rs_title_text : rs_tick_text)(self->canvas, tick->text.text, anchor);
        text.color = tick->stressed ? self->canvas->palette->caused[0] : text.color;
        set_label(self, text, direction, LABEL_GAP);
    }
}

/* The direction on the screen that leads from an edge, at a right angle, away from the box. */
static vec2s outward(const drawing *self, vec3s edge, rs_dimension dimension)
{
    const rs_orbit *orbit = &self->space->orbit;
    rs_point one = rs_orbit_project(orbit, place_of(self->space, moved(edge, dimension, 0)));
    rs_point other = rs_orbit_project(orbit, place_of(self->space, moved(edge, dimension, 1)));
    rs_point middle = rs_orbit_project(orbit, rs_space_point(self->space, 0.5F, edge.y, 0.5F));
    vec2s normal = glms_vec2_normalize((vec2s){{one.y - other.y, other.x - one.x}});
    return normal.x * (one.x - middle.x) + normal.y * (one.y - middle.y) < 0 ? glms_vec2_negate(normal) : normal;
}

static void label_edge(const drawing *self, rs_dimension dimension)
{
    vec2s direction = outward(self, self->outer, dimension);
    label_ticks(self, dimension, self->outer, direction);
    rs_point middle = place_of(self->space, moved(self->outer, dimension, 0.5F));
    rs_text title = rs_title_text(self->canvas, self->axes->of[dimension].title, middle);
    /* Long tick labels push it further out. */
    for (int gap = TITLE_GAP + LABEL_GAP; gap < 3 * TITLE_GAP; gap += 2 * LABEL_GAP)
        if (rs_labels_set(&self->space->labels, self->canvas, &self->space->orbit, title, direction, (float)gap))
            return;
}

/* On the end of a wall that is farther to the left. */
static void label_heights(const drawing *self, float height)
{
    const rs_orbit *orbit = &self->space->orbit;
    vec3s one = {{1 - self->near.x, height, self->near.z}};
    vec3s other = {{self->near.x, height, 1 - self->near.z}};
    float one_x = rs_orbit_project(orbit, place_of(self->space, one)).x;
    float other_x = rs_orbit_project(orbit, place_of(self->space, other)).x;
    vec3s top = one_x < other_x ? one : other;
    label_ticks(self, RS_UPWARD, top, (vec2s){{-1, 0}});
    rs_text title = rs_title_text(self->canvas, self->axes->of[RS_UPWARD].title, place_of(self->space, top));
    float half_width = rs_canvas_measure(self->canvas, title.text, title.style) / 2;
    float overhang = half_width + self->space->scenery.area.left - fminf(one_x, other_x);
    title.shift_x = RS_CLAMP(overhang, -3 * title.style.size, half_width);
    set_label(self, title, (vec2s){{0, -1}}, 3 * LABEL_GAP);
}

static bool is_labelled(const drawing *self, rs_dimension dimension)
{
    return self->axes->of[dimension].title &&
           edge_on_screen(self->space, dimension) > SHORTEST_LABELLED_EDGE * self->canvas->scale;
}

void rs_axes_draw(const rs_axes *axes, rs_space *space, rs_canvas *canvas)
{
    drawing self = {axes, space, canvas, near_corner(space, axes->ground), near_corner(space, axes->ground)};
    self.outer.x += (self.near.x - 0.5F) * APRON / space->scenery.half.x;
    self.outer.z += (self.near.z - 0.5F) * APRON / space->scenery.half.z;
    const rs_axis *upward = &axes->of[RS_UPWARD];
    float height = upward->title && axes->grid ? 1 : 0;
    for (size_t index = 0; upward->title && index < upward->count; index++)
        height = fmaxf(height, upward->ticks[index].at);

    rs_canvas_group(canvas, "ground", RS_LAYER_WORLD, space->scenery.area);
    draw_ground(&self, RS_ALONG_X, height);
    draw_ground(&self, RS_ALONG_Z, height);
    if (height > 0)
        draw_walls(&self, height);
    rs_canvas_group(canvas, "axes", RS_LAYER_MARKS, rs_canvas_whole(canvas));
    if (is_labelled(&self, RS_UPWARD) && -space->orbit.aspect.y < 0.95F)
        label_heights(&self, height);
    if (is_labelled(&self, RS_ALONG_Z))
        label_edge(&self, RS_ALONG_Z);
    if (is_labelled(&self, RS_ALONG_X))
        label_edge(&self, RS_ALONG_X);
}
