#include "app/panels/menu.h"

#include <math.h>
#include <string.h>

#include "app/panels/icons.h"
#include "app/panels/lettering.h"

static const float PADDING = 6;
static const float ROW_HEIGHT = 24;
static const float CHECK_WIDTH = 22;
static const float NARROWEST = 150;
static const float WIDEST = 560;

bool rs_menu_is_open(const rs_ui *ui, const char *name, size_t number)
{
    return ui->menu.name && strcmp(ui->menu.name, name) == 0 && ui->menu.number == number;
}

void rs_menu_toggle(rs_ui *ui, const char *name, size_t number, rs_box anchor)
{
    bool open = rs_menu_is_open(ui, name, number);
    ui->menu = open ? (rs_open_menu){0} : (rs_open_menu){name, number, anchor, SIZE_MAX, .shown = true};
}

bool rs_menu_begin_pass(rs_ui *ui, uint32_t key)
{
    bool moves = key == RS_KEY_UP || key == RS_KEY_DOWN || key == RS_KEY_ENTER;
    bool taken = ui->menu.name && (moves || key == RS_KEY_ESCAPE);
    if (key && !moves)
        ui->menu = (rs_open_menu){0};
    ui->menu.key = taken ? key : 0;
    ui->menu.shown = false;
    return taken;
}

void rs_menu_end_pass(rs_ui *ui)
{
    if (!ui->menu.shown)
        ui->menu = (rs_open_menu){0};
    /* A tooltip would cover the menu. */
    if (ui->menu.name)
        ui->tip.title[0] = '\0';
}

static rs_box place(rs_ui *ui, const rs_menu_item *items, size_t count)
{
    float width = NARROWEST;
    for (const rs_menu_item *item = items; item < items + count; item++) {
        float remark = item->remark ? rs_pen_measure(ui, rs_pen_faint(ui, RS_TYPE_SMALL), item->remark) : 0;
        float text = rs_pen_measure(ui, rs_pen_plain(ui, RS_TYPE_BODY), item->text);
        width = fmaxf(width, CHECK_WIDTH + text + remark + (item->remark ? 3.0F : 1.0F) * RS_UI_GAP + 2 * PADDING + 1);
    }
    rs_box room = rs_box_inset(ui->window, PADDING, PADDING);
    rs_box anchor = ui->menu.anchor;
    width = fminf(ceilf(width), WIDEST);
    float height = fminf((float)count * ROW_HEIGHT + 2 * PADDING, rs_box_height(room));
    float left = fminf(anchor.left, room.right - width);
    float top = anchor.bottom;
    if (top + height > room.bottom)
        top = anchor.top - height >= room.top ? anchor.top - height : room.bottom - height;
    return (rs_box){left, top, left + width, top + height};
}

static void move_highlight(rs_open_menu *menu, const rs_menu_item *items, size_t count)
{
    bool down = menu->key == RS_KEY_DOWN;
    size_t row = menu->highlighted < count ? menu->highlighted : down ? count - 1 : 0;
    for (size_t tried = 0; tried < count; tried++) {
        row = (row + (down ? 1 : count - 1)) % count;
        if (!items[row].heading)
            break;
    }
    menu->highlighted = row;
}

/* True if it was clicked. */
static bool show_item(rs_ui *ui, const rs_menu_item *item, size_t row, rs_box box)
{
    if (item->heading) {
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_inset(box, PADDING, 0), item->text);
        return false;
    }
    rs_touch touch = rs_ui_touch(ui, "item", row, box, RS_CURSOR_HAND, NULL);
    if (touch.hovered && (ui->moved.x != 0 || ui->moved.y != 0))
        ui->menu.highlighted = row;
    if (row == ui->menu.highlighted)
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, 0.17F));
    rs_icon_draw(ui, item->checked ? RS_ICON_CHECK : RS_ICON_NONE, rs_box_cut_left(&box, CHECK_WIDTH),
                 ui->palette->accent);
    box.right -= RS_UI_GAP;
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_BODY), &box, item->text);
    box.left += RS_UI_GAP;
    if (item->remark)
        rs_pen_write(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->faint_text, .align = 1}, box, item->remark);
    return touch.clicked;
}

size_t rs_menu_show(rs_ui *ui, const rs_menu_item *items, size_t count)
{
    rs_open_menu *menu = &ui->menu;
    if (count > 0 && (menu->key == RS_KEY_UP || menu->key == RS_KEY_DOWN))
        move_highlight(menu, items, count);
    bool entered = menu->key == RS_KEY_ENTER && menu->highlighted < count && !items[menu->highlighted].heading;
    size_t chosen = entered ? menu->highlighted : count;
    rs_box box = place(ui, items, count);
    bool overflows = (float)count * ROW_HEIGHT + 2 * PADDING > rs_box_height(box);
    float top =
        rs_toolkit_begin_area(ui->toolkit, "menu", box, overflows ? RS_AREA_FLOATING_SCROLLING : RS_AREA_FLOATING);
    rs_ui_plate(ui, box);
    rs_box column = {box.left + PADDING, top + PADDING, box.right - PADDING, box.bottom};
    for (size_t row = 0; row < count; row++)
        if (show_item(ui, &items[row], row, rs_box_cut_top(&column, ROW_HEIGHT)))
            chosen = row;
    if (overflows)
        rs_toolkit_extend_area(ui->toolkit, column.top + PADDING);
    rs_toolkit_end_area(ui->toolkit);
    bool beside =
        !rs_box_holds(box, ui->pointer.x, ui->pointer.y) && !rs_box_holds(menu->anchor, ui->pointer.x, ui->pointer.y);
    menu->shown = chosen == count && !(beside && ui->controls.buttons[0]);
    return chosen;
}
