#include "app/export/easel.h"

#include <string.h>

#include "render3d/offscreen.h"

/* A picture of 1920 by 1080 is one tile, and the renderer can then keep its world from frame to frame. */
enum { WIDEST_TILE = 2048, TALLEST_TILE = 1200 };

struct rs_easel {
    const rs_frame *frame;
    rs_stereo stereo;
    rs_stereoscope *scope; /* null without stereo */
    rs_offscreen *offscreen;
    rs_asker *asker;
    rs_tableau *tableau;
    uint32_t tile_width;
    uint32_t tile_height;
    rs_color *strip;
    RS_ARRAY(rs_color) whole;
};

/* The length of equal parts, of which the fewest cover the whole. */
static uint32_t even_part(uint32_t whole, uint32_t longest)
{
    uint32_t count = (whole + longest - 1) / longest;
    return (whole + count - 1) / count;
}

/* What so many columns of the frame take up in the whole picture. */
static uint32_t columns_of(const rs_easel *easel, uint32_t columns)
{
    return easel->stereo.mode == RS_STEREO_SIDE_BY_SIDE ? 2 * columns : columns;
}

static bool set_up(rs_easel *easel, const rs_study *study, rs_error *error)
{
    easel->offscreen = rs_offscreen_create(1, 1, error);
    easel->asker = rs_asker_create(&(rs_asker_parameters){.source = study->source, .blocking = true});
    easel->tableau = easel->offscreen ? rs_tableau_create(study, easel->asker, error) : NULL;
    if (!easel->tableau)
        return false;
    easel->tile_width = even_part(easel->frame->width, WIDEST_TILE);
    easel->tile_height = even_part(easel->frame->height, TALLEST_TILE);
    rs_tableau_fit(easel->tableau, &easel->tile_width, &easel->tile_height);
    if (easel->stereo.mode != RS_STEREO_NONE) {
        easel->tile_width += easel->tile_width % 2;
        easel->scope = rs_stereoscope_create(easel->stereo.mode, error);
        if (!easel->scope)
            return false;
    }
    easel->strip = RS_NEW(rs_color, (size_t)columns_of(easel, easel->frame->width) * easel->tile_height);
    return rs_offscreen_resize(easel->offscreen, columns_of(easel, easel->tile_width), easel->tile_height, error);
}

rs_easel *rs_easel_create(const rs_study *study, const rs_frame *frame, rs_error *error)
{
    return rs_easel_create_stereo(study, frame, (rs_stereo){0}, error);
}

rs_easel *rs_easel_create_stereo(const rs_study *study, const rs_frame *frame, rs_stereo stereo, rs_error *error)
{
    rs_easel *easel = RS_NEW(rs_easel, 1);
    easel->frame = frame;
    easel->stereo = stereo;
    if (!set_up(easel, study, error))
        rs_easel_destroy(&easel);
    return easel;
}

void rs_easel_destroy(rs_easel **easel)
{
    rs_easel *doomed = *easel;
    if (!doomed)
        return;
    rs_stereoscope_destroy(&doomed->scope);
    rs_tableau_destroy(&doomed->tableau);
    rs_asker_destroy(&doomed->asker);
    rs_offscreen_destroy(&doomed->offscreen);
    free(doomed->strip);
    RS_ARRAY_RELEASE(doomed->whole);
    free(doomed);
    *easel = NULL;
}

static void draw_tile(rs_easel *easel, rs_part part)
{
    if (!easel->scope) {
        rs_tableau_draw(easel->tableau, part, false);
        return;
    }
    for (rs_side side = 0; side < RS_SIDES; side++) {
        rs_stereoscope_face(easel->scope, side, part.width, part.height);
        rs_tableau_draw_eye(easel->tableau, part, easel->stereo.eye_distance, side);
    }
    rs_stereoscope_show(easel->scope, true);
}

/* Where the eyes' pictures lie beside each other, each half of a tile belongs in one half of the strip. */
static bool draw_strip(rs_easel *easel, uint32_t top, rs_image *strip, rs_error *error)
{
    uint32_t width = columns_of(easel, easel->frame->width);
    *strip = (rs_image){
        .width = width, .height = RS_MIN(easel->tile_height, easel->frame->height - top), .pixels = easel->strip};
    uint32_t halves = rs_stereo_is_halved(easel->stereo.mode) ? 2 : 1;
    for (uint32_t left = 0; left < easel->frame->width; left += easel->tile_width) {
        rs_image tile;
        draw_tile(easel, (rs_part){left, top, easel->tile_width, easel->tile_height});
        if (!rs_offscreen_read(easel->offscreen, &tile, error))
            return false;
        uint32_t start = columns_of(easel, left) / halves;
        size_t length = RS_MIN(tile.width / halves, width / halves - start);
        for (size_t line = 0; line < (size_t)strip->height * halves; line++)
            memcpy(&easel->strip[line * (width / halves) + start], &tile.pixels[line * (tile.width / halves)],
                   length * sizeof(rs_color));
    }
    return true;
}

bool rs_easel_pour(rs_easel *easel, const rs_view *view, rs_strip_sink sink, rs_error *error)
{
    rs_tableau_build(easel->tableau, view, easel->frame);
    const rs_error *failure = rs_tableau_error(easel->tableau);
    if (failure) {
        *error = *failure;
        return false;
    }
    for (uint32_t top = 0; top < easel->frame->height; top += easel->tile_height) {
        rs_image strip;
        if (!draw_strip(easel, top, &strip, error) || !sink.take(sink.context, &strip, error))
            return false;
    }
    return true;
}

static bool collect(void *context, const rs_image *strip, rs_error *error)
{
    rs_easel *easel = context;
    size_t count = (size_t)strip->width * strip->height;
    RS_ARRAY_RESERVE(easel->whole, easel->whole.count + count);
    memcpy(&easel->whole.items[easel->whole.count], strip->pixels, count * sizeof(rs_color));
    easel->whole.count += count;
    return true;
}

bool rs_easel_draw(rs_easel *easel, const rs_view *view, rs_image *image, rs_error *error)
{
    easel->whole.count = 0;
    bool drawn = rs_easel_pour(easel, view, (rs_strip_sink){collect, easel}, error);
    *image = (rs_image){
        .width = columns_of(easel, easel->frame->width), .height = easel->frame->height, .pixels = easel->whole.items};
    return drawn;
}

rs_tableau *rs_easel_tableau(const rs_easel *easel)
{
    return easel->tableau;
}

const rs_stage *rs_easel_stage(const rs_easel *easel)
{
    return rs_tableau_stage(easel->tableau);
}
