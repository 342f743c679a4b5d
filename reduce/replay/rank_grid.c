#include "reduce/replay/pattern.h"

/* The largest divisor of `count` whose power `axes` does not exceed it. */
static uint32_t shortest_side(uint32_t count, unsigned axes)
{
    uint32_t best = 1;
    for (uint64_t side = 2; side * side * (axes == RS_GRID_AXES ? side : 1) <= count; side++)
        if (count % side == 0)
            best = (uint32_t)side;
    return best;
}

rs_rank_grid rs_rank_grid_of(uint32_t rank_count, unsigned axes)
{
    uint32_t depth = axes > 2 ? shortest_side(rank_count, 3) : 1;
    uint32_t height = axes > 1 ? shortest_side(rank_count / depth, 2) : 1;
    uint32_t width = rank_count / depth / height;
    uint32_t middle = RS_MAX(height, depth);
    return (rs_rank_grid){.extents = {width, middle, RS_MIN(height, depth)}, .strides = {1, width, width * middle}};
}
