/* Where recording was off: hatched between two edges, and so in sight however short it is. */
#include <math.h>

#include "scenes/boxes.h"
#include "scenes/timeline/timeline.h"

enum { MOST_ROWS = 128, GAP_LIMIT = 2048, MOST_STROKES = 2000 };

/* In points. */
static const float STROKE_SPACING = 9;
static const float NARROWEST_GAP = 3;

static const float STROKE_OPACITY = 0.5F;

/* The strokes lie on one lattice, so those of neighbouring boxes join. Returns their number. */
static size_t hatch(rs_canvas *canvas, rs_box box)
{
    float spacing = rs_canvas_pixels(canvas, STROKE_SPACING);
    rs_color color = rs_color_faded(canvas->palette->background, STROKE_OPACITY);
    float first = ceilf((box.left + box.top) / spacing) * spacing;
    size_t count = (size_t)fmaxf(ceilf((box.right + box.bottom - first) / spacing), 0);
    for (size_t index = 0; index < count; index++) {
        float sum = first + (float)index * spacing;
        float left = fmaxf(box.left, sum - box.bottom);
        float right = fminf(box.right, sum - box.top);
        rs_canvas_line(canvas, (rs_point){left, sum - left}, (rs_point){right, sum - right}, canvas->scale, color);
    }
    return count;
}

static void draw_gap(rs_canvas *canvas, rs_box box, size_t *strokes)
{
    const rs_palette *palette = canvas->palette;
    float edge = rs_canvas_pixels(canvas, 1);
    float lacking = rs_canvas_pixels(canvas, NARROWEST_GAP) - rs_box_width(box);
    if (lacking > 0) {
        box.left -= floorf(lacking / 2);
        box.right += ceilf(lacking / 2);
        rs_canvas_box(canvas, box, palette->states[RS_STATE_UNRECORDED]);
    } else if (*strokes < MOST_STROKES) {
        *strokes += hatch(canvas, box);
    }
    rs_canvas_box(canvas, rs_box_cut_left(&box, edge), palette->faint_text);
    rs_canvas_box(canvas, rs_box_cut_right(&box, edge), palette->faint_text);
}

/* False if it is out of sight. */
static bool box_of(const rs_timeline *timeline, const rs_query *query, const rs_span *gap, rs_box *box)
{
    const rs_layout *layout = &timeline->layout;
    uint32_t rank = rs_source_location(timeline->trace.source, gap->location).rank;
    uint32_t first = rs_rank_set_position(timeline->trace.ranks, rank);
    rs_box reach = rs_box_inset(layout->plot, -NARROWEST_GAP * layout->scale, 0);
    *box = (rs_box){(float)RS_CLAMP(round(rs_layout_x(layout, gap->start)), reach.left, reach.right),
                    fmaxf(rs_layout_row(layout, first).top, reach.top),
                    (float)RS_CLAMP(round(rs_layout_x(layout, gap->end)), reach.left, reach.right),
                    fminf(rs_layout_row(layout, first + query->ranks_a_row - 1).bottom, reach.bottom)};
    return rs_boxes_meet(*box, layout->plot) && box->top < box->bottom;
}

static void draw_gaps_of(const rs_timeline *timeline, const rs_shot *shot, const char *name, rs_positions rows)
{
    const rs_layout *layout = &timeline->layout;
    rs_query query = {.kind = RS_QUERY_GAPS,
                      .window = layout->window,
                      .ranks = shot->trace->ranks,
                      .first = rows.first,
                      .count = rows.count,
                      .columns = rs_layout_columns(layout),
                      .limit = GAP_LIMIT};
    rs_query_align_rows(&query, MOST_ROWS);
    const rs_answer *answer = rs_asker_get(shot->trace->asker, name, 0, &query);
    rs_canvas_group(shot->canvas, "recording gaps", RS_LAYER_SCREEN, layout->plot);
    size_t strokes = 0;
    for (size_t index = 0; answer && index < answer->spans.count; index++) {
        rs_box box;
        if (box_of(timeline, &answer->query, &answer->spans.items[index], &box))
            draw_gap(shot->canvas, box, &strokes);
    }
}

static bool has_gaps(const rs_timeline *timeline)
{
    return timeline->trace.source && rs_source_summary(timeline->trace.source)->problems[RS_PROBLEM_RECORDING_GAPS] > 0;
}

void rs_timeline_draw_gaps(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    if (!has_gaps(timeline) || shot->view->hidden & 1U << RS_STATE_UNRECORDED)
        return;
    draw_gaps_of(timeline, shot, "timeline gaps", layout->shown);
    if (layout->pinned > 0)
        draw_gaps_of(timeline, shot, "timeline pinned gaps", (rs_positions){0, layout->pinned});
}
