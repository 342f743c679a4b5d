#include "scenes/space/labels.h"

void rs_labels_begin(rs_labels *labels, rs_box bounds)
{
    labels->bounds = bounds;
    labels->count = 0;
}

bool rs_labels_claim(rs_labels *labels, rs_box box)
{
    rs_box bounds = labels->bounds;
    if (labels->count == RS_LABEL_LIMIT ||
        !(box.left >= bounds.left && box.right <= bounds.right && box.top >= bounds.top && box.bottom <= bounds.bottom))
        return false;
    for (const rs_box *other = labels->taken; other < labels->taken + labels->count; other++)
        if (rs_boxes_meet(box, *other))
            return false;
    labels->taken[labels->count++] = box;
    return true;
}

bool rs_labels_set(rs_labels *labels, rs_canvas *canvas, const rs_orbit *orbit, rs_text text, vec2s direction,
                   float gap)
{
    rs_point at = rs_orbit_project(orbit, text.anchor);
    vec2s half = {{rs_canvas_measure(canvas, text.text, text.style) / 2 + canvas->scale, text.style.size * 0.55F}};
    float to_edge = fminf(half.x / fmaxf(fabsf(direction.x), 1e-3F), half.y / fmaxf(fabsf(direction.y), 1e-3F));
    float away = gap * canvas->scale + fmaxf(to_edge, half.x * fabsf(direction.x));
    text.align = 0.5F;
    text.shift_x += direction.x * away;
    text.shift_y += direction.y * away;
    at.x += text.shift_x;
    at.y += text.shift_y;
    if (at.z <= 0 || !rs_labels_claim(labels, (rs_box){at.x - half.x, at.y - half.y, at.x + half.x, at.y + half.y}))
        return false;
    rs_canvas_text(canvas, text);
    return true;
}

rs_text rs_tick_text(const rs_canvas *canvas, const char *text, rs_point anchor)
{
    return (rs_text){.text = text,
                     .anchor = anchor,
                     .style = rs_canvas_type(canvas, RS_TEXT_SMALL),
                     .color = canvas->palette->faint_text};
}

rs_text rs_title_text(const rs_canvas *canvas, const char *text, rs_point anchor)
{
    return (rs_text){.text = text,
                     .anchor = anchor,
                     .style = rs_canvas_type(canvas, RS_TEXT_STRONG),
                     .color = canvas->palette->text};
}
