#include "render3d/corners.h"

#include <string.h>

#include "base/text.h"

static const float NEAREST_DEPTH = 1e-2F;   /* in clip space's w */
static const float CAPITAL_HEIGHT = 0.727F; /* in ems */

static mat4s matrix_of(const float columns[16])
{
    mat4s matrix;
    memcpy(matrix.raw, columns, sizeof matrix.raw);
    return matrix;
}

static mat4s transform_of(const rs_eye *eye, rs_layer layer, float width, float height)
{
    if (layer != RS_LAYER_SCREEN)
        return glms_mat4_mul(matrix_of(eye->projection), matrix_of(eye->view));
    mat4s flat = glms_ortho(0, width, height, 0, -1, 1);
    flat.m22 = 0;
    return flat;
}

rs_lens rs_lens_of(const rs_graph *graph, const rs_gaze *gaze, rs_layer layer, rs_part part)
{
    rs_lens lens = {.width = (float)graph->width,
                    .height = (float)graph->height,
                    .part = part,
                    .flat = layer == RS_LAYER_SCREEN,
                    .gaze = gaze,
                    .graph = graph};
    lens.whole = lens.own = transform_of(&graph->eye, layer, lens.width, lens.height);
    if (gaze) {
        lens.width = (float)gaze->width;
        lens.height = (float)gaze->height;
        lens.whole = transform_of(&gaze->eye, layer, lens.width, lens.height);
        lens.carry =
            glms_mat4_mul(transform_of(&gaze->eye, RS_LAYER_WORLD, 0, 0), glms_mat4_inv(matrix_of(graph->eye.view)));
    }
    mat4s crop = glms_mat4_identity();
    crop.m00 = lens.width / (float)part.width;
    crop.m11 = lens.height / (float)part.height;
    crop.m30 = (lens.width - (float)(2 * part.left + part.width)) / (float)part.width;
    crop.m31 = ((float)(2 * part.top + part.height) - lens.height) / (float)part.height;
    lens.transform = glms_mat4_mul(crop, lens.whole);
    return lens;
}

static vec4s project(const mat4s *transform, rs_point point)
{
    return glms_mat4_mulv(*transform, (vec4s){{point.x, point.y, point.z, 1}});
}

/* Pixels from the top left corner, and the depth. */
static rs_point on_screen(const rs_lens *lens, vec4s clip)
{
    return (rs_point){(1 + clip.x / clip.w) * lens->width / 2, (1 - clip.y / clip.w) * lens->height / 2,
                      clip.z / clip.w};
}

/* From the graph's own picture to the one that is drawn. */
static rs_point carried(const rs_lens *lens, rs_point pixel)
{
    if (!lens->gaze || pixel.z <= 0)
        return (rs_point){pixel.x, pixel.y, 0};
    const rs_graph *graph = lens->graph;
    const float *projection = graph->eye.projection;
    float across = (2 * pixel.x / (float)graph->width - 1 + projection[8]) / projection[0];
    float upward = (1 - 2 * pixel.y / (float)graph->height + projection[9]) / projection[5];
    vec4s clip = project(&lens->carry, (rs_point){across * pixel.z, upward * pixel.z, -pixel.z});
    clip.w = fmaxf(clip.w, NEAREST_DEPTH);
    clip.z = 0;
    return on_screen(lens, clip);
}

static bool is_left_out(const rs_lens *lens, rs_point point)
{
    return lens->flat && lens->gaze && lens->gaze->immersed && point.z <= 0;
}

static rs_corner corner_at(const rs_lens *lens, rs_point pixel, vec4s detail, rs_color color)
{
    float across = (pixel.x - (float)lens->part.left) / (float)lens->part.width;
    float down = (pixel.y - (float)lens->part.top) / (float)lens->part.height;
    return (rs_corner){{2 * across - 1, 1 - 2 * down, pixel.z, 1}, {detail.x, detail.y, detail.z, detail.w}, color};
}

/* The corners come in reading order. */
static void add_quad(rs_corners *corners, const rs_corner quad[4])
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    RS_ARRAY_RESERVE(*corners, corners->count + RS_COUNT(order));
    for (size_t index = 0; index < RS_COUNT(order); index++)
        corners->items[corners->count++] = quad[order[index]];
}

/* Shows the part `source` of the atlas in `box`. What is carried lands between pixels, and needs a clear rim. */
static void add_glyph(rs_corners *corners, const rs_lens *lens, rs_box box, float depth, rs_box source, rs_color color)
{
    float rim = lens->gaze ? 0.5F : 0;
    rs_corner quad[4];
    for (int index = 0; index < 4; index++) {
        bool right = index & 1;
        bool low = index & 2;
        rs_point pixel = {right ? box.right + rim : box.left - rim, low ? box.bottom + rim : box.top - rim, depth};
        vec4s detail = {{right ? source.right + rim : source.left - rim, low ? source.bottom + rim : source.top - rim}};
        quad[index] = corner_at(lens, carried(lens, pixel), detail, color);
    }
    add_quad(corners, quad);
}

/* Moves an end that lies behind the eye along the line until it is in front. */
static vec4s in_front(vec4s end, vec4s other)
{
    return end.w >= NEAREST_DEPTH ? end : glms_vec4_lerp(end, other, (NEAREST_DEPTH - end.w) / (other.w - end.w));
}

static void add_line(rs_corners *corners, const rs_lens *lens, const rs_line *line)
{
    vec4s from = project(&lens->whole, lens->flat ? carried(lens, line->from) : line->from);
    vec4s to = project(&lens->whole, lens->flat ? carried(lens, line->to) : line->to);
    if ((from.w < NEAREST_DEPTH && to.w < NEAREST_DEPTH) || is_left_out(lens, line->from))
        return;
    const rs_point ends[] = {on_screen(lens, in_front(from, to)), on_screen(lens, in_front(to, from))};
    vec2s along = {{ends[1].x - ends[0].x, ends[1].y - ends[0].y}};
    float length = glms_vec2_norm(along);
    along = length > 0 ? glms_vec2_divs(along, length) : (vec2s){{1, 0}};
    float reach = line->width / 2 + 0.5F;
    rs_corner quad[4];
    for (int index = 0; index < 4; index++) {
        rs_point pixel = ends[index & 1];
        float ahead = index & 1 ? reach : -reach;
        float aside = index & 2 ? reach : -reach;
        pixel.x += ahead * along.x - aside * along.y;
        pixel.y += ahead * along.y + aside * along.x;
        vec4s detail = {{ahead + copysignf(length / 2, ahead), aside, length / 2, line->width / 2}};
        quad[index] = corner_at(lens, pixel, detail, line->color);
    }
    add_quad(corners, quad);
}

bool rs_lens_place_text(const rs_lens *lens, const rs_text *text, rs_typeface *typeface, rs_point *start)
{
    vec4s anchor = project(&lens->own, text->anchor);
    if (anchor.w < NEAREST_DEPTH || is_left_out(lens, text->anchor))
        return false;
    rs_point pixel = {(1 + anchor.x / anchor.w) * (float)lens->graph->width / 2,
                      (1 - anchor.y / anchor.w) * (float)lens->graph->height / 2};
    /* Far to the side, a place comes no nearer to being seen, and its words would be stretched across the picture. */
    if (lens->gaze && fmaxf(fabsf(anchor.x), fabsf(anchor.y)) > 2 * anchor.w)
        return false;
    *start = (rs_point){pixel.x + text->shift_x - text->align * rs_typeface_measure(typeface, text->text, text->style),
                        pixel.y + text->shift_y + text->style.size * CAPITAL_HEIGHT / 2,
                        lens->flat ? text->anchor.z : anchor.w};
    return true;
}

static void add_text(rs_corners *corners, const rs_lens *lens, const rs_text *text, rs_typeface *typeface)
{
    rs_point start;
    if (!rs_lens_place_text(lens, text, typeface, &start))
        return;
    float pen = roundf(start.x);
    float baseline = roundf(start.y);
    /* The eyes of a stereo screen see a text only shifted, so it can stay on whole pixels. */
    float shift = lens->gaze && !lens->gaze->immersed ? carried(lens, start).x - start.x : 0;
    const char *rest = text->text;
    for (uint32_t character = rs_text_next(&rest); character; character = rs_text_next(&rest)) {
        rs_glyph glyph = rs_typeface_glyph(typeface, character, text->style, pen - floorf(pen));
        rs_box source = glyph.in_atlas;
        float left = floorf(pen) + glyph.left + roundf(shift) - shift;
        float top = baseline + glyph.top;
        rs_box box = {left, top, left + source.right - source.left, top + source.bottom - source.top};
        if (source.right > source.left)
            add_glyph(corners, lens, box, start.z, source, text->color);
        pen += rs_typeface_advance(typeface, character, text->style);
    }
}

void rs_corners_make(rs_corners *corners, const rs_node *node, const rs_lens *lens, rs_typeface *typeface)
{
    corners->count = 0;
    for (size_t index = 0; index < node->vertices.count; index++) {
        rs_vertex vertex = node->vertices.items[index];
        if (is_left_out(lens, node->vertices.items[index - index % 3].at))
            continue;
        vec4s clip = project(&lens->transform, lens->flat ? carried(lens, vertex.at) : vertex.at);
        RS_ARRAY_PUSH(*corners, (rs_corner){.position = {clip.x, clip.y, clip.z, clip.w}, .color = vertex.color});
    }
    for (size_t index = 0; index < node->lines.count; index++)
        add_line(corners, lens, &node->lines.items[index]);
    for (size_t index = 0; index < node->texts.count; index++)
        add_text(corners, lens, &node->texts.items[index], typeface);
}
