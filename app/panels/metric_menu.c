#include "app/panels/metric_menu.h"

#include <math.h>
#include <string.h>

#include "app/panels/lettering.h"

enum { MOST_ROWS = 13, STATUS_LINES = 6 };

static const float WIDTH = 400;
static const float PADDING = 6;
static const float ROW_HEIGHT = 24;

static size_t rows_shown(const rs_chooser *chooser)
{
    return RS_MIN(chooser->rows.count, MOST_ROWS);
}

bool rs_metric_menu_press(rs_desk *desk, uint32_t key)
{
    rs_chooser *chooser = &desk->chooser;
    size_t count = chooser->rows.count;
    if (key == RS_KEY_ESCAPE) {
        rs_chooser_close(chooser);
    } else if (key == RS_KEY_ENTER) {
        rs_chooser_take(chooser, chooser->highlighted, &desk->view);
    } else if (key == RS_KEY_DOWN || key == RS_KEY_UP) {
        size_t row = (chooser->highlighted + (key == RS_KEY_DOWN ? 1 : count - 1)) % count;
        chooser->highlighted = row;
        chooser->first_shown = RS_CLAMP(chooser->first_shown, row - RS_MIN(row, MOST_ROWS - 1), row);
    } else {
        return false;
    }
    return true;
}

bool rs_menu_field(rs_ui *ui, const char *name, rs_box field, const char *prompt, char *text, size_t size)
{
    rs_toolkit_fill(ui->toolkit, field, RS_UI_RADIUS, ui->palette->background);
    rs_toolkit_outline(ui->toolkit, field, RS_UI_RADIUS, 1, ui->palette->accent);
    field = rs_box_inset(field, RS_UI_GAP, 0);
    bool changed = rs_toolkit_field(ui->toolkit, name, field, RS_TYPE_BODY, text, size);
    if (!*text)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), rs_box_inset(field, RS_UI_GAP / 2, 0), prompt);
    return changed;
}

static void show_row(rs_ui *ui, rs_desk *desk, size_t row, rs_box box)
{
    rs_chooser *chooser = &desk->chooser;
    rs_offer offer = chooser->rows.items[row];
    const rs_binding *bound =
        chooser->channel == RS_CHANNEL_COUNT ? desk->view.order.metric : desk->view.bound[chooser->channel];
    rs_touch touch = rs_ui_touch(ui, "offer", row, box, RS_CURSOR_HAND, "Click: show this metric · Wheel: scroll");
    if (touch.hovered && (ui->moved.x != 0 || ui->moved.y != 0))
        chooser->highlighted = row;
    if (row == chooser->highlighted)
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, 0.17F));
    box = rs_box_inset(box, RS_UI_GAP, 0);
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_BODY);
    if (bound && offer.name ? strcmp(bound->name, offer.name) == 0 : !bound && !offer.name)
        pen = (rs_pen){.type = RS_TYPE_STRONG, .color = ui->palette->accent};
    rs_pen_write_cut(ui, pen, &box, offer.name ? offer.name : "default");
    box.left += RS_UI_GAP;
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->faint_text, .align = 1}, box, offer.remark);
    if (touch.clicked)
        rs_chooser_take(chooser, row, &desk->view);
}

static const char *status_of(const rs_chooser *chooser)
{
    if (chooser->failure.kind != RS_ERROR_NONE)
        return chooser->failure.message;
    if (chooser->tried)
        return "Measuring… Esc stops.";
    return chooser->rows.count > MOST_ROWS ? "Scroll or type for more." : "";
}

static void scroll(rs_chooser *chooser, float notches)
{
    float last = (float)(chooser->rows.count - rows_shown(chooser));
    chooser->first_shown =
        (size_t)RS_CLAMP((float)chooser->first_shown - copysignf(ceilf(fabsf(notches)), notches), 0, last);
}

void rs_metric_menu_show(rs_ui *ui, rs_desk *desk, rs_box button, float right)
{
    rs_chooser *chooser = &desk->chooser;
    bool failed = chooser->failure.kind != RS_ERROR_NONE;
    rs_pen pen = {.type = RS_TYPE_SMALL, .color = failed ? ui->palette->caution : ui->palette->faint_text};
    const char *status = status_of(chooser);
    float below =
        *status ? PADDING + rs_pen_height(ui, pen, WIDTH - 2 * (PADDING + RS_UI_GAP), STATUS_LINES, status) : 0;
    float left = fminf(button.left, right - WIDTH);
    float height = RS_UI_CONTROL + (float)rows_shown(chooser) * ROW_HEIGHT + below + 3 * PADDING;
    float top = fmaxf(fminf(button.bottom, ui->window.bottom - PADDING - height), 0);
    rs_box box = {left, top, left + WIDTH, top + height};
    bool within = rs_box_holds(box, ui->pointer.x, ui->pointer.y);
    if (within)
        scroll(chooser, ui->controls.notches);
    else if (ui->controls.buttons[0] && !rs_box_holds(button, ui->pointer.x, ui->pointer.y))
        rs_chooser_close(chooser);

    rs_toolkit_begin_area(ui->toolkit, "metric menu", box, RS_AREA_FLOATING);
    rs_ui_plate(ui, box);
    box = rs_box_inset(box, PADDING, PADDING);
    if (rs_menu_field(ui, "metric", rs_box_cut_top(&box, RS_UI_CONTROL),
                      "Choose, or type counter:NAME or FILE.ini:NAME", chooser->text, sizeof chooser->text))
        rs_chooser_filter(chooser);
    box.top += PADDING;
    for (size_t row = 0; row < rows_shown(chooser); row++)
        show_row(ui, desk, chooser->first_shown + row, rs_box_cut_top(&box, ROW_HEIGHT));
    box = (rs_box){box.left + RS_UI_GAP, box.top + PADDING, box.right - RS_UI_GAP, box.bottom};
    rs_pen_wrap(ui, pen, &box, STATUS_LINES, status_of(chooser));
    rs_toolkit_end_area(ui->toolkit);
}
