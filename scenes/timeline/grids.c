#include "scenes/timeline/grids.h"

#include <math.h>

#include "scenes/mosaic.h"

enum { COARSE_ROWS = 128, BACKDROP_COLUMNS = 512 };

/* A draft has between half of this many columns and all of them, and reaches one or two steps beyond the window. */
enum { DRAFT_COLUMNS = 384, DRAFT_STEP_COLUMNS = 16 };

/* Shrinking an image drops columns, which makes patterns, while stretching one only blurs. */
static const double SHRINKING_PENALTY = 4;

enum { MOST_GRIDS = 3 };

typedef struct grid {
    const char *name;
    const rs_query *query;
    rs_image image;
    double misfit;
} grid;

/* The most fitting first. */
typedef struct pile {
    rs_query wanted;
    size_t count;
    grid grids[MOST_GRIDS];
} pile;

static rs_box time_box(const rs_layout *layout, rs_window window, float top, float bottom)
{
    return (rs_box){(float)rs_layout_x(layout, window.from), top, (float)rs_layout_x(layout, window.to), bottom};
}

/* Where the answer's own query says, in pieces between the expanded ranks' lanes. */
static void draw_grid(const rs_layout *layout, rs_canvas *canvas, const grid *drawn)
{
    const rs_query *query = drawn->query;
    float height = (float)(query->rows * rs_query_ranks_a_row(query)) * layout->pitch;
    rs_box piece = rs_layout_body(layout);
    float top = piece.top + (float)((double)query->first - layout->shown.first) * layout->pitch;
    for (size_t index = 0; index <= layout->openings.count; index++) {
        const rs_opening *opening = index < layout->openings.count ? &layout->openings.items[index] : NULL;
        if (opening && opening->position < layout->pinned)
            continue;
        piece.bottom = opening ? rs_layout_row(layout, opening->position).bottom : layout->plot.bottom;
        rs_canvas_group(canvas, drawn->name, RS_LAYER_BACKING, piece);
        rs_canvas_image(canvas, drawn->image, time_box(layout, query->window, top, top + height));
        if (opening) {
            piece.top = piece.bottom + opening->height;
            top += opening->height;
        }
    }
}

static bool covers(const rs_query *query, const rs_layout *layout)
{
    return query->window.from <= layout->window.from && query->window.to >= layout->window.to &&
           query->first <= layout->shown.first &&
           query->first + query->count >= layout->shown.first + layout->shown.count;
}

/* A column is at least a nanosecond, since a shorter one would hold nothing. */
static uint32_t columns_in(rs_window window, uint32_t most)
{
    return (uint32_t)RS_MIN(most, window.to - window.from);
}

static double column_length(const rs_query *query)
{
    return (double)(query->window.to - query->window.from) / query->columns;
}

static double misfit_of(double stretch)
{
    return stretch < 1 ? -SHRINKING_PENALTY * log2(stretch) : log2(stretch);
}

/* Returns whether the answer to the request lags. */
static bool add_grid(pile *known, const rs_shot *shot, const char *name, rs_request request)
{
    rs_painting painting = rs_mosaic_ask(shot->trace->asker, request, shot->view);
    if (!painting.query)
        return painting.lagging;
    grid fresh = {name, painting.query, painting.image};
    fresh.misfit = misfit_of(column_length(fresh.query) / column_length(&known->wanted)) +
                   misfit_of((double)rs_query_ranks_a_row(fresh.query) / rs_query_ranks_a_row(&known->wanted));
    size_t place = known->count++;
    for (; place > 0 && known->grids[place - 1].misfit > fresh.misfit; place--)
        known->grids[place] = known->grids[place - 1];
    known->grids[place] = fresh;
    return painting.lagging;
}

/* The first grid that leaves nothing to those after it, or their count if none does. */
static size_t first_covering(const pile *known, const rs_layout *layout)
{
    size_t index = 0;
    while (index < known->count && !covers(known->grids[index].query, layout))
        index++;
    return index;
}

/* Its columns are a power of two long and lie at multiples of that, so they keep their colours while the view moves. */
static rs_query draft_query(const rs_layout *layout, const rs_rank_set *ranks)
{
    rs_window window = layout->window;
    rs_time column = 1;
    while (column * DRAFT_COLUMNS < window.to - window.from)
        column *= 2;
    rs_time step = column * DRAFT_STEP_COLUMNS;
    window = (rs_window){RS_MAX(window.from / step - 1, 0) * step, (window.to / step + 2) * step};
    return rs_grid_query(ranks, layout->shown, window, COARSE_ROWS, (uint32_t)((window.to - window.from) / column));
}

static rs_query backdrop_query(const rs_view *view, const rs_rank_set *ranks)
{
    return rs_grid_query(ranks, (rs_positions){0, view->rank_count}, view->bounds, COARSE_ROWS,
                         columns_in(view->bounds, BACKDROP_COLUMNS));
}

static void draw_pinned(const rs_layout *layout, const rs_shot *shot, uint32_t columns)
{
    rs_query query =
        rs_grid_query(shot->trace->ranks, (rs_positions){0, layout->pinned}, layout->window, layout->pinned, columns);
    rs_dyes_ask(&layout->dyes, &query);
    rs_painting painting = rs_mosaic_ask(shot->trace->asker, (rs_request){"timeline pinned", 0, query}, shot->view);
    for (uint32_t position = 0; painting.query && position < layout->pinned; position++) {
        rs_box row = rs_layout_row(layout, position);
        float height = row.bottom - row.top;
        float top = row.top - height * (float)position;
        rs_canvas_group(shot->canvas, "pinned", RS_LAYER_BACKING, row);
        rs_canvas_image(shot->canvas, painting.image,
                        time_box(layout, painting.query->window, top, top + height * (float)painting.query->rows));
    }
}

void rs_grids_draw_ranks(const rs_layout *layout, const rs_shot *shot)
{
    const rs_rank_set *ranks = shot->trace->ranks;
    uint32_t rows = (uint32_t)(layout->pitch * (float)layout->shown.count);
    uint32_t columns = columns_in(layout->window, rs_layout_columns(layout));
    pile known = {rs_grid_query(ranks, layout->shown, layout->window, rows, columns)};
    /* Dyes cost every event in the window, so what must come quickly goes without. */
    rs_dyes_ask(&layout->dyes, &known.wanted);
    if (add_grid(&known, shot, "grid", (rs_request){"timeline grid", 0, known.wanted}))
        add_grid(&known, shot, "draft",
                 (rs_request){"timeline draft", 0, draft_query(layout, ranks), RS_PURPOSE_DRAFT});
    if (first_covering(&known, layout) == known.count)
        add_grid(&known, shot, "backdrop",
                 (rs_request){"timeline backdrop", 0, backdrop_query(shot->view, ranks), RS_PURPOSE_STAND_IN});
    for (size_t index = RS_MIN(first_covering(&known, layout) + 1, known.count); index-- > 0;)
        draw_grid(layout, shot->canvas, &known.grids[index]);
    if (layout->pinned > 0)
        draw_pinned(layout, shot, columns);
}

void rs_grids_draw_lanes(const rs_layout *layout, const rs_shot *shot, const rs_lane *first, const rs_lane *last)
{
    rs_query query = {.kind = RS_QUERY_LANES,
                      .window = layout->window,
                      .location = first->location,
                      .rows = rs_grids_lane_row(last->depth) + 1,
                      .columns = columns_in(layout->window, rs_layout_columns(layout))};
    rs_dyes_ask(&layout->dyes, &query);
    rs_painting painting =
        rs_mosaic_ask(shot->trace->asker, (rs_request){"timeline lanes", query.location, query}, shot->view);
    if (!painting.query)
        return;
    float height = first->bottom - first->top + 1;
    float top = first->top - 1 - height * (float)rs_grids_lane_row(first->depth);
    rs_box clip = {layout->plot.left, first->top, layout->plot.right, last->bottom};
    rs_canvas_group(shot->canvas, "lanes", RS_LAYER_BACKING, clip);
    rs_canvas_image(shot->canvas, painting.image,
                    time_box(layout, painting.query->window, top, top + height * (float)painting.query->rows));
}
