#include "app/panels/live_control.h"

#include "app/panels/actions.h"
#include "app/panels/button.h"
#include "app/panels/lettering.h"

enum { REASON_LINES = 5 };

static const float WIDTH = 70; /* the same in every phase, so that nothing beside it moves */
static const float LAMP = 8;
static const float PADDING = 8;
static const float AWAITING_WIDTH = 440;
static const float LINE_HEIGHT = 32;

static const char *const titles[RS_LIVE_PHASES] = {[RS_LIVE_GROWING] = "Live",
                                                   [RS_LIVE_STALLED] = "Stalled",
                                                   [RS_LIVE_ENDED] = "Ended",
                                                   [RS_LIVE_KILLED] = "Killed",
                                                   [RS_LIVE_DELETED] = "Gone"};

static rs_color color_of(const rs_ui *ui, const rs_live *live)
{
    if (live->phase == RS_LIVE_GROWING)
        return ui->palette->accent;
    return live->phase == RS_LIVE_ENDED ? ui->palette->faint_text : ui->palette->caution;
}

static void explain(rs_ui *ui, const rs_live *live, bool leads)
{
    const char *title = rs_live_sentence(live->phase);
    if (live->phase == RS_LIVE_GROWING)
        title = leads ? "The run goes on: back to its newest events" : "The view keeps up with the run";
    snprintf(ui->tip.title, sizeof ui->tip.title, "%s", title);
    if (leads)
        rs_ui_add_fact(ui, "Key", rs_actions[RS_ACTION_GO_LIVE].key_name);
    else if (live->at_edge && live->span)
        rs_ui_add_fact(ui, rs_actions[RS_ACTION_GO_LIVE].key_name, "Undoes the zoom");
}

void rs_live_control_show(rs_ui *ui, rs_live *live, rs_box *row)
{
    if (live->phase == RS_LIVE_OFF)
        return;
    bool leads = !live->at_edge && (live->phase == RS_LIVE_GROWING || live->phase == RS_LIVE_STALLED);
    rs_box box = rs_box_band(rs_box_cut_left(row, WIDTH), RS_UI_CONTROL);
    row->left += RS_UI_GAP;
    rs_touch touch = rs_ui_touch(ui, "live", 0, box, leads ? RS_CURSOR_HAND : RS_CURSOR_ARROW, NULL);
    if (touch.hovered)
        explain(ui, live, leads);
    live->invited |= leads && touch.clicked;

    rs_color color = color_of(ui, live);
    rs_pen pen = {.type = RS_TYPE_CAPTION, .color = rs_color_mix(color, ui->palette->text, 0.25F), .align = 0.5F};
    if (leads) {
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->text, touch.hovered ? 0.08F : 0));
        rs_toolkit_outline(ui->toolkit, box, RS_UI_RADIUS, 1, color);
    } else {
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, color, 0.17F));
    }
    if (live->phase == RS_LIVE_GROWING && !leads) {
        box = rs_box_inset(box, PADDING + 2, 0);
        rs_toolkit_fill(ui->toolkit, rs_box_band(rs_box_cut_left(&box, LAMP), LAMP), LAMP / 2, color);
    }
    rs_pen_write(ui, pen, box, live->phase == RS_LIVE_GROWING && leads ? "Go live" : titles[live->phase]);
}

void rs_panel_awaiting(rs_ui *ui, const char *name, const char *reason)
{
    rs_toolkit_begin_area(ui->toolkit, "opening", ui->window, RS_AREA_FIXED);
    rs_box box = rs_box_around(rs_box_middle(ui->window), AWAITING_WIDTH, 4 * LINE_HEIGHT);
    box.bottom = ui->window.bottom;
    rs_box title = rs_box_cut_top(&box, LINE_HEIGHT);
    rs_icon_draw(ui, RS_ICON_LOGO, rs_box_cut_left(&title, RS_ICON_SIZE + 2), ui->palette->states[RS_STATE_WAITING]);
    title.left += RS_UI_MARGIN;
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_TITLE), title, name);
    box.top += RS_UI_MARGIN;
    rs_pen_wrap(ui, rs_pen_plain(ui, RS_TYPE_BODY), &box, REASON_LINES, reason);
    box.top += RS_UI_GAP;
    rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_SMALL), &box, 1, "It is shown as soon as it has events. Esc cancels.");
    rs_toolkit_end_area(ui->toolkit);
}
