#include "scenes/space/routes.h"

#include "scenes/chain.h"

enum {
    PATH_COLUMNS = 256,
    MOST_DOTTED_LINKS = 16,
    /* The ridden place is a weighted mean of the path over this part of the window on each side. */
    SMOOTHING_PART = 24,
    SMOOTHING_STEPS = 16,
    /* A stretch along a rank is followed in steps of this part of the window. */
    STRETCH_PART = 64,
    CAUSE_STEM = 34, /* points */
};

static const rs_answer *ask_path(const rs_shot *shot)
{
    rs_query query = {.kind = RS_QUERY_PATH, .window = shot->view->window, .columns = PATH_COLUMNS};
    return rs_asker_get(shot->trace->asker, "critical path", 0, &query);
}

/* Goes through places, and draws a line between each two that the scene shows. */
typedef struct pen {
    const rs_space *space;
    const rs_shot *shot;
    float width;
    rs_color color;
    bool down;
    rs_point at;
} pen;

static uint32_t rank_of(const rs_shot *shot, const rs_span *span)
{
    return rs_source_location(shot->trace->source, span->location).rank;
}

static void move_pen(pen *self, uint32_t rank, rs_time time)
{
    const rs_space *space = self->space;
    rs_line line = {.from = self->at, .width = self->width * self->shot->canvas->scale, .color = self->color};
    bool shown = time >= space->scenery.shown.from && time <= space->scenery.shown.to &&
                 rs_space_locate(space, rank, time, &line.to);
    if (shown && self->down && space->scenery.places->trace)
        space->scenery.places->trace(space, self->shot->canvas, line);
    else if (shown)
        rs_canvas_line(self->shot->canvas, self->down ? line.from : line.to, line.to, line.width, line.color);
    self->down = shown;
    self->at = line.to;
}

/* Along one rank, in either direction of time. */
static void draw_stretch(pen *self, uint32_t rank, rs_time from, rs_time to)
{
    rs_window shown = self->space->scenery.shown;
    if (RS_MAX(from, to) < shown.from || RS_MIN(from, to) > shown.to) {
        self->down = false;
        return;
    }
    from = RS_CLAMP(from, shown.from, shown.to);
    to = RS_CLAMP(to, shown.from, shown.to);
    rs_time steps =
        self->space->scenery.timeless ? 0 : llabs(to - from) / ((shown.to - shown.from) / STRETCH_PART + 1) + 1;
    move_pen(self, rank, from);
    for (rs_time step = 1; step <= steps; step++)
        move_pen(self, rank, from + (rs_time)((rs_time_sum)(to - from) * step / steps));
}

void rs_route_draw_path(const rs_space *space, const rs_shot *shot)
{
    const rs_palette *palette = shot->canvas->palette;
    /* A glow, a rim that sets the line off from bright ground, and the line. */
    const pen pens[] = {
        {space, shot, 9, rs_color_faded(palette->path, 0.12F)},
        {space, shot, 4.4F, rs_color_mix(palette->background, palette->path, 0.3F)},
        {space, shot, 2, palette->path},
    };
    const rs_answer *path = rs_view_shows_path(shot->view) ? ask_path(shot) : NULL;
    rs_canvas_group(shot->canvas, "critical path", RS_LAYER_MARKS, space->scenery.area);
    shot->canvas->group.unveiled = true;
    for (size_t layer = shot->frame->moving; path && layer < RS_COUNT(pens); layer++) {
        pen line = pens[layer];
        for (const rs_span *leg = path->spans.items; leg < path->spans.items + path->spans.count; leg++)
            draw_stretch(&line, rank_of(shot, leg), leg->start, leg->end);
    }
}

void rs_route_place(const rs_space *space, const rs_shot *shot, rs_time time, rs_point *at)
{
    const rs_answer *path = ask_path(shot);
    if (!path || path->spans.count == 0)
        return;
    rs_window shown = space->scenery.shown;
    rs_time reach = (path->query.window.to - path->query.window.from) / SMOOTHING_PART;
    vec3s sum = {0};
    float weights = 0;
    const rs_span *leg = path->spans.items;
    for (int step = -SMOOTHING_STEPS; step <= SMOOTHING_STEPS; step++) {
        rs_time sample = time + reach / SMOOTHING_STEPS * step;
        while (leg->end <= sample && leg + 1 < path->spans.items + path->spans.count)
            leg++;
        rs_point place;
        if (!rs_space_locate(space, rank_of(shot, leg), RS_CLAMP(sample, shown.from, shown.to), &place))
            continue;
        float weight = (float)(SMOOTHING_STEPS + 1 - abs(step));
        sum = glms_vec3_muladds(rs_vector_of(place), weight, sum);
        weights += weight;
    }
    if (weights > 0)
        *at = rs_point_of(glms_vec3_divs(sum, weights));
}

static void draw_links(pen line, const rs_answer *chain)
{
    const rs_span *links = chain->spans.items;
    for (size_t index = 0; index < chain->spans.count; index++) {
        const rs_span *link = &links[index];
        bool is_cause = link->waiting == 0;
        rs_time arrival = index == 0 ? link->start : links[index - 1].end;
        draw_stretch(&line, rank_of(line.shot, link), arrival, is_cause ? link->start : link->end);
        if (line.down && chain->spans.count <= MOST_DOTTED_LINKS)
            rs_canvas_line(line.shot->canvas, line.at, line.at, (line.width + 5) * line.shot->canvas->scale,
                           line.color);
    }
}

void rs_route_draw_chain(rs_space *space, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_answer *chain = rs_chain_ask(shot);
    if (!chain)
        return;
    rs_canvas_group(canvas, "chain", RS_LAYER_MARKS, space->scenery.area);
    canvas->group.unveiled = true;
    draw_links((pen){space, shot, 5.5F, canvas->palette->background}, chain);
    draw_links((pen){space, shot, 2.5F, canvas->palette->chain}, chain);

    const rs_span *cause = &chain->spans.items[chain->spans.count - 1];
    rs_window shown = space->scenery.shown;
    rs_point at;
    if (chain->truncated ||
        !rs_space_locate(space, rank_of(shot, cause), RS_CLAMP(cause->start, shown.from, shown.to), &at))
        return;
    rs_canvas_group(canvas, "cause", RS_LAYER_SCREEN, space->scenery.area);
    rs_space_flag(space, canvas, at, CAUSE_STEM, rs_chain_cause_text(shot, cause), canvas->palette->chain);
}
