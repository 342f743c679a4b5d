/* Which node each rank runs on. */
#include "reduce/machines/description.h"

static uint32_t recorded_node(const rs_machine_cast *cast, uint32_t rank)
{
    return cast->recorded_nodes ? cast->recorded_nodes[rank] : 0;
}

static uint32_t count_recorded_nodes(const rs_machine_cast *cast)
{
    uint32_t count = 1;
    for (uint32_t rank = 0; rank < cast->rank_count; rank++)
        count = RS_MAX(count, recorded_node(cast, rank) + 1);
    return count;
}

static uint32_t fullest_recorded_node(const rs_machine_cast *cast)
{
    uint32_t *counts = RS_NEW(uint32_t, count_recorded_nodes(cast));
    uint32_t most = 1;
    for (uint32_t rank = 0; rank < cast->rank_count; rank++) {
        uint32_t count = ++counts[recorded_node(cast, rank)];
        most = RS_MAX(most, count);
    }
    free(counts);
    return most;
}

/* With Knuth's linear congruential generator, so that a seed means the same under every C library. */
static void shuffle(uint32_t *nodes, uint32_t count, uint64_t seed)
{
    for (; count > 1; count--) {
        seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        uint32_t other = (uint32_t)((seed >> 32) * count >> 32);
        uint32_t node = nodes[other];
        nodes[other] = nodes[count - 1];
        nodes[count - 1] = node;
    }
}

static uint32_t place_ranks(rs_layout layout, const rs_machine_cast *cast, uint32_t *nodes)
{
    if (layout.placement == RS_PLACEMENT_RECORDED) {
        for (uint32_t rank = 0; rank < cast->rank_count; rank++)
            nodes[rank] = recorded_node(cast, rank);
        return count_recorded_nodes(cast);
    }
    uint32_t capacity = layout.ranks_a_node ? layout.ranks_a_node : fullest_recorded_node(cast);
    uint32_t node_count = (RS_MAX(cast->rank_count, 1) - 1) / capacity + 1;
    for (uint32_t rank = 0; rank < cast->rank_count; rank++)
        nodes[rank] = layout.placement == RS_PLACEMENT_CYCLIC ? rank % node_count : rank / capacity;
    if (layout.placement == RS_PLACEMENT_RANDOM)
        shuffle(nodes, cast->rank_count, layout.seed);
    return node_count;
}

uint32_t *rs_layout_place(rs_layout layout, const rs_machine_cast *cast, uint32_t *node_count)
{
    uint32_t *of_ranks = RS_NEW(uint32_t, cast->rank_count);
    *node_count = place_ranks(layout, cast, of_ranks);
    uint32_t *of_actors = RS_NEW(uint32_t, cast->actor_count);
    for (uint32_t actor = 0; actor < cast->actor_count; actor++)
        of_actors[actor] = of_ranks[cast->ranks[actor]];
    free(of_ranks);
    return of_actors;
}
