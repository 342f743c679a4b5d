/* The timeline's bars for calls that never returned: faint up to the trace's end, and named in the aftermath. */
#include <math.h>
#include <string.h>

#include "scenes/boxes.h"
#include "scenes/timeline/timeline.h"

/* In points. */
enum { NAME_INSET = 7, LINE_HEIGHT = 14 };

enum { MOST_RAISED_NAMES = 6 };

static const float BAR_OPACITY = 0.38F;

static rs_color color_of(const rs_shot *shot, const rs_hang *hang)
{
    return rs_palette_state(shot->canvas->palette, shot->view->hidden,
                            hang->outside ? RS_STATE_COMPUTING : RS_STATE_WAITING, 0);
}

/* In the aftermath only those at fault are bright, unless that would give a lesson's answer away. */
static rs_color later_color_of(const rs_shot *shot, const rs_hang *hang)
{
    const rs_palette *palette = shot->canvas->palette;
    if (shot->view->discreet)
        return color_of(shot, hang);
    return hang->at_fault ? palette->caused[1] : rs_color_mix(palette->background, color_of(shot, hang), BAR_OPACITY);
}

static void draw_hang(rs_timeline *timeline, const rs_shot *shot, const rs_hang *hang, rs_box row)
{
    const rs_layout *layout = &timeline->layout;
    rs_hang_bar bar = {row, {layout->aftermath.left, row.top, layout->aftermath.right, row.bottom}, *hang};
    bar.box.left = (float)RS_CLAMP(round(rs_layout_x(layout, hang->time.from)), layout->plot.left, layout->plot.right);
    if (rs_box_width(bar.box) > 0)
        rs_canvas_box(shot->canvas, bar.box, rs_color_faded(color_of(shot, hang), BAR_OPACITY));
    if (rs_box_width(bar.after) > 0)
        rs_canvas_box(shot->canvas, bar.after, later_color_of(shot, hang));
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

/* What follows the name of the call; null if there is nothing to add. */
static const char *state_plight(rs_canvas *canvas, const rs_hang *hang, bool briefly)
{
    size_t peers = hang->waits_for->count;
    if (hang->outside || peers == 0)
        return hang->outside ? "outside MPI" : NULL;
    return rs_arena_format(&canvas->texts, "%s %s",
                           briefly     ? "awaits"
                           : peers > 1 ? "waits for ranks"
                                       : "waits for rank",
                           rs_label_ranks(hang->waits_for).text);
}

static void write_name(const rs_shot *shot, const rs_hang *hang, rs_box box, bool single)
{
    rs_canvas *canvas = shot->canvas;
    float line = rs_canvas_pixels(canvas, LINE_HEIGHT);
    float inset = rs_canvas_pixels(canvas, NAME_INSET);
    float room = rs_box_width(box) - 2 * inset;
    rs_color ink = rs_color_ink(later_color_of(shot, hang));
    rs_font_style small = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_point at = {box.left + inset, roundf((box.top + box.bottom) / 2)};
    bool two_lines = box.bottom - box.top >= 2.3F * line;
    const char *plight = single || hang->outside ? state_plight(canvas, hang, !two_lines) : NULL;
    if (plight && two_lines) {
        rs_canvas_write(canvas, rs_canvas_fit(canvas, hang->function, rs_canvas_type(canvas, RS_TEXT_STRONG), room),
                        (rs_point){at.x, at.y - roundf(line * 0.55F)}, 0, RS_TEXT_STRONG, ink);
        rs_canvas_write(canvas, rs_canvas_fit(canvas, plight, small, room),
                        (rs_point){at.x, at.y + roundf(line * 0.55F)}, 0, RS_TEXT_SMALL, ink);
    } else if (box.bottom - box.top >= 0.8F * line) {
        const char *name =
            plight ? rs_arena_format(&canvas->texts, "%s%s %s", hang->function, hang->outside ? "," : "", plight)
                   : hang->function;
        rs_canvas_write(canvas, rs_canvas_fit(canvas, name, small, room), at, 0, RS_TEXT_SMALL, ink);
    }
}

/* Rows that are too thin for a name each share one, as far as they hang alike. Returns the bar after them. */
static rs_hang_bar *gather_run(rs_timeline *timeline, rs_hang_bar *first, rs_box *box)
{
    const rs_layout *layout = &timeline->layout;
    rs_hang_bar *next = first + 1;
    *box = first->after;
    for (; next < timeline->hangs.items + timeline->hangs.count && !rs_layout_roomy(layout) &&
           next->after.top <= box->bottom + layout->gap && next->hang.at_fault == first->hang.at_fault &&
           strcmp(next->hang.function, first->hang.function) == 0;
         next++)
        box->bottom = next->after.bottom;
    return next;
}

/* A rank at fault that is too thin to see gets a line of its own, over its neighbours. */
static void raise_name(const rs_shot *shot, rs_hang_bar *bar, rs_box within, float *free_from)
{
    rs_canvas *canvas = shot->canvas;
    float line = rs_canvas_pixels(canvas, LINE_HEIGHT);
    float top = fmaxf(fminf(roundf((bar->after.top + bar->after.bottom - line) / 2), within.bottom - line), *free_from);
    bar->after = (rs_box){within.left, top, within.right, top + line};
    *free_from = top + line + 1;
    rs_hang named = bar->hang;
    named.function = rs_arena_format(&canvas->texts, "Rank %u: %s", named.rank, named.function);
    rs_canvas_box(canvas, bar->after, later_color_of(shot, &named));
    write_name(shot, &named, bar->after, false);
}

static void write_names(rs_timeline *timeline, const rs_shot *shot, bool at_fault)
{
    float free_from = timeline->layout.aftermath.top;
    size_t raised = 0;
    rs_canvas_group(shot->canvas, at_fault ? "hangs at fault" : "hangs", RS_LAYER_SCREEN, timeline->layout.area);
    rs_box box;
    for (rs_hang_bar *first = timeline->hangs.items, *next; first < timeline->hangs.items + timeline->hangs.count;
         first = next) {
        next = gather_run(timeline, first, &box);
        if (first->hang.at_fault != at_fault)
            continue;
        rs_canvas_box(shot->canvas, box, later_color_of(shot, &first->hang));
        if (box.bottom - box.top >= 0.8F * LINE_HEIGHT * shot->canvas->scale)
            write_name(shot, &first->hang, box, next == first + 1);
        else if (at_fault && raised++ < MOST_RAISED_NAMES)
            raise_name(shot, first, timeline->layout.aftermath, &free_from);
    }
}

static void outline_selection(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_pick *selection = &shot->view->selection;
    float width = rs_canvas_pixels(shot->canvas, 2);
    for (size_t index = 0; index < timeline->hangs.count && selection->kind == RS_PICK_HANG; index++)
        if (timeline->hangs.items[index].hang.rank == selection->rank)
            rs_canvas_outline(shot->canvas, rs_box_inset(timeline->hangs.items[index].after, -2 * width, -2 * width),
                              width, shot->canvas->palette->outline);
}

static void write_heading(const rs_layout *layout, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_summary *summary = rs_source_summary(shot->trace->source);
    rs_font_style small = rs_canvas_type(canvas, RS_TEXT_SMALL);
    rs_box box = layout->aftermath;
    rs_canvas_write(canvas, rs_canvas_fit(canvas, "At the end", small, rs_box_width(box)),
                    (rs_point){(box.left + box.right) / 2, rs_timeline_header_y(layout)}, 0.5F, RS_TEXT_SMALL,
                    canvas->palette->text);
    const char *length = summary->facts.stopped > summary->duration
                             ? rs_arena_format(&canvas->texts, "+%s, not to scale",
                                               rs_label_time(summary->facts.stopped - summary->duration).text)
                             : "after the last event";
    rs_canvas_write(canvas, rs_canvas_fit(canvas, length, small, rs_box_width(box)),
                    (rs_point){box.right, rs_layout_ruler_y(layout)}, 1, RS_TEXT_SMALL, canvas->palette->faint_text);
}

void rs_timeline_draw_hangs(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    const rs_answer *answer = rs_hangs_ask(shot->trace);
    timeline->hangs.count = 0;
    if (!answer)
        return;
    rs_canvas_group(shot->canvas, "hangs", RS_LAYER_SCREEN, layout->area);
    draw_rows(timeline, shot, answer, (rs_positions){0, layout->pinned});
    draw_rows(timeline, shot, answer, layout->shown);
    if (rs_box_width(layout->aftermath) <= 0 || shot->view->discreet)
        return;
    write_heading(layout, shot);
    write_names(timeline, shot, false);
    write_names(timeline, shot, true);
    outline_selection(timeline, shot);
}
