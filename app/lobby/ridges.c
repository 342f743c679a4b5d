#include <math.h>

#include "app/lobby/pages.h"

enum { LINES = 15, POINTS = 160, SLOW_LINE = 8 };

static const float DEPTH_SHARE = 0.56F; /* of the height, over which the lines are spread */
static const float SLANT_SHARE = 0.3F;  /* of the width, by which the last line is moved right */
static const float ITERATIONS = 6;
static const float LINE_WIDTH = 1.4F;

/* From 0 to 1. `along` runs from 0 to 1. */
static float height_at(int line, float along)
{
    float away = (float)(line - SLOW_LINE);
    float beat = sinf((float)M_PI * (ITERATIONS * along + 0.06F * away));
    float swell = sinf((float)M_PI * along);
    float ridge = expf(-away * away / 1.6F) * swell * (0.62F + 0.3F * beat * beat);
    return ridge + 0.07F * beat * beat * swell;
}

/* From the front to the back, each line showing only where it rises above all before it. */
void rs_ridges_draw(rs_ui *ui, rs_box box)
{
    int slant = (int)(SLANT_SHARE * POINTS) / (LINES - 1);
    int length = POINTS - slant * (LINES - 1);
    float horizon[POINTS];
    for (int column = 0; column < POINTS; column++)
        horizon[column] = INFINITY;
    for (int line = 0; line < LINES; line++) {
        float ground = box.bottom - DEPTH_SHARE * rs_box_height(box) * (float)line / (LINES - 1);
        rs_point ends[2] = {0};
        bool was_seen = false;
        for (int step = 0; step < length; step++) {
            int column = line * slant + step;
            float along = (float)step / (float)(length - 1);
            float height = height_at(line, along);
            float y = ground - height * 0.72F * rs_box_height(box);
            bool seen = y < horizon[column];
            horizon[column] = fminf(y, horizon[column]);
            ends[0] = ends[1];
            ends[1] = (rs_point){box.left + rs_box_width(box) * (float)column / (POINTS - 1), horizon[column], 0};
            rs_color color = rs_color_mix(ui->palette->accent, rs_palette_ramp(ui->palette, 0.25F + 0.7F * height),
                                          fminf(3 * height, 1));
            float presence = fminf(5 * fminf(along, 1 - along), 1) * fminf(0.55F + height, 1);
            if (step > 0 && (seen || was_seen))
                rs_toolkit_path(ui->toolkit, ends, RS_COUNT(ends), LINE_WIDTH, rs_color_faded(color, presence));
            was_seen = seen;
        }
    }
}
