#include "reduce/topology/embedding.h"

#include <math.h>
#include <string.h>

#include "base/map.h"

enum { PIVOTS = 16, POWER_STEPS = 64, PULLS_A_ROUND = 4, SIDES = 2 };

/* Few ranks get more rounds, which then cost little. */
enum { FEWEST_ROUNDS = 4, MOST_ROUNDS = 32, RANK_ROUNDS = 1 << 18 };

/* Links with less than this share of the busiest at their ends would be short cuts across the whole graph. */
static const float STRAY_SHARE = 1.0F / 16;

/* A rank, or a cell. */
typedef struct spot {
    float at[SIDES];
    uint32_t number;
} spot;

/* Breadth first. What cannot be reached is one step beyond the farthest that can. */
static void measure_distances(const rs_links *links, uint32_t pivot, float *distances, uint32_t *queue)
{
    for (uint32_t rank = 0; rank < links->rank_count; rank++)
        distances[rank] = -1;
    size_t queued = 0;
    queue[queued++] = pivot;
    distances[pivot] = 0;
    for (size_t next = 0; next < queued; next++) {
        uint32_t rank = queue[next];
        for (size_t item = links->first[rank]; item < links->first[rank + 1]; item++) {
            uint32_t peer = links->items[item].peer;
            if (distances[peer] < 0) {
                distances[peer] = distances[rank] + 1;
                queue[queued++] = peer;
            }
        }
    }
    float beyond = distances[queue[queued - 1]] + 1;
    for (uint32_t rank = 0; rank < links->rank_count; rank++)
        distances[rank] = distances[rank] < 0 ? beyond : distances[rank];
}

/* A row for each pivot, less its mean. Each pivot is the rank farthest from those before it. */
static float *distances_from_pivots(const rs_links *links)
{
    size_t count = links->rank_count;
    float *rows = RS_NEW(float, PIVOTS *count);
    float *nearest = RS_NEW(float, count);
    uint32_t *queue = RS_NEW(uint32_t, count);
    uint32_t pivot = 0;
    for (float *row = rows; row < rows + PIVOTS * count; row += count) {
        measure_distances(links, pivot, row, queue);
        double sum = 0;
        pivot = 0;
        for (uint32_t rank = 0; rank < count; rank++) {
            nearest[rank] = row == rows ? row[rank] : fminf(nearest[rank], row[rank]);
            pivot = nearest[rank] > nearest[pivot] ? rank : pivot;
            sum += row[rank];
        }
        for (uint32_t rank = 0; rank < count; rank++)
            row[rank] -= (float)(sum / (double)count);
    }
    free(nearest);
    free(queue);
    return rows;
}

static double dot(const double *one, const double *other)
{
    double sum = 0;
    for (size_t index = 0; index < PIVOTS; index++)
        sum += one[index] * other[index];
    return sum;
}

/* Finds the leading eigenvector by power iteration, and takes it out of the matrix. */
static void take_component(double covariance[PIVOTS][PIVOTS], double *component)
{
    double value = 0;
    for (size_t index = 0; index < PIVOTS; index++)
        component[index] = 1 / (1 + (double)index);
    for (int step = 0; step < POWER_STEPS; step++) {
        double product[PIVOTS];
        for (size_t row = 0; row < PIVOTS; row++)
            product[row] = dot(covariance[row], component);
        value = sqrt(dot(product, product));
        for (size_t row = 0; row < PIVOTS; row++)
            component[row] = value > 0 ? product[row] / value : 0;
    }
    for (size_t row = 0; row < PIVOTS; row++)
        for (size_t column = 0; column < PIVOTS; column++)
            covariance[row][column] -= value * component[row] * component[column];
}

static void place_by_distances(const rs_links *links, spot *ranks)
{
    size_t count = links->rank_count;
    float *rows = distances_from_pivots(links);
    double covariance[PIVOTS][PIVOTS] = {0};
    for (size_t one = 0; one < PIVOTS; one++)
        for (size_t other = 0; other < PIVOTS; other++)
            for (size_t rank = 0; rank < count; rank++)
                covariance[one][other] += rows[one * count + rank] * rows[other * count + rank];
    for (size_t side = 0; side < SIDES; side++) {
        double component[PIVOTS];
        take_component(covariance, component);
        for (size_t pivot = 0; pivot < PIVOTS; pivot++)
            for (size_t rank = 0; rank < count; rank++)
                ranks[rank].at[side] += (float)component[pivot] * rows[pivot * count + rank];
    }
    free(rows);
}

static bool precedes(const spot *one, const spot *other, size_t side)
{
    if (one->at[side] != other->at[side])
        return one->at[side] < other->at[side];
    return one->at[!side] != other->at[!side] ? one->at[!side] < other->at[!side] : one->number < other->number;
}

static void swap(spot *one, spot *other)
{
    spot kept = *one;
    *one = *other;
    *other = kept;
}

/* Quickselect: the first half then precedes the second. */
static void halve(spot *spots, size_t count, size_t side)
{
    for (size_t first = 0, end = count; end - first > 1;) {
        swap(&spots[first + rs_hash_mix(first, end) % (end - first)], &spots[end - 1]);
        size_t border = first;
        for (size_t index = first; index < end - 1; index++)
            if (precedes(&spots[index], &spots[end - 1], side))
                swap(&spots[index], &spots[border++]);
        swap(&spots[border], &spots[end - 1]);
        if (border == count / 2)
            return;
        if (border < count / 2)
            first = border + 1;
        else
            end = border;
    }
}

/* Into the order of a k-d tree's leaves. Two sets of one size then match, spot for spot. */
static void sort_by_halves(spot *spots, size_t count, size_t side) /* NOLINT(misc-no-recursion): log n deep */
{
    if (count < 2)
        return;
    halve(spots, count, side);
    sort_by_halves(spots, count / 2, !side);
    sort_by_halves(spots + count / 2, count - count / 2, !side);
}

static int compare_inmost(const void *left, const void *right)
{
    const spot *one = left;
    const spot *other = right;
    int order = RS_COMPARE(one->at[0] * one->at[0] + one->at[1] * one->at[1],
                           other->at[0] * other->at[0] + other->at[1] * other->at[1]);
    return order ? order : RS_COMPARE(one->number, other->number);
}

/* The first `count` are the cells nearest the square's middle. */
static spot *disc_of(uint32_t count, uint32_t side)
{
    size_t all = (size_t)side * side;
    spot *cells = RS_NEW(spot, all);
    float middle = (float)(side - 1) / 2;
    for (uint32_t one = 0; one < side; one++)
        for (uint32_t other = 0; other < side; other++)
            cells[one * side + other] = (spot){{(float)one - middle, (float)other - middle}, one * side + other};
    qsort(cells, all, sizeof *cells, compare_inmost);
    sort_by_halves(cells, count, 0);
    return cells;
}

/* Half way to the mean of its peers, by their messages. */
static void pull_together(const rs_links *links, spot *ranks)
{
    spot *before = memcpy(RS_NEW(spot, links->rank_count), ranks, links->rank_count * sizeof *ranks);
    for (uint32_t rank = 0; rank < links->rank_count; rank++) {
        float sums[SIDES] = {0};
        float weight = 0;
        for (const rs_link *link = links->items + links->first[rank]; link < links->items + links->first[rank + 1];
             link++) {
            for (size_t side = 0; side < SIDES; side++)
                sums[side] += link->messages * before[link->peer].at[side];
            weight += link->messages;
        }
        for (size_t side = 0; side < SIDES && weight > 0; side++)
            ranks[rank].at[side] = (ranks[rank].at[side] + sums[side] / weight) / 2;
    }
    free(before);
}

/* Moves each rank onto a cell of the disc. */
static void spread(spot *ranks, const spot *disc, uint32_t count, uint32_t *cells)
{
    spot *sorted = RS_NEW(spot, count);
    for (uint32_t rank = 0; rank < count; rank++)
        sorted[rank] = (spot){{ranks[rank].at[0], ranks[rank].at[1]}, rank};
    sort_by_halves(sorted, count, 0);
    for (uint32_t place = 0; place < count; place++) {
        ranks[sorted[place].number] = disc[place];
        cells[sorted[place].number] = disc[place].number;
    }
    free(sorted);
}

uint32_t *rs_links_embed(const rs_links *links, rs_grid_shape *shape)
{
    uint32_t count = links->rank_count;
    uint32_t side = (uint32_t)ceil(2 * sqrt(count / M_PI));
    *shape = (rs_grid_shape){2, 0, {side, side}};
    rs_links strong = rs_links_above(links, STRAY_SHARE);
    spot *disc = disc_of(count, side);
    spot *ranks = RS_NEW(spot, count);
    uint32_t *cells = RS_NEW(uint32_t, count);
    place_by_distances(&strong, ranks);
    for (uint32_t round = 0; round < RS_CLAMP(RANK_ROUNDS / count, FEWEST_ROUNDS, MOST_ROUNDS); round++) {
        for (int pull = 0; pull < PULLS_A_ROUND; pull++)
            pull_together(&strong, ranks);
        spread(ranks, disc, count, cells);
    }
    free(ranks);
    free(disc);
    rs_links_release(&strong);
    return cells;
}
