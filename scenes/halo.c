#include "scenes/halo.h"

#include <math.h>

/* In points. */
enum { HALO_RADIUS = 26, LEAST_RING = 6, WIDEST_RING = 22, SPECK_RADIUS = 9, BAND_REACH = 9, NAME_LIFT = 26 };
enum { WIDEST_NAME = 220 };

enum { HALO_SIDES = 20, SPECK_SIDES = 6, BAND_STOPS = 33, MOST_SPECKS = 64 };

static const float HALO_OPACITY = 0.7F;
static const float BAND_OPACITY = 0.55F;
static const float SPECK_OPACITY = 0.45F;

static rs_color color_of(const rs_palette *palette, rs_glow_kind kind)
{
    const rs_color colors[RS_GLOW_KINDS] = {
        [RS_GLOW_COLLECTIVE] = palette->outline, [RS_GLOW_BURST] = palette->message,
        [RS_GLOW_OUTLIER] = palette->abnormal,   [RS_GLOW_MARKER] = palette->path,
        [RS_GLOW_HANG] = palette->caution,       [RS_GLOW_BEATING] = palette->caused[1],
    };
    return colors[kind];
}

static rs_point on_circle(rs_point middle, float radius, int corner, int sides)
{
    float angle = 2 * (float)M_PI * (float)corner / (float)sides;
    return (rs_point){middle.x + radius * cosf(angle), middle.y + radius * sinf(angle), middle.z};
}

static void draw_disc(rs_canvas *canvas, rs_point middle, float radius, int sides, rs_color color)
{
    rs_color clear = rs_color_faded(color, 0);
    for (int corner = 0; corner < sides; corner++)
        rs_canvas_triangle(canvas, (rs_vertex){middle, color},
                           (rs_vertex){on_circle(middle, radius, corner, sides), clear},
                           (rs_vertex){on_circle(middle, radius, corner + 1, sides), clear});
}

/* Light that fades from a line to either side. Its ends reach along `from_side` and `to_side`. */
static void draw_streak(rs_canvas *canvas, rs_line line, rs_point from_side, rs_point to_side)
{
    rs_color clear = rs_color_faded(line.color, 0);
    for (int side = -1; side <= 1; side += 2) {
        float reach = (float)side * line.width;
        rs_point from = {line.from.x + reach * from_side.x, line.from.y + reach * from_side.y, line.from.z};
        rs_point to = {line.to.x + reach * to_side.x, line.to.y + reach * to_side.y, line.to.z};
        rs_canvas_quad(canvas,
                       (rs_vertex[]){{line.from, line.color}, {line.to, line.color}, {to, clear}, {from, clear}});
    }
}

static void draw_spot(rs_canvas *canvas, const rs_glow *glow, rs_point middle, rs_color color)
{
    static const float RING_REACH = 2.5F;
    draw_disc(canvas, middle, HALO_RADIUS * canvas->scale, HALO_SIDES,
              rs_color_faded(color, HALO_OPACITY * glow->brightness));
    float radius = (LEAST_RING + (WIDEST_RING - LEAST_RING) * glow->spread) * canvas->scale;
    for (int corner = 0; corner < HALO_SIDES; corner++) {
        rs_line arc = {on_circle(middle, radius, corner, HALO_SIDES), on_circle(middle, radius, corner + 1, HALO_SIDES),
                       RING_REACH * canvas->scale, rs_color_faded(color, glow->brightness)};
        draw_streak(canvas, arc, on_circle((rs_point){0}, 1, corner, HALO_SIDES),
                    on_circle((rs_point){0}, 1, corner + 1, HALO_SIDES));
    }
}

typedef struct stop {
    rs_point pixel;
    bool seen;
} stop;

/* At most `most` of the visible ranks, evenly from the first to the last. */
static uint32_t sample(const rs_shot *shot, const rs_halo_ground *ground, rs_time time, stop *stops, uint32_t most)
{
    rs_positions shown = rs_view_positions(shot->view);
    uint32_t count = RS_MIN(shown.count, most);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t position = shown.first + (uint32_t)((uint64_t)index * (shown.count - 1) / RS_MAX(count - 1, 1));
        stops[index].seen = ground->pixel(ground->scene, position, time, &stops[index].pixel);
    }
    return count;
}

static rs_point across(const stop *stops, uint32_t count, uint32_t index)
{
    rs_point before = stops[index > 0 && stops[index - 1].seen ? index - 1 : index].pixel;
    rs_point after = stops[index + 1 < count && stops[index + 1].seen ? index + 1 : index].pixel;
    float length = fmaxf(hypotf(after.x - before.x, after.y - before.y), 1);
    return (rs_point){(before.y - after.y) / length, (after.x - before.x) / length};
}

static void draw_band(const rs_shot *shot, const rs_halo_ground *ground, const rs_glow *glow, rs_color color)
{
    stop stops[BAND_STOPS];
    uint32_t count = sample(shot, ground, glow->time, stops, BAND_STOPS);
    rs_line line = {.width = BAND_REACH * shot->canvas->scale,
                    .color = rs_color_faded(color, BAND_OPACITY * glow->brightness)};
    for (uint32_t index = 1; index < count; index++) {
        if (!stops[index - 1].seen || !stops[index].seen)
            continue;
        line.from = stops[index - 1].pixel;
        line.to = stops[index].pixel;
        draw_streak(shot->canvas, line, across(stops, count, index - 1), across(stops, count, index));
    }
}

/* All such glows would fall on the same places and flash there, so only the brightest is drawn. */
static void draw_specks(const rs_shot *shot, const rs_halo_ground *ground)
{
    const rs_glows *glows = shot->frame->glows;
    const rs_glow *brightest = NULL;
    for (const rs_glow *glow = glows->items; glow < glows->items + glows->count; glow++)
        if (glow->rank == RS_NONE && (!brightest || glow->brightness > brightest->brightness))
            brightest = glow;
    if (!brightest)
        return;
    rs_canvas *canvas = shot->canvas;
    rs_color color = rs_color_faded(color_of(canvas->palette, brightest->kind), SPECK_OPACITY * brightest->brightness);
    stop stops[MOST_SPECKS];
    uint32_t count = sample(shot, ground, shot->view->playback.playhead, stops, MOST_SPECKS);
    for (uint32_t index = 0; index < count; index++)
        if (stops[index].seen)
            draw_disc(canvas, stops[index].pixel, SPECK_RADIUS * canvas->scale, SPECK_SIDES, color);
}

/* One of all ranks is placed at the middle one. */
static bool place(const rs_shot *shot, const rs_halo_ground *ground, const rs_glow *glow, rs_point *pixel)
{
    rs_positions shown = rs_view_positions(shot->view);
    uint32_t position =
        glow->rank == RS_NONE ? shown.first + shown.count / 2 : rs_rank_set_position(shot->trace->ranks, glow->rank);
    rs_time time = ground->scattered ? shot->view->playback.playhead : glow->time;
    return position != RS_NONE && ground->pixel(ground->scene, position, time, pixel);
}

/* Only the newest is named, so that names never pile up. */
static void write_name(const rs_shot *shot, const rs_halo_ground *ground)
{
    static const float FULLY_SHOWN = 0.3F; /* the brightness from which it is opaque */
    rs_canvas *canvas = shot->canvas;
    const rs_glows *glows = shot->frame->glows;
    for (size_t index = glows->count; index-- > 0;) {
        const rs_glow *glow = &glows->items[index];
        rs_point pixel;
        if (!*glow->name || !place(shot, ground, glow, &pixel))
            continue;
        rs_canvas_group(canvas, "glow name", RS_LAYER_SCREEN, ground->area);
        const char *name =
            rs_canvas_fit(canvas, glow->name, rs_canvas_type(canvas, RS_TEXT_STRONG), WIDEST_NAME * canvas->scale);
        rs_canvas_tag(canvas, name, (rs_point){pixel.x, pixel.y - NAME_LIFT * canvas->scale, pixel.z},
                      rs_color_faded(color_of(canvas->palette, glow->kind), fminf(glow->brightness / FULLY_SHOWN, 1)));
        return;
    }
}

void rs_halos_draw(const rs_shot *shot, const rs_halo_ground *ground)
{
    const rs_glows *glows = shot->frame->glows;
    if (!glows || glows->count == 0)
        return;
    rs_canvas_group(shot->canvas, "glows", RS_LAYER_SCREEN, ground->area);
    if (ground->scattered)
        draw_specks(shot, ground);
    for (const rs_glow *glow = glows->items; glow < glows->items + glows->count; glow++) {
        rs_color color = color_of(shot->canvas->palette, glow->kind);
        rs_point pixel;
        if (glow->rank == RS_NONE && !ground->scattered)
            draw_band(shot, ground, glow, color);
        else if (glow->rank != RS_NONE && place(shot, ground, glow, &pixel))
            draw_spot(shot->canvas, glow, pixel, color);
    }
    write_name(shot, ground);
}
