/* The strip above a 3D scene: how it is looked at on the left, and what it shows on the right. */
#include "app/panels/actions.h"
#include "app/panels/metric_menu.h"
#include "app/panels/panels.h"

static const float DIVIDER_HEIGHT = 14;
static const float ROOMY_WIDTH = 1180; /* from which the buttons also say what is chosen */

typedef struct toolbar {
    rs_ui *ui;
    rs_desk *desk;
    rs_box row;
    bool roomy;
    rs_box menu_button; /* of the chooser's channel */
} toolbar;

static rs_button_look on_if(bool on)
{
    return on ? RS_BUTTON_ON : RS_BUTTON_QUIET;
}

static void add_left(toolbar *bar, rs_action_name action, rs_icon icon, const char *text, bool on)
{
    rs_button button = {.icon = icon, .text = text, .look = on_if(on), .small = true};
    rs_action_button(bar->ui, bar->desk, action, button, rs_button_left, &bar->row);
}

static void add_right(toolbar *bar, rs_action_name action, rs_icon icon, const char *text, bool on)
{
    rs_button button = {.icon = icon, .text = text, .look = on_if(on), .small = true};
    rs_action_button(bar->ui, bar->desk, action, button, rs_button_right, &bar->row);
}

static void divide(const toolbar *bar, rs_box gap)
{
    gap.left += RS_UI_GAP / 4;
    rs_ui_rule_beside(bar->ui, rs_box_band(gap, DIVIDER_HEIGHT));
}

static void show_camera(toolbar *bar)
{
    const rs_view *view = &bar->desk->view;
    rs_camera_mode mode = rs_view_camera_mode(view);
    add_left(bar, RS_ACTION_ORBIT, RS_ICON_NONE, "Orbit", mode == RS_CAMERA_ORBIT);
    add_left(bar, RS_ACTION_FLY, RS_ICON_NONE, "Fly", mode == RS_CAMERA_FLY);
    add_left(bar, RS_ACTION_FOLLOW, RS_ICON_NONE, "Follow", mode == RS_CAMERA_FOLLOW);
    add_left(bar, RS_ACTION_RIDE, RS_ICON_NONE, "Ride", mode == RS_CAMERA_RIDE);
    divide(bar, rs_box_cut_left(&bar->row, RS_UI_GAP));
    add_left(bar, RS_ACTION_FROM_TOP, RS_ICON_FROM_TOP, bar->roomy ? "Top" : NULL, false);
    add_left(bar, RS_ACTION_FROM_FRONT, RS_ICON_FROM_FRONT, bar->roomy ? "Front" : NULL, false);
    add_left(bar, RS_ACTION_FROM_SIDE, RS_ICON_FROM_SIDE, bar->roomy ? "Side" : NULL, false);
    divide(bar, rs_box_cut_left(&bar->row, RS_UI_GAP));
    add_left(bar, RS_ACTION_PATH, RS_ICON_PATH, bar->roomy ? "Critical path" : NULL, rs_view_shows_path(view));
    add_left(bar, RS_ACTION_MAP, RS_ICON_MAP, NULL, !bar->desk->habits.map_hidden);
    add_left(bar, RS_ACTION_SPLIT, RS_ICON_SPLIT, NULL, view->split);
}

/* Where there is little room, a choice that the user has made stands in for the name. */
static rs_label label_choice(const toolbar *bar, const char *name, const char *choice, bool made)
{
    rs_label label;
    if (bar->roomy)
        snprintf(label.text, sizeof label.text, "%s: %.16s", name, choice);
    else
        snprintf(label.text, sizeof label.text, "%.16s", made ? choice : name);
    return label;
}

static void show_arrangement(toolbar *bar)
{
    rs_arrangement chosen = bar->desk->view.arrangement;
    bool sliced = chosen.slice.axis != RS_SLICE_AUTO || chosen.slice.layer != 0 || chosen.slice.fixed;
    bool placed = chosen.layout != RS_PLACING_AUTO;
    add_right(bar, RS_ACTION_NEXT_LAYER, RS_ICON_PLUS, NULL, false);
    add_right(bar, RS_ACTION_PREVIOUS_LAYER, RS_ICON_MINUS, NULL, false);
    add_right(bar, RS_ACTION_SLICE, RS_ICON_NONE,
              label_choice(bar, "Slice", rs_slice_name(chosen.slice).text, sliced).text, sliced);
    add_right(bar, RS_ACTION_STACK, RS_ICON_NONE, "Stack", chosen.stacked);
    add_right(bar, RS_ACTION_LAYOUT, RS_ICON_NONE,
              label_choice(bar, "Layout", rs_placing_name(chosen.layout), placed).text, placed);
    divide(bar, rs_box_cut_right(&bar->row, RS_UI_GAP));
}

/* `room` is its share of what the row has left. */
static void show_channel(toolbar *bar, rs_channel channel, float room)
{
    static const char *const titles[RS_CHANNEL_COUNT] = {"Height", "Colour", "X axis", "Z axis"};
    rs_chooser *chooser = &bar->desk->chooser;
    const rs_binding *bound = bar->desk->view.bound[channel];
    bool open = chooser->open && !chooser->chart && chooser->channel == channel;
    char *named = rs_text_new("%s: %s ▾", titles[channel], bound ? bound->name : "default");
    char *bare = rs_text_new("%s ▾", titles[channel]);
    rs_button button = {"channel", channel, .text = named, .look = on_if(bound || open), .small = true};
    button.tip = open ? NULL : bound ? bound->name : "Choose the metric that this shows";
    if (!bound || rs_button_width(bar->ui, &button) > room)
        button.text = bare;
    rs_box box = bar->row;
    bool clicked = rs_button_right(bar->ui, &bar->row, &button);
    box.left = bar->row.right;
    if (clicked && open)
        rs_chooser_close(chooser);
    else if (clicked)
        rs_chooser_open(chooser, channel);
    if (chooser->channel == channel)
        bar->menu_button = box;
    free(named);
    free(bare);
}

void rs_panel_toolbar(rs_ui *ui, rs_desk *desk, rs_box box)
{
    const rs_scene *scene = desk->view.scene;
    toolbar bar = {ui, desk, rs_box_inset(box, RS_UI_GAP, 0), rs_box_width(box) >= ROOMY_WIDTH};
    rs_toolkit_begin_area(ui->toolkit, "toolbar", box, RS_AREA_FIXED);
    rs_ui_rule_above(ui, box);
    show_camera(&bar);
    if (scene == &rs_scene_topology)
        show_arrangement(&bar);
    float room = (rs_box_width(bar.row) - RS_UI_MARGIN) / (float)RS_MAX(__builtin_popcount(scene->channels), 1);
    for (rs_channel channel = RS_CHANNEL_COUNT; channel-- > 0;)
        if (scene->channels & 1U << channel)
            show_channel(&bar, channel, room);
    rs_toolkit_end_area(ui->toolkit);
    if (desk->chooser.open && rs_chooser_is_toolbars(&desk->chooser))
        rs_metric_menu_show(ui, desk, bar.menu_button, box.right - RS_UI_GAP);
}
