/* The timeline's margin: the waiting that each rank causes, so that a slow rank shows even where it has no pixel. */
#include <math.h>

#include "base/text.h"
#include "scenes/timeline/timeline.h"

/* In points. */
enum { MARGIN_GAP = 12, THINNEST_BAR = 4, THICKEST_BAR = 18, NOTE_HEIGHT = 15, NOTE_GAP = 5, DASH = 5 };

enum { MOST_NOTES = 8 };

/* Of the room: the longest bar leaves the rest to its note, and a shorter one than this gets none. */
static const float LONGEST_BAR = 0.48F;
static const float SHORTEST_NOTED_BAR = 0.07F;

static int longest_first(const void *one, const void *other)
{
    const rs_blame_bar *first = one;
    const rs_blame_bar *second = other;
    if (first->caused != second->caused)
        return first->caused > second->caused ? -1 : 1;
    return first->rank < second->rank ? -1 : 1;
}

static void add_bar(rs_timeline *timeline, const rs_cell *cell)
{
    uint32_t position = cell->culprit == RS_NONE ? RS_NONE : rs_rank_set_position(timeline->trace.ranks, cell->culprit);
    if (rs_layout_shows(&timeline->layout, position))
        RS_ARRAY_PUSH(timeline->bars, (rs_blame_bar){cell->culprit, cell->caused_peak});
}

static bool has_bar(const rs_timeline *timeline, uint32_t rank)
{
    for (size_t index = 0; index < timeline->bars.count; index++)
        if (timeline->bars.items[index].rank == rank)
            return true;
    return false;
}

/* The blame's rows may merge them, or lie far from them. */
static void add_pinned_bars(rs_timeline *timeline, const rs_shot *shot)
{
    uint32_t pinned = timeline->layout.pinned;
    if (pinned == 0 || !shot->blame.answer)
        return;
    rs_query query = shot->blame.answer->query;
    query.first = 0;
    query.count = query.rows = pinned;
    query.ranks_a_row = 1;
    const rs_answer *answer = rs_asker_get(shot->trace->asker, "pinned blame", 0, &query);
    for (uint32_t row = 0; answer && row < answer->query.rows; row++)
        if (!has_bar(timeline, answer->cells[row].culprit))
            add_bar(timeline, &answer->cells[row]);
}

static void list_bars(rs_timeline *timeline, const rs_shot *shot, rs_box margin)
{
    const rs_layout *layout = &timeline->layout;
    for (uint32_t row = 0; row < rs_blame_row_count(&shot->blame); row++)
        add_bar(timeline, rs_blame_row(&shot->blame, row));
    add_pinned_bars(timeline, shot);
    RS_ARRAY_SORT(timeline->bars, longest_first);
    for (rs_blame_bar *bar = timeline->bars.items; bar < timeline->bars.items + timeline->bars.count; bar++) {
        uint32_t position = rs_rank_set_position(shot->trace->ranks, bar->rank);
        float share = bar->caused / fmaxf(timeline->bars.items[0].caused, shot->blame.serious);
        float thickness = roundf(RS_CLAMP((rs_layout_pitch_at(layout, position) - layout->gap) * 0.7F,
                                          THINNEST_BAR * layout->scale, THICKEST_BAR * layout->scale));
        rs_box row = rs_layout_row(layout, position);
        float top = roundf((row.top + row.bottom - thickness) / 2);
        bar->box = (rs_box){margin.left, top, margin.left + roundf(share * (margin.right - margin.left) * LONGEST_BAR),
                            top + thickness};
    }
}

static float middle(const rs_blame_bar *bar)
{
    return (bar->box.top + bar->box.bottom) / 2;
}

/* A note would run into a longer bar that is near, or into that one's note. */
static bool has_room(const rs_timeline *timeline, size_t index, float needed)
{
    for (size_t longer = 0; longer < index; longer++)
        if (fabsf(middle(&timeline->bars.items[longer]) - middle(&timeline->bars.items[index])) < needed)
            return false;
    return true;
}

static void write_note(const rs_shot *shot, const rs_blame_bar *bar, rs_box margin, bool culprit)
{
    rs_canvas *canvas = shot->canvas;
    rs_window window = shot->blame.answer->query.window;
    rs_label time = rs_label_seconds(bar->caused * rs_seconds(window.to - window.from));
    const char *name = rs_arena_format(&canvas->texts, "rank %u", bar->rank);
    rs_text_role role = culprit ? RS_TEXT_STRONG : RS_TEXT_SMALL;
    float line = NOTE_HEIGHT * canvas->scale;
    float y = RS_CLAMP(middle(bar), margin.top + line, margin.bottom - line) - line / 2;
    rs_point at = {bar->box.right + rs_canvas_pixels(canvas, NOTE_GAP), y};
    if (rs_canvas_measure(canvas, name, rs_canvas_type(canvas, role)) > margin.right - at.x)
        name = rs_arena_format(&canvas->texts, "%u", bar->rank);
    rs_canvas_write(canvas, name, at, 0, role, culprit ? canvas->palette->text : canvas->palette->faint_text);
    rs_canvas_write(canvas,
                    rs_canvas_fit(canvas, time.text, rs_canvas_type(canvas, RS_TEXT_SMALL), margin.right - at.x),
                    (rs_point){at.x, y + line}, 0, RS_TEXT_SMALL, canvas->palette->faint_text);
}

static void write_notes(const rs_timeline *timeline, const rs_shot *shot, rs_box margin)
{
    float line = NOTE_HEIGHT * shot->canvas->scale;
    for (size_t index = 0; index < RS_MIN(timeline->bars.count, MOST_NOTES); index++) {
        const rs_blame_bar *bar = &timeline->bars.items[index];
        bool culprit = shot->blame.stands_out && bar->rank == shot->blame.culprit;
        bool notable = culprit || bar->box.right - bar->box.left >= (margin.right - margin.left) * SHORTEST_NOTED_BAR;
        if (notable && has_room(timeline, index, 2.2F * line))
            write_note(shot, bar, margin, culprit);
    }
}

/* Leads the eye along the row of a culprit that is too thin to show. */
static void draw_guide(const rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    if (!shot->blame.stands_out || layout->pitch >= 2 || timeline->bars.count == 0 ||
        timeline->bars.items[0].rank != shot->blame.culprit ||
        rs_rank_set_position(shot->trace->ranks, shot->blame.culprit) < layout->pinned)
        return;
    rs_canvas *canvas = shot->canvas;
    float dash = rs_canvas_pixels(canvas, DASH);
    float top = floorf(middle(&timeline->bars.items[0]));
    for (uint32_t step = 0; step < rs_layout_columns(layout); step += 2 * (uint32_t)dash) {
        float left = layout->plot.left + (float)step;
        rs_canvas_box(canvas, (rs_box){left, top, left + dash, top + rs_canvas_pixels(canvas, 1)},
                      canvas->palette->caused[1]);
    }
}

void rs_timeline_draw_blame(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    const rs_palette *palette = canvas->palette;
    rs_box margin = {layout->aftermath.right + rs_canvas_pixels(canvas, MARGIN_GAP), layout->plot.top + layout->gap,
                     layout->area.right, layout->plot.bottom};
    timeline->bars.count = 0;
    if (margin.left >= margin.right || shot->view->discreet)
        return;
    rs_canvas_group(canvas, "waiting caused", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    rs_canvas_box(canvas, (rs_box){margin.left - 1, margin.top, margin.left, margin.bottom}, palette->rule);
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float room = margin.right - margin.left;
    const char *heading = "Waiting caused";
    heading =
        rs_canvas_fit(canvas, rs_canvas_measure(canvas, heading, style) <= room ? heading : "Caused", style, room);
    rs_canvas_write(canvas, heading, (rs_point){margin.left, rs_timeline_header_y(layout)}, 0, RS_TEXT_SMALL,
                    palette->text);
    if (!shot->blame.answer)
        return;
    list_bars(timeline, shot, margin);
    float longest = (margin.right - margin.left) * LONGEST_BAR;
    for (size_t index = timeline->bars.count; index-- > 0;) {
        rs_box box = timeline->bars.items[index].box;
        rs_color tip = rs_color_mix(palette->caused[0], palette->caused[1], (box.right - box.left) / longest);
        rs_canvas_gradient(canvas, box, palette->caused[0], tip);
    }
    draw_guide(timeline, shot);
    write_notes(timeline, shot, margin);
}
