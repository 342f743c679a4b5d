/* The estimates, best first, make a spanning forest of the ranks, along which the lines are composed. */
#include "trace/store/clocks/lines.h"

#include <math.h>

#include "trace/store/clocks/corridor.h"
#include "trace/store/page.h"

static const double SHORT_CHAIN = 64;

typedef struct branch {
    rs_estimate estimate;
    uint32_t next[2]; /* the next branch at its low and at its high rank */
} branch;

typedef struct node {
    uint32_t tree;  /* these two lead to the rank that stands for a set */
    uint32_t group; /* of ranks whose clocks agree */
    uint32_t first_branch;
    bool placed;
} node;

typedef struct forest {
    uint32_t rank_count;
    node *nodes;
    RS_ARRAY(branch) branches;
} forest;

typedef struct group {
    uint32_t size;
    uint32_t rank;
} group;

static rs_time longest_extent(const rs_builder *builder)
{
    rs_time longest = 0;
    for (const rs_location_record *record = builder->locations; record < builder->locations + builder->location_count;
         record++)
        if (record->extent.from < record->extent.to)
            longest = RS_MAX(longest, record->extent.to - record->extent.from);
    return longest;
}

/* Doubtful messages count only where they fit. */
static void estimate_links(const rs_testimony *testimony, rs_sorter *estimates)
{
    rs_time duration = longest_extent(testimony->builder);
    /* Errors add up along chains of neighbours, but not in the star of a collective. */
    int64_t chain_penalty = 1 + llrint(sqrt(testimony->builder->definitions.rank_count / SHORT_CHAIN));
    rs_corridor *all = RS_NEW(rs_corridor, 2);
    rs_corridor *sure = all + 1;
    rs_merge bounds;
    const rs_bound *bound = rs_merge_open(&bounds, testimony->bounds, INT64_MIN, INT64_MAX);
    while (bound && !rs_builder_stopped(testimony->builder)) {
        all->count = sure->count = 0;
        for (rs_bound first = *bound; rs_bound_shares_link(bound, &first); bound = rs_merge_next(&bounds)) {
            rs_corridor_add(all, bound);
            if (bound->kind == RS_BOUND_MESSAGE || bound->kind == RS_BOUND_BARRIER)
                rs_corridor_add(sure, bound);
        }
        rs_estimate estimate;
        bool passes = rs_corridor_estimate(all, duration, &estimate);
        if (!passes && sure->count > 0 && sure->count < all->count)
            rs_corridor_estimate(sure, duration, &estimate);
        if (all->first.hint == RS_BOUND_RELEASE)
            estimate.doubt /= chain_penalty;
        if (passes || sure->count > 0 || all->first.hint)
            rs_sorter_add(estimates, 0, &estimate);
    }
    rs_merge_release(&bounds);
    free(all);
}

static uint32_t *parent_of(node *nodes, uint32_t rank, bool in_group)
{
    return in_group ? &nodes[rank].group : &nodes[rank].tree;
}

static uint32_t find_set(node *nodes, uint32_t rank, bool in_group)
{
    for (uint32_t *parent; *(parent = parent_of(nodes, rank, in_group)) != rank; rank = *parent)
        *parent = *parent_of(nodes, *parent, in_group);
    return rank;
}

/* False if they were one set already. */
static bool unite(node *nodes, const rs_estimate *estimate, bool in_group)
{
    uint32_t one = find_set(nodes, (uint32_t)estimate->low, in_group);
    uint32_t other = find_set(nodes, (uint32_t)estimate->high, in_group);
    *parent_of(nodes, RS_MAX(one, other), in_group) = RS_MIN(one, other);
    return one != other;
}

static bool agrees(const rs_estimate *estimate)
{
    return estimate->low_time == estimate->high_time && estimate->drift_ppt == 0;
}

static void grow(forest *trees, rs_sorter *estimates)
{
    node *nodes = trees->nodes;
    for (uint32_t rank = 0; rank < trees->rank_count; rank++)
        nodes[rank] = (node){rank, rank, RS_NONE};
    rs_merge merge;
    for (const rs_estimate *estimate = rs_merge_open(&merge, estimates, INT64_MIN, INT64_MAX); estimate;
         estimate = rs_merge_next(&merge)) {
        if (!unite(nodes, estimate, false))
            continue;
        if (agrees(estimate))
            unite(nodes, estimate, true);
        branch added = {*estimate, {nodes[estimate->low].first_branch, nodes[estimate->high].first_branch}};
        nodes[estimate->low].first_branch = nodes[estimate->high].first_branch = (uint32_t)trees->branches.count;
        RS_ARRAY_PUSH(trees->branches, added);
    }
    rs_merge_release(&merge);
}

static rs_clock_line line_beyond(const rs_clock_line *known, const rs_estimate *estimate, bool from_high)
{
    /* The same line rounds in the same way, so clocks that agree go on agreeing to the nanosecond. */
    if (agrees(estimate))
        return *known;
    double rate = 1 + (double)estimate->drift_ppt * 1e-12;
    double drift = (1 + known->drift) * (from_high ? rate : 1 / rate) - 1;
    rs_time pivot = from_high ? estimate->low_time : estimate->high_time;
    rs_time repaired = rs_clock_line_apply(known, from_high ? estimate->high_time : estimate->low_time);
    return (rs_clock_line){pivot, repaired - pivot, RS_CLAMP(drift, -2 * RS_DRIFT_LIMIT, 2 * RS_DRIFT_LIMIT)};
}

static void place_tree(forest *trees, uint32_t root, uint32_t *stack, rs_clock_line *lines)
{
    size_t depth = 0;
    stack[depth++] = root;
    trees->nodes[root].placed = true;
    while (depth > 0) {
        uint32_t rank = stack[--depth];
        for (uint32_t number = trees->nodes[rank].first_branch; number < trees->branches.count;) {
            const branch *at = &trees->branches.items[number];
            bool from_high = at->estimate.high == rank;
            uint32_t other = (uint32_t)(from_high ? at->estimate.low : at->estimate.high);
            number = at->next[from_high];
            if (trees->nodes[other].placed)
                continue;
            trees->nodes[other].placed = true;
            lines[other] = line_beyond(&lines[rank], &at->estimate, from_high);
            stack[depth++] = other;
        }
    }
}

static int compare_groups(const void *left, const void *right)
{
    const group *one = left;
    const group *other = right;
    return one->size != other->size ? RS_COMPARE(other->size, one->size) : RS_COMPARE(one->rank, other->rank);
}

static void place(forest *trees, rs_clock_line *lines)
{
    group *groups = RS_NEW(group, trees->rank_count);
    for (uint32_t rank = 0; rank < trees->rank_count; rank++) {
        groups[rank].rank = rank;
        groups[find_set(trees->nodes, rank, true)].size++;
    }
    qsort(groups, trees->rank_count, sizeof *groups, compare_groups);
    uint32_t *stack = RS_NEW(uint32_t, trees->rank_count);
    for (const group *next = groups; next < groups + trees->rank_count; next++)
        if (!trees->nodes[next->rank].placed)
            place_tree(trees, next->rank, stack, lines);
    free(stack);
    free(groups);
}

void rs_lines_estimate(const rs_testimony *testimony, rs_clock_line *lines)
{
    rs_sorter *estimates = rs_testimony_sorter_create(testimony, RS_COLUMNS_OF(rs_estimate));
    estimate_links(testimony, estimates);
    rs_sorter_seal(estimates);
    uint32_t rank_count = testimony->builder->definitions.rank_count;
    forest trees = {rank_count, RS_NEW(node, rank_count)};
    grow(&trees, estimates);
    place(&trees, lines);
    RS_ARRAY_RELEASE(trees.branches);
    free(trees.nodes);
    rs_testimony_sorter_destroy(testimony, &estimates);
}
