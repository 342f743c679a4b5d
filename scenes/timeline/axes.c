/* The timeline's ruler, its labels of ranks and lanes, and its playhead. */
#include <math.h>

#include "scenes/boxes.h"
#include "scenes/naming.h"
#include "scenes/ticks.h"
#include "scenes/timeline/gutter.h"

/* In points. */
enum { TICK_LENGTH = 4, TICK_SPACING = 40, LABEL_GAP = 7, LABEL_HEIGHT = 13, SPARSE_LABEL_HEIGHT = 24 };

static bool overlaps(rs_box box, float left, float right)
{
    return left < box.right && right > box.left;
}

/* Returns the tag on the ruler, which is empty if the playhead is not shown. */
static rs_box draw_playhead(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_time playhead = shot->view->playback.playhead;
    if (!shot->frame->playhead || playhead < shot->view->window.from || playhead > shot->view->window.to)
        return (rs_box){0};
    rs_box plot = layout->plot;
    float x = roundf(RS_CLAMP((float)rs_layout_x(layout, playhead), plot.left, plot.right));
    float half = rs_canvas_pixels(canvas, 0.8F);
    float ruler = rs_layout_ruler_y(layout);
    rs_canvas_group(canvas, "playhead", RS_LAYER_SCREEN, layout->area);
    rs_canvas_box(canvas, (rs_box){x - half - 1, plot.top + layout->gap, x + half + 1, plot.bottom},
                  rs_color_faded(canvas->palette->background, 0.5F));
    rs_canvas_box(canvas, (rs_box){x - half, plot.top + layout->gap, x + half, ruler}, canvas->palette->outline);
    return rs_canvas_tag(canvas, rs_label_within(playhead, layout->window).text, (rs_point){x, ruler},
                         canvas->palette->outline);
}

static rs_time_ticks choose_ticks(const rs_layout *layout, const rs_canvas *canvas)
{
    float width = layout->plot.right - layout->plot.left;
    rs_time_ticks fine = rs_time_ticks_of(layout->window, width / (TICK_SPACING * layout->scale));
    float label = rs_canvas_measure(canvas, rs_time_ticks_label(&fine, layout->window.to).text,
                                    rs_canvas_type(canvas, RS_TEXT_SMALL));
    return rs_time_ticks_of(layout->window, width / (label + TICK_SPACING * layout->scale));
}

static void draw_ruler(const rs_layout *layout, rs_canvas *canvas, rs_box taken)
{
    rs_box plot = layout->plot;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_time_ticks ticks = choose_ticks(layout, canvas);
    float y = rs_layout_ruler_y(layout);
    float thickness = rs_canvas_pixels(canvas, 1);
    float title_right = layout->area.left + rs_canvas_measure(canvas, "Time", style) + style.size / 2;
    bool titled = !overlaps(taken, layout->area.left, title_right);
    float end = rs_box_width(layout->aftermath) > 0 ? layout->aftermath.left : (float)canvas->graph.width;
    rs_canvas_group(canvas, "ruler", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    for (rs_time time = ticks.first; time <= layout->window.to; time += ticks.step) {
        float x = fminf(floorf((float)rs_layout_x(layout, time)), plot.right - thickness);
        rs_canvas_box(canvas,
                      (rs_box){x, plot.bottom, x + thickness, plot.bottom + rs_canvas_pixels(canvas, TICK_LENGTH)},
                      canvas->palette->faint_text);
        rs_label label = rs_time_ticks_label(&ticks, time);
        float half = rs_canvas_measure(canvas, label.text, style) / 2;
        if (overlaps(taken, x - half, x + half) || x - half < 0 || x + half > end)
            continue;
        titled = titled && x - half > title_right;
        rs_canvas_write(canvas, label.text, (rs_point){x, y}, 0.5F, RS_TEXT_SMALL, canvas->palette->faint_text);
    }
    if (titled)
        rs_canvas_write(canvas, "Time", (rs_point){layout->area.left, y}, 0, RS_TEXT_SMALL, canvas->palette->text);
}

static float row_middle(const rs_layout *layout, uint32_t position)
{
    rs_box row = rs_layout_row(layout, position);
    return (row.top + row.bottom) / 2;
}

/* The sign that a click expands the rank, or collapses it. */
static void draw_chevron(rs_canvas *canvas, rs_point at, bool open)
{
    float arm = 3 * canvas->scale;
    rs_point tip = {at.x + (open ? 0 : arm / 2), at.y + (open ? arm / 2 : 0)};
    rs_color color = rs_color_mix(canvas->palette->rule, canvas->palette->faint_text, open ? 1 : 0.4F);
    rs_canvas_line(canvas, tip, (rs_point){tip.x - arm, tip.y - arm}, canvas->scale * 1.2F, color);
    rs_canvas_line(canvas, tip, (rs_point){tip.x + (open ? arm : -arm), tip.y + (open ? -arm : arm)},
                   canvas->scale * 1.2F, color);
}

static void write_rank(const rs_layout *layout, const rs_shot *shot, uint32_t position, bool culprit)
{
    rs_canvas *canvas = shot->canvas;
    rs_point at = {layout->plot.left - rs_canvas_pixels(canvas, LABEL_GAP), row_middle(layout, position)};
    bool open = rs_layout_opens(layout, position);
    const char *text =
        rs_canvas_fit(canvas, rs_label_row(shot->trace->source, rs_rank_set_at(shot->trace->ranks, position)).text,
                      rs_canvas_type(canvas, RS_TEXT_STRONG),
                      rs_source_summary(shot->trace->source)->facts.by_thread
                          ? at.x - layout->labels_left - rs_canvas_pixels(canvas, LABEL_GAP)
                          : INFINITY);
    rs_color color = culprit ? canvas->palette->caused[0] : open ? canvas->palette->text : canvas->palette->faint_text;
    rs_canvas_write(canvas, text, at, 1, culprit || open ? RS_TEXT_STRONG : RS_TEXT_SMALL, color);
    /* A picture with a title is an export, which takes no clicks. */
    if ((rs_layout_roomy(layout) || position < layout->pinned) && !shot->frame->title)
        draw_chevron(canvas, (rs_point){layout->labels_left + 4 * canvas->scale, at.y}, open);
    rs_gutter_write_value(layout, shot, position);
}

static bool crowds(const rs_layout *layout, uint32_t position, uint32_t other)
{
    return fabsf(row_middle(layout, position) - row_middle(layout, other)) < LABEL_HEIGHT * layout->scale;
}

static bool near_lane(const rs_layout *layout, uint32_t position)
{
    float y = row_middle(layout, position);
    float reach = LABEL_HEIGHT * layout->scale / 2;
    return rs_layout_pitch_at(layout, position) < 2 * reach &&
           (rs_layout_lane_at(layout, y - reach) || rs_layout_lane_at(layout, y + reach));
}

static void write_ranks(const rs_layout *layout, const rs_shot *shot)
{
    uint32_t culprit = shot->blame.stands_out ? rs_rank_set_position(shot->trace->ranks, shot->blame.culprit) : RS_NONE;
    bool named = rs_layout_shows(layout, culprit);
    if (named && !near_lane(layout, culprit))
        write_rank(layout, shot, culprit, true);
    bool every = layout->pitch >= LABEL_HEIGHT * layout->scale;
    uint32_t step =
        every ? 1 : rs_rank_step(SPARSE_LABEL_HEIGHT * layout->scale / layout->pitch, shot->view->rank_count);
    uint32_t first = (layout->shown.first + step - 1) / step * step;
    uint32_t pinned_step = (uint32_t)ceilf(LABEL_HEIGHT * layout->scale / fmaxf(layout->pinned_pitch, 1));
    for (uint32_t position = 0; position < layout->pinned; position += pinned_step)
        if (!(named && crowds(layout, position, culprit)))
            write_rank(layout, shot, position, false);
    for (uint32_t position = first; rs_layout_shows(layout, position); position += step)
        if (!(named && crowds(layout, position, culprit)) && !near_lane(layout, position))
            write_rank(layout, shot, position, false);
}

static const char *lane_name(const rs_shot *shot, const rs_lane *lane)
{
    rs_arena *texts = &shot->canvas->texts;
    if (lane->depth != RS_NONE)
        return rs_arena_format(texts, lane->deeper ? "depth %u (+%u)" : "depth %u", lane->depth, lane->deeper);
    rs_location location = rs_source_location(shot->trace->source, lane->location);
    if (rs_is_main_thread(shot->trace->source, lane->location) &&
        !rs_source_summary(shot->trace->source)->facts.by_thread)
        return rs_arena_format(texts, "rank %u", location.rank);
    return location.name;
}

static void write_lanes(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_palette *palette = canvas->palette;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    style.size *= 0.92F;
    float right = layout->plot.left - rs_canvas_pixels(canvas, LABEL_GAP);
    for (size_t index = 0; index < layout->lanes.count; index++) {
        const rs_lane *lane = &layout->lanes.items[index];
        if (lane->bottom - lane->top < style.size)
            continue;
        rs_color dim = rs_color_mix(palette->faint_text, palette->background, 0.25F);
        rs_canvas_text(
            canvas, (rs_text){.text = rs_canvas_fit(canvas, lane_name(shot, lane), style, right - layout->labels_left),
                              .anchor = {right, (lane->top + lane->bottom) / 2},
                              .align = 1,
                              .style = style,
                              .color = lane->depth == RS_NONE ? palette->text : dim});
    }
}

/* In the window it drops the menu of orders. */
static void write_corner(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_point at = {layout->plot.left - rs_canvas_pixels(canvas, LABEL_GAP), rs_timeline_header_y(layout)};
    if (!shot->frame->title) {
        draw_chevron(canvas, at, true);
        at.x -= rs_canvas_pixels(canvas, LABEL_GAP);
    }
    rs_canvas_write(canvas, rs_rows_title(shot->trace->source), at, 1, RS_TEXT_SMALL, canvas->palette->text);
}

void rs_timeline_draw_axes(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    draw_ruler(layout, canvas, draw_playhead(layout, shot));
    rs_canvas_group(canvas, "ranks", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    write_corner(layout, shot);
    write_ranks(layout, shot);
    write_lanes(layout, shot);
}
