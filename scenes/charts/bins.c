#include "scenes/charts/bins.h"

#include <math.h>

#include "scenes/charts/key.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

enum { FEWEST_BINS = 25, MOST_BINS = 2000 };

uint32_t rs_plot_bins(rs_plot *plot, rs_bin_width width)
{
    static const struct {
        float points;
        uint32_t most;
    } widths[] = {[RS_BINS_WIDE] = {3, 400}, [RS_BINS_NARROW] = {1.4F, 800}, [RS_BINS_FINE] = {0.6F, 1600}};
    const rs_view *view = plot->shot->view;
    float fitting = (float)plot->shot->frame->width / plot->canvas->scale / widths[width].points;
    uint32_t usual = FEWEST_BINS;
    while (usual < widths[width].most && (float)(2 * usual) <= fitting)
        usual *= 2;
    rs_time count = rs_option_count(rs_board_options(&view->board, view->scene), "bins", usual);
    if (count > MOST_BINS)
        rs_plot_disregard(plot, "bins", "a chart stops at 2,000, though `reduce` gives more");
    rs_window time = rs_view_own_time(view, view->window);
    return (uint32_t)RS_CLAMP(time.to - time.from, 1, RS_MIN(count, MOST_BINS));
}

static rs_window window_of(const rs_bins *bins, uint32_t bin)
{
    return (rs_window){rs_window_edge(bins->window, bin, bins->count),
                       rs_window_edge(bins->window, bin + 1, bins->count)};
}

static rs_box box_during(const rs_bins *bins, rs_window window)
{
    rs_box box = bins->box;
    box.left = fmaxf(roundf(rs_plot_x(bins->visible, bins->box, window.from)), box.left);
    box.right = fmaxf(fminf(roundf(rs_plot_x(bins->visible, bins->box, window.to)), box.right), box.left);
    return box;
}

rs_box rs_bins_box(const rs_bins *bins, uint32_t bin)
{
    return box_during(bins, window_of(bins, bin));
}

uint32_t rs_bins_find(const rs_bins *bins, float x, float y)
{
    for (uint32_t bin = 0; bin < bins->count; bin++)
        if (rs_box_holds(rs_bins_box(bins, bin), x, y))
            return bin;
    return RS_NONE;
}

rs_pick rs_bins_pick(const rs_bins *bins, uint32_t bin, const char *title, rs_color color)
{
    rs_pick pick = rs_pick_of_part(title, color);
    pick.window = window_of(bins, bin);
    pick.time = pick.window.from;
    char value[2 * sizeof(rs_label) + sizeof ", for "];
    snprintf(value, sizeof value, "%s, for %s", rs_label_within(pick.window.from, pick.window).text,
             rs_label_time(pick.window.to - pick.window.from).text);
    rs_pick_note(&pick, "From", value);
    return pick;
}

void rs_bins_mark_hover(const rs_bins *bins, rs_plot *plot)
{
    const rs_pick *hover = &plot->shot->frame->hover;
    if (hover->kind == RS_PICK_FIGURE && hover->window.from < hover->window.to)
        rs_canvas_box(plot->canvas, box_during(bins, hover->window),
                      rs_color_faded(plot->canvas->palette->outline, 0.22F));
}
