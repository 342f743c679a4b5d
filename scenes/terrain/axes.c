/* The terrain's axes. */
#include "scenes/space/axes.h"
#include "scenes/naming.h"

#include "scenes/terrain/terrain.h"
#include "scenes/ticks.h"

enum { HEIGHT_SPACING = 15 /* points */ };

/* One for each contour line. Blocks begin at their base. */
static void add_heights(rs_axes *axes, const rs_terrain *terrain, rs_canvas *canvas)
{
    const rs_metric_scale *scale = rs_terrain_scale(terrain);
    double range = scale->high - scale->low;
    double step = rs_round_step(range / RS_CONTOURS);
    float base = rs_terrain_shows_calls(terrain) ? RS_BLOCK_BASE : 0;
    int stride = rs_axis_room(&terrain->space, canvas, RS_UPWARD, HEIGHT_SPACING) < range / step ? 2 : 1;
    for (int level = 1; level <= RS_CONTOURS; level++) {
        double value = (floor(scale->low / step) + level) * step;
        rs_axis_add(&axes->of[RS_UPWARD], base + (1 - base) * (float)((value - scale->low) / range),
                    level % stride == 0 ? rs_label_metric(scale, value).text : "", false);
    }
}

static void add_bent_heights(rs_axis *axis, const rs_land *land, rs_arena *texts)
{
    axis->title =
        rs_arena_format(texts, "%s (log scale above %s)", axis->title, rs_label_metric(&land->scale, land->knee).text);
    double step = rs_round_step(land->knee / 3);
    rs_axis_add(axis, 1, rs_label_metric(&land->scale, round(land->scale.high)).text, false);
    for (int level = 1; level * step <= land->knee; level++)
        rs_axis_add(axis, rs_land_share(land, level * step), rs_label_metric(&land->scale, level * step).text, false);
}

void rs_terrain_draw_axes(rs_terrain *terrain, const rs_shot *shot)
{
    const rs_query *query = &terrain->land.query;
    char title[sizeof(rs_note){0}.name];
    rs_name_clean(title, sizeof title, terrain->land.scale.title);
    rs_axes axes = {.of = {{"Time"}, {title}, {rs_rows_title(shot->trace->source)}}, .ground = -RS_SLAB_THICKNESS};
    rs_axis_add_times(&axes, RS_ALONG_X, &terrain->space, shot->canvas, query->window);
    rs_axis_add_ranks(&axes, RS_ALONG_Z, &terrain->space, shot, (rs_positions){query->first, query->count});
    if (terrain->land.knee > 0 && !rs_terrain_shows_calls(terrain))
        add_bent_heights(&axes.of[RS_UPWARD], &terrain->land, &shot->canvas->texts);
    else
        add_heights(&axes, terrain, shot->canvas);
    rs_axes_draw(&axes, &terrain->space, shot->canvas);
}
