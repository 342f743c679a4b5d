/* The timeline's bars: the exact mix in each pixel, and on top of that the spans that are wide enough to name. */
#include <math.h>
#include <string.h>

#include "scenes/boxes.h"
#include "scenes/naming.h"
#include "scenes/sifting.h"
#include "scenes/timeline/grids.h"
#include "scenes/timeline/timeline.h"

enum { SPAN_LIMIT = 4096 };

/* In points. */
enum { NARROWEST_SPAN = 10, NAME_INSET = 4, LOWEST_NAMED_BAR = 11 };

static const float SEAM_OPACITY = 0.7F;

static void draw_name(const rs_shot *shot, rs_span_look look, rs_box box, rs_color ground)
{
    rs_canvas *canvas = shot->canvas;
    if (box.bottom - box.top < LOWEST_NAMED_BAR * canvas->scale || shot->view->hidden & 1U << look.state)
        return;
    float inset = rs_canvas_pixels(canvas, NAME_INSET);
    const char *name =
        rs_canvas_fit(canvas, look.name, rs_canvas_type(canvas, RS_TEXT_SMALL), box.right - box.left - 2 * inset);
    rs_canvas_write(canvas, name, (rs_point){box.left + inset, (box.top + box.bottom) / 2}, 0, RS_TEXT_SMALL,
                    rs_color_faded(rs_color_ink(ground), 0.9F));
}

static float name_end(const rs_canvas *canvas, const char *name, rs_box box)
{
    float width = rs_canvas_measure(canvas, name, rs_canvas_type(canvas, RS_TEXT_SMALL));
    return fminf(box.left + rs_canvas_pixels(canvas, NAME_INSET) + width, box.right - 1);
}

static double visible_width(const rs_layout *layout, const rs_span *span)
{
    return fmin(rs_layout_x(layout, span->end), layout->plot.right) -
           fmax(rs_layout_x(layout, span->start), layout->plot.left);
}

static bool are_parts_of_one(const rs_span *one, const rs_span *other)
{
    return one->depth == RS_NONE && other->depth == RS_NONE && one->location == other->location &&
           one->since == other->since;
}

/* The waiting and the working parts of a call share one name, which stands in the widest. */
static bool bears_name(const rs_layout *layout, const rs_answer *answer, const rs_span *span)
{
    const rs_span *all = answer->spans.items;
    double width = visible_width(layout, span);
    for (const rs_span *part = span; part > all && are_parts_of_one(part - 1, span); part--)
        if (visible_width(layout, part - 1) >= width)
            return false;
    for (const rs_span *part = span + 1; part < all + answer->spans.count && are_parts_of_one(part, span); part++)
        if (visible_width(layout, part) > width)
            return false;
    return true;
}

/* Only a change of colour can stand for a seam, and then not within MPI, where one call can have two. What lies
 * between two calls is often too short to show. */
static bool needs_seam(const rs_timeline *timeline, const rs_answer *answer, const rs_span *span)
{
    const rs_span *before = span > answer->spans.items && span[-1].location == span->location ? span - 1 : NULL;
    if (span->depth != RS_NONE)
        return true;
    if (span->since < span->start)
        return false;
    if (!before || rs_layout_x(&timeline->layout, span->start) - rs_layout_x(&timeline->layout, before->end) >= 1)
        return true;
    const rs_source *source = timeline->trace.source;
    return rs_state_of(rs_source_region(source, before->region).activity) ==
           rs_state_of(rs_source_region(source, span->region).activity);
}

static rs_color color_of(rs_timeline *timeline, const rs_shot *shot, const rs_span *span, rs_span_look look)
{
    unsigned hidden = rs_view_hidden_in(shot->view, span);
    rs_known_paint *dye = &timeline->paints[span->region % RS_KNOWN_PAINTS];
    if (!dye->known || dye->region != span->region)
        *dye = (rs_known_paint){
            true, span->region,
            rs_dyes_paint(&timeline->layout.dyes, rs_source_region(shot->trace->source, span->region))};
    if (dye->paint && look.state != RS_STATE_WAITING && !(hidden & 1U << look.state))
        return rs_paint_color(dye->paint, shot->view->theme);
    return rs_palette_state(shot->canvas->palette, hidden, look.state, look.tone);
}

/* Fills only the pixels that lie wholly within the span, so its ends keep their mix with what is beside them. */
static void draw_span(rs_timeline *timeline, const rs_shot *shot, const rs_answer *answer, const rs_span *span,
                      rs_box bar)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    rs_timeline_add_edge(timeline, span->start, bar);
    rs_timeline_add_edge(timeline, span->end, bar);
    double start = ceil(rs_layout_x(layout, span->start));
    rs_box box = {(float)fmax(start, bar.left), bar.top, (float)fmin(floor(rs_layout_x(layout, span->end)), bar.right),
                  bar.bottom};
    if (box.left >= box.right)
        return;
    rs_span_look look = rs_span_look_of(shot->trace->source, span);
    rs_color color = color_of(timeline, shot, span, look);
    /* A visit that waits has two colours, which the grid below has right. Dark ink reads on both. */
    bool plain = span->depth == RS_NONE || span->waiting == 0;
    if (plain)
        rs_canvas_block(canvas, box, color);
    else if (rs_layout_x(layout, span->start + span->waiting) > name_end(canvas, look.name, box))
        color = rs_palette_state(canvas->palette, rs_view_hidden_in(shot->view, span), RS_STATE_WAITING, 0);
    if (start > bar.left && needs_seam(timeline, answer, span))
        rs_canvas_block(canvas, (rs_box){box.left, box.top, box.left + rs_canvas_pixels(canvas, 1), box.bottom},
                        rs_color_faded(canvas->palette->background, SEAM_OPACITY));
    if (!span->muted && bears_name(layout, answer, span))
        draw_name(shot, look, box, color);
}

static rs_query span_query(const rs_layout *layout, rs_query_kind kind)
{
    double a_pixel = (double)(layout->window.to - layout->window.from) / rs_layout_columns(layout);
    rs_time shortest = (rs_time)ceil(a_pixel * NARROWEST_SPAN * layout->scale);
    return (rs_query){.kind = kind, .window = layout->window, .shortest = shortest, .limit = SPAN_LIMIT};
}

static void draw_row_spans(rs_timeline *timeline, const rs_shot *shot, const char *name, rs_positions rows)
{
    const rs_layout *layout = &timeline->layout;
    const rs_stage_parameters *trace = shot->trace;
    rs_query query = span_query(layout, RS_QUERY_STATES);
    query.ranks = trace->ranks;
    query.first = rows.first;
    query.count = rows.count;
    const rs_answer *answer = rs_shot_ask(shot, name, 0, &query);
    if (!answer || answer->truncated)
        return;
    rs_canvas_group(shot->canvas, "spans", RS_LAYER_SCREEN, layout->plot);
    for (size_t index = 0; index < answer->spans.count; index++) {
        const rs_span *span = &answer->spans.items[index];
        uint32_t position = rs_rank_set_position(trace->ranks, rs_source_location(trace->source, span->location).rank);
        if (rs_layout_shows(layout, position))
            draw_span(timeline, shot, answer, span, rs_layout_row(layout, position));
    }
}

/* The lanes of one location, which follow one another. */
typedef struct thread_lanes {
    const rs_lane *first;
    const rs_lane *last;
} thread_lanes;

static void draw_lane_spans(rs_timeline *timeline, const rs_shot *shot, thread_lanes lanes)
{
    const rs_layout *layout = &timeline->layout;
    rs_query query = span_query(layout, RS_QUERY_CALLS);
    query.location = lanes.first->location;
    query.rows = rs_grids_lane_row(lanes.last->depth) + 1;
    const rs_answer *answer = rs_shot_ask(shot, "timeline calls", query.location, &query);
    if (!answer || answer->truncated)
        return;
    rs_canvas_group(shot->canvas, "spans", RS_LAYER_SCREEN, layout->plot);
    uint32_t first_row = rs_grids_lane_row(lanes.first->depth);
    for (size_t index = 0; index < answer->spans.count; index++) {
        const rs_span *span = &answer->spans.items[index];
        uint32_t row = rs_grids_lane_row(span->depth);
        if (row >= first_row && row < query.rows)
            draw_span(timeline, shot, answer, span, rs_layout_lane(layout, lanes.first + (row - first_row)));
    }
}

static void draw_lanes(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    const rs_lane *lanes = layout->lanes.items;
    for (size_t first = 0, end = 0; first < layout->lanes.count; first = end) {
        while (end < layout->lanes.count && lanes[end].location == lanes[first].location)
            end++;
        thread_lanes own = {&lanes[first], &lanes[end - 1]};
        rs_grids_draw_lanes(layout, shot, own.first, own.last);
        if (lanes[first].bottom - lanes[first].top >= LOWEST_NAMED_BAR * layout->scale)
            draw_lane_spans(timeline, shot, own);
    }
}

static void part_rows(const rs_layout *layout, rs_canvas *canvas)
{
    rs_color color = canvas->palette->background;
    /* A viewer of figures lets the grid shine through where its edge and that of a cover coincide. */
    rs_box reach = rs_box_inset(layout->plot, -2 * layout->scale, -2 * layout->scale);
    rs_canvas_group(canvas, "gaps", RS_LAYER_BACKING, reach);
    for (uint32_t position = layout->shown.first; layout->gap > 0 && rs_layout_shows(layout, position); position++) {
        rs_box row = rs_layout_row(layout, position);
        float top = row.top - layout->gap;
        rs_canvas_block(canvas, (rs_box){reach.left, top <= layout->plot.top ? reach.top : top, reach.right, row.top},
                        color);
    }
    for (size_t index = 0; index < layout->lanes.count; index++) {
        rs_box lane = rs_layout_lane(layout, &layout->lanes.items[index]);
        rs_canvas_block(canvas, (rs_box){lane.left, lane.top - 1, lane.right, lane.top}, color);
    }
}

void rs_timeline_draw_states(rs_timeline *timeline, const rs_shot *shot)
{
    memset(timeline->paints, 0, sizeof timeline->paints);
    rs_grids_draw_ranks(&timeline->layout, shot);
    rs_timeline_draw_gaps(timeline, shot);
    /* Rows that are too low for names may still be high enough for seams. */
    if (timeline->layout.gap > 0)
        draw_row_spans(timeline, shot, "timeline states", timeline->layout.shown);
    if (timeline->layout.pinned > 0)
        draw_row_spans(timeline, shot, "timeline pinned states", (rs_positions){0, timeline->layout.pinned});
    draw_lanes(timeline, shot);
    part_rows(&timeline->layout, shot->canvas);
}
