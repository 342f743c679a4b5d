#include "scenes/timeline/groups.h"

#include "base/map.h"

static const char *node_at(const rs_stage_parameters *trace, uint32_t position)
{
    rs_rank rank = rs_source_rank(trace->source, rs_rank_set_at(trace->ranks, position));
    return rs_source_location(trace->source, rank.first_location).node;
}

static bool begins_run(const rs_stage_parameters *trace, uint32_t position)
{
    const rs_ranking *ranking = trace->ranks->ranking;
    if (!ranking || !ranking->keys)
        return strcmp(node_at(trace, position), node_at(trace, position - 1)) != 0;
    return ranking->keys[position] != ranking->keys[position - 1];
}

/* Ranks that were dealt to the nodes in turn would get a bracket each, which only a few have room for. */
static bool are_worth_showing(size_t runs, uint32_t ranks)
{
    enum { FEW_RANKS = 32 };
    return runs > 1 && (2 * runs <= ranks || ranks <= FEW_RANKS);
}

static uint32_t count_nodes(const rs_stage_parameters *trace)
{
    rs_map seen = RS_MAP_OF(bool);
    uint32_t count = 0;
    for (uint32_t position = 0; position < trace->ranks->count; position++) {
        bool *known = rs_map_insert(&seen, rs_hash_text(0, node_at(trace, position)));
        count += !*known;
        *known = true;
    }
    rs_map_release(&seen);
    return count;
}

void rs_row_groups_find(rs_row_groups *groups, const rs_stage_parameters *trace)
{
    if (groups->key != RS_ROW_KEY_UNKNOWN)
        return;
    const rs_rank_set *ranks = trace->ranks;
    const rs_ranking *ranking = ranks->ranking;
    groups->key = RS_ROW_KEY_NODE;
    if (ranking && ranking->keys)
        groups->key = ranking->scale ? RS_ROW_KEY_METRIC : RS_ROW_KEY_CLUSTER;
    uint32_t pinned = rs_rank_set_pinned(ranks);
    for (uint32_t position = pinned; groups->key != RS_ROW_KEY_METRIC && position < ranks->count; position++)
        if (position == pinned || begins_run(trace, position))
            RS_ARRAY_PUSH(groups->starts, position);
    if (groups->key == RS_ROW_KEY_NODE && !(ranking && ranking->by_node) &&
        !are_worth_showing(groups->starts.count, ranks->count))
        groups->key = RS_ROW_KEY_NONE;
    uint32_t nodes = groups->key == RS_ROW_KEY_NONE && groups->starts.count > 1 ? count_nodes(trace) : 0;
    groups->scattered_nodes = are_worth_showing(nodes, ranks->count) ? nodes : 0;
    RS_ARRAY_PUSH(groups->starts, ranks->count);
}

rs_positions rs_row_group_at(const rs_row_groups *groups, uint32_t position)
{
    const uint32_t *starts = groups->starts.items;
    if (position < starts[0])
        return (rs_positions){position, 1};
    size_t low = 0;
    for (size_t high = groups->starts.count - 1; low + 1 < high;) {
        size_t middle = low + (high - low) / 2;
        if (starts[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    return (rs_positions){starts[low], starts[low + 1] - starts[low]};
}

rs_label rs_row_group_name(const rs_row_groups *groups, const rs_stage_parameters *trace, uint32_t position)
{
    rs_label name;
    if (groups->key == RS_ROW_KEY_CLUSTER)
        snprintf(name.text, sizeof name.text, "cluster %u", (unsigned)trace->ranks->ranking->keys[position]);
    else
        snprintf(name.text, sizeof name.text, "%s", *node_at(trace, position) ? node_at(trace, position) : "unknown");
    return name;
}
