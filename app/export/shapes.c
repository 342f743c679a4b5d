#include "app/export/shapes.h"

#include <math.h>
#include <string.h>

#include "scenes/boxes.h"

/* Beyond these, an image is the smaller form, and its pixels are the data. */
enum { MOST_RUNS = 4000 };

/* Pixels by which a rectangle reaches under those after it, or a viewer would let the ground shine between them. */
static const float UNDERLAP = 4;

static const double FULL = UINT8_MAX;

static bool same_color(rs_color one, rs_color other)
{
    return memcmp(&one, &other, sizeof one) == 0;
}

static bool same_place(rs_point one, rs_point other)
{
    return one.x == other.x && one.y == other.y;
}

void rs_shapes_set_color(cairo_t *cairo, rs_color color)
{
    cairo_set_source_rgba(cairo, color.red / FULL, color.green / FULL, color.blue / FULL, color.alpha / FULL);
}

static rs_box common_part(rs_box one, rs_box other)
{
    return (rs_box){fmaxf(one.left, other.left), fmaxf(one.top, other.top), fminf(one.right, other.right),
                    fminf(one.bottom, other.bottom)};
}

static void add_box(cairo_t *cairo, rs_box box)
{
    if (box.left < box.right && box.top < box.bottom)
        cairo_rectangle(cairo, box.left, box.top, rs_box_width(box), rs_box_height(box));
}

void rs_shapes_fill_box(cairo_t *cairo, rs_box box, rs_color color)
{
    rs_shapes_set_color(cairo, color);
    add_box(cairo, box);
    cairo_fill(cairo);
}

/* The cells of an image that lie in sight, along one of its sides. */
typedef struct stretch {
    uint32_t first;
    uint32_t end;
    double origin; /* of cell 0 */
    double cell;   /* its length */
} stretch;

static stretch stretch_of(uint32_t cells, double from, double to, double low, double high)
{
    double cell = (to - from) / cells;
    return (stretch){(uint32_t)RS_CLAMP(floor((low - from) / cell), 0, cells),
                     (uint32_t)RS_CLAMP(ceil((high - from) / cell), 0, cells), from, cell};
}

static float edge_of(stretch side, uint32_t cell)
{
    return (float)(side.origin + side.cell * cell);
}

static rs_color opaque_pixel(const rs_image *image, uint32_t column, uint32_t row)
{
    rs_color color = image->pixels[(size_t)row * image->width + column];
    color.alpha = UINT8_MAX;
    return color;
}

static uint32_t run_end(const rs_image *image, stretch across, uint32_t column, uint32_t row)
{
    rs_color color = opaque_pixel(image, column, row);
    while (column < across.end && same_color(opaque_pixel(image, column, row), color))
        column++;
    return column;
}

static bool has_few_runs(const rs_image *image, stretch across, stretch down)
{
    size_t runs = 0;
    for (uint32_t row = down.first; row < down.end && runs <= MOST_RUNS; row++)
        for (uint32_t column = across.first; column < across.end; column = run_end(image, across, column, row))
            runs++;
    return runs <= MOST_RUNS;
}

static void fill_runs(cairo_t *cairo, const rs_image *image, stretch across, stretch down, rs_box shown)
{
    for (uint32_t row = down.first; row < down.end; row++) {
        for (uint32_t column = across.first, end; column < across.end; column = end) {
            end = run_end(image, across, column, row);
            rs_box run = {edge_of(across, column), edge_of(down, row), edge_of(across, end) + UNDERLAP,
                          edge_of(down, row + 1) + UNDERLAP};
            rs_shapes_fill_box(cairo, common_part(run, shown), opaque_pixel(image, column, row));
        }
    }
}

/* Some viewers blur an image that they enlarge, whatever the file says. So a cell is repeated for each of its pixels.
 */
static uint32_t repeats_of(stretch side, float shown)
{
    return (uint32_t)RS_CLAMP(round(side.cell), 1, ceilf(shown));
}

static void embed(cairo_t *cairo, const rs_image *image, stretch across, stretch down, rs_box shown)
{
    uint32_t wide = repeats_of(across, rs_box_width(shown));
    uint32_t high = repeats_of(down, rs_box_height(shown));
    uint32_t width = (across.end - across.first) * wide;
    uint32_t height = (down.end - down.first) * high;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    uint32_t *words = (void *)cairo_image_surface_get_data(surface);
    size_t stride = (size_t)cairo_image_surface_get_stride(surface) / sizeof *words;
    for (uint32_t y = 0; words && y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            rs_color color = opaque_pixel(image, across.first + x / wide, down.first + y / high);
            words[y * stride + x] = (uint32_t)(color.red << 16 | color.green << 8 | color.blue);
        }
    }
    cairo_surface_mark_dirty(surface);
    cairo_save(cairo);
    add_box(cairo, shown);
    cairo_clip(cairo);
    cairo_translate(cairo, edge_of(across, across.first), edge_of(down, down.first));
    cairo_scale(cairo, across.cell / wide, down.cell / high);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(surface);
}

void rs_shapes_draw_image(cairo_t *cairo, const rs_image *image, rs_box box, rs_box clip)
{
    rs_box shown = common_part(box, clip);
    if (shown.left >= shown.right || shown.top >= shown.bottom || image->width == 0 || image->height == 0)
        return;
    stretch across = stretch_of(image->width, box.left, box.right, shown.left, shown.right);
    stretch down = stretch_of(image->height, box.top, box.bottom, shown.top, shown.bottom);
    if (has_few_runs(image, across, down))
        fill_runs(cairo, image, across, down, shown);
    else
        embed(cairo, image, across, down, shown);
}

bool rs_shapes_find_quad(const rs_node *node, size_t index, rs_vertex corners[4])
{
    const rs_vertex *vertices = &node->vertices.items[index];
    if (index + RS_QUAD_VERTICES > node->vertices.count || !same_place(vertices[0].at, vertices[3].at) ||
        !same_place(vertices[2].at, vertices[4].at) || !same_color(vertices[0].color, vertices[3].color) ||
        !same_color(vertices[2].color, vertices[4].color))
        return false;
    memcpy(corners, vertices, 3 * sizeof *corners);
    corners[3] = vertices[RS_QUAD_VERTICES - 1];
    return true;
}

typedef struct polygon {
    size_t count;
    rs_vertex corners[4];
} polygon;

/* Always the same way round, so that two which overlap in one path leave no hole. */
static void add_polygon(cairo_t *cairo, const polygon *shape)
{
    double area = 0;
    for (size_t index = 0; index < shape->count; index++) {
        rs_point from = shape->corners[index].at;
        rs_point to = shape->corners[(index + 1) % shape->count].at;
        area += (double)from.x * to.y - (double)to.x * from.y;
    }
    cairo_new_sub_path(cairo);
    for (size_t index = 0; index < shape->count; index++) {
        rs_point at = shape->corners[area < 0 ? shape->count - 1 - index : index].at;
        cairo_line_to(cairo, at.x, at.y);
    }
    cairo_close_path(cairo);
}

static bool is_plain(const polygon *shape)
{
    for (size_t index = 1; index < shape->count; index++)
        if (!same_color(shape->corners[index].color, shape->corners[0].color))
            return false;
    return true;
}

static void add_stop(cairo_pattern_t *gradient, double offset, rs_color color)
{
    cairo_pattern_add_color_stop_rgba(gradient, offset, color.red / FULL, color.green / FULL, color.blue / FULL,
                                      color.alpha / FULL);
}

/* The shade runs along the first side whose ends differ, which is exact for the boxes that scenes shade. */
static void fill_shaded(cairo_t *cairo, const polygon *shape)
{
    const rs_vertex *from = shape->corners;
    while (same_color(from[0].color, from[1].color))
        from++;
    cairo_pattern_t *gradient = cairo_pattern_create_linear(from[0].at.x, from[0].at.y, from[1].at.x, from[1].at.y);
    add_stop(gradient, 0, from[0].color);
    add_stop(gradient, 1, from[1].color);
    cairo_set_source(cairo, gradient);
    add_polygon(cairo, shape);
    cairo_fill(cairo);
    cairo_pattern_destroy(gradient);
}

/* Neighbours of one colour are filled as one path, which has no seams. */
static void fill_triangles(cairo_t *cairo, const rs_node *node)
{
    rs_color pending = {0};
    for (size_t index = 0; index + 3 <= node->vertices.count;) {
        polygon shape = {4};
        if (!rs_shapes_find_quad(node, index, shape.corners)) {
            shape.count = 3;
            memcpy(shape.corners, &node->vertices.items[index], shape.count * sizeof(rs_vertex));
        }
        index += 3 * (shape.count - 2);
        bool plain = is_plain(&shape);
        if (!plain || !same_color(pending, shape.corners[0].color))
            cairo_fill(cairo);
        if (!plain) {
            fill_shaded(cairo, &shape);
            continue;
        }
        pending = shape.corners[0].color;
        rs_shapes_set_color(cairo, pending);
        add_polygon(cairo, &shape);
    }
    cairo_fill(cairo);
}

static void stroke_lines(cairo_t *cairo, const rs_node *node)
{
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    for (size_t index = 0; index < node->lines.count; index++) {
        const rs_line *line = &node->lines.items[index];
        const rs_line *before = index > 0 ? line - 1 : NULL;
        bool alike = before && before->width == line->width && same_color(before->color, line->color);
        if (!alike) {
            cairo_stroke(cairo);
            rs_shapes_set_color(cairo, line->color);
            cairo_set_line_width(cairo, line->width);
        }
        if (!alike || !same_place(before->to, line->from))
            cairo_move_to(cairo, line->from.x, line->from.y);
        cairo_line_to(cairo, line->to.x, line->to.y);
    }
    cairo_stroke(cairo);
}

void rs_shapes_draw_layer(cairo_t *cairo, const rs_graph *graph, rs_layer layer)
{
    for (size_t index = 0; index < graph->nodes.count; index++) {
        const rs_node *node = &graph->nodes.items[index];
        if (node->layer != layer || node->kind == RS_NODE_TEXTS)
            continue;
        rs_box clip = common_part(node->clip, (rs_box){0, 0, (float)graph->width, (float)graph->height});
        if (node->kind == RS_NODE_IMAGE)
            rs_shapes_draw_image(cairo, &node->image, node->box, clip);
        for (size_t block = 0; block < node->blocks.count; block++)
            rs_shapes_fill_box(cairo, common_part(node->blocks.items[block].box, clip),
                               node->blocks.items[block].color);
        cairo_save(cairo);
        add_box(cairo, clip);
        cairo_clip(cairo);
        fill_triangles(cairo, node);
        stroke_lines(cairo, node);
        cairo_restore(cairo);
    }
}
