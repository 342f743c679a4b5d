/* The timeline's messages where they are too many for arrows.
 *
 * A bundle is a stroke that tapers from its senders to its receivers. It bows to the right on its way down and to the
 * left on its way up, and more for a longer way, so that the bundles of one moment do not cover each other. */
#include <math.h>

#include "scenes/timeline/timeline.h"

enum { MOST_ROWS = 16, FEWEST_SEGMENTS = 3, LOOP_SEGMENTS = 6, SMOOTH_BUNDLES = 180, FEW_BUNDLES = 48 };

/* In points. */
static const float LOWEST_ROW = 16;
static const float STEP_WIDTH_A_ROW = 12;
static const float NARROWEST_STEP = 56;
static const float THINNEST = 0.9F;
static const float THICKEST = 3.2F;
static const float SEGMENT_LENGTH = 32;
static const float BRACKET_HEIGHT = 3;
static const float CASING = 3; /* around each of a few bundles, which would be lost on amber */
static const float LOOP_RADIUS = 4.5F;

static const float BOW = 1.25F;      /* in points, times the root of the height in points */
static const float TIP_SHARE = 0.3F; /* of the width at the senders */
static const float OPACITY = 0.62F;
static const float CROWD_OPACITY = 0.3F; /* strands add up where many cross, and would hide the names of calls */

void rs_timeline_plan_bundles(const rs_layout *layout, rs_query *query)
{
    float rows = RS_CLAMP((layout->plot.bottom - layout->plot.top) / (LOWEST_ROW * layout->scale), 1, MOST_ROWS);
    rs_query aligned = *query;
    rs_query_align_rows(&aligned, (uint32_t)rows);
    query->ranks_a_row = aligned.ranks_a_row;
    float step = fmaxf(STEP_WIDTH_A_ROW * (float)query->count / (float)query->ranks_a_row, NARROWEST_STEP);
    query->columns = 1 + (uint32_t)((float)rs_layout_columns(layout) / (step * layout->scale));
}

/* Ranks that are out of sight lie on the plot's edge, and far times somewhat beyond it. */
static rs_box box_of(const rs_layout *layout, rs_bundle_end end)
{
    rs_box plot = layout->plot;
    float width = plot.right - plot.left;
    double left = rs_layout_x(layout, end.time.from);
    double right = rs_layout_x(layout, end.time.to);
    float top = rs_layout_row(layout, end.first).top;
    float bottom = rs_layout_row(layout, end.first + end.count - 1).bottom;
    return (rs_box){(float)RS_CLAMP(left, plot.left - width, plot.right + width), RS_CLAMP(top, plot.top, plot.bottom),
                    (float)RS_CLAMP(right, plot.left - width, plot.right + width),
                    RS_CLAMP(bottom, plot.top, plot.bottom)};
}

static rs_point point_of(const rs_layout *layout, rs_bundle_end end)
{
    end.time = (rs_window){end.example, end.example};
    rs_box box = box_of(layout, end);
    return (rs_point){box.left, (box.top + box.bottom) / 2};
}

/* Without a GPU a frame affords few pieces, so many strands cannot all be smooth. */
static rs_strand strand_of(const rs_layout *layout, const rs_bundle *bundle, bool smooth)
{
    rs_point from = point_of(layout, bundle->senders);
    rs_point to = point_of(layout, bundle->receivers);
    bool loop = bundle->senders.first == bundle->receivers.first;
    float height = fabsf(to.y - from.y) / layout->scale;
    float bow = copysignf(BOW * sqrtf(height) * layout->scale, to.y - from.y);
    rs_strand strand = {.bundle = *bundle, .segments = LOOP_SEGMENTS};
    if (smooth)
        strand.segments = RS_STRAND_SEGMENTS;
    else if (!loop)
        strand.segments = (size_t)fminf(FEWEST_SEGMENTS + height / SEGMENT_LENGTH, RS_STRAND_SEGMENTS);
    for (size_t index = 0; index <= strand.segments; index++) {
        float share = (float)index / (float)strand.segments;
        float radius = LOOP_RADIUS * layout->scale;
        float angle = 2 * (float)M_PI * share;
        strand.points[index] = loop ? (rs_point){from.x + radius * sinf(angle), from.y - radius * cosf(angle)}
                                    : (rs_point){from.x + (to.x - from.x) * share + 4 * bow * share * (1 - share),
                                                 from.y + (to.y - from.y) * share};
    }
    return strand;
}

/* Each piece begins half its width late, so that its round end does not darken the piece before. */
static void draw_strand(rs_canvas *canvas, const rs_strand *strand, float width, rs_color color)
{
    for (size_t index = 0; index < strand->segments; index++) {
        rs_point from = strand->points[index];
        rs_point to = strand->points[index + 1];
        float tapered = width * (1 - (1 - TIP_SHARE) * ((float)index + 0.5F) / (float)strand->segments);
        float late = index == 0 ? 0 : fminf(0.6F * tapered / fmaxf(hypotf(to.x - from.x, to.y - from.y), 1), 1);
        from = (rs_point){from.x + (to.x - from.x) * late, from.y + (to.y - from.y) * late};
        rs_canvas_line(canvas, from, to, fmaxf(tapered, 1), rs_color_faded(color, fminf(tapered, 1)));
    }
}

/* An empty message still counts. */
static double volume_of(const rs_bundle *bundle)
{
    return fmax(bundle->bytes, bundle->messages);
}

/* Over the plot, a bracket for each step shows the time that its bundles sum up. */
static void draw_brackets(const rs_layout *layout, rs_canvas *canvas, const rs_answer *answer)
{
    rs_box plot = layout->plot;
    float line = rs_canvas_pixels(canvas, 1);
    float bottom = plot.top + layout->gap - line;
    float top = bottom - rs_canvas_pixels(canvas, BRACKET_HEIGHT);
    rs_color color = rs_color_faded(canvas->palette->message, OPACITY);
    rs_canvas_group(canvas, "bundle brackets", RS_LAYER_SCREEN, (rs_box){plot.left, top, plot.right, bottom});
    const rs_bundle *bundles = answer->bundles.items;
    for (size_t first = 0, end = 0; first < answer->bundles.count; first = end) {
        rs_bundle_end all = bundles[first].senders;
        for (; end < answer->bundles.count && bundles[end].step.from == bundles[first].step.from; end++)
            all.time = rs_window_hull(all.time, bundles[end].senders.time);
        all.time.from = RS_MAX(all.time.from, bundles[first].step.from);
        rs_box box = box_of(layout, all);
        float left = roundf(box.left) + line;
        float right = fmaxf(roundf(box.right) - line, left + line);
        rs_canvas_outline(canvas, (rs_box){left, top, right, bottom + line}, line, color);
    }
}

void rs_timeline_draw_bundles(rs_timeline *timeline, rs_canvas *canvas, const rs_answer *answer)
{
    double largest = 1;
    for (size_t index = 0; index < answer->bundles.count; index++)
        largest = fmax(largest, volume_of(&answer->bundles.items[index]));
    /* A power of two, which panning seldom changes. */
    largest = exp2(ceil(log2(largest)));
    bool few = answer->bundles.count <= FEW_BUNDLES;
    bool crowd = answer->bundles.count > SMOOTH_BUNDLES;
    draw_brackets(&timeline->layout, canvas, answer);
    rs_canvas_group(canvas, "bundles", RS_LAYER_SCREEN, timeline->layout.plot);
    for (size_t index = 0; index < answer->bundles.count; index++) {
        rs_strand strand = strand_of(&timeline->layout, &answer->bundles.items[index], !crowd);
        strand.estimated = answer->estimated;
        RS_ARRAY_PUSH(timeline->strands, strand);
        float share = (float)sqrt(volume_of(&strand.bundle) / largest);
        float width = (THINNEST + (THICKEST - THINNEST) * share) * canvas->scale;
        if (few)
            draw_strand(canvas, &strand, width + CASING * canvas->scale,
                        rs_color_faded(canvas->palette->background, OPACITY));
        draw_strand(canvas, &strand, width,
                    rs_color_faded(canvas->palette->message, few     ? 1
                                                             : crowd ? CROWD_OPACITY
                                                                     : OPACITY));
    }
}

void rs_timeline_mark_bundle(const rs_layout *layout, rs_canvas *canvas, const rs_bundle *bundle, float width,
                             rs_color color)
{
    rs_strand strand = strand_of(layout, bundle, true);
    for (size_t index = 0; index < strand.segments; index++)
        rs_canvas_line(canvas, strand.points[index], strand.points[index + 1], width + canvas->scale,
                       canvas->palette->outline);
    rs_canvas_outline(canvas, box_of(layout, bundle->senders), width, color);
    rs_canvas_outline(canvas, box_of(layout, bundle->receivers), width, color);
}
