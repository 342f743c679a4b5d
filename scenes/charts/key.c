#include "scenes/charts/key.h"

#include <math.h>
#include <string.h>

enum { LINE_POINTS = 12, BELOW_POINTS = 4, SWATCH_POINTS = 8, GAP_POINTS = 4 };

/* False if there is no room for it. */
static bool draw_entry(rs_canvas *canvas, const rs_legend_entry *entry, rs_box *line)
{
    float gap = rs_canvas_pixels(canvas, GAP_POINTS);
    float side = rs_canvas_pixels(canvas, SWATCH_POINTS);
    float width = ceilf(rs_canvas_measure(canvas, entry->name, rs_canvas_type(canvas, RS_TEXT_SMALL)));
    if (side + gap + width > rs_box_width(*line))
        return false;
    rs_box swatch = rs_box_band(rs_box_cut_left(line, side), entry->shape == RS_LEGEND_LINE ? gap / 2 : side);
    rs_canvas_gradient(canvas, swatch, entry->colors[0], entry->colors[1]);
    rs_canvas_write(canvas, entry->name, (rs_point){line->left + gap, rs_box_middle(*line).y}, 0, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
    line->left += width + 3 * gap;
    return true;
}

void rs_plot_key(rs_plot *plot, rs_box *area, const char *text, const rs_legend *legend)
{
    rs_canvas *canvas = plot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    size_t entries = legend && !plot->shot->frame->legend ? legend->count : 0;
    if (!text && entries == 0)
        return;
    rs_box line = rs_box_cut_top(area, rs_canvas_pixels(canvas, LINE_POINTS));
    area->top += rs_canvas_pixels(canvas, BELOW_POINTS);
    if (text) {
        text = rs_canvas_fit(canvas, text, style, rs_box_width(line));
        rs_canvas_write(canvas, text, (rs_point){line.left, rs_box_middle(line).y}, 0, RS_TEXT_SMALL,
                        canvas->palette->faint_text);
        line.left += ceilf(rs_canvas_measure(canvas, text, style)) + 3 * rs_canvas_pixels(canvas, GAP_POINTS);
    }
    for (size_t entry = 0; entry < entries && draw_entry(canvas, &legend->entries[entry], &line);)
        entry++;
}

rs_pick rs_pick_of_part(const char *title, rs_color color)
{
    rs_pick pick = {RS_PICK_FIGURE, RS_NONE, .depth = RS_NONE, .color = color};
    rs_name_clean(pick.title, sizeof pick.title, title);
    return pick;
}

void rs_chart_toggle_highlight(rs_view *view, const char *terms)
{
    snprintf(view->highlight, sizeof view->highlight, "%s", strcmp(view->highlight, terms) == 0 ? "" : terms);
}
