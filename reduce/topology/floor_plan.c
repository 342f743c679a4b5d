#include "reduce/topology/floor_plan.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "reduce/topology/embedding.h"
#include "reduce/topology/process_grid.h"

/* Lists the nodes in the order of their first ranks, and returns each rank's. */
static uint32_t *list_nodes(rs_floor_plan *plan, const rs_index *index)
{
    uint32_t *node_of = RS_NEW(uint32_t, plan->rank_count);
    rs_map numbers = RS_MAP_OF(uint32_t); /* counted from 1 */
    RS_ARRAY_RESERVE(plan->nodes, 1);
    for (uint32_t rank = 0; rank < plan->rank_count; rank++) {
        const char *name = rs_index_location(index, index->ranks[rank].first_location).node;
        uint32_t *number = rs_map_insert(&numbers, rs_hash_text(0, name));
        if (*number == 0) {
            RS_ARRAY_PUSH(plan->nodes, (rs_node_block){rank});
            *number = (uint32_t)plan->nodes.count;
        }
        node_of[rank] = *number - 1;
        plan->nodes.items[*number - 1].count++;
    }
    rs_map_release(&numbers);
    return node_of;
}

/* About square, and without a ragged row where a slightly longer block has none. */
static uint32_t block_width(uint32_t count)
{
    uint32_t least = (uint32_t)ceil(sqrt(count));
    for (uint32_t width = least; width <= least + least / 2; width++)
        if (count % width == 0)
            return width;
    return least;
}

/* Shelf after shelf, a cell apart, so that the whole is about square. */
static void shelve_nodes(rs_floor_plan *plan)
{
    double area = 0;
    for (rs_node_block *node = plan->nodes.items; node < plan->nodes.items + plan->nodes.count; node++) {
        node->sizes[0] = block_width(node->count);
        node->sizes[1] = (node->count + node->sizes[0] - 1) / node->sizes[0];
        area += (node->sizes[0] + 1.0) * (node->sizes[1] + 1.0);
    }
    plan->shape = (rs_grid_shape){.dimensions = 2};
    uint32_t *sizes = plan->shape.sizes;
    uint32_t next[2] = {0};
    for (rs_node_block *node = plan->nodes.items; node < plan->nodes.items + plan->nodes.count; node++) {
        if (next[0] >= sqrt(area)) {
            next[0] = 0;
            next[1] = sizes[1] + 1;
        }
        for (size_t side = 0; side < RS_COUNT(next); side++) {
            node->corner[side] = next[side];
            sizes[side] = RS_MAX(sizes[side], next[side] + node->sizes[side]);
        }
        next[0] += node->sizes[0] + 1;
    }
}

static void place_by_node(rs_floor_plan *plan, const uint32_t *node_of)
{
    shelve_nodes(plan);
    uint32_t *seated = RS_NEW(uint32_t, plan->nodes.count);
    plan->cells = RS_NEW(uint32_t, plan->rank_count);
    for (uint32_t rank = 0; rank < plan->rank_count; rank++) {
        const rs_node_block *node = &plan->nodes.items[node_of[rank]];
        uint32_t seat = seated[node_of[rank]]++;
        plan->cells[rank] =
            (node->corner[0] + seat % node->sizes[0]) * plan->shape.sizes[1] + node->corner[1] + seat / node->sizes[0];
    }
    free(seated);
}

/* Ties are broken as if by chance, so that the links that are kept come from all over. */
static int compare_busiest(const void *left, const void *right)
{
    const rs_plan_link *one = left;
    const rs_plan_link *other = right;
    if (one->messages != other->messages)
        return RS_COMPARE(other->messages, one->messages);
    return RS_COMPARE(rs_hash_mix(rs_hash_mix(0, one->ranks[0]), one->ranks[1]),
                      rs_hash_mix(rs_hash_mix(0, other->ranks[0]), other->ranks[1]));
}

static void keep_busiest(rs_floor_plan *plan, const rs_links *links)
{
    for (uint32_t rank = 0; rank < links->rank_count; rank++)
        for (const rs_link *link = links->items + links->first[rank]; link < links->items + links->first[rank + 1];
             link++)
            if (link->peer > rank)
                RS_ARRAY_PUSH(plan->links, (rs_plan_link){{rank, link->peer}, link->messages});
    RS_ARRAY_SORT(plan->links, compare_busiest);
    plan->all_links = plan->links.count;
    plan->links.count = RS_MIN(plan->links.count, RS_PLAN_LINKS);
}

static void place_without_grid(rs_floor_plan *plan, const rs_index *index, const rs_links *links, rs_placing wanted)
{
    uint32_t *node_of = list_nodes(plan, index);
    bool nodes_group = plan->nodes.count > 1 && plan->nodes.count < plan->rank_count;
    if (plan->all_links == 0 || wanted == RS_PLACING_NODE || (wanted != RS_PLACING_GRAPH && nodes_group)) {
        plan->placing = RS_PLACING_NODE;
        place_by_node(plan, node_of);
    } else {
        plan->placing = RS_PLACING_GRAPH;
        plan->cells = rs_links_embed(links, &plan->shape);
        RS_ARRAY_RELEASE(plan->nodes);
    }
    free(node_of);
}

rs_floor_plan rs_floor_plan_find(rs_index *index, rs_window window, rs_placing wanted)
{
    rs_links links = rs_links_sample(index, window, NULL);
    bool wants_grid = wanted == RS_PLACING_AUTO || wanted == RS_PLACING_GRID;
    rs_process_grid grid = wants_grid ? rs_process_grid_of(index, &links) : (rs_process_grid){0};
    rs_floor_plan plan = {RS_PLACING_GRID, grid.declared, grid.shape, links.rank_count, grid.cells};
    keep_busiest(&plan, &links);
    if (!plan.cells)
        place_without_grid(&plan, index, &links, wanted);
    rs_links_release(&links);
    return plan;
}

rs_floor_plan rs_floor_plan_copy(const rs_floor_plan *plan)
{
    rs_floor_plan copy = {plan->placing, plan->declared, plan->shape, plan->rank_count, .all_links = plan->all_links};
    copy.cells = memcpy(RS_NEW(uint32_t, plan->rank_count), plan->cells, plan->rank_count * sizeof *plan->cells);
    for (size_t index = 0; index < plan->nodes.count; index++)
        RS_ARRAY_PUSH(copy.nodes, plan->nodes.items[index]);
    for (size_t index = 0; index < plan->links.count; index++)
        RS_ARRAY_PUSH(copy.links, plan->links.items[index]);
    return copy;
}

void rs_floor_plan_release(rs_floor_plan *plan)
{
    free(plan->cells);
    RS_ARRAY_RELEASE(plan->nodes);
    RS_ARRAY_RELEASE(plan->links);
    *plan = (rs_floor_plan){0};
}
