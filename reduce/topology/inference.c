#include "reduce/topology/inference.h"

#include <math.h>

#include "reduce/topology/unshuffle.h"

static const double LEAST_COVERAGE = 0.9;
static const double LEAST_EXPLAINED = 0.75;
/* A stray message from the last rank to the first closes no ring. */
static const double LEAST_WRAP_WEIGHT = 0.25;
/* What counts as stray, tried in turn: a dimension may be much quieter than another, or the noise loud. */
static const float STRAY_SHARES[] = {1.0F / 16, 1.0F / 3};

enum { LARGEST_COMPLETE_GRID = 3 };

typedef struct traffic {
    double links;
    double messages;
} traffic;

/* Along one dimension: between the cells of a line, and from its last cell to its first. */
typedef struct axis_traffic {
    traffic inner;
    traffic wrapping;
} axis_traffic;

static rs_grid_point *place_ranks(const rs_process_grid *grid, uint32_t rank_count)
{
    rs_grid_point *points = RS_NEW(rs_grid_point, rank_count);
    for (uint32_t rank = 0; rank < rank_count; rank++)
        points[rank] = rs_grid_point_of(&grid->shape, grid->cells[rank]);
    return points;
}

static uint32_t distance(uint32_t one, uint32_t other)
{
    return one > other ? one - other : other - one;
}

static bool are_neighbours(const rs_grid_shape *shape, const rs_grid_point *one, const rs_grid_point *other)
{
    for (uint32_t dimension = 0; dimension < shape->dimensions; dimension++) {
        uint32_t apart = distance(one->at[dimension], other->at[dimension]);
        if (apart > 1 && !((shape->periodic & 1U << dimension) && apart == shape->sizes[dimension] - 1))
            return false;
    }
    return true;
}

double rs_grid_explained(const rs_links *links, const rs_process_grid *grid)
{
    rs_grid_point *points = place_ranks(grid, links->rank_count);
    double explained = 0;
    for (uint32_t rank = 0; rank < links->rank_count; rank++)
        for (const rs_link *link = links->items + links->first[rank]; link < links->items + links->first[rank + 1];
             link++)
            if (link->peer > rank && grid->cells[rank] != RS_NONE && grid->cells[link->peer] != RS_NONE &&
                are_neighbours(&grid->shape, &points[rank], &points[link->peer]))
                explained += link->messages;
    free(points);
    return links->messages > 0 ? fmin(explained / links->messages, 1) : NAN;
}

static void count_link(const rs_grid_shape *shape, const rs_grid_point *one, const rs_grid_point *other, float messages,
                       axis_traffic *axes)
{
    uint32_t moved = 0;
    uint32_t along = 0;
    for (uint32_t dimension = 0; dimension < shape->dimensions; dimension++) {
        if (one->at[dimension] != other->at[dimension]) {
            moved++;
            along = dimension;
        }
    }
    uint32_t apart = distance(one->at[along], other->at[along]);
    if (moved != 1 || (apart != 1 && apart != shape->sizes[along] - 1))
        return;
    traffic *sum = apart == 1 ? &axes[along].inner : &axes[along].wrapping;
    sum->links++;
    sum->messages += messages;
}

/* Whether the links along every dimension exist. Sets which dimensions are periodic. */
static bool fit(const rs_links *strong, rs_process_grid *grid)
{
    rs_grid_point *points = place_ranks(grid, strong->rank_count);
    axis_traffic axes[RS_GRID_DIMENSIONS] = {0};
    for (uint32_t rank = 0; rank < strong->rank_count; rank++)
        for (const rs_link *link = strong->items + strong->first[rank]; link < strong->items + strong->first[rank + 1];
             link++)
            if (link->peer > rank)
                count_link(&grid->shape, &points[rank], &points[link->peer], link->messages, axes);
    free(points);
    for (uint32_t dimension = 0; dimension < grid->shape.dimensions; dimension++) {
        const axis_traffic *axis = &axes[dimension];
        double steps = grid->shape.sizes[dimension] - 1;
        double lines = strong->rank_count / (steps + 1);
        if (axis->inner.links < LEAST_COVERAGE * lines * steps)
            return false;
        if (axis->wrapping.links >= LEAST_COVERAGE * lines &&
            axis->wrapping.messages * steps >= LEAST_WRAP_WEIGHT * axis->inner.messages)
            grid->shape.periodic |= 1U << dimension;
    }
    return true;
}

typedef struct contest {
    const rs_links *links;
    rs_links strong;
    rs_process_grid best;
} contest;

/* Takes over the candidate. Of two that explain as much, the earlier stays. */
static void enter(contest *self, rs_process_grid candidate)
{
    if (candidate.cells && fit(&self->strong, &candidate)) {
        candidate.explained = rs_grid_explained(self->links, &candidate);
        if (candidate.explained > fmax(self->best.explained, LEAST_EXPLAINED)) {
            rs_process_grid beaten = self->best;
            self->best = candidate;
            candidate = beaten;
        }
    }
    rs_process_grid_release(&candidate);
}

static void enter_row_major(contest *self, rs_grid_shape shape)
{
    uint32_t *cells = RS_NEW(uint32_t, self->links->rank_count);
    for (uint32_t rank = 0; rank < self->links->rank_count; rank++)
        cells[rank] = rank;
    enter(self, (rs_process_grid){shape, cells});
}

/* The shortest dimension has a link for every second rank, so few distances can be strides. */
static void try_row_major(contest *self)
{
    const rs_links *strong = &self->strong;
    uint32_t count = strong->rank_count;
    uint32_t *links_apart = RS_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        for (size_t item = strong->first[rank]; item < strong->first[rank + 1]; item++)
            if (strong->items[item].peer > rank)
                links_apart[strong->items[item].peer - rank]++;
    RS_ARRAY(uint32_t) strides = {0};
    for (uint32_t stride = 2; stride < count; stride++)
        if (count % stride == 0 && links_apart[stride] >= LEAST_COVERAGE * count / 2)
            RS_ARRAY_PUSH(strides, stride);
    free(links_apart);

    enter_row_major(self, (rs_grid_shape){1, 0, {count}});
    for (size_t row = 0; row < strides.count; row++)
        enter_row_major(self, (rs_grid_shape){2, 0, {count / strides.items[row], strides.items[row]}});
    for (size_t row = 0; row < strides.count; row++) {
        for (size_t plane = row + 1; plane < strides.count; plane++) {
            uint32_t inner = strides.items[row];
            uint32_t outer = strides.items[plane];
            if (outer % inner == 0)
                enter_row_major(self, (rs_grid_shape){3, 0, {count / outer, outer / inner, inner}});
        }
    }
    RS_ARRAY_RELEASE(strides);
}

static bool is_all_to_all(const rs_links *links)
{
    size_t count = links->rank_count;
    return count > LARGEST_COMPLETE_GRID && links->first[count] == count * (count - 1);
}

rs_process_grid rs_grid_infer(const rs_links *links)
{
    contest self = {links};
    for (size_t level = 0; level < RS_COUNT(STRAY_SHARES) && links->messages > 0 && !self.best.cells; level++) {
        self.strong = rs_links_above(links, STRAY_SHARES[level]);
        if (!is_all_to_all(&self.strong)) {
            try_row_major(&self);
            if (!self.best.cells)
                enter(&self, rs_grid_unshuffle(&self.strong));
        }
        rs_links_release(&self.strong);
    }
    return self.best;
}
