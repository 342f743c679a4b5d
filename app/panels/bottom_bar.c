/* The transport, what the mouse does here, and the status. */
#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"
#include "app/panels/live_control.h"
#include "app/panels/panels.h"
#include "app/panels/renewal.h"
#include "app/panels/tools.h"

enum { POSITION_STEPS = 1000, HINT_LINES = 2 };

static const float SPEED_WIDTH = 62;
static const float WIDEST_STATUS_SHARE = 0.55F;
static const double LEAST_FACTOR_SHOWN = 1e-3;

static void add_control(rs_ui *ui, rs_desk *desk, rs_box *row, rs_action_name action, rs_icon icon, rs_button_look look)
{
    rs_action_button(ui, desk, action, (rs_button){.icon = icon, .look = look}, rs_button_left, row);
}

static void show_transport(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    rs_playback playback = desk->view.playback;
    add_control(ui, desk, row, RS_ACTION_TO_START, RS_ICON_TO_START, RS_BUTTON_QUIET);
    add_control(ui, desk, row, RS_ACTION_PLAY_BACKWARD, RS_ICON_PLAY_BACKWARD,
                playback.playing && playback.backward ? RS_BUTTON_ON : RS_BUTTON_QUIET);
    add_control(ui, desk, row, RS_ACTION_PLAY, playback.playing ? RS_ICON_PAUSE : RS_ICON_PLAY, RS_BUTTON_MAIN);
    add_control(ui, desk, row, RS_ACTION_TO_END, RS_ICON_TO_END, RS_BUTTON_QUIET);
    add_control(ui, desk, row, RS_ACTION_LOOP, RS_ICON_LOOP, playback.loop ? RS_BUTTON_ON : RS_BUTTON_QUIET);
}

static void show_position(rs_ui *ui, const rs_view *view, rs_box *row)
{
    rs_pen pen = rs_pen_figures(rs_pen_plain(ui, RS_TYPE_BODY));
    rs_time step = RS_MAX((view->window.to - view->window.from) / POSITION_STEPS, 1);
    float width = rs_pen_measure(ui, pen, rs_label_instant(view->bounds.to, view->bounds.to, step).text);
    rs_pen_write(ui, pen, rs_box_cut_left(row, width),
                 rs_label_instant(view->playback.playhead, view->bounds.to, step).text);
    rs_pen_write_cut(ui, rs_pen_faint(ui, RS_TYPE_BODY), row, " of ");
    rs_pen_write_cut(ui, rs_pen_faint(ui, RS_TYPE_BODY), row, rs_label_time(view->bounds.to).text);
}

static void show_speed(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    double speed = desk->view.playback.speed;
    double digit = pow(10, floor(log10(speed)) - 1);
    speed = round(speed / digit) * digit;
    char text[2 * sizeof(rs_label)];
    if (speed >= LEAST_FACTOR_SHOWN)
        snprintf(text, sizeof text, "%.7g×", speed);
    else
        snprintf(text, sizeof text, "%s/s", rs_label_seconds(speed).text);
    add_control(ui, desk, row, RS_ACTION_SLOWER, RS_ICON_MINUS, RS_BUTTON_QUIET);
    rs_box box = rs_box_cut_left(row, SPEED_WIDTH);
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_BODY);
    pen.align = 0.5F;
    rs_pen_write(ui, pen, box, text);
    if (rs_toolkit_touch(ui->toolkit, "speed", 0, box).hovered)
        snprintf(ui->tip.title, sizeof ui->tip.title, "Speed: %s of the run in a second", rs_label_seconds(speed).text);
    add_control(ui, desk, row, RS_ACTION_FASTER, RS_ICON_PLUS, RS_BUTTON_QUIET);
}

/* In the middle of the row's height. */
static void write_lines(rs_ui *ui, rs_pen pen, rs_box row, const char *text)
{
    rs_box lines = rs_box_band(row, rs_pen_height(ui, pen, rs_box_width(row), HINT_LINES, text));
    rs_pen_wrap(ui, pen, &lines, HINT_LINES, text);
}

static void show_status(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    const rs_error *failure = rs_asker_error(desk->asker);
    const char *trouble = failure ? failure->message : rs_console_trouble(&desk->console);
    const char *text = failure ? "The trace cannot be read" : "No sound";
    rs_pen pen = {.type = RS_TYPE_SMALL, .color = failure ? ui->palette->caution : ui->palette->faint_text, .align = 1};
    if (!trouble)
        return;
    rs_box box = rs_box_cut_right(row, fminf(rs_pen_measure(ui, pen, text), WIDEST_STATUS_SHARE * rs_box_width(*row)));
    rs_pen_write(ui, pen, box, text);
    row->right -= RS_UI_MARGIN;
    if (rs_toolkit_touch(ui->toolkit, "status", 0, box).hovered)
        snprintf(ui->tip.title, sizeof ui->tip.title, "%.*s", (int)sizeof ui->tip.title - 1, trouble);
}

static void show_hint(rs_ui *ui, const rs_desk *desk, rs_box row)
{
    rs_pen notable = {.type = RS_TYPE_SMALL, .color = ui->palette->caution};
    const char *keys = desk->mirroring             ? "A headset is in use · Space plays · ? lists all keys"
                       : desk->view.scene->spatial ? "Space plays · WASD flies · Home leads back · ? lists all keys"
                                                   : "Space plays · ? lists all keys";
    if (desk->finder.count > 0)
        write_lines(ui, rs_pen_faint(ui, RS_TYPE_SMALL), row, "Searching… Esc stops.");
    else if (desk->notice)
        write_lines(ui, notable, row, desk->notice);
    else
        write_lines(ui, rs_pen_faint(ui, RS_TYPE_SMALL), row, ui->hint ? ui->hint : keys);
}

void rs_panel_bottom_bar(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_toolkit_begin_area(ui->toolkit, "bottom bar", box, RS_AREA_FIXED);
    rs_ui_rule_above(ui, box);
    rs_box row = {box.left + RS_UI_GAP, box.top, box.right - RS_UI_MARGIN, box.bottom};
    show_transport(ui, desk, &row);
    row.left += RS_UI_GAP;
    rs_live_control_show(ui, &desk->live, &row);
    show_position(ui, &desk->view, &row);
    row.left += RS_UI_GAP;
    show_speed(ui, desk, &row);
    row.left += RS_UI_GAP / 2;
    rs_ui_rule_beside(ui, rs_box_band(row, RS_UI_CONTROL - RS_UI_GAP));
    row.left += RS_UI_MARGIN;
    rs_tools_show(ui, desk, &row);
    show_status(ui, desk, &row);
    show_hint(ui, desk, row);
    rs_toolkit_end_area(ui->toolkit);
    rs_renewal_rehearse_panels(desk->renewal, ui);
}
