/* The strip that shows activity over the whole run, the visible window as a box on it, and the playhead below. */
#include <math.h>
#include <string.h>

#include "app/panels/lettering.h"
#include "app/panels/panels.h"
#include "app/panels/smoothing.h"
#include "base/map.h"
#include "scenes/blame.h"

enum { MOST_COLUMNS = 2048 };

static const float RULER_HEIGHT = 21;
static const float POINTS_A_TICK = 110;
static const float TICK_HEIGHT = 4;
static const float GRIP_REACH = 5;
static const float GRIP_WIDTH = 5;
static const float GRIP_HEIGHT = 16;
static const float NARROWEST_BOX = 4;
static const float KNOB_SIZE = 5;
static const float ACTIVITY_OPACITY = 0.62F; /* so that the strip does not outshine the scene */
static const float OUTSIDE_VEIL = 0.62F;
static const double ZOOM_A_NOTCH = 1.25;

/* The bounds laid over a box. */
typedef struct strip {
    rs_box box;
    rs_window bounds;
} strip;

static float x_of(strip run, rs_time time)
{
    return run.box.left +
           (float)((double)(time - run.bounds.from) / (double)rs_window_length(run.bounds)) * rs_box_width(run.box);
}

static rs_time time_at(strip run, float x)
{
    double share = (x - run.box.left) / rs_box_width(run.box);
    return run.bounds.from + llround(RS_CLAMP(share, 0, 1) * (double)rs_window_length(run.bounds));
}

/* The part of a column between two shares of its height, from the bottom. Waiting lies lowest, where it is easiest
 * to compare. */
static rs_cell slice_of(rs_cell cell, float low, float high)
{
    float *const stacked[] = {&cell.waiting, &cell.mpi, &cell.unrecorded, &cell.computing, &cell.muted};
    float bottom = 0;
    for (size_t index = 0; index < RS_COUNT(stacked); index++) {
        float top = bottom + *stacked[index];
        *stacked[index] = fmaxf(fminf(top, high) - fmaxf(bottom, low), 0) / (high - low);
        bottom = top;
    }
    return cell;
}

static void draw_activity(rs_ui *ui, rs_desk *desk, const rs_answer *grid, rs_box box)
{
    rs_digests *digests = &desk->digests;
    rs_image image = {.width = grid->query.columns, .height = (uint32_t)(rs_box_height(box) * ui->scale)};
    /* The toolkit's image outlasts the trace. */
    uint64_t answer = rs_hash_mix(grid->serial, (uintptr_t)desk->source);
    image.stamp = rs_hash_mix(rs_hash_mix(rs_hash_mix(answer, image.height), desk->view.theme), desk->view.hidden);
    RS_ARRAY_RESERVE(digests->overview_pixels, (size_t)image.width * image.height);
    image.pixels = digests->overview_pixels.items;
    for (uint32_t column = 0; column < image.width && image.stamp != digests->overview_stamp; column++) {
        rs_cell cell = rs_smoothed_cell(grid->cells, image.width, column);
        for (uint32_t row = 0; row < image.height; row++) {
            float high = 1 - (float)row / (float)image.height;
            rs_cell slice = slice_of(cell, high - 1 / (float)image.height, high);
            digests->overview_pixels.items[row * image.width + column] =
                rs_color_faded(rs_palette_cell(ui->palette, desk->view.hidden, &slice), ACTIVITY_OPACITY);
        }
    }
    digests->overview_stamp = image.stamp;
    rs_toolkit_image(ui->toolkit, "overview", box, &image);
}

static void show_activity(rs_ui *ui, rs_desk *desk, strip run)
{
    double columns = fmin(fmin(rs_box_width(run.box), MOST_COLUMNS), (double)rs_window_length(run.bounds));
    rs_positions all = {0, desk->ranks->count};
    rs_query query = rs_grid_query(desk->ranks, all, run.bounds, 1, (uint32_t)fmax(columns, 1));
    memcpy(query.filter, desk->view.filter, sizeof query.filter);
    const rs_answer *grid = rs_asker_get(desk->asker, "overview", 0, &query);
    if (grid)
        draw_activity(ui, desk, grid, run.box);
    else
        rs_toolkit_fill(ui->toolkit, run.box, 0, ui->palette->background);
}

static rs_box box_of(strip run, rs_window window)
{
    rs_box box = {x_of(run, window.from), run.box.top, x_of(run, window.to), run.box.bottom};
    return rs_box_inset(box, fminf(rs_box_width(box) - NARROWEST_BOX, 0) / 2, 0);
}

static void draw_window(rs_ui *ui, strip run, rs_window window)
{
    rs_box box = box_of(run, window);
    rs_color veil = rs_color_faded(ui->palette->surface, OUTSIDE_VEIL);
    rs_toolkit_fill(ui->toolkit, (rs_box){run.box.left, box.top, box.left, box.bottom}, 0, veil);
    rs_toolkit_fill(ui->toolkit, (rs_box){box.right, box.top, run.box.right, box.bottom}, 0, veil);
    rs_toolkit_outline(ui->toolkit, rs_box_inset(box, -1, -2), 2, 2, ui->palette->accent);
    if (rs_box_width(box) < 2 * GRIP_WIDTH)
        return;
    float edges[] = {box.left, box.right};
    for (size_t edge = 0; edge < RS_COUNT(edges); edge++) {
        rs_box grip = rs_box_around((rs_point){edges[edge], rs_box_middle(box).y, 0}, GRIP_WIDTH + 1, GRIP_HEIGHT);
        rs_toolkit_fill(ui->toolkit, grip, 2, ui->palette->accent);
    }
}

static void show_between(rs_view *view, rs_time one, rs_time other)
{
    rs_view_show_window(view, (rs_window){RS_MIN(one, other), RS_MAX(one, other)});
}

static void operate_edges(rs_ui *ui, rs_desk *desk, strip run)
{
    rs_box box = box_of(run, desk->view.window);
    float inward = fminf(GRIP_REACH, rs_box_width(box) / 4);
    rs_box grips[] = {{box.left - GRIP_REACH, box.top, box.left + inward, box.bottom},
                      {box.right - inward, box.top, box.right + GRIP_REACH, box.bottom}};
    for (size_t edge = 0; edge < RS_COUNT(grips); edge++)
        if (rs_ui_touch(ui, "edge", edge, grips[edge], RS_CURSOR_RESIZE, "Drag: move this edge of the visible time")
                .dragged)
            show_between(&desk->view, edge ? desk->grabbed.from : desk->grabbed.to, time_at(run, ui->pointer.x));
}

/* A drag moves the box if it began in one that can move, and otherwise draws a new one. */
static void operate_strip(rs_ui *ui, rs_desk *desk, strip run)
{
    rs_view *view = &desk->view;
    rs_window grabbed = desk->grabbed;
    rs_touch touch = rs_toolkit_touch(ui->toolkit, "strip", 0, run.box);
    rs_point start = touch.held ? touch.pressed_at : ui->pointer;
    bool moves = rs_window_length(grabbed) < rs_window_length(run.bounds) &&
                 rs_box_holds(box_of(run, grabbed), start.x, start.y);
    rs_time pointed = time_at(run, ui->pointer.x);
    rs_time shift = pointed - time_at(run, start.x);
    if (touch.hovered || touch.held) {
        ui->cursor = moves ? RS_CURSOR_HAND : RS_CURSOR_ARROW;
        ui->hint = moves ? "Drag: move the visible time · Wheel: zoom · Double click: the whole run"
                         : "Drag: choose the visible time · Click: go there · Wheel: zoom";
    }
    if (touch.dragged && moves) {
        rs_view_show_window(view, (rs_window){grabbed.from + shift, grabbed.to + shift});
    } else if (touch.dragged) {
        show_between(view, pointed - shift, pointed);
    } else if (touch.double_clicked) {
        rs_view_show_window(view, view->bounds);
    } else if (touch.clicked) {
        rs_view_pan_time(view, (double)(pointed - rs_window_edge(view->window, 1, 2)) /
                                   (double)rs_window_length(view->window));
        rs_view_seek(view, pointed);
    } else if (touch.hovered && ui->controls.notches != 0) {
        double pivot = (double)(pointed - view->window.from) / (double)rs_window_length(view->window);
        rs_view_zoom_time(view, pow(ZOOM_A_NOTCH, ui->controls.notches), RS_CLAMP(pivot, 0, 1));
    }
}

static void draw_ruler(rs_ui *ui, strip ruler)
{
    rs_time_ticks ticks = rs_time_ticks_of(ruler.bounds, rs_box_width(ruler.box) / POINTS_A_TICK);
    rs_pen pen = rs_pen_faint(ui, RS_TYPE_SMALL);
    for (rs_time tick = ticks.first; tick <= ruler.bounds.to; tick += ticks.step) {
        rs_label label = rs_time_ticks_label(&ticks, tick);
        rs_box box = {x_of(ruler, tick), ruler.box.top + TICK_HEIGHT, ruler.box.right, ruler.box.bottom - TICK_HEIGHT};
        rs_toolkit_fill(ui->toolkit, (rs_box){box.left, box.top, box.left + 1, box.bottom}, 0, ui->palette->rule);
        box = (rs_box){box.left + KNOB_SIZE + 2, box.top + 1, box.right, box.bottom};
        if (rs_pen_measure(ui, pen, label.text) <= rs_box_width(box))
            rs_pen_write(ui, pen, box, label.text);
    }
}

static void draw_playhead(rs_ui *ui, strip run, rs_time playhead)
{
    float x = x_of(run, playhead);
    float y = run.box.bottom;
    rs_point stem[] = {{x, run.box.top, 0}, {x, y + 1, 0}};
    rs_point knob[] = {{x, y - 1, 0}, {x + KNOB_SIZE, y + KNOB_SIZE + 2, 0}, {x - KNOB_SIZE, y + KNOB_SIZE + 2, 0}};
    rs_toolkit_path(ui->toolkit, stem, RS_COUNT(stem), 1.5F, ui->palette->outline);
    rs_toolkit_path(ui->toolkit, knob, RS_COUNT(knob), 0, ui->palette->outline);
}

void rs_panel_overview(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_view *view = &desk->view;
    rs_toolkit_begin_area(ui->toolkit, "overview", box, RS_AREA_FIXED);
    strip run = {rs_box_inset(box, RS_UI_MARGIN, 0), view->bounds};
    strip ruler = {rs_box_cut_bottom(&run.box, RULER_HEIGHT), view->bounds};
    run.box.top += 3;

    if (!ui->controls.buttons[0])
        desk->grabbed = view->window;
    operate_edges(ui, desk, run);
    operate_strip(ui, desk, run);
    if (rs_ui_touch(ui, "ruler", 0, rs_box_inset(ruler.box, -RS_UI_MARGIN, 0), RS_CURSOR_RESIZE,
                    "Drag: move the playhead, and hear the run under it")
            .held) {
        view->playback.playing = false;
        rs_view_seek(view, time_at(ruler, ui->pointer.x));
    }

    show_activity(ui, desk, run);
    draw_window(ui, run, view->window);
    draw_ruler(ui, ruler);
    draw_playhead(ui, run, view->playback.playhead);
    rs_toolkit_end_area(ui->toolkit);
}
