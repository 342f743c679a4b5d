#include "scenes/charts/host.h"

#include <math.h>
#include <string.h>

#include "scenes/charts/listing.h"
#include "scenes/charts/scope.h"

enum { LINES_A_NOTCH = 3 };

typedef struct host {
    const rs_chart *chart; /* null before the first picture */
    rs_plot plot;
    rs_listing listing;
    bool tabled;
    bool absent;         /* its run is outside the visible time, so the chart's state is that of an earlier picture */
    bool cramped;        /* it has no room, and likewise */
    const rs_pair *pair; /* null with one run */
    size_t run;          /* that the last picture was of */
    rs_scope scope;
} host;

enum { LOWEST_POINTS = 60 }; /* of a chart in the window whose labels do not run into each other */

static const rs_figure *figure_at(const rs_plot *plot, float x, float y)
{
    for (size_t index = plot->figures.count; index > 0; index--)
        if (rs_box_holds(plot->figures.items[index - 1].box, x, y))
            return &plot->figures.items[index - 1];
    return NULL;
}

static bool is_chosen(const rs_view *view, const rs_figure *figure)
{
    if (figure->terms)
        return strcmp(figure->terms, view->highlight) == 0;
    return figure->rank != RS_NONE && view->selection.kind != RS_PICK_NOTHING && view->selection.rank == figure->rank;
}

static void mark_figures(const rs_plot *plot, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    const rs_pick *hover = &plot->shot->frame->hover;
    rs_canvas_group(canvas, "marks", RS_LAYER_SCREEN, area);
    for (size_t index = 0; index < plot->figures.count; index++) {
        const rs_figure *figure = &plot->figures.items[index];
        if (hover->kind == RS_PICK_FIGURE && hover->depth == index)
            rs_canvas_box(canvas, figure->box, rs_color_faded(canvas->palette->outline, 0.1F));
        if (is_chosen(plot->shot->view, figure))
            rs_canvas_outline(canvas, figure->box, rs_canvas_pixels(canvas, 1), canvas->palette->outline);
    }
}

static void release(void *state)
{
    host *self = state;
    if (self->chart && self->chart->release)
        self->chart->release(self->plot.state);
    free(self->plot.state);
    RS_ARRAY_RELEASE(self->plot.figures);
    rs_listing_release(&self->listing);
    *self = (host){0};
}

static void check_options(const host *self, rs_plot *plot, const rs_table *table)
{
    if (!self->pair)
        rs_plot_disregard(plot, "run", "there is only one run");
    if (!table || table->columns.count == 0 || self->listing.sorted != RS_NO_COLUMN ||
        !*rs_chart_option(plot->shot->view, "sort").text)
        return;
    const char *reason = "the table has no such column, only";
    for (size_t column = 0; column < table->columns.count; column++)
        reason = rs_arena_format(&plot->canvas->texts, "%s%s %s", reason, column ? "," : "",
                                 table->columns.items[column].name);
    rs_plot_disregard(plot, "sort", reason);
}

static void draw(host *self, rs_box area)
{
    rs_plot *plot = &self->plot;
    const rs_chart *chart = self->chart;
    const rs_view *view = plot->shot->view;
    rs_window time = rs_view_own_time(view, view->window);
    self->absent = time.from == time.to;
    const rs_table *table = self->absent ? NULL : chart->tabulate(plot);
    rs_listing_sort(&self->listing, table, rs_chart_option(view, "sort").text);
    check_options(self, plot, table);
    rs_canvas_group(plot->canvas, "chart", RS_LAYER_SCREEN, area);
    self->cramped = !plot->shot->frame->title && rs_box_height(area) < rs_canvas_pixels(plot->canvas, LOWEST_POINTS);
    if (self->absent)
        rs_plot_remark(plot, area,
                       self->run == RS_RUN_FIRST ? "The first run is outside the visible time."
                                                 : "The second run is outside the visible time.");
    else if (self->cramped)
        rs_plot_remark(plot, area, "No room. Enlarge it, or close a chart.");
    else if (!table)
        rs_plot_remark(plot, area, "Working…");
    else if (table->row_count == 0 && (self->tabled || !chart->draws_empty))
        rs_plot_remark(plot, area, chart->why_empty ? chart->why_empty(plot) : "There is nothing in the visible time.");
    else if (self->tabled)
        rs_listing_draw(&self->listing, plot, area);
    else
        chart->draw(plot, table, area);
    mark_figures(plot, area);
}

static void build(void *state, const rs_shot *given, rs_box area)
{
    host *self = state;
    rs_plot *plot = &self->plot;
    const rs_pair *pair = given->trace->pair;
    size_t run = pair ? rs_pair_charted_run(given->view) : RS_RUN_FIRST;
    /* A chart knows its answers by serials, which two runs may share. */
    if (run != self->run)
        release(self);
    rs_shot shot = *given;
    rs_view second;
    if (pair && run == RS_RUN_SECOND) {
        second = rs_pair_second_view(pair, given->view);
        shot.view = &second;
        shot.trace = &pair->second;
    }
    const rs_chart *chart = shot.view->scene->chart;
    if (!self->chart)
        plot->state = rs_allocate(1, RS_MAX(chart->state_size, 1));
    self->chart = chart;
    self->pair = pair;
    self->run = run;
    self->tabled = rs_chart_is(shot.view, "as", "table");
    *plot = (rs_plot){&shot, shot.canvas, *shot.trace, plot->state, .figures = plot->figures};
    plot->figures.count = 0;
    rs_scope_draw(&self->scope, plot, pair, &area);
    draw(self, area);
    plot->shot = NULL;
}

static rs_pick pick(const void *state, float x, float y)
{
    const host *self = state;
    const rs_figure *figure = figure_at(&self->plot, x, y);
    if (figure)
        return figure->pick;
    bool drawn = !self->absent && !self->cramped && !self->tabled;
    return self->chart->pick && drawn ? self->chart->pick(&self->plot, x, y) : (rs_pick){0};
}

static const char *hint(const void *state, float x, float y)
{
    const host *self = state;
    if (rs_scope_run_at(&self->scope, x, y) != RS_RUNS)
        return "Click: chart this run";
    return self->tabled ? "Click a heading: sort · Click a row: highlight · Wheel: scroll" : self->chart->hint;
}

static void move_in_time(rs_box timed, rs_view *view, const rs_input *input)
{
    double share = (input->x - timed.left) / rs_box_width(timed);
    if (input->kind == RS_INPUT_WHEEL)
        rs_view_zoom_time(view, pow(RS_NOTCH_FACTOR, input->notches), share);
    else if (input->kind == RS_INPUT_DRAG)
        rs_view_pan_time(view, -input->moved_x / rs_box_width(timed));
    else
        rs_view_seek(view, view->window.from + llround(share * (double)(view->window.to - view->window.from)));
}

static void scroll(const rs_plot *plot, rs_view *view, float notches)
{
    uint32_t first = rs_option_count(rs_board_options(&view->board, view->scene), "scroll", 0);
    double lines = RS_MIN(first, plot->most_scroll) - copysign(ceil(fabs((double)notches) * LINES_A_NOTCH), notches);
    char text[sizeof "4294967295"] = "";
    if (lines >= 1 && plot->most_scroll > 0)
        snprintf(text, sizeof text, "%.0f", fmin(lines, plot->most_scroll));
    rs_chart_set(view, "scroll", text);
}

static void choose(const rs_plot *plot, rs_view *view, const rs_figure *figure)
{
    if (figure->terms) {
        snprintf(view->highlight, sizeof view->highlight, "%s", is_chosen(view, figure) ? "" : figure->terms);
        return;
    }
    uint32_t position = figure->rank == RS_NONE ? RS_NONE : rs_rank_set_position(plot->trace.ranks, figure->rank);
    if (position == RS_NONE)
        return;
    view->selection = rs_pick_of_rank(plot->trace.source, figure->rank, view->window);
    rs_positions shown = rs_view_positions(view);
    if (position - shown.first >= shown.count)
        rs_view_show_positions(view, (rs_positions){position - RS_MIN(position, shown.count / 2), shown.count});
}

static void operate(const host *self, rs_view *view, const rs_input *input)
{
    const rs_plot *plot = &self->plot;
    const rs_figure *figure = figure_at(plot, input->x, input->y);
    if (self->cramped)
        return;
    if (self->tabled ? rs_listing_input(&self->listing, view, input)
                     : self->chart->input && self->chart->input(plot, view, input, figure))
        return;
    if (input->kind == RS_INPUT_DROP)
        return;
    bool dragged = input->kind == RS_INPUT_DRAG;
    if (rs_box_holds(plot->timed, dragged ? input->pressed_x : input->x, dragged ? input->pressed_y : input->y))
        move_in_time(plot->timed, view, input);
    else if (input->kind == RS_INPUT_WHEEL)
        scroll(plot, view, input->notches);
    else if (figure && input->kind == RS_INPUT_CLICK)
        choose(plot, view, figure);
}

static bool take_input(const void *state, rs_view *view, const rs_input *input)
{
    const host *self = state;
    size_t run = input->kind == RS_INPUT_CLICK ? rs_scope_run_at(&self->scope, input->x, input->y) : RS_RUNS;
    if (run != RS_RUNS) {
        rs_chart_set(view, "run", run == RS_RUN_FIRST ? "first" : "second");
    } else if (!self->absent && self->run == RS_RUN_SECOND) {
        rs_view second = rs_pair_second_view(self->pair, view);
        operate(self, &second, input);
        rs_pair_take_back(self->pair, view, &second);
    } else if (!self->absent) {
        operate(self, view, input);
    }
    return true;
}

static void frame(const void *state, rs_view *view, rs_window window)
{
    rs_view_show_window(view, window);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const host *self = state;
    if (view->scene->chart->legend && !self->absent && !rs_chart_is(view, "as", "table"))
        view->scene->chart->legend(self->plot.state, view, legend);
}

rs_figures rs_chart_figures(const void *state)
{
    const host *self = state;
    return (rs_figures){self->listing.table, self->listing.order.items, self->plot.stale, self->plot.unheeded};
}

const struct rs_scene_methods rs_chart_host = {
    .state_size = sizeof(host),
    .build = build,
    .release = release,
    .pick = pick,
    .hint = hint,
    .input = take_input,
    .frame = frame,
    .legend = extend_legend,
};
