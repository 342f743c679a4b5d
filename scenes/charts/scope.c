#include "scenes/charts/scope.h"

#include <math.h>

enum { LINE_POINTS = 15, BELOW_POINTS = 5, GAP_POINTS = 12 };

static void draw_runs(rs_scope *scope, rs_plot *plot, rs_box *line)
{
    static const char *const titles[RS_RUNS] = {"First run", "Second run"};
    rs_canvas *canvas = plot->canvas;
    for (size_t run = 0; run < RS_RUNS; run++) {
        bool chosen = run == rs_pair_charted_run(plot->shot->view);
        float width = rs_plot_write(plot, titles[run], *line, 0, RS_TEXT_SMALL,
                                    chosen ? canvas->palette->text : canvas->palette->faint_text);
        rs_box box = scope->runs[run] = rs_box_cut_left(line, ceilf(width));
        if (chosen)
            rs_canvas_box(canvas, rs_box_cut_bottom(&box, rs_canvas_pixels(canvas, 1)), canvas->palette->accent);
        line->left += rs_canvas_pixels(canvas, GAP_POINTS);
    }
}

static void write_ranks(rs_plot *plot, rs_box line)
{
    rs_canvas *canvas = plot->canvas;
    const rs_view *view = plot->shot->view;
    const char *brief = rs_arena_format(&canvas->texts, "All %s ranks", rs_label_count(view->rank_count).text);
    const char *full = rs_arena_format(&canvas->texts, "%s, not only the %s in sight", brief,
                                       rs_label_count(rs_view_positions(view).count).text);
    bool fits = rs_canvas_measure(canvas, full, rs_canvas_type(canvas, RS_TEXT_SMALL)) <= rs_box_width(line);
    rs_plot_write(plot, fits ? full : brief, line, 0, RS_TEXT_SMALL, canvas->palette->faint_text);
}

void rs_scope_draw(rs_scope *scope, rs_plot *plot, const rs_pair *pair, rs_box *area)
{
    const rs_view *view = plot->shot->view;
    bool one_of_two = pair && view->scene != &rs_chart_differences;
    bool beyond_sight = !view->scene->follows_ranks && rs_view_positions(view).count < view->rank_count;
    *scope = (rs_scope){0};
    /* An export has a heading for this. */
    if (plot->shot->frame->title || !(one_of_two || beyond_sight))
        return;
    rs_canvas_group(plot->canvas, "scope", RS_LAYER_SCREEN, rs_canvas_whole(plot->canvas));
    rs_box line = rs_box_cut_top(area, rs_canvas_pixels(plot->canvas, LINE_POINTS));
    area->top += rs_canvas_pixels(plot->canvas, BELOW_POINTS);
    area->bottom = fmaxf(area->bottom, area->top + 1);
    if (one_of_two)
        draw_runs(scope, plot, &line);
    if (beyond_sight)
        write_ranks(plot, line);
}

size_t rs_scope_run_at(const rs_scope *scope, float x, float y)
{
    size_t run = 0;
    while (run < RS_RUNS && !rs_box_holds(scope->runs[run], x, y))
        run++;
    return run;
}
