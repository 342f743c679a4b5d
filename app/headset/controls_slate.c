/* The slate at the right: scenes, time, the selection and the legend. A controller without sticks needs no more. */
#include <math.h>

#include "app/headset/stay.h"
#include "app/panels/actions.h"
#include "scenes/ticks.h"

enum { LEGEND_ROWS = 5 };

/* In points. */
static const float BUTTON_HEIGHT = 32;
static const float BAR_HEIGHT = 26;
static const float TITLE_HEIGHT = 30;
static const float LINE_HEIGHT = 18;
static const float GAP = 8;
static const float NAME_WIDTH = 128;

static void offer_scenes(rs_slate *slate, rs_desk *desk)
{
    float count = 0;
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++)
        count += (*scene)->spatial ? 1 : 0;
    rs_box row = rs_slate_row(slate, BUTTON_HEIGHT);
    float width = rs_box_width(row) / count;
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++)
        if ((*scene)->spatial &&
            rs_slate_button(slate, rs_box_cut_left(&row, width), (*scene)->title, *scene == desk->view.scene))
            rs_desk_show_scene(desk, *scene);
}

static void offer_actions(rs_slate *slate, rs_desk *desk, rs_visit *visit)
{
    const struct {
        const char *text;
        rs_action_name action;
    } buttons[] = {{desk->view.playback.playing ? "Pause" : "Play", RS_ACTION_PLAY},
                   {"Zoom in", RS_ACTION_ZOOM_IN},
                   {"Out", RS_ACTION_ZOOM_OUT},
                   {"All", RS_ACTION_RESET}};
    rs_box row = rs_slate_row(slate, BUTTON_HEIGHT);
    size_t count = RS_COUNT(buttons) + 2;
    float width = rs_box_width(row) / (float)count;
    for (size_t index = 0; index < RS_COUNT(buttons); index++)
        if (rs_slate_button(slate, rs_box_cut_left(&row, width), buttons[index].text, false))
            rs_action_run(desk, buttons[index].action);
    for (int large = 0; large <= 1; large++)
        if (rs_slate_button(slate, rs_box_cut_left(&row, width), large ? "Room" : "Table", visit->large == large))
            rs_visit_resize(visit, large);
}

static float x_of(rs_box bar, rs_window bounds, rs_time time)
{
    return bar.left + rs_box_width(bar) * (float)((double)(time - bounds.from) / (double)(bounds.to - bounds.from));
}

static void offer_time(rs_slate *slate, rs_desk *desk)
{
    rs_canvas *canvas = &slate->canvas;
    const rs_palette *palette = canvas->palette;
    const rs_view *view = &desk->view;
    rs_window bounds = view->bounds;
    rs_box row = rs_slate_row(slate, BAR_HEIGHT);
    rs_box bar = rs_box_band(rs_box_inset(row, GAP * canvas->scale, 0), GAP * canvas->scale);
    if (rs_slate_is_under(slate, row) && slate->pointer.holds) {
        double share = RS_CLAMP((slate->pointer.at.x - bar.left) / rs_box_width(bar), 0, 1);
        desk->view.playback.playing = false;
        rs_desk_seek_time(desk, bounds.from + llround(share * (double)(bounds.to - bounds.from)));
    }
    rs_canvas_box(canvas, bar, palette->rule);
    rs_canvas_box(
        canvas,
        (rs_box){x_of(bar, bounds, view->window.from), bar.top, x_of(bar, bounds, view->window.to) + 1, bar.bottom},
        rs_color_faded(palette->accent, 0.6F));
    rs_point knob = {roundf(x_of(bar, bounds, view->playback.playhead)), rs_box_middle(bar).y};
    rs_canvas_line(canvas, knob, knob, 2 * GAP * canvas->scale, palette->outline);
    rs_box line = rs_slate_row(slate, LINE_HEIGHT);
    rs_slate_write(slate, line, rs_label_within(view->playback.playhead, view->window).text, 0, RS_TEXT_STRONG,
                   palette->text);
    rs_slate_write(slate, line,
                   rs_arena_format(&canvas->texts, "%s to %s in sight",
                                   rs_label_within(view->window.from, view->window).text,
                                   rs_label_within(view->window.to, view->window).text),
                   1, RS_TEXT_BODY, palette->faint_text);
}

static void write_fact(rs_slate *slate, const char *name, const char *value)
{
    if (!rs_slate_has_room(slate, LINE_HEIGHT))
        return;
    const rs_palette *palette = slate->canvas.palette;
    rs_box names = rs_box_cut_left(&slate->rest, NAME_WIDTH * slate->canvas.scale);
    rs_slate_paragraph(slate, *value ? value : " ", RS_TEXT_BODY, palette->text, 2);
    slate->rest.left = names.left;
    names.bottom = fminf(slate->rest.top, names.top + (LINE_HEIGHT - 1) * slate->canvas.scale);
    rs_slate_write(slate, names, name, 0, RS_TEXT_BODY, palette->faint_text);
}

static void write_help(rs_slate *slate)
{
    static const char *const lines[][2] = {
        {"Trigger", "Pick what the beam meets"},
        {"One grip", "Carry the scene"},
        {"Both grips", "Scale and turn it"},
        {"Right stick ← →", "Scrub time"},
        {"Right stick ↑", "Aim, and let go to teleport"},
        {"Left stick ← →", "Switch scenes"},
        {"Left stick ↑ ↓", "Zoom time"},
        {"A", "Play or pause"},
        {"B", "Table or room scale"},
        {"X", "Hide these panels, or fetch them"},
    };
    rs_slate_write(slate, rs_slate_row(slate, TITLE_HEIGHT), "Controls", 0, RS_TEXT_TITLE, slate->canvas.palette->text);
    for (size_t index = 0; index < RS_COUNT(lines); index++)
        write_fact(slate, lines[index][0], lines[index][1]);
}

static void write_selection(rs_slate *slate, rs_desk *desk)
{
    rs_description description =
        rs_stage_describe(desk->panes[RS_PANE_MAIN].stage, &desk->view, &desk->view.selection, RS_PICK_SELECTED);
    rs_box title = rs_slate_row(slate, TITLE_HEIGHT);
    if (rs_slate_button(slate, rs_box_cut_right(&title, rs_box_width(title) / 6), "Clear", false))
        desk->view.selection = (rs_pick){0};
    rs_slate_write(slate, title, description.title, 0, RS_TEXT_TITLE, slate->canvas.palette->text);
    for (size_t index = 0; index < description.fact_count; index++)
        write_fact(slate, description.facts[index].name, description.facts[index].value);
}

static void draw_key(rs_canvas *canvas, rs_box box, const rs_legend_entry *entry)
{
    rs_point middle = rs_box_middle(box);
    float size = rs_box_height(box) * 0.6F;
    if (entry->shape == RS_LEGEND_DIAMOND)
        rs_draw_diamond(canvas, middle, 0.6F * size, entry->colors[0]);
    else if (entry->shape == RS_LEGEND_RAMP)
        rs_canvas_gradient(canvas, rs_box_around(middle, size, size), rs_palette_ramp(canvas->palette, 0),
                           rs_palette_ramp(canvas->palette, 1));
    else
        rs_canvas_gradient(canvas, rs_box_around(middle, size, entry->shape == RS_LEGEND_SWATCH ? size : size / 4),
                           entry->colors[0], entry->colors[1]);
}

/* It flows along the foot of the slate. */
static void write_legend(rs_slate *slate, const rs_desk *desk)
{
    rs_canvas *canvas = &slate->canvas;
    rs_legend legend = rs_stage_legend(desk->panes[RS_PANE_MAIN].stage, &desk->view);
    float height = LINE_HEIGHT * canvas->scale;
    rs_box rows = rs_box_cut_bottom(&slate->rest, LEGEND_ROWS * height);
    rs_box line = rs_box_cut_top(&rows, height);
    for (const rs_legend_entry *entry = legend.entries; entry < legend.entries + legend.count; entry++) {
        float width = rs_canvas_measure(canvas, entry->name, rs_canvas_type(canvas, RS_TEXT_SMALL)) + 1;
        if (height + width > rs_box_width(line) && line.left > rows.left)
            line = rs_box_cut_top(&rows, height);
        if (line.bottom > rows.bottom)
            break;
        draw_key(canvas, rs_box_cut_left(&line, height), entry);
        rs_slate_write(slate, line, entry->name, 0, RS_TEXT_SMALL, canvas->palette->faint_text);
        line.left += width + GAP * canvas->scale;
    }
}

void rs_controls_slate_fill(rs_slate *slate, rs_desk *desk, rs_visit *visit)
{
    rs_slate_begin(slate, desk->ruler, desk->view.theme);
    offer_scenes(slate, desk);
    offer_actions(slate, desk, visit);
    offer_time(slate, desk);
    write_legend(slate, desk);
    rs_slate_row(slate, GAP);
    if (desk->view.selection.kind == RS_PICK_NOTHING)
        write_help(slate);
    else
        write_selection(slate, desk);
    rs_slate_end(slate);
}
