#include "scenes/canvas.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

static const char ELLIPSIS[] = "…";
static const char REPLACEMENT[] = "\uFFFD";

enum { FITTED_SIZE = 1024, FEWEST_USEFUL_BYTES = 5 /* more than "MPI_" */ };

static void empty(rs_canvas *canvas)
{
    for (size_t index = 0; index < canvas->graph.nodes.count; index++) {
        rs_node *node = &canvas->graph.nodes.items[index];
        RS_ARRAY_RELEASE(node->vertices);
        RS_ARRAY_RELEASE(node->lines);
        RS_ARRAY_RELEASE(node->texts);
        RS_ARRAY_RELEASE(node->blocks);
        RS_ARRAY_RELEASE(node->solids);
        RS_ARRAY_RELEASE(node->balls);
        RS_ARRAY_RELEASE(node->skin);
    }
    RS_ARRAY_RELEASE(canvas->graph.nodes);
    rs_arena_release(&canvas->texts);
}

void rs_canvas_begin(rs_canvas *canvas, uint32_t width, uint32_t height, float scale, rs_theme theme)
{
    empty(canvas);
    canvas->palette = rs_palette_fill(&canvas->colors, theme);
    canvas->scale = scale;
    canvas->graph = (rs_graph){.width = width, .height = height, .background = canvas->palette->background};
}

void rs_canvas_release(rs_canvas *canvas)
{
    empty(canvas);
    *canvas = (rs_canvas){0};
}

rs_box rs_canvas_whole(const rs_canvas *canvas)
{
    return (rs_box){0, 0, (float)canvas->graph.width, (float)canvas->graph.height};
}

float rs_canvas_pixels(const rs_canvas *canvas, float points)
{
    return fmaxf(roundf(points * canvas->scale), 1);
}

rs_font_style rs_canvas_type(const rs_canvas *canvas, rs_text_role role)
{
    static const rs_font_style in_points[] = {
        [RS_TEXT_SMALL] = {11, false},
        [RS_TEXT_BODY] = {12.5F, false},
        [RS_TEXT_STRONG] = {12, true},
        [RS_TEXT_TITLE] = {19, true},
    };
    return (rs_font_style){in_points[role].size * canvas->scale, in_points[role].strong};
}

float rs_canvas_measure(const rs_canvas *canvas, const char *text, rs_font_style style)
{
    return canvas->ruler.measure(canvas->ruler.context, text, style);
}

void rs_name_clean(char *clean, size_t size, const char *name)
{
    size_t length = 0;
    const char *rest = name;
    for (uint32_t character = rs_text_next(&rest); character; character = rs_text_next(&rest)) {
        bool control = character < ' ' || (character >= 0x7f && character < 0xa0);
        bool replaced = control || character == RS_REPLACEMENT_CHARACTER;
        size_t bytes = replaced ? strlen(REPLACEMENT) : (size_t)(rest - name);
        if (length + bytes + sizeof ELLIPSIS > size) {
            memcpy(&clean[length], ELLIPSIS, sizeof ELLIPSIS);
            return;
        }
        memcpy(&clean[length], replaced ? REPLACEMENT : name, bytes);
        length += bytes;
        name = rest;
    }
    clean[length] = '\0';
}

const char *rs_canvas_fit(rs_canvas *canvas, const char *text, rs_font_style style, float width)
{
    char clean[FITTED_SIZE];
    rs_name_clean(clean, sizeof clean, text);
    if (rs_canvas_measure(canvas, clean, style) <= width)
        return rs_arena_text(&canvas->texts, clean, strlen(clean));
    float used = rs_canvas_measure(canvas, ELLIPSIS, style);
    const char *kept = clean;
    for (const char *next = kept; rs_text_next(&next); kept = next) {
        char character[sizeof(uint32_t) + 1] = "";
        memcpy(character, kept, (size_t)(next - kept));
        used += rs_canvas_measure(canvas, character, style);
        if (used > width)
            break;
    }
    int length = (int)(kept - clean);
    return length < FEWEST_USEFUL_BYTES ? "" : rs_arena_format(&canvas->texts, "%.*s%s", length, clean, ELLIPSIS);
}

const char *rs_canvas_break(rs_canvas *canvas, const char *text, rs_font_style style, float width)
{
    char *line = rs_arena_text(&canvas->texts, text, strlen(text));
    size_t kept = strcspn(text, " ");
    while (text[kept]) {
        size_t longer = kept + 1 + strcspn(text + kept + 1, " ");
        line[longer] = '\0';
        if (rs_canvas_measure(canvas, line, style) > width)
            break;
        line[longer] = text[longer];
        kept = longer;
    }
    line[kept] = '\0';
    return line;
}

void rs_canvas_group(rs_canvas *canvas, const char *name, rs_layer layer, rs_box clip)
{
    canvas->group = (rs_node){.name = name, .layer = layer, .clip = clip};
    canvas->group_start = canvas->graph.nodes.count;
}

/* Keeps the group's nodes in the order of their kinds. */
static rs_node *new_node(rs_canvas *canvas, rs_node_kind kind)
{
    RS_ARRAY_PUSH(canvas->graph.nodes, canvas->group);
    rs_node *nodes = canvas->graph.nodes.items;
    size_t index = canvas->graph.nodes.count - 1;
    for (; index > canvas->group_start && nodes[index - 1].kind > kind; index--)
        nodes[index] = nodes[index - 1];
    nodes[index] = canvas->group;
    nodes[index].kind = kind;
    return &nodes[index];
}

static rs_node *node_of(rs_canvas *canvas, rs_node_kind kind)
{
    for (size_t index = canvas->group_start; index < canvas->graph.nodes.count; index++)
        if (canvas->graph.nodes.items[index].kind == kind)
            return &canvas->graph.nodes.items[index];
    return new_node(canvas, kind);
}

void rs_canvas_triangle(rs_canvas *canvas, rs_vertex first, rs_vertex second, rs_vertex third)
{
    rs_node *node = node_of(canvas, RS_NODE_TRIANGLES);
    RS_ARRAY_PUSH(node->vertices, first);
    RS_ARRAY_PUSH(node->vertices, second);
    RS_ARRAY_PUSH(node->vertices, third);
}

void rs_canvas_quad(rs_canvas *canvas, const rs_vertex corners[4])
{
    rs_canvas_triangle(canvas, corners[0], corners[1], corners[2]);
    rs_canvas_triangle(canvas, corners[0], corners[2], corners[3]);
}

void rs_canvas_gradient(rs_canvas *canvas, rs_box box, rs_color left, rs_color right)
{
    if (box.left >= box.right || box.top >= box.bottom)
        return;
    rs_canvas_quad(canvas, (rs_vertex[]){{{box.left, box.top}, left},
                                         {{box.right, box.top}, right},
                                         {{box.right, box.bottom}, right},
                                         {{box.left, box.bottom}, left}});
}

void rs_canvas_box(rs_canvas *canvas, rs_box box, rs_color color)
{
    rs_canvas_gradient(canvas, box, color, color);
}

void rs_canvas_plate(rs_canvas *canvas, rs_box box, float depth, rs_color color)
{
    rs_canvas_quad(canvas, (rs_vertex[]){{{box.left, box.top, depth}, color},
                                         {{box.right, box.top, depth}, color},
                                         {{box.right, box.bottom, depth}, color},
                                         {{box.left, box.bottom, depth}, color}});
}

void rs_canvas_outline(rs_canvas *canvas, rs_box box, float width, rs_color color)
{
    rs_canvas_box(canvas, (rs_box){box.left, box.top, box.right, box.top + width}, color);
    rs_canvas_box(canvas, (rs_box){box.left, box.bottom - width, box.right, box.bottom}, color);
    rs_canvas_box(canvas, (rs_box){box.left, box.top + width, box.left + width, box.bottom - width}, color);
    rs_canvas_box(canvas, (rs_box){box.right - width, box.top + width, box.right, box.bottom - width}, color);
}

void rs_canvas_line(rs_canvas *canvas, rs_point from, rs_point to, float width, rs_color color)
{
    rs_node *node = node_of(canvas, RS_NODE_LINES);
    RS_ARRAY_PUSH(node->lines, (rs_line){from, to, width, color});
}

void rs_canvas_text(rs_canvas *canvas, rs_text text)
{
    if (!*text.text)
        return;
    text.text = rs_arena_text(&canvas->texts, text.text, strlen(text.text));
    rs_node *node = node_of(canvas, RS_NODE_TEXTS);
    RS_ARRAY_PUSH(node->texts, text);
}

void rs_canvas_write(rs_canvas *canvas, const char *text, rs_point anchor, float align, rs_text_role role,
                     rs_color color)
{
    rs_canvas_text(
        canvas,
        (rs_text){
            .text = text, .anchor = anchor, .align = align, .style = rs_canvas_type(canvas, role), .color = color});
}

rs_box rs_canvas_tag(rs_canvas *canvas, const char *text, rs_point anchor, rs_color plate)
{
    float radius = rs_canvas_pixels(canvas, 10);
    float half = rs_canvas_measure(canvas, text, rs_canvas_type(canvas, RS_TEXT_STRONG)) / 2;
    rs_box clip = canvas->group.clip;
    float x = RS_CLAMP(anchor.x, clip.left + half + radius, clip.right - half - radius);
    float y = roundf(RS_CLAMP(anchor.y, clip.top + radius, clip.bottom - radius));
    rs_canvas_line(canvas, (rs_point){x - half, y, anchor.z}, (rs_point){x + half, y, anchor.z}, 2 * radius, plate);
    rs_color ink = rs_color_ink(plate);
    ink.alpha = plate.alpha;
    rs_canvas_write(canvas, text, (rs_point){x, y, anchor.z}, 0.5F, RS_TEXT_STRONG, ink);
    return (rs_box){x - half - radius, y - radius, x + half + radius, y + radius};
}

void rs_canvas_block(rs_canvas *canvas, rs_box box, rs_color color)
{
    rs_node *node = node_of(canvas, RS_NODE_BLOCKS);
    node->layer = RS_LAYER_BACKING;
    RS_ARRAY_PUSH(node->blocks, (rs_block){box, color});
}

void rs_canvas_image(rs_canvas *canvas, rs_image image, rs_box box)
{
    rs_node *node = new_node(canvas, RS_NODE_IMAGE);
    node->layer = RS_LAYER_BACKING;
    node->image = image;
    node->box = box;
}

void rs_canvas_field(rs_canvas *canvas, rs_height_field field, rs_image image)
{
    rs_node *node = new_node(canvas, RS_NODE_FIELD);
    node->field = field;
    node->image = image;
}

void rs_canvas_solid(rs_canvas *canvas, rs_solid solid)
{
    rs_node *node = node_of(canvas, RS_NODE_SOLIDS);
    RS_ARRAY_PUSH(node->solids, solid);
}

void rs_canvas_ball(rs_canvas *canvas, rs_ball ball)
{
    rs_node *node = node_of(canvas, RS_NODE_BALLS);
    RS_ARRAY_PUSH(node->balls, ball);
}

void rs_canvas_skin(rs_canvas *canvas, rs_image image, const rs_skin_vertex corners[4])
{
    static const int order[] = {0, 1, 2, 0, 2, 3};
    rs_node *node = node_of(canvas, RS_NODE_SKIN);
    node->image = image;
    for (size_t index = 0; index < RS_COUNT(order); index++)
        RS_ARRAY_PUSH(node->skin, corners[order[index]]);
}
