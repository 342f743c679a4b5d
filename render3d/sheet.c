#include "render3d/sheet.h"

#include <math.h>
#include <string.h>

enum { WHOLE_WEIGHT = 256 };

static const uint32_t EVEN_BYTES = 0x00ff00ff;
static const uint32_t ALPHA_BYTE = 0xff000000;

typedef struct patch {
    uint32_t left;
    uint32_t top;
    uint32_t width;
    uint32_t bottom;
} patch;

/* A row of pixels shows one row of an image, with `weight` of the next. */
typedef struct source_row {
    uint32_t row;
    uint32_t weight;
} source_row;

static uint32_t word_of(rs_color color)
{
    uint32_t word;
    memcpy(&word, &color, sizeof word);
    return word;
}

/* Opaque, with the bytes in the sheet's order. */
static uint32_t arranged(uint32_t word, bool blue_first)
{
    uint32_t ends = word & EVEN_BYTES;
    return (blue_first ? (word ^ ends) | ends << 16 | ends >> 16 : word) | ALPHA_BYTE;
}

/* Works on two channels at once. */
static uint32_t mixed(uint32_t one, uint32_t other, uint32_t weight)
{
    const uint32_t halves = 0x00800080;
    uint32_t rest = WHOLE_WEIGHT - weight;
    uint32_t even = (one & EVEN_BYTES) * rest + (other & EVEN_BYTES) * weight + halves;
    uint32_t odd = (one >> 8 & EVEN_BYTES) * rest + (other >> 8 & EVEN_BYTES) * weight + halves;
    return (even >> 8 & EVEN_BYTES) | (odd & ~EVEN_BYTES);
}

static uint32_t nearest_edge(float place, uint32_t lowest, uint32_t highest)
{
    return (uint32_t)lroundf(fminf(fmaxf(place, (float)lowest), (float)highest));
}

/* The pixels whose middles lie in both boxes. */
static patch patch_of(const rs_sheet *sheet, rs_box box, rs_box clip)
{
    rs_part held = sheet->part;
    uint32_t left = nearest_edge(fmaxf(box.left, clip.left), held.left, held.left + held.width);
    uint32_t right = nearest_edge(fminf(box.right, clip.right), left, held.left + held.width);
    uint32_t top = nearest_edge(fmaxf(box.top, clip.top), held.top, held.top + held.height);
    uint32_t bottom = nearest_edge(fminf(box.bottom, clip.bottom), top, held.top + held.height);
    return (patch){left, top, right - left, right > left ? bottom : top};
}

static uint32_t *line_of(const rs_sheet *sheet, patch part, uint32_t y)
{
    rs_part held = sheet->part;
    size_t row = sheet->top_first ? y - held.top : held.top + held.height - 1 - y;
    return &sheet->pixels.items[row * held.width + part.left - held.left];
}

static void fill_block(const rs_sheet *sheet, rs_block block, rs_box clip)
{
    patch part = patch_of(sheet, block.box, clip);
    uint32_t color = arranged(word_of(block.color), sheet->blue_first);
    uint32_t weight = block.color.alpha * (uint32_t)WHOLE_WEIGHT / UINT8_MAX;
    for (uint32_t y = part.top; y < part.bottom; y++) {
        uint32_t *line = line_of(sheet, part, y);
        if (weight == WHOLE_WEIGHT && y > part.top)
            memcpy(line, line_of(sheet, part, part.top), part.width * sizeof *line);
        else
            for (uint32_t x = 0; x < part.width; x++)
                line[x] = mixed(line[x], color, weight);
    }
}

/* A pixel that holds the edge between two rows gets the exact mix of both, or rows of uneven height would make a
 * pattern. Columns need none: they are whole pixels once they are final. */
static source_row source_of(const rs_node *node, uint32_t y)
{
    double row_height = ((double)node->box.bottom - node->box.top) / node->image.height;
    double middle = (y + 0.5 - node->box.top) / row_height;
    double edge = floor(middle + 0.5);
    if (edge < 1 || edge >= node->image.height)
        return (source_row){edge < 1 ? 0 : node->image.height - 1};
    double below = (middle - edge) * fmax(row_height, 1) + 0.5;
    uint32_t weight = (uint32_t)lround(RS_CLAMP(below, 0, 1) * WHOLE_WEIGHT);
    return weight == WHOLE_WEIGHT ? (source_row){(uint32_t)edge} : (source_row){(uint32_t)edge - 1, weight};
}

static void stretch_row(const rs_sheet *sheet, const rs_image *image, source_row source, uint32_t *line, uint32_t width)
{
    const rs_color *upper = &image->pixels[(size_t)source.row * image->width];
    const rs_color *lower = upper + image->width;
    const uint32_t *columns = sheet->columns.items;
    bool blue_first = sheet->blue_first;
    if (source.weight == 0)
        for (uint32_t x = 0; x < width; x++)
            line[x] = arranged(word_of(upper[columns[x]]), blue_first);
    else
        for (uint32_t x = 0; x < width; x++)
            line[x] =
                arranged(mixed(word_of(upper[columns[x]]), word_of(lower[columns[x]]), source.weight), blue_first);
}

static void fill_image(rs_sheet *sheet, const rs_node *node)
{
    patch part = patch_of(sheet, node->box, node->clip);
    double columns_a_pixel = node->image.width / ((double)node->box.right - node->box.left);
    for (uint32_t x = 0; x < part.width; x++) {
        double column = (part.left + x + 0.5 - node->box.left) * columns_a_pixel;
        sheet->columns.items[x] = (uint32_t)RS_CLAMP(column, 0, node->image.width - 1);
    }
    source_row above = {UINT32_MAX};
    for (uint32_t y = part.top; y < part.bottom; y++) {
        source_row source = source_of(node, y);
        if (source.row == above.row && source.weight == above.weight)
            memcpy(line_of(sheet, part, y), line_of(sheet, part, y - 1), part.width * sizeof(uint32_t));
        else
            stretch_row(sheet, &node->image, source, line_of(sheet, part, y), part.width);
        above = source;
    }
}

void rs_sheet_fill(rs_sheet *sheet, const rs_graph *graph, rs_part part)
{
    sheet->part = part;
    RS_ARRAY_RESERVE(sheet->pixels, (size_t)part.width * part.height);
    RS_ARRAY_RESERVE(sheet->columns, part.width);
    rs_block background = {{0, 0, (float)graph->width, (float)graph->height}, graph->background};
    background.color.alpha = UINT8_MAX;
    fill_block(sheet, background, background.box);
    for (size_t index = 0; index < graph->nodes.count; index++) {
        const rs_node *node = &graph->nodes.items[index];
        if (node->layer != RS_LAYER_BACKING)
            continue;
        if (node->kind == RS_NODE_IMAGE)
            fill_image(sheet, node);
        for (size_t block = 0; block < node->blocks.count; block++)
            fill_block(sheet, node->blocks.items[block], node->clip);
    }
}

void rs_sheet_release(rs_sheet *sheet)
{
    RS_ARRAY_RELEASE(sheet->pixels);
    RS_ARRAY_RELEASE(sheet->columns);
}
