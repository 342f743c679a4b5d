#include "app/panels/panels.h"

#include "app/lessons/panel.h"
#include "app/panels/actions.h"
#include "app/panels/dock.h"
#include "app/panels/filter_panel.h"
#include "app/panels/flow_form.h"
#include "app/panels/menu.h"
#include "app/panels/metric_menu.h"
#include "app/panels/mixer.h"
#include "app/panels/paints.h"
#include "app/panels/search.h"
#include "app/what_if/panel.h"

/* True if the key is used up; otherwise it is for a text field. */
static bool take_key(rs_desk *desk, uint32_t key)
{
    if (desk->search.open && rs_action_of(key) != RS_ACTION_QUIT)
        return rs_search_press(desk, key);
    if (desk->chooser.open && rs_action_of(key) != RS_ACTION_QUIT)
        return rs_metric_menu_press(desk, key);
    if (desk->filter_form.open && rs_action_of(key) != RS_ACTION_QUIT)
        return rs_filter_panel_press(desk, key);
    if (desk->bookmarks.editing && rs_action_of(key) != RS_ACTION_QUIT)
        return rs_bookmarks_press(desk, key);
    if (desk->console.typing && rs_action_of(key) != RS_ACTION_QUIT)
        return rs_mixer_panel_press(desk, key);
    if (rs_flow_form_typing(desk) && rs_action_of(key) != RS_ACTION_QUIT)
        return rs_flow_form_press(desk, key);
    if (!rs_reconnection_press(desk, key) && !rs_tour_press(desk, key) && !rs_lesson_press(desk, key))
        rs_action_press(desk, key);
    return true;
}

/* Whether what the metric menu drops from is still on the screen. */
static bool chooser_has_button(const rs_desk *desk)
{
    const rs_chooser *chooser = &desk->chooser;
    if (!chooser->chart)
        return rs_chooser_sorts(chooser) || (desk->view.scene->channels & 1U << chooser->channel);
    size_t pane = RS_PANE_FIRST_CHART + rs_board_place(&desk->view.board, chooser->chart);
    return pane < RS_PANES && rs_desk_pane_scene(desk, pane);
}

void rs_panels_pass(rs_ui *ui, rs_desk *desk, rs_screen screen, rs_controls controls)
{
    if (controls.key || controls.buttons[0])
        desk->notice = NULL;
    if (rs_menu_begin_pass(ui, controls.key) || (controls.key && take_key(desk, controls.key)))
        controls.key = 0;
    rs_desk_advance_round(desk);

    if (!chooser_has_button(desk))
        rs_chooser_close(&desk->chooser);
    rs_ui_begin_pass(ui, screen, &controls, desk->view.theme);
    rs_window_layout layout = rs_window_layout_of(desk, screen);
    ui->tip_limit = desk->sitting.work ? layout.side.left : 0;
    for (size_t pane = 0; pane < RS_PANES; pane++)
        if (rs_desk_pane_scene(desk, pane))
            rs_panel_pane(ui, desk, pane, layout.panes[pane]);
    if (rs_desk_pane_scene(desk, RS_PANE_SECOND))
        rs_panel_run_headings(ui, desk, layout.run_headings);
    rs_panel_dock(ui, desk, &layout);
    if (rs_box_height(layout.toolbar) > 0)
        rs_panel_toolbar(ui, desk, layout.toolbar);
    else if (rs_chooser_is_toolbars(&desk->chooser))
        rs_chooser_close(&desk->chooser);
    rs_panel_overview(ui, desk, layout.overview);
    if (rs_flow_form_advance(desk))
        rs_panel_flow_form(ui, desk, layout.side);
    else if (desk->habits.mixing)
        rs_panel_mixer(ui, desk, layout.side);
    else if (desk->what_if.open && !desk->habits.side_hidden)
        rs_panel_what_if(ui, desk, layout.side);
    else if (desk->sitting.work)
        rs_panel_lesson(ui, desk, &layout);
    else if (!desk->habits.side_hidden)
        rs_panel_side(ui, desk, layout.side);
    rs_panel_top_bar(ui, desk, layout.top_bar);
    rs_panel_bottom_bar(ui, desk, layout.bottom_bar);
    rs_panel_tour(ui, desk, layout.panes[RS_PANE_MAIN]);
    rs_panel_legend_caption(ui, desk, layout.panes[RS_PANE_MAIN]);
    rs_panel_bookmarks(ui, desk, layout.panes[RS_PANE_MAIN]);
    rs_panel_reconnection(ui, desk, layout.panes[RS_PANE_MAIN]);
    rs_paints_show(ui, desk);
    if (desk->helping)
        rs_panel_help(ui, desk);
    rs_menu_end_pass(ui);
    rs_ui_end_pass(ui);
}
