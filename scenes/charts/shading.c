#include "scenes/charts/shading.h"

#include <math.h>

#include "base/map.h"
#include "scenes/ticks.h"

enum { RAMP_POINTS = 8, GAP_POINTS = 6, LABEL_POINTS = 15, RAMP_TICK_POINTS = 44, TALLEST_RAMP_POINTS = 360 };

rs_rank_label rs_ramp_label(const rs_ramp *ramp, double value)
{
    rs_column_type type = ramp->scale.type;
    if (isfinite(value) && type != RS_COLUMN_NUMBER && type != RS_COLUMN_SHARE)
        return rs_label_number(type, value);
    rs_rank_label label;
    snprintf(label.text, sizeof label.text, "%s", rs_label_metric(&ramp->scale, value).text);
    return label;
}

static float share_of(const rs_ramp *ramp, double value)
{
    const rs_metric_scale *scale = &ramp->scale;
    if (!ramp->logarithmic)
        return rs_metric_share(scale, value);
    return (float)(log(RS_CLAMP(value, scale->low, scale->high) / scale->low) / log(scale->high / scale->low));
}

rs_color rs_ramp_color(const rs_ramp *ramp, const rs_palette *palette, double value)
{
    return isnan(value) ? palette->surface : rs_palette_ramp(palette, share_of(ramp, value));
}

static float small_width(const rs_canvas *canvas, const char *text)
{
    return ceilf(rs_canvas_measure(canvas, text, rs_canvas_type(canvas, RS_TEXT_SMALL)));
}

static float widest_end(const rs_canvas *canvas, const rs_ramp *ramp)
{
    float widest = small_width(canvas, "000 ms");
    widest = fmaxf(widest, small_width(canvas, rs_ramp_label(ramp, ramp->scale.low).text));
    return fmaxf(widest, small_width(canvas, rs_ramp_label(ramp, ramp->scale.high).text));
}

float rs_plot_ramp_width(const rs_plot *plot, const rs_ramp *ramp)
{
    return widest_end(plot->canvas, ramp) + rs_canvas_pixels(plot->canvas, RAMP_POINTS) +
           2 * rs_canvas_pixels(plot->canvas, GAP_POINTS);
}

/* The round value of that number, counting from the first above the ramp's low end. About `parts` span the ramp. */
static double round_value(const rs_ramp *ramp, float parts, int number)
{
    const rs_metric_scale *scale = &ramp->scale;
    bool binary = scale->type == RS_COLUMN_BYTES || scale->type == RS_COLUMN_SIZE || scale->type == RS_COLUMN_BANDWIDTH;
    if (ramp->logarithmic) {
        double base = binary ? 2 : 10;
        double factor = pow(base, ceil(log(scale->high / scale->low) / log(base) / parts));
        return pow(factor, floor(log(scale->low) / log(factor)) + number);
    }
    double least = fmax((scale->high - scale->low) / parts, rs_column_is_whole(scale->type));
    double step = binary ? exp2(ceil(log2(least))) : rs_round_step(least);
    return step * (floor(scale->low / step) + number);
}

void rs_plot_ramp(rs_plot *plot, rs_box box, const rs_ramp *ramp)
{
    rs_canvas *canvas = plot->canvas;
    const rs_palette *palette = canvas->palette;
    float gap = rs_canvas_pixels(canvas, GAP_POINTS);
    float height = fminf(rs_box_height(box), rs_canvas_pixels(canvas, TALLEST_RAMP_POINTS));
    rs_box bar = {box.right + gap, box.top, box.right + gap + rs_canvas_pixels(canvas, RAMP_POINTS), box.top + height};
    for (int stop = 0; stop + 1 < RS_RAMP_STOPS; stop++) {
        float lower = bar.bottom - height * (float)stop / (RS_RAMP_STOPS - 1);
        float upper = bar.bottom - height * (float)(stop + 1) / (RS_RAMP_STOPS - 1);
        rs_canvas_quad(canvas, (rs_vertex[]){{{bar.left, lower}, palette->ramp[stop]},
                                             {{bar.right, lower}, palette->ramp[stop]},
                                             {{bar.right, upper}, palette->ramp[stop + 1]},
                                             {{bar.left, upper}, palette->ramp[stop + 1]}});
    }
    float line = rs_canvas_pixels(canvas, LABEL_POINTS);
    rs_box ends = rs_box_inset(bar, 0, floorf(line / 3));
    rs_canvas_write(canvas, rs_ramp_label(ramp, ramp->scale.high).text, (rs_point){bar.right + gap, ends.top}, 0,
                    RS_TEXT_SMALL, palette->faint_text);
    rs_canvas_write(canvas, rs_ramp_label(ramp, ramp->scale.low).text, (rs_point){bar.right + gap, ends.bottom}, 0,
                    RS_TEXT_SMALL, palette->faint_text);
    float parts = fmaxf(floorf(height / canvas->scale / RAMP_TICK_POINTS), 2);
    for (int number = 1; number <= (int)parts; number++) {
        double value = round_value(ramp, parts, number);
        float y = roundf(bar.bottom - height * share_of(ramp, value));
        rs_rank_label label = rs_ramp_label(ramp, value);
        if (!(y > ends.top + line && y < ends.bottom - line) ||
            small_width(canvas, label.text) > widest_end(canvas, ramp))
            continue;
        rs_canvas_box(canvas, (rs_box){bar.right, y, bar.right + gap / 2, y + rs_canvas_pixels(canvas, 1)},
                      palette->faint_text);
        rs_canvas_write(canvas, label.text, (rs_point){bar.right + gap, y}, 0, RS_TEXT_SMALL, palette->faint_text);
    }
}

rs_color *rs_shading_renew(rs_shading *shading, const rs_plot *plot, uint64_t stamp, uint32_t columns, uint32_t rows)
{
    stamp = rs_hash_mix(rs_hash_text(stamp, plot->shot->view->scene->name), plot->shot->view->theme);
    if (shading->pixels.items && stamp == shading->image.stamp)
        return NULL;
    size_t count = (size_t)columns * rows;
    RS_ARRAY_RESERVE(shading->pixels, count);
    for (size_t pixel = 0; pixel < count; pixel++)
        shading->pixels.items[pixel] = plot->canvas->palette->surface;
    shading->image = (rs_image){stamp, columns, rows, shading->pixels.items};
    return shading->pixels.items;
}

void rs_shading_draw(const rs_shading *shading, rs_plot *plot, rs_box cells, rs_box clip)
{
    rs_canvas_group(plot->canvas, "ground", RS_LAYER_SCREEN, clip);
    rs_canvas_block(plot->canvas, clip, plot->canvas->palette->surface);
    rs_canvas_group(plot->canvas, "cells", RS_LAYER_SCREEN, clip);
    if (rs_boxes_meet(cells, clip))
        rs_canvas_image(plot->canvas, shading->image, cells);
}

void rs_shading_release(rs_shading *shading)
{
    RS_ARRAY_RELEASE(shading->pixels);
    *shading = (rs_shading){0};
}

float rs_plot_ranks_width(const rs_plot *plot)
{
    uint32_t last = rs_source_summary(plot->trace.source)->rank_count - 1;
    return small_width(plot->canvas, rs_label_number(RS_COLUMN_ID, last).text) +
           rs_canvas_pixels(plot->canvas, GAP_POINTS);
}

void rs_plot_rank_axis(rs_plot *plot, rs_box box, const rs_rank_set *ranks, rs_positions shown, bool across)
{
    rs_canvas *canvas = plot->canvas;
    float gap = rs_canvas_pixels(canvas, GAP_POINTS);
    float length = fmaxf(across ? rs_box_width(box) : rs_box_height(box), 1);
    float room = across ? rs_plot_ranks_width(plot) + gap : rs_canvas_pixels(canvas, LABEL_POINTS);
    float pitch = length / (float)shown.count;
    uint32_t step = rs_rank_step((pitch < room ? 1.5F : 1) * room / pitch, ranks->count);
    for (uint32_t position = (shown.first + step - 1) / step * step; position < shown.first + shown.count;
         position += step) {
        rs_rank_label label = rs_label_number(RS_COLUMN_ID, rs_rank_set_at(ranks, position));
        float half = across ? small_width(canvas, label.text) / 2 : floorf(room / 3);
        float along = fminf(fmaxf(((float)(position - shown.first) + 0.5F) * pitch, half), length - half);
        rs_point at = across ? (rs_point){box.left + along, box.bottom + 0.55F * rs_plot_axis_height(plot)}
                             : (rs_point){box.left - gap, box.top + along};
        rs_canvas_write(canvas, label.text, at, across ? 0.5F : 1, RS_TEXT_SMALL, canvas->palette->faint_text);
    }
}
