#include "reduce/topology/unshuffle.h"

enum {
    MOST_NEIGHBOURS = 2 * RS_GRID_DIMENSIONS,
    /* A master with two workers is a line too. */
    FEWEST_RANKS = 4,
};

/* The ranks along one dimension, from the corner. */
typedef RS_ARRAY(uint32_t) line;

typedef struct frame {
    const rs_links *links;
    uint32_t corner;
    line lines[MOST_NEIGHBOURS];
    uint32_t line_count;
} frame;

static size_t degree(const rs_links *links, uint32_t rank)
{
    return links->first[rank + 1] - links->first[rank];
}

/* The rank that makes a square with these three, opposite `corner`; or RS_NONE. */
static uint32_t opposite(const rs_links *links, uint32_t corner, uint32_t one, uint32_t other)
{
    for (size_t left = links->first[one]; left < links->first[one + 1]; left++)
        for (size_t right = links->first[other]; right < links->first[other + 1]; right++)
            if (links->items[left].peer == links->items[right].peer && links->items[left].peer != corner)
                return links->items[left].peer;
    return RS_NONE;
}

/* Every turn is part of a square, so the step that is part of none goes straight on. */
static uint32_t straight_on(const rs_links *links, uint32_t behind, uint32_t here)
{
    for (size_t item = links->first[here]; item < links->first[here + 1]; item++) {
        uint32_t ahead = links->items[item].peer;
        if (ahead != behind && opposite(links, here, behind, ahead) == RS_NONE)
            return ahead;
    }
    return RS_NONE;
}

/* Returns whether some line is a ring. */
static bool trace_lines(frame *self)
{
    const rs_links *links = self->links;
    bool ring = false;
    bool *taken = RS_NEW(bool, links->rank_count);
    taken[self->corner] = true;
    for (size_t item = links->first[self->corner]; item < links->first[self->corner + 1]; item++) {
        uint32_t here = links->items[item].peer;
        if (taken[here])
            continue;
        line *own = &self->lines[self->line_count++];
        RS_ARRAY_PUSH(*own, self->corner);
        for (; here != RS_NONE && !taken[here]; here = straight_on(links, own->items[own->count - 2], here)) {
            taken[here] = true;
            RS_ARRAY_PUSH(*own, here);
        }
        ring |= here == self->corner;
    }
    free(taken);
    return ring;
}

/* A ring of four has the links of a square, and so is traced as two lines of two. */
static void join_squares(frame *self)
{
    for (uint32_t first = 0; first < self->line_count; first++) {
        line *one = &self->lines[first];
        for (uint32_t second = first + 1; second < self->line_count && one->count == 2; second++) {
            line *other = &self->lines[second];
            uint32_t across = opposite(self->links, self->corner, one->items[1], other->items[1]);
            if (other->count != 2 || across == RS_NONE)
                continue;
            RS_ARRAY_PUSH(*one, across);
            RS_ARRAY_PUSH(*one, other->items[1]);
            RS_ARRAY_RELEASE(*other);
            *other = self->lines[--self->line_count];
        }
    }
}

/* `ranks` holds those of all earlier cells. */
static uint32_t rank_in(const frame *self, const rs_grid_shape *shape, const uint32_t *ranks, uint32_t cell)
{
    rs_grid_point point = rs_grid_point_of(shape, cell);
    uint32_t found = self->corner;
    uint32_t step = 0;
    uint32_t stride = 1;
    for (uint32_t dimension = shape->dimensions; dimension-- > 0; stride *= shape->sizes[dimension]) {
        if (point.at[dimension] == 0)
            continue;
        if (step > 0)
            return opposite(self->links, ranks[cell - step - stride], ranks[cell - step], ranks[cell - stride]);
        found = self->lines[dimension].items[point.at[dimension]];
        step = stride;
    }
    return found;
}

static rs_process_grid fill(const frame *self)
{
    uint32_t count = self->links->rank_count;
    rs_process_grid grid = {.shape.dimensions = self->line_count};
    for (uint32_t dimension = 0; dimension < self->line_count; dimension++)
        grid.shape.sizes[dimension] = (uint32_t)self->lines[dimension].count;
    if (rs_grid_cell_count(&grid.shape) != count)
        return (rs_process_grid){0};
    uint32_t *ranks = RS_NEW(uint32_t, count);
    grid.cells = RS_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        grid.cells[rank] = RS_NONE;
    for (uint32_t cell = 0; cell < count && grid.cells; cell++) {
        ranks[cell] = rank_in(self, &grid.shape, ranks, cell);
        if (ranks[cell] == RS_NONE || grid.cells[ranks[cell]] != RS_NONE)
            rs_process_grid_release(&grid);
        else
            grid.cells[ranks[cell]] = cell;
    }
    free(ranks);
    return grid;
}

rs_process_grid rs_grid_unshuffle(const rs_links *links)
{
    frame self = {links};
    for (uint32_t rank = 0; rank < links->rank_count; rank++) {
        if (degree(links, rank) > MOST_NEIGHBOURS || links->rank_count < FEWEST_RANKS)
            return (rs_process_grid){0};
        if (degree(links, rank) < degree(links, self.corner))
            self.corner = rank;
    }
    if (trace_lines(&self) || self.line_count > RS_GRID_DIMENSIONS)
        join_squares(&self);
    rs_process_grid grid = self.line_count <= RS_GRID_DIMENSIONS ? fill(&self) : (rs_process_grid){0};
    for (uint32_t index = 0; index < self.line_count; index++)
        RS_ARRAY_RELEASE(self.lines[index]);
    return grid;
}
