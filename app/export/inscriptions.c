#include "app/export/inscriptions.h"

#include <cairo-ft.h>
#include <math.h>
#include <string.h>

#include "app/export/shapes.h"
#include "app/report/html.h"
#include "base/text.h"
#include "render3d/corners.h"
#include "scenes/boxes.h"

enum { HIDING_ALPHA = 200, LEGIBLE_SIZE = 4096 };

static const float SMALL_LETTER_HEIGHT = 0.55F; /* in ems */

/* An opaque box or level stroke on the screen. */
typedef struct plate {
    size_t node;
    rs_box box;
} plate;

typedef RS_ARRAY(plate) plates;

static void list_plates(plates *found, const rs_node *node, size_t number)
{
    for (size_t index = 0; index < node->lines.count; index++) {
        rs_line line = node->lines.items[index];
        rs_box core = {fminf(line.from.x, line.to.x), line.from.y, fmaxf(line.from.x, line.to.x), line.to.y};
        if (line.color.alpha >= HIDING_ALPHA && line.from.y == line.to.y)
            RS_ARRAY_PUSH(*found, (plate){number, rs_box_inset(core, -line.width / 2, -line.width / 2)});
    }
    for (size_t index = 0; index < node->vertices.count; index += 3) {
        rs_vertex corners[4];
        if (rs_shapes_find_quad(node, index, corners) && corners[0].color.alpha >= HIDING_ALPHA &&
            corners[0].at.y == corners[1].at.y && corners[1].at.x == corners[2].at.x)
            RS_ARRAY_PUSH(*found,
                          (plate){number, {corners[0].at.x, corners[0].at.y, corners[2].at.x, corners[2].at.y}});
    }
}

/* What is smaller than a letter passes under the text. */
static bool is_hidden(const plates *all, size_t first_above, rs_box letters, float size)
{
    for (size_t index = all->count; index-- > 0 && all->items[index].node >= first_above;) {
        rs_box box = all->items[index].box;
        if (fminf(rs_box_width(box), rs_box_height(box)) >= size && rs_boxes_meet(box, letters))
            return true;
    }
    return false;
}

static bool lies_within(rs_box box, rs_box clip)
{
    return box.left >= clip.left && box.right <= clip.right && box.top >= clip.top && box.bottom <= clip.bottom;
}

void rs_inscriptions_add(rs_inscriptions *inscriptions, const rs_graph *graph, float top, rs_typeface *typeface)
{
    plates all = {0};
    for (size_t number = 0; number < graph->nodes.count; number++)
        if (graph->nodes.items[number].layer == RS_LAYER_SCREEN)
            list_plates(&all, &graph->nodes.items[number], number);
    for (size_t number = 0; number < graph->nodes.count; number++) {
        const rs_node *node = &graph->nodes.items[number];
        rs_lens lens = rs_lens_of(graph, NULL, node->layer, rs_part_of(graph, (rs_part){0}));
        for (size_t index = 0; index < node->texts.count; index++) {
            const rs_text *text = &node->texts.items[index];
            rs_point start;
            if (!rs_lens_place_text(&lens, text, typeface, &start))
                continue;
            float width = rs_typeface_measure(typeface, text->text, text->style);
            float size = text->style.size;
            rs_box letters = {start.x, start.y - SMALL_LETTER_HEIGHT * size, start.x + width, start.y};
            if (lies_within(rs_box_inset(letters, size / 2, 0), node->clip) &&
                !is_hidden(&all, node->layer == RS_LAYER_SCREEN ? number : 0, letters, size))
                RS_ARRAY_PUSH(*inscriptions, (rs_inscription){text, {start.x, top + start.y}, width});
        }
    }
    RS_ARRAY_RELEASE(all);
}

/* Neither XML nor cairo takes the code points that are no characters. */
static bool is_legible(uint32_t character)
{
    enum { PLANE_END = 0xFFFE, RESERVED_FIRST = 0xFDD0, RESERVED_LAST = 0xFDEF };
    return !rs_text_is_unsafe(character) && (character & PLANE_END) != PLANE_END &&
           (character < RESERVED_FIRST || character > RESERVED_LAST);
}

static void copy_legibly(char copy[LEGIBLE_SIZE], const char *text)
{
    static const char replacement[] = "\uFFFD";
    size_t length = 0;
    while (*text && length + sizeof(uint32_t) < LEGIBLE_SIZE) {
        const char *start = text;
        bool legible = is_legible(rs_text_next(&text));
        size_t bytes = legible ? (size_t)(text - start) : strlen(replacement);
        memcpy(&copy[length], legible ? start : replacement, bytes);
        length += bytes;
    }
    copy[length] = '\0';
}

static void use_font(cairo_t *cairo, const char *path)
{
    FcPattern *pattern = FcPatternBuild(NULL, FC_FILE, FcTypeString, path, FC_INDEX, FcTypeInteger, 0, NULL);
    cairo_font_face_t *face = cairo_ft_font_face_create_for_pattern(pattern);
    cairo_set_font_face(cairo, face);
    cairo_font_face_destroy(face);
    FcPatternDestroy(pattern);
}

/* Shows the first characters, as far as one font has them, and returns the rest. */
static char *show_run(cairo_t *cairo, rs_typeface *typeface, char *text, bool strong)
{
    const char *next = text;
    const char *path = rs_typeface_font_of(typeface, rs_text_next(&next), strong);
    size_t length = (size_t)(next - text);
    while (*next && rs_typeface_font_of(typeface, rs_text_next(&next), strong) == path)
        length = (size_t)(next - text);
    char following = text[length];
    text[length] = '\0';
    use_font(cairo, path);
    cairo_show_text(cairo, text);
    text[length] = following;
    return text + length;
}

void rs_inscriptions_draw(const rs_inscriptions *inscriptions, cairo_t *cairo, rs_typeface *typeface)
{
    for (size_t index = 0; index < inscriptions->count; index++) {
        const rs_inscription *each = &inscriptions->items[index];
        char legible[LEGIBLE_SIZE];
        copy_legibly(legible, each->text->text);
        rs_shapes_set_color(cairo, each->text->color);
        cairo_set_font_size(cairo, each->text->style.size);
        cairo_move_to(cairo, each->start.x, each->start.y);
        for (char *rest = legible; *rest;)
            rest = show_run(cairo, typeface, rest, each->text->style.strong);
    }
}

/* It is anchored as in the scene, so that it stays in place where the reader has another font. */
static void print_inscription(const rs_inscription *inscription, FILE *stream, double pixel)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    const rs_text *text = inscription->text;
    long halves = RS_CLAMP(lroundf(2 * text->align), 0, 2);
    fprintf(stream, "<text x=\"%.2f\" y=\"%.2f\" font-size=\"%.2f\" fill=\"#%02x%02x%02x\"%s%s",
            (inscription->start.x + inscription->width * (double)halves / 2) * pixel, inscription->start.y * pixel,
            text->style.size * pixel, text->color.red, text->color.green, text->color.blue, anchors[halves],
            text->style.strong ? " font-weight=\"600\"" : "");
    if (text->color.alpha < UINT8_MAX)
        fprintf(stream, " fill-opacity=\"%.2f\"", (double)text->color.alpha / UINT8_MAX);
    fputc('>', stream);
    char legible[LEGIBLE_SIZE];
    copy_legibly(legible, text->text);
    rs_html_text(stream, legible);
    fputs("</text>\n", stream);
}

void rs_inscriptions_print_svg(const rs_inscriptions *inscriptions, FILE *stream, double pixel)
{
    fputs("<g id=\"words\" xml:space=\"preserve\" font-family=\"Inter, Helvetica, Arial, 'Liberation Sans', "
          "sans-serif\">\n",
          stream);
    for (size_t index = 0; index < inscriptions->count; index++)
        print_inscription(&inscriptions->items[index], stream, pixel);
    fputs("</g>\n", stream);
}
