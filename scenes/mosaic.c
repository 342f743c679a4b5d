#include "scenes/mosaic.h"

#include <math.h>

#include "base/map.h"
#include "scenes/sifting.h"

/* What passes a filter is widened by so many cells while it is in less than this part of them, and across rows too
 * once there are so many that each is thin. */
enum { SPECK_REACH = 1, RARE_PART = 100, THIN_ROWS = 128 };

/* All of the view that colours depend on: the theme, above a bit for each hidden state. */
static uint32_t manner_of(const rs_view *view)
{
    return (uint32_t)view->theme << RS_STATES | view->hidden;
}

static size_t cell_count(const rs_answer *answer)
{
    return (size_t)answer->query.rows * answer->query.columns;
}

static rs_color opaque_color(const rs_palette *palette, rs_color color)
{
    if (color.alpha == UINT8_MAX)
        return color;
    float running = (float)color.alpha / UINT8_MAX;
    color.alpha = UINT8_MAX;
    return rs_color_mix(palette->surface, color, running);
}

/* Gives the cell's colour to those around it in which nothing passes. */
static void widen_speck(const rs_answer *answer, rs_color *pixels, uint32_t row, uint32_t column)
{
    const rs_query *query = &answer->query;
    const rs_cell *cells = rs_answer_shown_cells(answer);
    uint32_t reach = query->rows >= THIN_ROWS ? SPECK_REACH : 0;
    for (size_t y = row - RS_MIN(row, reach); y <= RS_MIN(row + reach, query->rows - 1); y++)
        for (size_t x = column - RS_MIN(column, SPECK_REACH); x <= RS_MIN(column + SPECK_REACH, query->columns - 1);
             x++)
            if (rs_cell_kept(&cells[y * query->columns + x]) == 0)
                pixels[y * query->columns + x] = pixels[(size_t)row * query->columns + column];
}

/* One pixel is too little to be found. */
static void widen_specks(const rs_answer *answer, rs_color *pixels)
{
    const rs_cell *cells = rs_answer_shown_cells(answer);
    size_t count = cell_count(answer);
    size_t holding = 0;
    for (size_t index = 0; index < count; index++)
        holding += rs_cell_kept(&cells[index]) > 0;
    for (size_t index = 0; holding * RARE_PART < count && index < count; index++)
        if (rs_cell_kept(&cells[index]) > 0 && cells[index].muted > 0)
            widen_speck(answer, pixels, (uint32_t)(index / answer->query.columns),
                        (uint32_t)(index % answer->query.columns));
}

/* Mixes the dyes of a cell into the colour of what they leave of it. Waiting and hidden states keep their colours. */
static rs_color dye_cell(const rs_answer *answer, size_t index, const rs_palette *palette, uint32_t manner,
                         rs_color plain)
{
    size_t count = cell_count(answer);
    unsigned hidden = manner & ((1U << RS_STATES) - 1);
    rs_cell rest = rs_answer_shown_cells(answer)[index];
    rs_color mixed = {0};
    float dyed = 0;
    for (size_t part = 0; part < answer->dyed.count / count; part++) {
        rs_dyed own = answer->dyed.items[part * count + index];
        own.computing = hidden & 1U << RS_STATE_COMPUTING ? 0 : fminf(own.computing, rest.computing);
        own.mpi = hidden & 1U << RS_STATE_MPI ? 0 : fminf(own.mpi, rest.mpi);
        if (own.computing + own.mpi <= 0)
            continue;
        rest.computing -= own.computing;
        rest.mpi -= own.mpi;
        dyed += own.computing + own.mpi;
        mixed = rs_color_mix(mixed, rs_paint_color(rs_dyes_asked_paint(&answer->query, part), manner >> RS_STATES),
                             (own.computing + own.mpi) / dyed);
    }
    if (dyed == 0)
        return plain;
    rest.muted = 0;
    mixed = rs_color_mix(rs_palette_cell(palette, hidden, &rest), mixed, dyed / (dyed + rs_cell_kept(&rest)));
    mixed.alpha = plain.alpha;
    return mixed;
}

static void paint(const rs_answer *answer, uint32_t manner, rs_color *pixels)
{
    const rs_palette *palette = rs_palette_of((rs_theme)(manner >> RS_STATES));
    size_t count = cell_count(answer);
    rs_palette_cells(palette, manner & ((1U << RS_STATES) - 1), rs_answer_shown_cells(answer), count, pixels);
    for (size_t index = 0; answer->dyed.count > 0 && index < count; index++)
        pixels[index] = dye_cell(answer, index, palette, manner, pixels[index]);
    for (size_t index = 0; index < count; index++)
        pixels[index] = opaque_color(palette, pixels[index]);
    if (*answer->query.filter || answer->highlights)
        widen_specks(answer, pixels);
}

static void *digest(const rs_answer *answer, uint32_t manner)
{
    rs_color *pixels = rs_reallocate(NULL, cell_count(answer), sizeof(rs_color));
    paint(answer, manner, pixels);
    return pixels;
}

rs_painting rs_mosaic_ask(rs_asker *asker, rs_request request, const rs_view *view)
{
    request.query.omits = RS_OMIT_CAUSED | RS_OMIT_TRAFFIC;
    rs_view_sift_query(view, &request.query);
    request.digest = digest;
    request.manner = manner_of(view);
    rs_reply reply = rs_asker_request(asker, &request);
    if (!reply.answer)
        return (rs_painting){.lagging = reply.lagging};
    const rs_query *query = &reply.answer->query;
    rs_image image = {rs_hash_mix(0, reply.answer->serial), query->columns, query->rows, reply.digest};
    return (rs_painting){query, image, reply.lagging};
}

rs_image rs_mosaic_image(rs_mosaic *mosaic, const rs_answer *answer, const rs_view *view)
{
    uint64_t stamp = rs_hash_mix(rs_hash_mix(0, answer->serial), manner_of(view));
    if (!mosaic->pixels.items || mosaic->stamp != stamp) {
        RS_ARRAY_RESERVE(mosaic->pixels, cell_count(answer));
        paint(answer, manner_of(view), mosaic->pixels.items);
        mosaic->stamp = stamp;
    }
    return (rs_image){stamp, answer->query.columns, answer->query.rows, mosaic->pixels.items};
}

void rs_mosaic_release(rs_mosaic *mosaic)
{
    RS_ARRAY_RELEASE(mosaic->pixels);
}
