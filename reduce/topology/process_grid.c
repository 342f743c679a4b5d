#include "reduce/topology/process_grid.h"

#include <string.h>

#include "reduce/topology/inference.h"

rs_process_grid rs_process_grid_of(const rs_index *index, const rs_links *links)
{
    if (index->header->grid.dimensions == 0)
        return rs_grid_infer(links);
    rs_process_grid grid = {.shape = index->header->grid, .declared = true};
    grid.cells = memcpy(RS_NEW(uint32_t, links->rank_count), index->cells, links->rank_count * sizeof *grid.cells);
    grid.explained = rs_grid_explained(links, &grid);
    return grid;
}

rs_process_grid rs_process_grid_find(rs_index *index, rs_window window, const rs_filter *filter)
{
    rs_links links = rs_links_sample(index, window, filter);
    rs_process_grid grid = rs_process_grid_of(index, &links);
    rs_links_release(&links);
    return grid;
}

void rs_process_grid_release(rs_process_grid *grid)
{
    free(grid->cells);
    *grid = (rs_process_grid){0};
}
