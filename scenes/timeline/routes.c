/* The timeline's lines from rank to rank: the critical path, and the chain from a selected wait to its cause. */
#include <math.h>

#include "scenes/boxes.h"
#include "scenes/chain.h"
#include "scenes/timeline/timeline.h"

enum { MOST_DOTTED_LINKS = 16 };

/* In points. */
static const float COLUMN_WIDTH = 4;
static const float ROUTE_WIDTH = 2.2F;
static const float RIM_WIDTH = 1.1F;
static const float DOT_WIDTH = 7;
static const float BAR_INSET = 4; /* a route runs along the foot of a bar, clear of its name */
static const float TAG_DISTANCE = 13;

/* Goes through places, and draws a line between each two that are on chosen ranks. */
typedef struct pen {
    const rs_timeline *timeline;
    rs_canvas *canvas;
    float rim; /* pixels that it is wider than the route */
    rs_color color;
    bool down;
    rs_point at;
} pen;

/* What is out of sight lies a little beyond the plot's edge. */
static void move_pen(pen *self, uint32_t location, rs_time time)
{
    const rs_layout *layout = &self->timeline->layout;
    rs_box bar;
    if (!rs_timeline_bar(self->timeline, location, &bar)) {
        self->down = false;
        return;
    }
    rs_box reach = rs_box_inset(layout->plot, -DOT_WIDTH * layout->scale, -DOT_WIDTH * layout->scale);
    float y = fmaxf(bar.bottom - BAR_INSET * layout->scale, rs_box_middle(bar).y);
    rs_point to = {(float)RS_CLAMP(rs_layout_x(layout, time), reach.left, reach.right),
                   RS_CLAMP(y, reach.top, reach.bottom)};
    if (self->down)
        rs_canvas_line(self->canvas, self->at, to, ROUTE_WIDTH * layout->scale + self->rim, self->color);
    self->down = true;
    self->at = to;
}

static void trace_path(pen line, const rs_answer *path)
{
    for (size_t index = 0; index < path->spans.count; index++) {
        const rs_span *leg = &path->spans.items[index];
        move_pen(&line, leg->location, leg->start);
        move_pen(&line, leg->location, leg->end);
    }
}

/* Along the first wait to its end, and from there back in time to the start of the cause. */
static void trace_chain(pen line, const rs_answer *chain)
{
    const rs_span *links = chain->spans.items;
    for (size_t index = 0; index < chain->spans.count; index++) {
        const rs_span *link = &links[index];
        move_pen(&line, link->location, index == 0 ? link->start : links[index - 1].end);
        move_pen(&line, link->location, link->waiting == 0 ? link->start : link->end);
        if (line.down && chain->spans.count <= MOST_DOTTED_LINKS)
            rs_canvas_line(line.canvas, line.at, line.at, DOT_WIDTH * line.canvas->scale + line.rim, line.color);
    }
}

static void draw_route(const rs_timeline *timeline, rs_canvas *canvas, const rs_answer *route, rs_color color)
{
    void (*trace)(pen, const rs_answer *) = route->query.kind == RS_QUERY_PATH ? trace_path : trace_chain;
    trace((pen){timeline, canvas, 2 * RIM_WIDTH * canvas->scale, canvas->palette->background}, route);
    trace((pen){timeline, canvas, 0, color}, route);
}

void rs_timeline_draw_path(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    if (!rs_view_shows_path(shot->view))
        return;
    uint32_t columns = rs_layout_columns(layout) / (uint32_t)rs_canvas_pixels(shot->canvas, COLUMN_WIDTH);
    rs_query query = {.kind = RS_QUERY_PATH, .window = shot->view->window, .columns = RS_MAX(columns, 1)};
    const rs_answer *path = rs_asker_get(shot->trace->asker, "timeline path", 0, &query);
    rs_canvas_group(shot->canvas, "critical path", RS_LAYER_SCREEN, layout->plot);
    if (path)
        draw_route(timeline, shot->canvas, path, shot->canvas->palette->path);
}

/* Below the cause, or above it at the foot of the plot. One that is out of sight is named at the nearest edge. */
static void name_cause(const rs_timeline *timeline, const rs_shot *shot, const rs_span *cause)
{
    const rs_layout *layout = &timeline->layout;
    rs_box plot = layout->plot;
    rs_box bar;
    if (!rs_timeline_bar(timeline, cause->location, &bar))
        bar = (rs_box){.top = plot.top, .bottom = plot.top};
    float distance = TAG_DISTANCE * layout->scale;
    double from = RS_CLAMP(rs_layout_x(layout, cause->start), plot.left, plot.right);
    double to = RS_CLAMP(rs_layout_x(layout, cause->end), plot.left, plot.right);
    rs_point at = {(float)(from + to) / 2,
                   bar.bottom + 2 * distance <= plot.bottom ? bar.bottom + distance : bar.top - distance};
    rs_canvas_group(shot->canvas, "cause", RS_LAYER_SCREEN, plot);
    rs_canvas_tag(shot->canvas, rs_chain_cause_text(shot, cause), at, shot->canvas->palette->chain);
}

void rs_timeline_draw_chain(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_answer *chain = rs_chain_ask(shot);
    if (!chain)
        return;
    const rs_span *first = chain->spans.items;
    const rs_span *cause = first + chain->spans.count - 1;
    if (first->end < timeline->layout.window.from || RS_MIN(cause->start, first->start) > timeline->layout.window.to)
        return;
    rs_canvas_group(shot->canvas, "chain", RS_LAYER_SCREEN, timeline->layout.plot);
    draw_route(timeline, shot->canvas, chain, shot->canvas->palette->chain);
    if (!chain->truncated)
        name_cause(timeline, shot, cause);
}
