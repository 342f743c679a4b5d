/* The timeline's bars for calls that never returned: faint up to the trace's end, and solid at it. */
#include "scenes/hangs.h"

#include <math.h>
#include <stdio.h>

#include "scenes/timeline/timeline.h"

/* In points. The last call of a deadlock begins at the very end, so only its cap shows. */
static const float CAP_WIDTH = 5;
static const float NAME_INSET = 6;
static const float NAME_HEIGHT = 14;
static const float TAG_DISTANCE = 20;
static const float LOWEST_TAGGED_BAR = 22;

static const float BAR_OPACITY = 0.38F;

static rs_box write_tag(rs_canvas *canvas, const char *name, rs_point end)
{
    end.x -= rs_canvas_measure(canvas, name, rs_canvas_type(canvas, RS_TEXT_STRONG)) / 2 + TAG_DISTANCE * canvas->scale;
    return rs_canvas_tag(canvas, name, end, canvas->palette->surface);
}

static const char *name_of(rs_canvas *canvas, const rs_hang *hang)
{
    char name[2 * RS_DESCRIPTION_TEXT_SIZE];
    size_t peers = hang->waits_for->count;
    snprintf(name, sizeof name, "Unfinished %s%s%s", hang->function,
             peers == 0   ? ""
             : peers == 1 ? ": waits for rank "
                          : ": waits for ranks ",
             rs_label_ranks(hang->waits_for).text);
    return rs_canvas_fit(canvas, name, rs_canvas_type(canvas, RS_TEXT_SMALL), INFINITY);
}

/* Returns the box that it takes, which is empty where there is no room. */
static rs_box write_name(rs_canvas *canvas, const char *name, rs_box bar)
{
    float inset = rs_canvas_pixels(canvas, NAME_INSET);
    float width = rs_canvas_measure(canvas, name, rs_canvas_type(canvas, RS_TEXT_SMALL));
    float middle = (bar.top + bar.bottom) / 2;
    if (width + 2 * inset <= bar.right - bar.left) {
        float reach = fminf(rs_canvas_pixels(canvas, NAME_HEIGHT), bar.bottom - bar.top) / 2;
        rs_canvas_write(canvas, name, (rs_point){bar.left + inset, middle}, 0, RS_TEXT_SMALL, canvas->palette->text);
        return (rs_box){bar.left + inset, middle - reach, bar.left + inset + width, middle + reach};
    }
    if (bar.bottom - bar.top >= LOWEST_TAGGED_BAR * canvas->scale)
        return write_tag(canvas, name, (rs_point){bar.right, middle});
    return (rs_box){0};
}

static void draw_hang(rs_timeline *timeline, const rs_shot *shot, const rs_hang *hang, rs_box bar)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    rs_window view = shot->view->window;
    if (hang->time.from > view.to || hang->time.to < view.from)
        return;
    bar.left = (float)RS_CLAMP(round(rs_layout_x(layout, hang->time.from)), layout->plot.left, layout->plot.right);
    bar.right = (float)RS_CLAMP(round(rs_layout_x(layout, hang->time.to)), layout->plot.left, layout->plot.right);
    rs_box cap = bar;
    cap.left = bar.right - (hang->time.to <= view.to ? rs_canvas_pixels(canvas, CAP_WIDTH) : 0);
    rs_color color = rs_palette_state(canvas->palette, shot->view->hidden, RS_STATE_WAITING, 0);
    rs_canvas_box(canvas, bar, rs_color_faded(color, BAR_OPACITY));
    rs_canvas_box(canvas, cap, color);
    const char *name = rs_layout_roomy(layout) && !shot->view->discreet ? name_of(canvas, hang) : NULL;
    bar.left = fminf(bar.left, cap.left);
    RS_ARRAY_PUSH(timeline->hangs, (rs_hang_bar){bar, hang->rank, hang->location, hang->time, name});
}

static void draw_rows(rs_timeline *timeline, const rs_shot *shot, const rs_answer *answer, rs_positions rows)
{
    const rs_layout *layout = &timeline->layout;
    uint32_t ranks_a_bar = (uint32_t)ceilf(1 / rs_layout_pitch_at(layout, rows.first));
    uint32_t end = rows.first + rows.count;
    for (uint32_t first = rows.first; first < end; first += ranks_a_bar) {
        uint32_t last = RS_MIN(first + ranks_a_bar, end) - 1;
        rs_box bar = rs_layout_row(layout, first);
        bar.bottom = rs_layout_row(layout, last).bottom;
        rs_hang hang;
        if (rs_hangs_find_among(shot->trace, answer, (rs_positions){first, last + 1 - first}, &hang))
            draw_hang(timeline, shot, &hang, bar);
    }
}

void rs_timeline_draw_hangs(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    const rs_answer *answer = rs_hangs_ask(shot->trace);
    timeline->hangs.count = 0;
    if (!answer)
        return;
    rs_canvas_group(shot->canvas, "hangs", RS_LAYER_SCREEN, layout->plot);
    draw_rows(timeline, shot, answer, (rs_positions){0, layout->pinned});
    draw_rows(timeline, shot, answer, layout->shown);
}

void rs_timeline_name_hangs(rs_timeline *timeline, const rs_shot *shot)
{
    if (timeline->hangs.count == 0)
        return;
    rs_canvas_group(shot->canvas, "hangs", RS_LAYER_SCREEN, timeline->layout.plot);
    for (rs_hang_bar *bar = timeline->hangs.items; bar < timeline->hangs.items + timeline->hangs.count; bar++)
        if (bar->name)
            bar->name_box = write_name(shot->canvas, bar->name, bar->box);
}
