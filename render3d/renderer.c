#include "render3d/renderer.h"

#include <string.h>

#include "base/map.h"
#include "render3d/backing.h"
#include "render3d/bodies.h"
#include "render3d/relief.h"
#include "render3d/target.h"
#include "render3d/textures.h"

enum { WANTED_SAMPLES = 8, LOWEST_VERSION = 33 };

/* The picture of the world layer, which is kept. */
typedef struct kept_world {
    rs_target target;
    uint64_t stamp;
    bool smooth;
} kept_world;

struct rs_renderer {
    rs_backing backing;
    rs_bodies bodies;
    rs_flat flat;
    rs_relief relief;
    rs_textures textures;
    GLsizei samples;
    rs_target multisampled;
    kept_world worlds[RS_SIDES];
};

rs_renderer *rs_renderer_create(rs_error *error)
{
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < LOWEST_VERSION) {
        rs_error_set(error, RS_ERROR_FAILED, "the graphics driver lacks OpenGL 3.3. Try LIBGL_ALWAYS_SOFTWARE=1.");
        return NULL;
    }
    rs_renderer *renderer = RS_NEW(rs_renderer, 1);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &renderer->samples);
    renderer->samples = RS_MIN(renderer->samples, WANTED_SAMPLES);
    if (!rs_flat_init(&renderer->flat, error) || !rs_relief_init(&renderer->relief, error) ||
        !rs_bodies_init(&renderer->bodies, error))
        rs_renderer_destroy(&renderer);
    return renderer;
}

void rs_renderer_destroy(rs_renderer **renderer)
{
    rs_renderer *self = *renderer;
    if (!self)
        return;
    rs_backing_release(&self->backing);
    rs_bodies_release(&self->bodies);
    rs_flat_release(&self->flat);
    rs_relief_release(&self->relief);
    rs_textures_release(&self->textures);
    rs_target_release(&self->multisampled);
    for (rs_side side = 0; side < RS_SIDES; side++)
        rs_target_release(&self->worlds[side].target);
    free(self);
    *renderer = NULL;
}

rs_ruler rs_renderer_ruler(rs_renderer *renderer)
{
    return rs_typeface_ruler(renderer->flat.typeface);
}

void rs_renderer_fit(const rs_renderer *renderer, uint32_t *width, uint32_t *height)
{
    rs_target_fit(width, height, renderer->samples);
}

static void switch_to(GLenum feature, bool on)
{
    if (on)
        glEnable(feature);
    else
        glDisable(feature);
}

static GLint pixel_within(float place, uint32_t first, uint32_t count)
{
    return (GLint)(lroundf(RS_CLAMP(place, (float)first, (float)(first + count))) - first);
}

static void clip_to(rs_box box, rs_placement placement)
{
    rs_part part = placement.part;
    GLint left = pixel_within(box.left, part.left, part.width);
    GLint right = pixel_within(fmaxf(box.right, box.left), part.left, part.width);
    GLint top = pixel_within(box.top, part.top, part.height);
    GLint bottom = pixel_within(fmaxf(box.bottom, box.top), part.top, part.height);
    glEnable(GL_SCISSOR_TEST);
    glScissor(placement.left + left, placement.bottom + (GLint)part.height - bottom, right - left, bottom - top);
}

static void clear(const rs_graph *graph)
{
    const float full = UINT8_MAX;
    rs_color color = graph->background;
    glDepthMask(GL_TRUE);
    glClearColor((float)color.red / full, (float)color.green / full, (float)color.blue / full, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void draw_layer(rs_renderer *renderer, const rs_graph *graph, rs_layer layer, rs_placement placement)
{
    const rs_gaze *gaze = placement.gaze;
    const rs_eye *eye = gaze ? &gaze->eye : &graph->eye;
    rs_lens lens = rs_lens_of(graph, gaze, layer, placement.part);
    glViewport(placement.left, placement.bottom, (GLsizei)placement.part.width, (GLsizei)placement.part.height);
    for (size_t index = 0; index < graph->nodes.count; index++) {
        const rs_node *node = &graph->nodes.items[index];
        if (node->layer != layer || (placement.world_only && node->kind == RS_NODE_TEXTS))
            continue;
        clip_to(gaze && gaze->immersed ? (rs_box){0, 0, lens.width, lens.height} : node->clip, placement);
        bool is_body = node->kind <= RS_NODE_SKIN;
        switch_to(GL_BLEND, !node->image.pixels && !is_body);
        switch_to(GL_DEPTH_TEST, layer == RS_LAYER_WORLD && node->kind != RS_NODE_TEXTS);
        glDepthMask(node->kind != RS_NODE_LINES);
        if (node->image.pixels)
            rs_textures_bind(&renderer->textures, &node->image);
        if (node->kind == RS_NODE_FIELD)
            rs_relief_draw(&renderer->relief, &node->field, eye, &lens, placement.moving);
        else if (is_body)
            rs_bodies_draw(&renderer->bodies, node, eye, &lens, placement.moving);
        else
            rs_flat_draw(&renderer->flat, node, &lens, placement.left, placement.bottom);
    }
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
}

/* For values that are made of 32-bit words and have no padding. */
static uint64_t hash_words(uint64_t hash, const void *value, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)value + offset, sizeof word);
        hash = rs_hash_mix(hash, word);
    }
    return hash;
}

static uint64_t hash_node(uint64_t hash, const rs_node *node)
{
    hash = hash_words(hash, &node->clip, sizeof node->clip);
    hash = hash_words(hash, node->vertices.items, node->vertices.count * sizeof(rs_vertex));
    hash = hash_words(hash, node->lines.items, node->lines.count * sizeof(rs_line));
    hash = hash_words(hash, node->blocks.items, node->blocks.count * sizeof(rs_block));
    hash = hash_words(hash, node->solids.items, node->solids.count * sizeof(rs_solid));
    hash = hash_words(hash, node->balls.items, node->balls.count * sizeof(rs_ball));
    hash = hash_words(hash, node->skin.items, node->skin.count * sizeof(rs_skin_vertex));
    hash = hash_words(hash, &node->box, sizeof node->box);
    hash = hash_words(hash, node->field.tints, sizeof node->field.tints);
    for (size_t index = 0; index < node->texts.count; index++) {
        const rs_text *text = &node->texts.items[index];
        hash = hash_words(rs_hash_text(hash, text->text), &text->anchor, sizeof text->anchor);
    }
    return rs_hash_mix(rs_hash_mix(hash, node->image.stamp), node->field.stamp);
}

bool rs_graph_has_world(const rs_graph *graph)
{
    for (size_t index = 0; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].layer == RS_LAYER_WORLD)
            return true;
    return false;
}

uint64_t rs_graph_stamp(const rs_graph *graph, rs_layer layer)
{
    uint64_t hash = 0;
    for (size_t index = 0; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].layer == layer)
            hash = hash_node(hash, &graph->nodes.items[index]);
    hash = hash_words(hash, &graph->eye, sizeof graph->eye);
    hash = hash_words(hash, &graph->background, sizeof graph->background);
    return rs_hash_mix(rs_hash_mix(hash, graph->width), graph->height);
}

static uint64_t stamp_of(const rs_graph *graph, rs_layer layer, rs_placement placement)
{
    uint64_t hash = hash_words(rs_graph_stamp(graph, layer), &placement.part, sizeof placement.part);
    return placement.gaze ? hash_words(hash, &placement.gaze->eye, sizeof placement.gaze->eye) : hash;
}

static void paint_world(rs_renderer *renderer, const rs_graph *graph, rs_placement placement, rs_target *world)
{
    rs_part part = placement.part;
    bool smooth =
        !placement.moving && rs_target_bind(&renderer->multisampled, part.width, part.height, renderer->samples);
    if (!smooth)
        rs_target_bind(world, part.width, part.height, 0);
    clear(graph);
    placement.left = placement.bottom = 0;
    placement.moving = !smooth;
    draw_layer(renderer, graph, RS_LAYER_WORLD, placement);
    if (smooth) {
        rs_target_bind(world, part.width, part.height, 0);
        rs_target_copy(&renderer->multisampled, 0, 0, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }
}

static void draw_world(rs_renderer *renderer, const rs_graph *graph, rs_placement placement)
{
    kept_world *world = &renderer->worlds[placement.gaze ? placement.gaze->side : RS_LEFT];
    uint64_t stamp = stamp_of(graph, RS_LAYER_WORLD, placement);
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    if (stamp != world->stamp || (!placement.moving && !world->smooth)) {
        paint_world(renderer, graph, placement, &world->target);
        world->stamp = stamp;
        world->smooth = !placement.moving;
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)framebuffer);
    rs_target_copy(&world->target, placement.left, placement.bottom, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)framebuffer);

    glActiveTexture(GL_TEXTURE0 + RS_DEPTH_UNIT);
    glBindTexture(GL_TEXTURE_2D, world->target.depth);
    glActiveTexture(GL_TEXTURE0);
    draw_layer(renderer, graph, RS_LAYER_MARKS, placement);
}

void rs_renderer_draw(rs_renderer *renderer, const rs_graph *graph, rs_placement placement)
{
    if (graph->width == 0 || graph->height == 0)
        return;
    const rs_gaze *gaze = placement.gaze;
    if (gaze && !placement.part.width)
        placement.part = (rs_part){0, 0, gaze->width, gaze->height};
    placement.part = rs_part_of(graph, placement.part);
    bool has_world = rs_graph_has_world(graph) || (gaze && gaze->immersed);
    if (!has_world)
        placement.gaze = NULL;
    glActiveTexture(GL_TEXTURE0);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (has_world)
        draw_world(renderer, graph, placement);
    else
        rs_backing_draw(&renderer->backing, graph, placement.part, stamp_of(graph, RS_LAYER_BACKING, placement),
                        placement.left, placement.bottom);
    if (!placement.world_only)
        draw_layer(renderer, graph, RS_LAYER_SCREEN, placement);
    rs_textures_end_frame(&renderer->textures);
}
