#include "app/panels/button.h"

#include <math.h>

#include "app/panels/lettering.h"

static const float PADDING = 10;
static const float AFTER_ICON = 5;
static const float SMALL_PADDING = 7;
static const float SMALL_HEIGHT = 22;

static bool is_small(const rs_button *button)
{
    return button->small || button->look == RS_BUTTON_RAISED;
}

static float height_of(const rs_button *button)
{
    return is_small(button) ? SMALL_HEIGHT : RS_UI_CONTROL;
}

static float padding_of(const rs_button *button)
{
    return button->small ? SMALL_PADDING : PADDING;
}

static rs_type type_of(const rs_button *button)
{
    return is_small(button) ? RS_TYPE_SMALL : RS_TYPE_BODY;
}

float rs_button_width(rs_ui *ui, const rs_button *button)
{
    if (!button->text)
        return height_of(button) + 2;
    float text = ceilf(rs_pen_measure(ui, rs_pen_plain(ui, type_of(button)), button->text));
    return text + 2 * padding_of(button) + (button->icon ? RS_ICON_SIZE + AFTER_ICON : 0);
}

static rs_color ground_of(const rs_ui *ui, rs_button_look look, rs_touch touch)
{
    float lift = touch.held ? 0.14F : touch.hovered ? 0.08F : 0;
    switch (look) {
    case RS_BUTTON_RAISED:
        return rs_ui_tint(ui, ui->palette->text, 0.08F + lift);
    case RS_BUTTON_ON:
        return rs_ui_tint(ui, ui->palette->accent, 0.17F + lift);
    case RS_BUTTON_MAIN:
        return rs_color_mix(ui->palette->accent, ui->palette->text, 2 * lift);
    case RS_BUTTON_QUIET:
        return rs_color_faded(ui->palette->text, lift);
    default:
        return (rs_color){0};
    }
}

static rs_color ink_of(const rs_ui *ui, rs_button_look look, rs_touch touch)
{
    switch (look) {
    case RS_BUTTON_ON:
        return rs_color_mix(ui->palette->accent, ui->palette->text, 0.25F);
    case RS_BUTTON_MAIN:
        return ui->palette->background;
    case RS_BUTTON_DISABLED:
        return rs_ui_tint(ui, ui->palette->faint_text, 0.4F);
    default:
        return rs_color_mix(ui->palette->text, ui->palette->faint_text, touch.hovered ? 0 : 0.6F);
    }
}

static bool show(rs_ui *ui, rs_box box, const rs_button *button)
{
    bool enabled = button->look != RS_BUTTON_DISABLED;
    box = rs_box_band(box, height_of(button));
    rs_touch touch =
        rs_ui_touch(ui, button->name, button->number, box, enabled ? RS_CURSOR_HAND : RS_CURSOR_ARROW, NULL);
    if (touch.hovered && !touch.held && button->tip) {
        snprintf(ui->tip.title, sizeof ui->tip.title, "%s", button->tip);
        if (button->key)
            rs_ui_add_fact(ui, "Key", button->key);
    }
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, ground_of(ui, button->look, touch));
    rs_pen pen = {.type = type_of(button), .color = ink_of(ui, button->look, touch), .align = 1};
    if (button->text) {
        box = rs_box_inset(box, padding_of(button), 0);
        rs_pen_write(ui, pen, box, button->text);
        box = rs_box_cut_left(&box, RS_ICON_SIZE);
    }
    rs_icon_draw(ui, button->icon, box, pen.color);
    return enabled && touch.clicked;
}

bool rs_button_left(rs_ui *ui, rs_box *row, const rs_button *button)
{
    rs_box box = rs_box_cut_left(row, rs_button_width(ui, button));
    row->left += RS_BETWEEN_BUTTONS;
    return show(ui, box, button);
}

bool rs_button_right(rs_ui *ui, rs_box *row, const rs_button *button)
{
    rs_box box = rs_box_cut_right(row, rs_button_width(ui, button));
    row->right -= RS_BETWEEN_BUTTONS;
    return show(ui, box, button);
}
