#include "app/panels/slider.h"

#include <math.h>

static const float TRACK_HEIGHT = 3;
static const float NOTCH_HEIGHT = 9;

float rs_slider_show(rs_ui *ui, rs_box box, const rs_slider *slider, float value)
{
    rs_touch touch = rs_ui_touch(ui, slider->name, slider->number, box, RS_CURSOR_RESIZE, slider->hint);
    rs_box track = rs_box_band(rs_box_inset(box, RS_SLIDER_END, 0), TRACK_HEIGHT);
    float pitch = fmaxf(rs_box_width(track), 1) / (slider->most - slider->least);
    float zero = track.left - slider->least * pitch;
    if (touch.double_clicked)
        value = 0;
    else if (touch.held || touch.clicked)
        value = RS_CLAMP(roundf((ui->pointer.x - zero) / pitch), slider->least, slider->most);

    const rs_palette *palette = ui->palette;
    rs_color ink = slider->dimmed ? rs_ui_tint(ui, palette->faint_text, 0.6F) : palette->accent;
    float middle = rs_box_middle(track).y;
    rs_toolkit_fill(ui->toolkit, rs_box_around((rs_point){zero, middle}, 1, NOTCH_HEIGHT), 0, palette->faint_text);
    rs_ui_meter(ui, track, (value - slider->least) / (slider->most - slider->least), ink);
    rs_box knob = rs_box_around((rs_point){zero + value * pitch, middle}, 2 * RS_SLIDER_END, 2 * RS_SLIDER_END);
    rs_toolkit_fill(ui->toolkit, knob, RS_SLIDER_END,
                    rs_color_mix(ink, palette->text, touch.hovered || touch.held ? 0.6F : 0.2F));
    return value;
}

void rs_slider_show_idle(rs_ui *ui, rs_box box, const char *hint)
{
    if (rs_box_holds(box, ui->pointer.x, ui->pointer.y))
        ui->hint = hint;
    rs_ui_meter(ui, rs_box_band(rs_box_inset(box, RS_SLIDER_END, 0), TRACK_HEIGHT), 0, ui->palette->accent);
}
