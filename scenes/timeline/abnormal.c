/* The timeline's marks on abnormal visits. */
#include <math.h>

#include "scenes/timeline/timeline.h"

/* In points. */
static const float OVERLINE_HEIGHT = 2;
static const float NARROWEST_NAMED_VISIT = 40;

void rs_timeline_draw_abnormal(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    rs_box plot = layout->plot;
    rs_pins_ask(&timeline->pins, shot->trace, shot->view, canvas->scale);
    rs_canvas_group(canvas, "abnormal extents", RS_LAYER_SCREEN, plot);
    for (rs_pin *pin = timeline->pins.items; pin < timeline->pins.items + timeline->pins.count; pin++) {
        rs_box bar;
        pin->placed = rs_layout_shows(layout, rs_rank_set_position(shot->trace->ranks, pin->pick.rank)) &&
                      rs_timeline_bar(timeline, pin->pick.location, &bar);
        if (!pin->placed)
            continue;
        bar.left = (float)RS_CLAMP(rs_layout_x(layout, pin->pick.window.from), plot.left, plot.right);
        bar.right = (float)RS_CLAMP(rs_layout_x(layout, pin->pick.window.to), plot.left, plot.right);
        /* A visit that has room for its name keeps it free. */
        bool named = bar.right - bar.left >= NARROWEST_NAMED_VISIT * canvas->scale && rs_layout_roomy(layout);
        float height = rs_canvas_pixels(canvas, OVERLINE_HEIGHT);
        float top = named ? bar.top : roundf((bar.top + bar.bottom - height) / 2);
        pin->at = (rs_point){roundf((bar.left + bar.right) / 2), top + height / 2};
        rs_canvas_box(canvas, (rs_box){bar.left, top, bar.right, top + height}, canvas->palette->abnormal);
    }
    plot.top += layout->gap;
    rs_pins_draw(&timeline->pins, canvas, plot, NULL, 0);
}
