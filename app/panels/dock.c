#include "app/panels/dock.h"

#include <string.h>

#include "app/cli/preferences.h"
#include "app/panels/actions.h"
#include "app/panels/chart_options.h"
#include "app/panels/flow_form.h"
#include "app/panels/lettering.h"
#include "app/panels/menu.h"
#include "reduce/labels.h"

enum { ICONS = 4 };

static const float GRIP_LENGTH = 36;

static void show_splitter(rs_ui *ui, rs_desk *desk, const rs_window_layout *layout)
{
    rs_box box = layout->splitter;
    rs_box room = layout->room;
    bool beside = desk->habits.charts_beside;
    rs_toolkit_begin_area(ui->toolkit, "splitter", box, RS_AREA_FIXED);
    rs_touch touch = rs_ui_touch(ui, "splitter", 0, box, beside ? RS_CURSOR_RESIZE : RS_CURSOR_HAND,
                                 "Drag: more or less room for the charts · Double click: the usual");
    float share = beside ? (room.right - ui->pointer.x) / rs_box_width(room)
                         : (room.bottom - ui->pointer.y) / rs_box_height(room);
    if (touch.dragged)
        desk->habits.charts_share = RS_CLAMP(share, RS_LEAST_CHARTS_SHARE, RS_MOST_CHARTS_SHARE);
    else if (touch.double_clicked)
        desk->habits.charts_share = 0;
    rs_box grip = rs_box_around(rs_box_middle(box), beside ? 3 : GRIP_LENGTH, beside ? GRIP_LENGTH : 3);
    rs_toolkit_fill(ui->toolkit, grip, 1.5F,
                    touch.hovered || touch.held ? ui->palette->accent : rs_ui_tint(ui, ui->palette->text, 0.25F));
    rs_toolkit_end_area(ui->toolkit);
}

static rs_box cell_of(const rs_window_layout *layout, uint32_t place)
{
    rs_box cell = layout->headings[place];
    cell.bottom = layout->panes[RS_PANE_FIRST_CHART + place].bottom;
    return cell;
}

/* The place of the chart under the pointer, or else `otherwise`. */
static uint32_t place_pointed(const rs_ui *ui, const rs_window_layout *layout, uint32_t otherwise)
{
    for (uint32_t place = 0; place < RS_BOARD_OPEN_LIMIT; place++)
        if (rs_box_holds(cell_of(layout, place), ui->pointer.x, ui->pointer.y))
            return place;
    return otherwise;
}

static bool show_icon(rs_ui *ui, rs_box *row, rs_icon icon, bool on, const char *tip)
{
    return rs_button_right(
        ui, row,
        &(rs_button){"icon", icon, icon, .look = on ? RS_BUTTON_ON : RS_BUTTON_QUIET, .tip = tip, .small = true});
}

static void show_icons(rs_ui *ui, rs_desk *desk, const rs_scene *chart, rs_box *row)
{
    rs_board *board = &desk->view.board;
    bool enlarged = desk->dock.enlarged == chart;
    bool tabled = rs_board_is(board, chart, "as", "table");
    /* Two icons give way to the title and the options' button, since a double click and a key do the same. */
    float icon = rs_button_width(ui, &(rs_button){.small = true}) + RS_BETWEEN_BUTTONS;
    float spare = rs_box_width(*row) - rs_pen_measure(ui, rs_pen_plain(ui, RS_TYPE_STRONG), chart->title);
    bool offers_enlarging = enlarged || spare >= (ICONS + 1) * icon;
    bool offers_copying = spare >= ICONS * icon;
    if (show_icon(ui, row, RS_ICON_CROSS, false, "Close the chart")) {
        rs_board_close(board, chart);
        desk->dock.enlarged = NULL;
    }
    if (offers_enlarging &&
        show_icon(ui, row, RS_ICON_FULL_SCREEN, enlarged, enlarged ? "Back to its place" : "Enlarge"))
        desk->dock.enlarged = enlarged ? NULL : chart;
    if (offers_copying && show_icon(ui, row, RS_ICON_COPY, false, "Copy its figures"))
        desk->dock.copying = chart;
    if (show_icon(ui, row, RS_ICON_TABLE, tabled, tabled ? "Show the chart" : "Show its figures as a table")) {
        rs_board_set(board, chart, "as", tabled ? "" : "table");
        rs_board_set(board, chart, "scroll", "");
    }
}

static rs_touch show_title(rs_ui *ui, const rs_desk *desk, uint32_t place, const rs_scene *chart, rs_box row)
{
    rs_touch touch = rs_ui_touch(ui, "title", 0, row, RS_CURSOR_ARROW, "Drag: move the chart · Double click: enlarge");
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &row, chart->title);
    row.left += RS_UI_GAP;
    rs_pen faint = rs_pen_faint(ui, RS_TYPE_SMALL);
    const char *remark =
        rs_stage_figures(desk->panes[RS_PANE_FIRST_CHART + place].stage).stale ? "updating" : chart->question;
    if (rs_pen_measure(ui, faint, remark) < rs_box_width(row))
        rs_pen_write(ui, faint, row, remark);
    return touch;
}

static void show_destination(rs_ui *ui, rs_box cell)
{
    rs_toolkit_begin_area(ui->toolkit, "destination", cell, RS_AREA_PASSIVE);
    rs_toolkit_fill(ui->toolkit, cell, 0, rs_color_faded(ui->palette->accent, 0.15F));
    rs_toolkit_outline(ui->toolkit, cell, 0, 2, ui->palette->accent);
    rs_toolkit_end_area(ui->toolkit);
}

static void show_heading(rs_ui *ui, rs_desk *desk, const rs_window_layout *layout, uint32_t place)
{
    const rs_scene *chart = desk->view.board.open[place];
    rs_box box = layout->headings[place];
    rs_toolkit_begin_area(ui->toolkit, chart->name, box, RS_AREA_FIXED);
    rs_ui_rule_above(ui, box);
    if (box.left > 0)
        rs_ui_rule_beside(ui, box);
    rs_box row = {box.left + RS_UI_GAP + 2, box.top + 1, box.right - RS_BETWEEN_BUTTONS, box.bottom};
    show_icons(ui, desk, chart, &row);
    rs_flow_form_show_button(ui, desk, chart, &row);
    rs_chart_options_show_button(ui, desk, chart, &row);
    rs_touch touch = show_title(ui, desk, place, chart, row);
    rs_toolkit_end_area(ui->toolkit);

    uint32_t destination = place_pointed(ui, layout, place);
    if (touch.dragged)
        show_destination(ui, cell_of(layout, destination));
    else if (touch.dropped && destination < desk->view.board.count)
        rs_board_move(&desk->view.board, place, destination);
    else if (touch.double_clicked)
        desk->dock.enlarged = desk->dock.enlarged == chart ? NULL : chart;
    rs_chart_options_show_menu(ui, desk, chart);
}

void rs_panel_dock(rs_ui *ui, rs_desk *desk, const rs_window_layout *layout)
{
    if (rs_box_width(layout->splitter) > 0)
        show_splitter(ui, desk, layout);
    for (uint32_t place = 0; place < desk->view.board.count; place++)
        if (rs_box_width(layout->headings[place]) > 0)
            show_heading(ui, desk, layout, place);
}

void rs_dock_open_menu(rs_desk *desk, double unused)
{
    desk->dock.wants_menu = true;
}

void rs_dock_show_button(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    rs_box anchor = *row;
    rs_button_look look = rs_menu_is_open(ui, "charts", 0) ? RS_BUTTON_ON : RS_BUTTON_QUIET;
    rs_action_button(ui, desk, RS_ACTION_CHARTS, (rs_button){.icon = RS_ICON_CHARTS, .look = look}, rs_button_right,
                     row);
    anchor.left = row->right;
    if (desk->dock.wants_menu)
        rs_menu_toggle(ui, "charts", 0, anchor);
    desk->dock.wants_menu = false;
}

void rs_dock_show_menu(rs_ui *ui, rs_desk *desk)
{
    enum { BESIDE, CLOSE_ALL, MORE_ITEMS };
    if (!rs_menu_is_open(ui, "charts", 0))
        return;
    rs_board *board = &desk->view.board;
    rs_menu_item items[RS_CHART_LIMIT + 1 + MORE_ITEMS];
    size_t count = 0;
    for (const rs_scene *const *chart = rs_charts; *chart && (desk->second.study || *chart != &rs_chart_differences);
         chart++)
        items[count++] =
            (rs_menu_item){(*chart)->title, (*chart)->question, rs_board_place(board, *chart) < board->count};
    items[count] = (rs_menu_item){"All charts", .heading = true};
    rs_menu_item *more = &items[count + 1];
    more[BESIDE] = (rs_menu_item){"Beside the scene", .checked = desk->habits.charts_beside};
    more[CLOSE_ALL] = (rs_menu_item){"Close them"};
    const rs_menu_item *chosen = &items[rs_menu_show(ui, items, count + 1 + MORE_ITEMS)];
    if (chosen == &more[MORE_ITEMS])
        return;
    desk->dock.enlarged = NULL;
    if (chosen == &more[BESIDE])
        desk->habits.charts_beside = !desk->habits.charts_beside;
    else if (chosen == &more[CLOSE_ALL])
        board->count = 0;
    else if (chosen->checked)
        rs_board_close(board, rs_charts[chosen - items]);
    else
        rs_board_open(board, rs_charts[chosen - items]);
}

void rs_dock_copy_pointed(rs_desk *desk, double unused)
{
    const rs_board *board = &desk->view.board;
    uint32_t place = rs_board_place(board, desk->dock.pointed);
    if (board->count == 0)
        desk->notice = "There are no figures to copy: open a chart first";
    else
        desk->dock.copying = board->open[RS_MIN(place, board->count - 1)];
}

void rs_dock_advance_copy(rs_desk *desk)
{
    size_t pane = RS_PANE_FIRST_CHART + rs_board_place(&desk->view.board, desk->dock.copying);
    if (pane == RS_PANES || !rs_desk_pane_scene(desk, pane)) {
        desk->dock.copying = NULL;
        return;
    }
    rs_figures figures = rs_stage_figures(desk->panes[pane].stage);
    if (!figures.table || figures.stale)
        return;
    rs_desk_copy(desk, rs_table_tabbed(figures.table, figures.order), "The figures are on the clipboard");
    desk->dock.copying = NULL;
}
