#include "app/panels/ui.h"

#include <math.h>
#include <stdio.h>

#include "app/panels/description.h"

static const float SWATCH_SIDE = 12;

bool rs_ui_open(rs_ui *ui, rs_error *error)
{
    if (!rs_fonts_find(&ui->fonts, error))
        return false;
    ui->toolkit = rs_toolkit_create();
    return true;
}

void rs_ui_release(rs_ui *ui)
{
    rs_toolkit_destroy(&ui->toolkit);
    rs_fonts_release(&ui->fonts);
    *ui = (rs_ui){0};
}

void rs_ui_begin_pass(rs_ui *ui, rs_screen screen, const rs_controls *controls, rs_theme theme)
{
    rs_point pointer = {controls->x / screen.scale, controls->y / screen.scale, 0};
    ui->palette = rs_palette_fill(&ui->colors, theme);
    ui->scale = screen.scale;
    ui->window = (rs_box){0, 0, (float)screen.width / screen.scale, (float)screen.height / screen.scale};
    ui->controls = *controls;
    ui->moved = (rs_point){pointer.x - ui->pointer.x, pointer.y - ui->pointer.y, 0};
    ui->pointer = pointer;
    ui->cursor = RS_CURSOR_ARROW;
    ui->hint = NULL;
    ui->tip = (rs_description){0};
    rs_toolkit_color_controls(ui->toolkit, ui->palette->text, rs_ui_tint(ui, ui->palette->faint_text, 0.45F),
                              rs_color_faded(ui->palette->accent, 0.5F));
    rs_toolkit_begin_pass(ui->toolkit, screen, controls);
}

void rs_ui_end_pass(rs_ui *ui)
{
    if (ui->tip.title[0])
        rs_description_float(ui, &ui->tip);
    rs_toolkit_end_pass(ui->toolkit);
}

void rs_ui_add_fact(rs_ui *ui, const char *name, const char *value)
{
    if (ui->tip.fact_count == RS_DESCRIPTION_FACTS)
        return;
    rs_fact *fact = &ui->tip.facts[ui->tip.fact_count++];
    snprintf(fact->name, sizeof fact->name, "%s", name);
    snprintf(fact->value, sizeof fact->value, "%s", value);
}

rs_touch rs_ui_touch(rs_ui *ui, const char *name, size_t number, rs_box box, rs_cursor cursor, const char *hint)
{
    rs_touch touch = rs_toolkit_touch(ui->toolkit, name, number, box);
    if (touch.hovered || touch.held) {
        ui->cursor = cursor;
        ui->hint = hint;
    }
    return touch;
}

rs_color rs_ui_tint(const rs_ui *ui, rs_color color, float share)
{
    return rs_color_mix(ui->palette->surface, color, share);
}

void rs_ui_rule_above(rs_ui *ui, rs_box box)
{
    rs_toolkit_fill(ui->toolkit, rs_box_cut_top(&box, 1 / ui->scale), 0, ui->palette->rule);
}

void rs_ui_rule_beside(rs_ui *ui, rs_box box)
{
    rs_toolkit_fill(ui->toolkit, rs_box_cut_left(&box, 1 / ui->scale), 0, ui->palette->rule);
}

void rs_ui_plate(rs_ui *ui, rs_box box)
{
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, ui->palette->surface);
    rs_toolkit_outline(ui->toolkit, box, RS_UI_RADIUS, 1, rs_ui_tint(ui, ui->palette->faint_text, 0.45F));
}

void rs_ui_meter(rs_ui *ui, rs_box box, double share, rs_color color)
{
    float radius = rs_box_height(box) / 2;
    rs_toolkit_fill(ui->toolkit, box, radius, rs_ui_tint(ui, ui->palette->text, 0.1F));
    if (share > 0)
        rs_toolkit_fill(ui->toolkit, rs_box_cut_left(&box, fmaxf(rs_box_width(box) * (float)fmin(share, 1), 1)), radius,
                        color);
}

void rs_ui_swatch(rs_ui *ui, rs_box *box, rs_color from, rs_color to)
{
    rs_box strip = rs_box_band(rs_box_cut_left(box, RS_UI_SWATCH), SWATCH_SIDE);
    rs_toolkit_gradient(ui->toolkit, rs_box_cut_left(&strip, SWATCH_SIDE), from, to);
}
