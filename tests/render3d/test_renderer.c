#include <criterion/criterion.h>
#include <string.h>

#include "render3d/offscreen.h"
#include "render3d/renderer.h"
#include "render3d/sheet.h"
#include "render3d/typeface.h"

enum { SIDE = 64 };

static const rs_color BLACK = {0, 0, 0, 255};
static const rs_color WHITE = {255, 255, 255, 255};
static const rs_color RED = {255, 0, 0, 255};
static const rs_box ALL = {0, 0, SIDE, SIDE};

typedef struct easel {
    rs_offscreen *offscreen;
    rs_renderer *renderer;
    rs_image image;
} easel;

static easel open_easel(void)
{
    rs_error error = {0};
    easel self = {.offscreen = rs_offscreen_create(SIDE, SIDE, &error)};
    cr_assert_not_null(self.offscreen, "%s", error.message);
    self.renderer = rs_renderer_create(&error);
    cr_assert_not_null(self.renderer, "%s", error.message);
    return self;
}

static void close_easel(easel *self)
{
    rs_renderer_destroy(&self->renderer);
    rs_offscreen_destroy(&self->offscreen);
}

/* The eye looks along z at the square from -1 to 1. */
static rs_graph graph_of(rs_node *nodes, size_t count)
{
    rs_graph graph = {.width = SIDE, .height = SIDE, .background = BLACK, .nodes = {nodes, count}};
    for (size_t index = 0; index < 16; index += 5) {
        graph.eye.view[index] = 1;
        graph.eye.projection[index] = 1;
    }
    return graph;
}

static void draw(easel *self, rs_graph graph, rs_placement placement)
{
    rs_error error = {0};
    rs_renderer_draw(self->renderer, &graph, placement);
    cr_assert(rs_offscreen_read(self->offscreen, &self->image, &error), "%s", error.message);
}

static rs_color pixel(const easel *self, size_t x, size_t y)
{
    return self->image.pixels[y * SIDE + x];
}

static size_t partly_covered(const easel *self)
{
    size_t count = 0;
    for (size_t index = 0; index < SIDE * SIDE; index++)
        count += self->image.pixels[index].red > 0 && self->image.pixels[index].red < 255;
    return count;
}

Test(renderer, keeps_to_its_rectangle)
{
    easel self = open_easel();
    draw(&self, graph_of(NULL, 0), (rs_placement){0});
    draw(&self, (rs_graph){.width = 10, .height = 20, .background = RED}, (rs_placement){.left = 4, .bottom = 2});
    cr_assert(pixel(&self, 4, SIDE - 3).red && pixel(&self, 13, SIDE - 22).red);
    cr_assert(!pixel(&self, 3, SIDE - 3).red && !pixel(&self, 14, SIDE - 3).red && !pixel(&self, 4, SIDE - 23).red);
    close_easel(&self);
}

Test(renderer, an_image_is_crisp_and_mixes_only_at_an_edge_within_a_pixel)
{
    easel self = open_easel();
    rs_color pixels[] = {BLACK, WHITE};
    rs_node node = {.kind = RS_NODE_IMAGE,
                    .layer = RS_LAYER_BACKING,
                    .clip = ALL,
                    .image = {1, 1, 2, pixels},
                    .box = {0, 0, SIDE, 61}};
    draw(&self, graph_of(&node, 1), (rs_placement){0});
    cr_assert(pixel(&self, 9, 29).red == 0 && pixel(&self, 9, 31).red == 255);
    cr_assert_leq(abs(pixel(&self, 9, 30).red - 128), 2);

    pixels[1] = BLACK;
    draw(&self, graph_of(&node, 1), (rs_placement){0});
    cr_assert_eq(pixel(&self, 9, 31).red, 255, "the same stamp is not uploaded again");
    node.image.stamp++;
    draw(&self, graph_of(&node, 1), (rs_placement){0});
    cr_assert_eq(pixel(&self, 9, 31).red, 0);
    close_easel(&self);
}

Test(renderer, blocks_keep_to_their_clip_and_blend)
{
    easel self = open_easel();
    rs_block blocks[] = {{{-1e9F, 10, 1e9F, 20}, RED}, {{30, 0, 31, SIDE}, {0, 0, 0, 128}}};
    rs_node node = {.kind = RS_NODE_BLOCKS, .layer = RS_LAYER_BACKING, .clip = {4, 0, 40, SIDE}, .blocks = {blocks, 2}};
    draw(&self, graph_of(&node, 1), (rs_placement){0});
    cr_assert(pixel(&self, 4, 10).red == 255 && pixel(&self, 39, 19).red == 255);
    cr_assert(!pixel(&self, 3, 10).red && !pixel(&self, 40, 10).red && !pixel(&self, 4, 20).red);
    cr_assert_leq(abs(pixel(&self, 30, 15).red - 128), 1);
    close_easel(&self);
}

Test(sheet, can_be_arranged_as_a_window_is)
{
    rs_color pixels[] = {RED, BLACK};
    rs_node node = {
        .kind = RS_NODE_IMAGE, .layer = RS_LAYER_BACKING, .clip = ALL, .image = {1, 1, 2, pixels}, .box = ALL};
    rs_graph graph = graph_of(&node, 1);
    rs_sheet sheet = {.top_first = true, .blue_first = true};
    rs_sheet_fill(&sheet, &graph, (rs_part){0, 0, SIDE, SIDE});
    cr_assert_arr_eq(sheet.pixels.items, ((uint8_t[]){0, 0, 255, 255}), sizeof(uint32_t));
    rs_sheet_release(&sheet);
}

Test(renderer, the_world_is_smooth_at_rest_and_veils_marks_behind_it)
{
    easel self = open_easel();
    rs_vertex triangle[] = {{{-1, -1}, RED}, {{0.3F, -1}, RED}, {{-0.2F, 1}, RED}};
    rs_line behind = {{-1, 0, 0.5F}, {1, 0, 0.5F}, 4, {0, 255, 0, 255}};
    rs_node nodes[] = {
        {.kind = RS_NODE_TRIANGLES, .layer = RS_LAYER_WORLD, .clip = ALL, .vertices = {triangle, 3}},
        {.kind = RS_NODE_LINES, .layer = RS_LAYER_MARKS, .clip = ALL, .lines = {&behind, 1}},
    };
    draw(&self, graph_of(nodes, 1), (rs_placement){.moving = true});
    cr_assert_eq(partly_covered(&self), 0);
    draw(&self, graph_of(nodes, 1), (rs_placement){0});
    cr_assert_gt(partly_covered(&self), SIDE / 2);
    draw(&self, graph_of(nodes, 2), (rs_placement){0});
    cr_assert_eq(pixel(&self, 56, 32).green, 255);
    cr_assert(pixel(&self, 24, 32).green > 0 && pixel(&self, 24, 32).green < 100);
    close_easel(&self);
}

Test(renderer, text_is_anti_aliased_and_as_wide_as_measured)
{
    easel self = open_easel();
    rs_text text = {.text = "Hµ\xff", .anchor = {4, 32}, .style = {20}, .color = WHITE};
    rs_node node = {.kind = RS_NODE_TEXTS, .layer = RS_LAYER_SCREEN, .clip = ALL, .texts = {&text, 1}};
    draw(&self, graph_of(&node, 1), (rs_placement){0});
    size_t right = 0;
    for (size_t index = 0; index < SIDE * SIDE; index++)
        if (self.image.pixels[index].red)
            right = RS_MAX(right, index % SIDE);
    rs_ruler ruler = rs_renderer_ruler(self.renderer);
    cr_assert_float_eq((float)right, 4 + ruler.measure(ruler.context, text.text, text.style), 4);
    cr_assert_gt(partly_covered(&self), 50);
    close_easel(&self);
}

Test(typeface, a_full_atlas_begins_again)
{
    rs_error error = {0};
    rs_typeface *typeface = rs_typeface_create(&error);
    cr_assert_not_null(typeface, "%s", error.message);
    for (int size = 400; size < 500; size++) {
        rs_box box = rs_typeface_glyph(typeface, 'W', (rs_font_style){(float)size}, 0).in_atlas;
        cr_assert(box.right > box.left && box.right <= RS_ATLAS_SIZE && box.bottom <= RS_ATLAS_SIZE);
    }
    cr_assert_gt(rs_typeface_atlas(typeface)->generation, 0);
    rs_typeface_destroy(&typeface);
}

/* The pixels that differ by more than rounding between the whole picture and the same drawn in four parts. */
static size_t count_misfits(easel *self, rs_graph graph)
{
    enum { HALF = SIDE / 2, ROUNDING = 2 };
    static rs_color whole[SIDE * SIDE];
    draw(self, graph, (rs_placement){0});
    memcpy(whole, self->image.pixels, sizeof whole);
    draw(self, graph_of(NULL, 0), (rs_placement){0});
    for (uint32_t top = 0; top < SIDE; top += HALF)
        for (uint32_t left = 0; left < SIDE; left += HALF)
            draw(self, graph, (rs_placement){(int32_t)left, (int32_t)(HALF - top), .part = {left, top, HALF, HALF}});
    size_t count = 0;
    for (size_t index = 0; index < RS_COUNT(whole); index++)
        count += abs(whole[index].red - self->image.pixels[index].red) > ROUNDING ||
                 abs(whole[index].green - self->image.pixels[index].green) > ROUNDING;
    return count;
}

Test(renderer, parts_join_without_a_seam)
{
    easel self = open_easel();
    rs_color pixels[] = {RED, BLACK, WHITE, RED, BLACK, WHITE};
    rs_ball ball = {{0.1F, 0.2F, 0}, 0.5F, RED};
    rs_line mark = {{-1, -0.3F, 0.5F}, {1, 0.4F, 0.5F}, 3, WHITE};
    rs_text text = {"Seam", {30.5F, 31.5F}, .align = 0.5F, .style = {20}, .color = WHITE};
    rs_node nodes[] = {
        {.kind = RS_NODE_IMAGE,
         .layer = RS_LAYER_BACKING,
         .clip = ALL,
         .image = {1, 2, 3, pixels},
         .box = {3, 5, 50, 60}},
        {.kind = RS_NODE_TEXTS, .layer = RS_LAYER_SCREEN, .clip = {10, 10, 45, 36}, .texts = {&text, 1}},
        {.kind = RS_NODE_BALLS, .layer = RS_LAYER_WORLD, .clip = ALL, .balls = {&ball, 1}},
        {.kind = RS_NODE_LINES, .layer = RS_LAYER_MARKS, .clip = ALL, .lines = {&mark, 1}},
    };
    cr_assert_eq(count_misfits(&self, graph_of(nodes, 2)), 0);
    cr_assert_leq(count_misfits(&self, graph_of(nodes + 1, 3)), 4);
    close_easel(&self);
}

Test(renderer, fits_a_size_to_the_driver)
{
    easel self = open_easel();
    uint32_t width = 1 << 20;
    uint32_t height = 2;
    rs_error error = {0};
    rs_renderer_fit(self.renderer, &width, &height);
    cr_assert(width >= 1024 && width < 1 << 20 && height == 2);
    cr_assert(rs_offscreen_resize(self.offscreen, width, height, &error) && rs_offscreen_check(self.offscreen, &error));
    close_easel(&self);
}

Test(renderer, shows_an_image_that_is_wider_than_the_driver_takes)
{
    enum { WIDTH = 1 << 17 };
    static rs_color pixels[WIDTH];
    for (size_t index = 0; index < WIDTH; index++)
        pixels[index] = index < WIDTH / 2 ? RED : WHITE;
    easel self = open_easel();
    rs_skin_vertex skin[] = {{{-1, -1}, 0, 0, 1}, {{1, -1}, 1, 0, 1}, {{0, 1}, 0.5F, 1, 1}};
    rs_node node = {
        .kind = RS_NODE_SKIN, .layer = RS_LAYER_WORLD, .clip = ALL, .image = {1, WIDTH, 1, pixels}, .skin = {skin, 3}};
    draw(&self, graph_of(&node, 1), (rs_placement){0});
    cr_assert(pixel(&self, 20, 60).red > 200 && pixel(&self, 20, 60).green < 50 && pixel(&self, 44, 60).green > 200);
    close_easel(&self);
}
