#include "app/panels/tools.h"

#include "app/panels/actions.h"

static bool shows_timeline(const rs_desk *desk)
{
    return rs_desk_pane_scene(desk, RS_PANE_MAIN) == &rs_scene_timeline ||
           rs_desk_pane_scene(desk, RS_PANE_LINKED) == &rs_scene_timeline;
}

void rs_desk_toggle_tool(rs_desk *desk, double tool)
{
    rs_view *view = &desk->view;
    if (!shows_timeline(desk)) {
        desk->notice = "That needs the timeline: press 1";
        return;
    }
    view->tool = view->tool == (rs_tool)tool ? RS_TOOL_HAND : (rs_tool)tool;
    if (tool == RS_TOOL_RULER && view->tool == RS_TOOL_HAND)
        view->measured = (rs_window){0};
    else if (view->tool != RS_TOOL_HAND)
        desk->notice = tool == RS_TOOL_RULER ? "Drag in the timeline to measure" : "Drag a box in the timeline to zoom";
}

static void add_switch(rs_ui *ui, rs_desk *desk, rs_box *row, rs_action_name action, rs_icon icon, bool on)
{
    rs_button button = {.icon = icon, .look = on ? RS_BUTTON_ON : RS_BUTTON_QUIET, .small = true};
    rs_action_button(ui, desk, action, button, rs_button_right, row);
}

void rs_tools_show(rs_ui *ui, rs_desk *desk, rs_box *row)
{
    const rs_view *view = &desk->view;
    if (!shows_timeline(desk))
        return;
    if (!view->scene->spatial)
        add_switch(ui, desk, row, RS_ACTION_PATH, RS_ICON_PATH, rs_view_shows_path(view));
    add_switch(ui, desk, row, RS_ACTION_RULER, RS_ICON_RULER, view->tool == RS_TOOL_RULER);
    add_switch(ui, desk, row, RS_ACTION_BOX_ZOOM, RS_ICON_BOX_ZOOM, view->tool == RS_TOOL_BOX);
    row->right -= RS_UI_GAP;
}
