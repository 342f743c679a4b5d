/* The terrain's ground, walls and labels. The labels keep to the edges nearest the eye, and the walls to the farthest.
 */
#include "scenes/terrain/terrain.h"
#include "scenes/ticks.h"

/* In points. */
enum { TIME_SPACING = 78, RANK_SPACING = 34, HEIGHT_SPACING = 15, LABEL_GAP = 6, TITLE_GAP = 30 };

enum { MOST_LABELS = 128 };

static const float APRON = 0.045F; /* how far the ground reaches beyond the land, in the world */

typedef struct axes {
    const rs_terrain *terrain;
    const rs_shot *shot;
    float near_along; /* the edges toward the eye: 0 or 1 */
    float near_across;
    float apron_along; /* as shares of the land */
    float apron_across;
    rs_time_ticks times;
    uint32_t rank_step;
    size_t label_count;
    rs_box labels[MOST_LABELS];
} axes;

static rs_point ground(const axes *self, float along, float across)
{
    return rs_terrain_point(self->terrain, along, across, -RS_SLAB_THICKNESS);
}

/* An edge, 0 or 1, moved outward. */
static float beyond(float edge, float margin)
{
    return edge + (2 * edge - 1) * margin;
}

static float length_on_screen(const rs_orbit *orbit, rs_point from, rs_point to)
{
    rs_point one = rs_orbit_project(orbit, from);
    rs_point other = rs_orbit_project(orbit, to);
    return fminf(hypotf(other.x - one.x, other.y - one.y), 4 * (orbit->width + orbit->height));
}

static uint32_t first_ranked(const axes *self)
{
    return (self->terrain->land.query.first + self->rank_step - 1) / self->rank_step * self->rank_step;
}

static void draw_ticks(const axes *self)
{
    rs_canvas *canvas = self->shot->canvas;
    const rs_land *land = &self->terrain->land;
    const float along[] = {beyond(self->near_along, self->apron_along), self->near_along};
    const float across[] = {beyond(self->near_across, self->apron_across), self->near_across};
    rs_color rule = rs_color_mix(canvas->palette->rule, canvas->palette->faint_text, 0.3F);
    float width = canvas->scale;
    for (rs_time time = self->times.first; time <= land->query.window.to; time += self->times.step) {
        float at = rs_land_along(land, time);
        rs_canvas_line(canvas, ground(self, at, across[0]), ground(self, at, across[1]), width, rule);
    }
    for (uint32_t position = first_ranked(self); rs_land_across(land, position) < 1; position += self->rank_step) {
        float at = rs_land_across(land, position);
        rs_canvas_line(canvas, ground(self, along[0], at), ground(self, along[1], at), width, rule);
    }
}

static void draw_floor(const axes *self)
{
    rs_canvas *canvas = self->shot->canvas;
    const float along[] = {1 - self->near_along, beyond(self->near_along, self->apron_along)};
    const float across[] = {1 - self->near_across, beyond(self->near_across, self->apron_across)};
    rs_point corner = ground(self, along[1], across[1]);
    rs_canvas_line(canvas, ground(self, along[0], across[1]), corner, canvas->scale, canvas->palette->rule);
    rs_canvas_line(canvas, ground(self, along[1], across[0]), corner, canvas->scale, canvas->palette->rule);
}

static uint32_t level_count(const rs_land *land)
{
    return (uint32_t)(land->top / land->step * 1.001F);
}

static float level_height(const rs_land *land, uint32_t level)
{
    return (float)level * land->step / land->top;
}

static void draw_walls(const axes *self)
{
    rs_canvas *canvas = self->shot->canvas;
    const rs_terrain *terrain = self->terrain;
    const rs_land *land = &terrain->land;
    float far_along = 1 - self->near_along;
    float far_across = 1 - self->near_across;
    const float corners[][2] = {
        {far_along, self->near_across}, {far_along, far_across}, {self->near_along, far_across}};
    rs_color rule = canvas->palette->rule;
    float highest = level_height(land, level_count(land));
    for (size_t index = 0; index < RS_COUNT(corners); index++) {
        const float *at = corners[index];
        rs_canvas_line(canvas, rs_terrain_point(terrain, at[0], at[1], 0),
                       rs_terrain_point(terrain, at[0], at[1], highest), canvas->scale, rule);
        for (uint32_t level = 1; index > 0 && level <= level_count(land); level++) {
            float height = level_height(land, level);
            rs_canvas_line(canvas, rs_terrain_point(terrain, corners[index - 1][0], corners[index - 1][1], height),
                           rs_terrain_point(terrain, at[0], at[1], height), canvas->scale, rule);
        }
    }
    for (rs_time time = self->times.first; time <= land->query.window.to; time += self->times.step) {
        float at = rs_land_along(land, time);
        rs_canvas_line(canvas, rs_terrain_point(terrain, at, far_across, 0),
                       rs_terrain_point(terrain, at, far_across, highest), canvas->scale, rs_color_faded(rule, 0.5F));
    }
}

/* Takes the room for a label, unless it is off the picture or another label has it. */
static bool claim(axes *self, rs_box box)
{
    rs_box area = self->terrain->area;
    if (self->label_count == MOST_LABELS || box.left < 0 || box.right > self->terrain->orbit.width ||
        box.top < area.top || box.bottom > area.bottom)
        return false;
    for (size_t index = 0; index < self->label_count; index++) {
        rs_box other = self->labels[index];
        if (box.left < other.right && box.right > other.left && box.top < other.bottom && box.bottom > other.top)
            return false;
    }
    self->labels[self->label_count++] = box;
    return true;
}

/* Sets a text `gap` points off the anchor, in a direction on the screen. */
static void label(axes *self, rs_text text, vec2s direction, float gap)
{
    rs_canvas *canvas = self->shot->canvas;
    rs_point at = rs_orbit_project(&self->terrain->orbit, text.anchor);
    vec2s half = {{rs_canvas_measure(canvas, text.text, text.style) / 2 + canvas->scale, text.style.size * 0.55F}};
    float to_edge = fminf(half.x / fmaxf(fabsf(direction.x), 1e-3F), half.y / fmaxf(fabsf(direction.y), 1e-3F));
    float away = gap * canvas->scale + fmaxf(to_edge, half.x * fabsf(direction.x));
    text.align = 0.5F;
    text.shift_x += direction.x * away;
    text.shift_y += direction.y * away;
    at.x += text.shift_x;
    at.y += text.shift_y;
    if (at.z > 0 && claim(self, (rs_box){at.x - half.x, at.y - half.y, at.x + half.x, at.y + half.y}))
        rs_canvas_text(canvas, text);
}

static rs_text tick_text(const axes *self, const char *text, rs_point anchor)
{
    const rs_canvas *canvas = self->shot->canvas;
    return (rs_text){.text = text,
                     .anchor = anchor,
                     .style = rs_canvas_type(canvas, RS_TYPE_SMALL),
                     .color = canvas->palette->faint_text};
}

static rs_text title_text(const axes *self, const char *text, rs_point anchor)
{
    const rs_canvas *canvas = self->shot->canvas;
    return (rs_text){.text = text,
                     .anchor = anchor,
                     .style = rs_canvas_type(canvas, RS_TYPE_STRONG),
                     .color = canvas->palette->text};
}

/* The direction on the screen that leads from an edge, at a right angle, away from the land. */
static vec2s outward(const axes *self, rs_point from, rs_point to)
{
    const rs_orbit *orbit = &self->terrain->orbit;
    rs_point one = rs_orbit_project(orbit, from);
    rs_point other = rs_orbit_project(orbit, to);
    rs_point middle = rs_orbit_project(orbit, ground(self, 0.5F, 0.5F));
    vec2s normal = glms_vec2_normalize((vec2s){{one.y - other.y, other.x - one.x}});
    return normal.x * (one.x - middle.x) + normal.y * (one.y - middle.y) < 0 ? glms_vec2_negate(normal) : normal;
}

static void label_times(axes *self)
{
    const rs_land *land = &self->terrain->land;
    float edge = beyond(self->near_across, self->apron_across);
    vec2s direction = outward(self, ground(self, 0, edge), ground(self, 1, edge));
    for (rs_time time = self->times.first; time <= land->query.window.to; time += self->times.step) {
        rs_label text = rs_time_ticks_label(&self->times, time);
        label(self, tick_text(self, text.text, ground(self, rs_land_along(land, time), edge)), direction, LABEL_GAP);
    }
    label(self, title_text(self, "Time", ground(self, 0.5F, edge)), direction, TITLE_GAP + LABEL_GAP);
}

static void label_ranks(axes *self)
{
    const rs_land *land = &self->terrain->land;
    const rs_blame *blame = &self->shot->blame;
    rs_canvas *canvas = self->shot->canvas;
    float edge = beyond(self->near_along, self->apron_along);
    vec2s direction = outward(self, ground(self, edge, 0), ground(self, edge, 1));
    float at = blame->stands_out ? rs_land_across(land, rs_rank_set_position(land->query.ranks, blame->culprit)) : -1;
    if (at > 0 && at < 1) {
        rs_text text = title_text(self, rs_arena_format(&canvas->texts, "%u", blame->culprit), ground(self, edge, at));
        text.color = canvas->palette->caused[0];
        label(self, text, direction, LABEL_GAP);
    }
    for (uint32_t position = first_ranked(self); rs_land_across(land, position) < 1; position += self->rank_step) {
        const char *text = rs_arena_format(&canvas->texts, "%u", rs_rank_set_at(land->query.ranks, position));
        label(self, tick_text(self, text, ground(self, edge, rs_land_across(land, position))), direction, LABEL_GAP);
    }
    label(self, title_text(self, "Rank", ground(self, edge, 0.5F)), direction, TITLE_GAP + LABEL_GAP);
}

/* On the end of a wall that is farther to the left. */
static void label_heights(axes *self)
{
    const rs_terrain *terrain = self->terrain;
    const rs_land *land = &terrain->land;
    rs_canvas *canvas = self->shot->canvas;
    float highest = level_height(land, level_count(land));
    rs_point one = rs_terrain_point(terrain, 1 - self->near_along, self->near_across, highest);
    rs_point other = rs_terrain_point(terrain, self->near_along, 1 - self->near_across, highest);
    rs_point top = rs_orbit_project(&terrain->orbit, one).x < rs_orbit_project(&terrain->orbit, other).x ? one : other;
    float spacing = length_on_screen(&terrain->orbit, top, (rs_point){top.x, 0, top.z}) / (float)level_count(land);
    uint32_t stride = spacing < HEIGHT_SPACING * canvas->scale ? 2 : 1;
    for (uint32_t level = stride; level <= level_count(land); level += stride) {
        double ranks = (double)((float)level * land->step);
        const char *text = ranks < 1000
                               ? rs_arena_format(&canvas->texts, "%.3g", ranks)
                               : rs_arena_format(&canvas->texts, "%s", rs_label_count((uint64_t)llround(ranks)).text);
        rs_point anchor = {top.x, rs_terrain_point(terrain, 0, 0, level_height(land, level)).y, top.z};
        label(self, tick_text(self, text, anchor), (vec2s){{-1, 0}}, LABEL_GAP);
    }
    rs_text title = title_text(self, "Ranks kept waiting", top);
    float overhang = rs_canvas_measure(canvas, title.text, title.style) / 2 + terrain->area.left -
                     rs_orbit_project(&terrain->orbit, top).x;
    title.shift_x = RS_CLAMP(overhang, -3 * title.style.size, 5 * title.style.size);
    label(self, title, (vec2s){{0, -1}}, 3 * LABEL_GAP);
}

void rs_terrain_draw_axes(const rs_terrain *terrain, const rs_shot *shot)
{
    const rs_orbit *orbit = &terrain->orbit;
    const rs_query *query = &terrain->land.query;
    float scale = shot->canvas->scale;
    axes self = {.terrain = terrain,
                 .shot = shot,
                 .near_along = orbit->forward.x < 0 ? 1 : 0,
                 .near_across = orbit->forward.z < 0 ? 1 : 0,
                 .apron_along = APRON / orbit->half.x / 2,
                 .apron_across = APRON / orbit->half.z / 2};
    float time_axis = length_on_screen(orbit, ground(&self, 0, self.near_across), ground(&self, 1, self.near_across));
    float rank_axis = length_on_screen(orbit, ground(&self, self.near_along, 0), ground(&self, self.near_along, 1));
    self.times = rs_time_ticks_of(query->window, fmaxf(time_axis / (TIME_SPACING * scale), 3));
    self.rank_step = rs_rank_step(query->count / fmax(rank_axis / (RANK_SPACING * scale), 2), shot->view->rank_count);

    rs_canvas_group(shot->canvas, "ground", RS_LAYER_WORLD, terrain->area);
    draw_floor(&self);
    draw_ticks(&self);
    draw_walls(&self);
    rs_canvas_group(shot->canvas, "axes", RS_LAYER_MARKS, rs_canvas_whole(shot->canvas));
    label_heights(&self);
    label_ranks(&self);
    label_times(&self);
}
