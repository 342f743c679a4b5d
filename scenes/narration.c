#include "scenes/narration.h"

#include <math.h>
#include <string.h>

/* In points. */
static const float BAND_HEIGHT = 104;
static const float SIDE_MARGIN = 24;
static const float TOP_MARGIN = 10;
static const float BOTTOM_MARGIN = 6;
static const float TITLE_SIZE = 18;
static const float TITLE_HEIGHT = 27;
static const float PROGRESS_HEIGHT = 2;
static const float TEXT_SIZES[] = {16, 14, 12, 10.5F}; /* the first in which the text fits is taken */

static const float LINE_SPACING = 1.27F;
static const float MOST_OF_PICTURE = 0.3F; /* in a low picture all of the band shrinks */

float rs_narration_band(float height, float scale)
{
    return roundf(fminf(BAND_HEIGHT * scale, MOST_OF_PICTURE * height));
}

float rs_narration_height(const rs_shot *shot)
{
    const rs_canvas *canvas = shot->canvas;
    return shot->frame->narration.title ? rs_narration_band((float)canvas->graph.height, canvas->scale) : 0;
}

static void write_line(rs_canvas *canvas, const char *text, rs_box line, rs_font_style style, rs_color color)
{
    rs_canvas_text(canvas, (rs_text){.text = rs_canvas_fit(canvas, text, style, line.right - line.left),
                                     .anchor = {line.left, roundf((line.top + line.bottom) / 2)},
                                     .style = style,
                                     .color = color});
}

/* Draws the lines if the colour shows. True if all of the text fits. */
static bool flow(rs_canvas *canvas, const char *text, rs_box box, rs_font_style style, rs_color color)
{
    float height = roundf(style.size * LINE_SPACING);
    for (; *text && box.top + height <= box.bottom; box.top += height) {
        bool last = box.top + 2 * height > box.bottom;
        const char *line = rs_canvas_break(canvas, text, style, box.right - box.left);
        if (color.alpha > 0)
            write_line(canvas, last ? text : line, (rs_box){box.left, box.top, box.right, box.top + height}, style,
                       color);
        text += strlen(line);
        text += strspn(text, " ");
    }
    return !*text;
}

static void write_words(const rs_shot *shot, rs_box band)
{
    rs_canvas *canvas = shot->canvas;
    const rs_narration *narration = &shot->frame->narration;
    float point = (band.bottom - band.top) / BAND_HEIGHT;
    rs_box box = {roundf(SIDE_MARGIN * point), band.top + roundf(TOP_MARGIN * point), band.right - SIDE_MARGIN * point,
                  band.bottom - BOTTOM_MARGIN * point};
    rs_color color = rs_color_faded(canvas->palette->text, narration->opacity);
    if (*narration->title || narration->spared > 0) {
        rs_box line = {box.left, box.top, box.right - narration->spared * canvas->scale,
                       box.top + roundf(TITLE_HEIGHT * point)};
        write_line(canvas, narration->title, line, (rs_font_style){TITLE_SIZE * point, true}, color);
        box.top = line.bottom;
    }
    size_t size = 0;
    while (size + 1 < RS_COUNT(TEXT_SIZES) &&
           !flow(canvas, narration->text, box, (rs_font_style){TEXT_SIZES[size] * point}, (rs_color){0}))
        size++;
    flow(canvas, narration->text, box, (rs_font_style){TEXT_SIZES[size] * point}, color);
}

void rs_narration_draw(const rs_shot *shot)
{
    const rs_narration *narration = &shot->frame->narration;
    if (!narration->title && narration->veil <= 0)
        return;
    rs_canvas *canvas = shot->canvas;
    const rs_palette *palette = canvas->palette;
    rs_box whole = rs_canvas_whole(canvas);
    rs_box band = {0, whole.bottom - rs_narration_height(shot), whole.right, whole.bottom};
    rs_canvas_group(canvas, "narration", RS_LAYER_SCREEN, whole);
    if (narration->veil > 0)
        rs_canvas_box(canvas, (rs_box){0, 0, whole.right, band.top},
                      rs_color_faded(palette->background, narration->veil));
    if (!narration->title)
        return;
    rs_canvas_box(canvas, band, palette->surface);
    rs_box progress = {0, band.top, band.right, band.top + rs_canvas_pixels(canvas, PROGRESS_HEIGHT)};
    rs_canvas_box(canvas, progress, palette->rule);
    progress.right *= narration->progress;
    rs_canvas_box(canvas, progress, palette->accent);
    write_words(shot, band);
}
