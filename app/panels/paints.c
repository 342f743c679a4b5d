#include "app/panels/paints.h"

#include "app/panels/button.h"
#include "app/panels/lettering.h"
#include "app/panels/menu.h"

static const char NAME[] = "paints";
static const float CELL = 26;
static const float RING = 4; /* around a swatch */
static const float LABEL_WIDTH = 104;
static const float HEADING_HEIGHT = 36;

void rs_paints_show_button(rs_ui *ui, rs_box *row)
{
    rs_box anchor = *row;
    rs_button button = {NAME, .text = "Colours", .look = RS_BUTTON_RAISED, .tip = "Choose the states' colours"};
    bool clicked = rs_button_right(ui, row, &button);
    anchor.left = row->right;
    row->right -= RS_UI_GAP;
    if (clicked)
        rs_menu_toggle(ui, NAME, 0, anchor);
}

static void show_state(rs_ui *ui, rs_theme *theme, rs_state state, rs_box row)
{
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), rs_box_cut_left(&row, LABEL_WIDTH), rs_state_name(state));
    for (unsigned paint = 0; paint < RS_PAINTS; paint++) {
        rs_box cell = rs_box_cut_left(&row, CELL);
        row.left += paint == 0 ? RS_UI_GAP : 0;
        rs_theme painted = rs_theme_painted(*theme, state, paint);
        rs_touch touch = rs_ui_touch(ui, "paint", (size_t)state * RS_PAINTS + paint, cell, RS_CURSOR_HAND, NULL);
        if (touch.hovered)
            snprintf(ui->tip.title, sizeof ui->tip.title, "%s", rs_paint_name(paint));
        if (touch.clicked)
            *theme = painted;
        rs_toolkit_fill(ui->toolkit, rs_box_inset(cell, RING, RING), RING, rs_palette_of(painted)->states[state]);
        if (painted == *theme || touch.hovered)
            rs_toolkit_outline(ui->toolkit, rs_box_inset(cell, 1, 1), RS_UI_RADIUS, painted == *theme ? 2 : 1,
                               painted == *theme ? ui->palette->outline : ui->palette->faint_text);
    }
}

void rs_paints_show(rs_ui *ui, rs_theme *theme)
{
    if (!rs_menu_is_open(ui, NAME, 0))
        return;
    rs_box anchor = ui->menu.anchor;
    float width = LABEL_WIDTH + RS_PAINTS * CELL + RS_UI_GAP + 2 * RS_UI_MARGIN;
    float height = HEADING_HEIGHT + RS_STATES * CELL + RS_UI_MARGIN;
    rs_box plate = {anchor.right - width, anchor.top - height, anchor.right, anchor.top};
    rs_toolkit_begin_area(ui->toolkit, NAME, plate, RS_AREA_FLOATING);
    rs_ui_plate(ui, plate);
    rs_box column = rs_box_inset(plate, RS_UI_MARGIN, 0);
    rs_box heading = rs_box_cut_top(&column, HEADING_HEIGHT);
    rs_button reset = {"reset", .text = "Reset", .tip = "Give every state its own colour again", .small = true,
                       .look = *theme == rs_theme_base(*theme) ? RS_BUTTON_DISABLED : RS_BUTTON_RAISED};
    if (rs_button_right(ui, &heading, &reset))
        *theme = rs_theme_base(*theme);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_STRONG), heading, "Colours of the states");
    for (rs_state state = 0; state < RS_STATES; state++)
        show_state(ui, theme, state, rs_box_cut_top(&column, CELL));
    rs_toolkit_end_area(ui->toolkit);
    bool beside =
        !rs_box_holds(plate, ui->pointer.x, ui->pointer.y) && !rs_box_holds(anchor, ui->pointer.x, ui->pointer.y);
    ui->menu.shown = !(beside && ui->controls.buttons[0]);
}
