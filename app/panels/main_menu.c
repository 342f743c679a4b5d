#include "app/panels/main_menu.h"

#include "app/panels/actions.h"
#include "app/panels/menu.h"

static const char NAME[] = "main menu";
static const float ARROW_WIDTH = 12;

void rs_main_menu_show_button(rs_ui *ui, rs_box box)
{
    box = rs_box_band(rs_box_inset(box, -RS_BETWEEN_BUTTONS, 0), RS_UI_CONTROL);
    rs_touch touch = rs_ui_touch(ui, NAME, 0, box, RS_CURSOR_HAND, NULL);
    if (touch.clicked)
        rs_menu_toggle(ui, NAME, 0, box);
    bool open = rs_menu_is_open(ui, NAME, 0);
    if (touch.hovered && !open)
        snprintf(ui->tip.title, sizeof ui->tip.title, "Open, compare, lessons, screenshot");
    if (touch.hovered || open)
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_color_faded(ui->palette->text, 0.08F));
    rs_icon_draw(ui, RS_ICON_DOWN, rs_box_cut_right(&box, ARROW_WIDTH), ui->palette->faint_text);
    rs_icon_draw(ui, RS_ICON_LOGO, box, ui->palette->states[RS_STATE_WAITING]);
}

void rs_main_menu_show(rs_ui *ui, rs_desk *desk)
{
    static const struct {
        const char *text;
        rs_errand errand;
        rs_action_name like; /* whose key does the same */
    } choices[] = {
        {"Open a trace…", RS_ERRAND_OPEN, RS_ACTION_OPEN},
        {"Compare with…", RS_ERRAND_COMPARE, RS_ACTIONS},
        {"Recent traces, demo and lessons", RS_ERRAND_START_SCREEN, RS_ACTIONS},
        {"Save a screenshot", RS_ERRAND_SCREENSHOT, RS_ACTION_SCREENSHOT},
        {"Copy as command", RS_ERRAND_SCENE_COMMAND, RS_ACTION_COPY_COMMAND},
    };
    if (!rs_menu_is_open(ui, NAME, 0))
        return;
    rs_menu_item items[RS_COUNT(choices)];
    for (size_t index = 0; index < RS_COUNT(choices); index++) {
        rs_action_name like = choices[index].like;
        items[index] = (rs_menu_item){choices[index].text, like == RS_ACTIONS ? NULL : rs_actions[like].key_name};
    }
    size_t chosen = rs_menu_show(ui, items, RS_COUNT(items));
    if (chosen < RS_COUNT(items))
        desk->errand = choices[chosen].errand;
}
