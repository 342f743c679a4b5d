/* The timeline's bars for calls that never returned: faint up to the trace's end, and solid in the aftermath. */
#include <math.h>
#include <string.h>

#include "scenes/boxes.h"
#include "scenes/timeline/timeline.h"

/* In points. */
enum { NAME_INSET = 7, LINE_HEIGHT = 14 };

static const float BAR_OPACITY = 0.38F;

static rs_color color_of(const rs_shot *shot)
{
    return rs_palette_state(shot->canvas->palette, shot->view->hidden, RS_STATE_WAITING, 0);
}

static void draw_hang(rs_timeline *timeline, const rs_shot *shot, const rs_hang *hang, rs_box row)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    rs_hang_bar bar = {row, {layout->aftermath.left, row.top, layout->aftermath.right, row.bottom}, *hang};
    bar.box.left = (float)RS_CLAMP(round(rs_layout_x(layout, hang->time.from)), layout->plot.left, layout->plot.right);
    bar.box.right = (float)RS_CLAMP(round(rs_layout_x(layout, hang->time.to)), layout->plot.left, layout->plot.right);
    rs_color color = color_of(shot);
    if (bar.box.right > bar.box.left)
        rs_canvas_box(canvas, bar.box, rs_color_faded(color, BAR_OPACITY));
    rs_canvas_box(canvas, bar.after, color);
    RS_ARRAY_PUSH(timeline->hangs, bar);
}

static void draw_rows(rs_timeline *timeline, const rs_shot *shot, const rs_answer *answer, rs_positions rows)
{
    const rs_layout *layout = &timeline->layout;
    uint32_t ranks_a_bar = (uint32_t)ceilf(1 / rs_layout_pitch_at(layout, rows.first));
    uint32_t end = rows.first + rows.count;
    for (uint32_t first = rows.first; first < end; first += ranks_a_bar) {
        uint32_t last = RS_MIN(first + ranks_a_bar, end) - 1;
        rs_box row = rs_layout_row(layout, first);
        row.bottom = rs_layout_row(layout, last).bottom;
        rs_hang hang;
        if (rs_hangs_find_among(shot->trace, answer, (rs_positions){first, last + 1 - first}, &hang))
            draw_hang(timeline, shot, &hang, row);
    }
}

/* The call, and whom it waits for if the box is that of one rank and has room. */
static void write_name(const rs_shot *shot, const rs_hang *hang, rs_box box, bool single)
{
    rs_canvas *canvas = shot->canvas;
    float line = rs_canvas_pixels(canvas, LINE_HEIGHT);
    float inset = rs_canvas_pixels(canvas, NAME_INSET);
    float room = rs_box_width(box) - 2 * inset;
    rs_color ink = rs_color_ink(color_of(shot));
    rs_font_style small = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_point at = {box.left + inset, roundf((box.top + box.bottom) / 2)};
    size_t peers = single ? hang->waits_for->count : 0;
    rs_rank_label ranks = rs_label_ranks(hang->waits_for);
    if (peers > 0 && box.bottom - box.top >= 2.3F * line) {
        const char *whom = rs_arena_format(&canvas->texts, "waits for rank%s %s", peers > 1 ? "s" : "", ranks.text);
        rs_canvas_write(canvas, rs_canvas_fit(canvas, hang->function, rs_canvas_type(canvas, RS_TEXT_STRONG), room),
                        (rs_point){at.x, at.y - roundf(line * 0.55F)}, 0, RS_TEXT_STRONG, ink);
        rs_canvas_write(canvas, rs_canvas_fit(canvas, whom, small, room), (rs_point){at.x, at.y + roundf(line * 0.55F)},
                        0, RS_TEXT_SMALL, ink);
    } else if (box.bottom - box.top >= 0.8F * line) {
        const char *name =
            peers > 0 ? rs_arena_format(&canvas->texts, "%s, for %s", hang->function, ranks.text) : hang->function;
        rs_canvas_write(canvas, rs_canvas_fit(canvas, name, small, room), at, 0, RS_TEXT_SMALL, ink);
    }
}

/* Rows that are too thin for a name each share one, as far as they are in the same call. */
static void write_names(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_hang_bar *end = timeline->hangs.items + timeline->hangs.count;
    for (const rs_hang_bar *first = timeline->hangs.items, *next; first < end; first = next) {
        rs_box box = first->after;
        for (next = first + 1; next < end && !rs_layout_roomy(&timeline->layout) &&
                               next->after.top <= box.bottom + timeline->layout.gap &&
                               strcmp(next->hang.function, first->hang.function) == 0;
             next++)
            box.bottom = next->after.bottom;
        if (next > first + 1)
            rs_canvas_box(shot->canvas, box, color_of(shot));
        write_name(shot, &first->hang, box, next == first + 1);
    }
}

static void write_heading(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_summary *summary = rs_source_summary(shot->trace->source);
    rs_font_style small = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_box box = layout->aftermath;
    rs_canvas_write(canvas, rs_canvas_fit(canvas, "Unfinished calls", small, rs_box_width(box)),
                    (rs_point){(box.left + box.right) / 2, rs_timeline_header_y(layout)}, 0.5F, RS_TEXT_SMALL,
                    canvas->palette->text);
    const char *length = summary->facts.stopped > summary->duration
                             ? rs_arena_format(&canvas->texts, "+%s, not to scale",
                                               rs_label_time(summary->facts.stopped - summary->duration).text)
                             : "after the last event";
    rs_canvas_write(canvas, rs_canvas_fit(canvas, length, small, rs_box_width(box)),
                    (rs_point){(box.left + box.right) / 2, rs_layout_ruler_y(layout)}, 0.5F, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
}

void rs_timeline_draw_hangs(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    const rs_answer *answer = rs_hangs_ask(shot->trace);
    timeline->hangs.count = 0;
    if (!answer || rs_box_width(layout->aftermath) <= 0)
        return;
    rs_canvas_group(shot->canvas, "hangs", RS_LAYER_SCREEN, layout->area);
    draw_rows(timeline, shot, answer, (rs_positions){0, layout->pinned});
    draw_rows(timeline, shot, answer, layout->shown);
    write_heading(layout, shot);
    if (!shot->view->discreet)
        write_names(timeline, shot);
}
