/* Hands the mouse over a scene to its stage, and asks it for the tooltip. */
#include "app/panels/panels.h"
#include "app/panels/sort_menu.h"

static rs_input input_at(const rs_ui *ui, rs_box box, rs_touch touch)
{
    rs_box pixels = rs_box_on_screen(box, ui->scale);
    const rs_controls *controls = &ui->controls;
    return (rs_input){.x = controls->x - pixels.left,
                      .y = controls->y - pixels.top,
                      .notches = controls->notches,
                      .moved_x = ui->moved.x * ui->scale,
                      .moved_y = ui->moved.y * ui->scale,
                      .pressed_x = touch.pressed_at.x * ui->scale - pixels.left,
                      .pressed_y = touch.pressed_at.y * ui->scale - pixels.top,
                      .alternate =
                          (controls->modified && !controls->steering) || controls->buttons[1] || controls->buttons[2]};
}

/* False if the mouse did nothing. */
static bool classify(rs_input *input, rs_touch touch)
{
    if (touch.dragged && (input->moved_x != 0 || input->moved_y != 0))
        input->kind = RS_INPUT_DRAG;
    else if (touch.dropped)
        input->kind = RS_INPUT_DROP;
    else if (touch.clicked)
        input->kind = touch.double_clicked ? RS_INPUT_DOUBLE_CLICK : RS_INPUT_CLICK;
    else if (touch.hovered && input->notches != 0)
        input->kind = RS_INPUT_WHEEL;
    else
        return false;
    return true;
}

static const char *hint_of(const rs_stage *stage, const rs_view *view, const rs_input *input)
{
    static const char *const hints[RS_CAMERA_MODES] = {
        [RS_CAMERA_FLY] = "WASD: fly · Q, E: down, up · Shift: faster · Drag: look around · Double click: fly there · "
                          "O: orbit · Home: back",
        [RS_CAMERA_FOLLOW] = "Following the playhead · Space: play or pause · Drag: turn · Wheel: closer · O: orbit",
        [RS_CAMERA_RIDE] = "Riding the critical path · Space: play or pause · Drag: turn · Wheel: closer · O: orbit",
    };
    const char *hint = view->scene->spatial ? hints[rs_view_camera_mode(view)] : NULL;
    return hint ? hint : rs_stage_hint(stage, input->x, input->y);
}

static void operate(rs_ui *ui, rs_desk *desk, size_t pane, rs_box box)
{
    rs_stage *stage = desk->panes[pane].stage;
    rs_pick *hover = &desk->panes[pane].hover;
    rs_touch touch = rs_toolkit_touch(ui->toolkit, "scene", 0, box);
    rs_input input = input_at(ui, box, touch);
    rs_view view = rs_desk_pane_view(desk, pane);
    if (classify(&input, touch)) {
        rs_stage_input(stage, &view, &input);
        rs_desk_take_view(desk, pane, &view);
        desk->second.picked = touch.clicked ? pane == RS_PANE_SECOND : desk->second.picked;
        desk->picked = desk->picked || (touch.clicked && !view.scene->chart);
    }
    if (touch.hovered && view.scene->chart)
        desk->dock.pointed = view.scene;
    if (touch.hovered || touch.held)
        ui->hint = hint_of(stage, &view, &input);
    *hover = touch.hovered && !touch.dragged && !ui->controls.steering ? rs_stage_pick(stage, input.x, input.y)
                                                                       : (rs_pick){0};
    /* A tooltip would cover the captions of the audible legend. */
    if (hover->kind != RS_PICK_NOTHING && !desk->console.status.demonstrating)
        ui->tip = rs_stage_describe(stage, &view, hover, RS_PICK_HOVERED);
}

void rs_panel_pane(rs_ui *ui, rs_desk *desk, size_t pane, rs_box box)
{
    char name[sizeof "pane 00"];
    snprintf(name, sizeof name, "pane %u", (unsigned)(pane % RS_PANES));
    rs_toolkit_begin_area(ui->toolkit, name, box, RS_AREA_FIXED);
    if (pane < RS_PANE_FIRST_CHART)
        rs_ui_rule_above(ui, box);
    if (box.left > 0)
        rs_ui_rule_beside(ui, box);
    rs_sort_menu_show_corner(ui, desk, pane, box);
    if (pane != RS_PANE_MAIN || !desk->mirroring)
        operate(ui, desk, pane, box);
    else if (rs_toolkit_touch(ui->toolkit, "scene", 0, box).hovered)
        ui->hint = "This is what the headset's left eye sees. The panels and the keys work as ever";
    rs_toolkit_end_area(ui->toolkit);
}
