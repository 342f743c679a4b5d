#include "app/panels/description.h"

#include <math.h>

#include "app/panels/lettering.h"

enum { TITLE_LINES = 3, VALUE_LINES = 2 };

static const float WIDEST_TIP = 400;
static const float TIP_PADDING = 10;
static const float FROM_POINTER = 16;
static const float BELOW_TITLE = 5;
static const float BETWEEN_COLUMNS = 12;

static float swatch_width(const rs_description *description)
{
    return description->color.alpha ? RS_UI_SWATCH : 0;
}

static float names_width(rs_ui *ui, const rs_description *description)
{
    float width = 0;
    for (size_t index = 0; index < description->fact_count; index++)
        width = fmaxf(width, rs_pen_measure(ui, rs_pen_faint(ui, RS_TYPE_SMALL), description->facts[index].name));
    return width + BETWEEN_COLUMNS;
}

static float natural_width(rs_ui *ui, const rs_description *description)
{
    float width = swatch_width(description) + rs_pen_measure(ui, rs_pen_plain(ui, RS_TYPE_STRONG), description->title);
    float names = names_width(ui, description);
    for (size_t index = 0; index < description->fact_count; index++)
        width =
            fmaxf(width, names + rs_pen_measure(ui, rs_pen_plain(ui, RS_TYPE_SMALL), description->facts[index].value));
    return width;
}

static float value_height(rs_ui *ui, const rs_fact *fact, float width)
{
    float height = rs_pen_height(ui, rs_pen_plain(ui, RS_TYPE_SMALL), width, VALUE_LINES, fact->value);
    return fmaxf(height, rs_type_leading(RS_TYPE_SMALL));
}

static float height_at(rs_ui *ui, const rs_description *description, float width)
{
    float height = rs_pen_height(ui, rs_pen_plain(ui, RS_TYPE_STRONG), width - swatch_width(description), TITLE_LINES,
                                 description->title);
    float values = width - names_width(ui, description);
    for (size_t index = 0; index < description->fact_count; index++)
        height += value_height(ui, &description->facts[index], values);
    return height + (description->fact_count ? BELOW_TITLE : 0);
}

static void write_description(rs_ui *ui, rs_box *box, const rs_description *description)
{
    rs_box title = *box;
    title.bottom = title.top + rs_type_leading(RS_TYPE_STRONG);
    if (swatch_width(description) > 0)
        rs_ui_swatch(ui, &title, description->color, description->color);
    rs_pen_wrap(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &title, TITLE_LINES, description->title);
    box->top = title.top + BELOW_TITLE;

    float names = names_width(ui, description);
    for (size_t index = 0; index < description->fact_count; index++) {
        const rs_fact *fact = &description->facts[index];
        rs_box value = rs_box_cut_top(box, value_height(ui, fact, rs_box_width(*box) - names));
        rs_box name = rs_box_cut_left(&value, names);
        rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_SMALL), &name, 1, fact->name);
        rs_pen_wrap(ui, rs_pen_plain(ui, RS_TYPE_SMALL), &value, VALUE_LINES, fact->value);
    }
}

/* After the pointer along one axis, or before it where the window ends too soon. */
static float place(float pointer, float size, float end)
{
    float start = pointer + FROM_POINTER;
    if (start + size > end - RS_UI_GAP)
        start = pointer - FROM_POINTER - size;
    return fmaxf(start, RS_UI_GAP);
}

void rs_description_float(rs_ui *ui, const rs_description *description)
{
    float inner = fminf(ceilf(natural_width(ui, description)), WIDEST_TIP);
    float width = inner + 2 * TIP_PADDING;
    float height = height_at(ui, description, inner) + 2 * RS_UI_GAP;
    float left = place(ui->pointer.x, width, ui->pointer.x < ui->tip_limit ? ui->tip_limit : ui->window.right);
    float top = place(ui->pointer.y, height, ui->window.bottom);
    rs_box box = {left, top, left + width, top + height};
    rs_toolkit_begin_area(ui->toolkit, "tooltip", box, RS_AREA_PASSIVE);
    rs_ui_plate(ui, box);
    box = rs_box_inset(box, TIP_PADDING, RS_UI_GAP);
    write_description(ui, &box, description);
    rs_toolkit_end_area(ui->toolkit);
}
