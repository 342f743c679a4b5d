/* The scenes' tabs, the search, the active filters and the switches of the window. */
#include "app/panels/actions.h"
#include "app/panels/chips.h"
#include "app/panels/dock.h"
#include "app/panels/filter_panel.h"
#include "app/panels/lettering.h"
#include "app/panels/main_menu.h"
#include "app/panels/panels.h"
#include "app/panels/search.h"
#include "app/panels/sort_menu.h"

static const float LOGO_WIDTH = 34;
static const float SEARCH_WIDTH = 220;
static const float NARROWEST_SEARCH = 100;
static const float NARROWEST_NAME = 100;
static const float DIVIDER_HEIGHT = 18;
static const float ROOMY_WIDTH = 1200; /* from which sorting has a button here too */

/* In a `brief` row, only the chosen scene has its title, and the others their keys. */
static rs_button tab_of(const rs_desk *desk, size_t index, const char *key, bool brief)
{
    const rs_scene *scene = rs_scenes[index];
    bool chosen = scene == desk->view.scene;
    return (rs_button){.name = "scene",
                       .number = index,
                       .text = brief && !chosen ? key : scene->title,
                       .look = chosen ? RS_BUTTON_ON : RS_BUTTON_QUIET,
                       .tip = brief ? scene->title : scene->question,
                       .key = key};
}

/* With the least that the search needs beside them. */
static float tabs_width(rs_ui *ui, const rs_desk *desk, bool brief)
{
    float width = (desk->search.open ? NARROWEST_SEARCH : RS_SEARCH_ICON_WIDTH) + RS_UI_GAP;
    for (size_t index = 0; rs_scenes[index]; index++) {
        rs_button tab = tab_of(desk, index, "0", brief);
        width += rs_button_width(ui, &tab) + RS_BETWEEN_BUTTONS;
    }
    return width;
}

static void show_tabs(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    bool brief = tabs_width(ui, desk, false) > rs_box_width(*row);
    for (size_t index = 0; rs_scenes[index]; index++) {
        rs_label key = rs_label_count(index + 1);
        rs_button tab = tab_of(desk, index, key.text, brief);
        if (rs_button_left(ui, row, &tab))
            rs_desk_show_scene(desk, rs_scenes[index]);
    }
}

static void add_switch(rs_ui *ui, rs_desk *desk, rs_box *row, rs_action_name action, rs_icon icon, rs_button_look look)
{
    rs_action_button(ui, desk, action, (rs_button){.icon = icon, .look = look}, rs_button_right, row);
}

static void add_divider(rs_ui *ui, rs_box *row)
{
    row->right -= RS_UI_GAP / 2;
    rs_ui_rule_beside(ui, rs_box_band(rs_box_cut_right(row, 1), DIVIDER_HEIGHT));
    row->right -= RS_UI_GAP;
}

static rs_button_look usable_if(bool usable)
{
    return usable ? RS_BUTTON_QUIET : RS_BUTTON_DISABLED;
}

static void show_switches(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    add_switch(ui, desk, row, RS_ACTION_HELP, RS_ICON_HELP, RS_BUTTON_QUIET);
    bool silent = desk->habits.muted || rs_console_trouble(&desk->console);
    add_switch(ui, desk, row, RS_ACTION_MIXER, silent ? RS_ICON_SILENCE : RS_ICON_SOUND,
               desk->habits.mixing ? RS_BUTTON_ON : RS_BUTTON_QUIET);
    add_divider(ui, row);
    add_switch(ui, desk, row, RS_ACTION_THEME, RS_ICON_THEME, RS_BUTTON_QUIET);
    add_switch(ui, desk, row, RS_ACTION_SIDE, RS_ICON_SIDE, RS_BUTTON_QUIET);
    add_switch(ui, desk, row, RS_ACTION_FULL_SCREEN, RS_ICON_FULL_SCREEN,
               desk->habits.full_screen ? RS_BUTTON_ON : RS_BUTTON_QUIET);
    add_divider(ui, row);
    add_switch(ui, desk, row, RS_ACTION_WHAT_IF, RS_ICON_SLIDERS, desk->what_if.open ? RS_BUTTON_ON : RS_BUTTON_QUIET);
    rs_dock_show_button(ui, desk, row);
    add_switch(ui, desk, row, RS_ACTION_BOOKMARKS, RS_ICON_BOOKMARK,
               desk->bookmarks.open ? RS_BUTTON_ON : RS_BUTTON_QUIET);
    add_switch(ui, desk, row, RS_ACTION_RESET, RS_ICON_WHOLE, RS_BUTTON_QUIET);
    add_switch(ui, desk, row, RS_ACTION_REDO, RS_ICON_REDO, usable_if(rs_history_can_redo(&desk->history)));
    add_switch(ui, desk, row, RS_ACTION_UNDO, RS_ICON_UNDO, usable_if(rs_history_can_undo(&desk->history)));
}

/* Returns the place of its buttons. */
static rs_box show_filters(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    rs_box buttons = *row;
    if (rs_box_width(ui->window) >= ROOMY_WIDTH)
        add_switch(ui, desk, row, RS_ACTION_SORT, RS_ICON_SORT, RS_BUTTON_QUIET);
    add_switch(ui, desk, row, RS_ACTION_FILTER, RS_ICON_FILTER,
               desk->filter_form.open || *desk->view.filter ? RS_BUTTON_ON : RS_BUTTON_QUIET);
    buttons.left = row->right;
    rs_chips_show(ui, desk, row, rs_box_width(*row) - RS_UI_GAP / 2 - tabs_width(ui, desk, true));
    return buttons;
}

void rs_panel_top_bar(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_toolkit_begin_area(ui->toolkit, "top bar", box, RS_AREA_FIXED);
    rs_box row = rs_box_inset(box, RS_UI_GAP, 0);
    rs_main_menu_show_button(ui, rs_box_cut_left(&row, LOGO_WIDTH));
    row.left += RS_UI_GAP / 2;
    show_switches(ui, desk, &row);
    rs_box buttons = show_filters(ui, desk, &row);
    row.right -= RS_UI_GAP / 2;
    show_tabs(ui, desk, &row);
    float room = RS_MIN(rs_box_width(row) - RS_UI_GAP, SEARCH_WIDTH);
    rs_box field = rs_box_cut_right(&row, room < NARROWEST_SEARCH && !desk->search.open ? RS_SEARCH_ICON_WIDTH : room);
    field = rs_box_band(field, RS_UI_CONTROL);
    rs_search_show_field(ui, desk, field);
    rs_pen name = rs_pen_faint(ui, RS_TYPE_BODY);
    name.align = 0.5F;
    if (rs_box_width(row) >= NARROWEST_NAME)
        rs_pen_write(ui, name, rs_box_inset(row, RS_UI_MARGIN, 0), desk->name);
    rs_toolkit_end_area(ui->toolkit);
    rs_main_menu_show(ui, desk);
    rs_dock_show_menu(ui, desk);
    rs_sort_menu_show(ui, desk, buttons);
    if (desk->filter_form.open)
        rs_filter_panel_show(ui, desk, buttons);
    if (desk->search.open)
        rs_search_show_matches(ui, desk, field);
}
