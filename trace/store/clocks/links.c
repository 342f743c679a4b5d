#include "trace/store/clocks/links.h"

enum {
    BLOCK_BOUNDS = 16,
    BLOCKS_A_NARROW_ONE = 16,
    /* A flight that is less backward than this is taken for jitter. */
    SMALLEST_STEP_NS = 10000,
};

/* The least flights of some bounds in a row. */
typedef struct stretch {
    uint64_t count;
    rs_time least[2];
} stretch;

static const stretch EMPTY = {0, {INT64_MAX, INT64_MAX}};

rs_time rs_bound_flight(const rs_bound *bound, const rs_clock_line *lines)
{
    rs_time lead = rs_clock_line_apply(&lines[bound->high], bound->high_time) -
                   rs_clock_line_apply(&lines[bound->low], bound->low_time);
    return bound->downward ? -lead : lead;
}

static void extend(stretch *bounds, bool downward, rs_time flight)
{
    bounds->count++;
    bounds->least[downward] = RS_MIN(bounds->least[downward], flight);
}

static bool is_two_way(const stretch *bounds)
{
    return bounds->least[0] != INT64_MAX && bounds->least[1] != INT64_MAX;
}

/* A round trip does not depend on the offset, so it shows whether the ranks still have the slack that they had. */
static bool is_narrower(const stretch *block, const stretch *opening)
{
    if (!is_two_way(block) || !is_two_way(opening))
        return true;
    rs_time wanted = opening->least[0] + opening->least[1];
    return block->least[0] + block->least[1] < wanted - wanted / 8;
}

/* The margins are the least flights before the first backward one. Margins that the program does not keep to would
 * push the ranks on in every round, so they must fit all but the few blocks that a clock steps in. */
rs_link_flights rs_link_read(rs_merge *bounds, const rs_clock_line *lines)
{
    const rs_bound *bound = bounds->row;
    rs_link_flights link = {*bound};
    stretch all = EMPTY;
    stretch opening = EMPTY;
    stretch block = EMPTY;
    uint64_t narrow_blocks = 0;
    for (; rs_bound_shares_link(bound, &link.first); bound = rs_merge_next(bounds)) {
        if (bound->kind == RS_BOUND_DOUBTFUL)
            continue;
        rs_time flight = rs_bound_flight(bound, lines);
        extend(flight >= 0 && opening.count == all.count ? &opening : &block, bound->downward, flight);
        extend(&all, bound->downward, flight);
        if (block.count == BLOCK_BOUNDS) {
            narrow_blocks += is_narrower(&block, &opening);
            block = EMPTY;
        }
    }
    bool stepped = RS_MIN(all.least[0], all.least[1]) <= -SMALLEST_STEP_NS &&
                   narrow_blocks <= 1 + all.count / BLOCK_BOUNDS / BLOCKS_A_NARROW_ONE;
    bool kept = opening.count >= BLOCK_BOUNDS && is_two_way(&opening) && (opening.count == all.count || stepped);
    for (int way = 0; way < 2; way++) {
        link.least[way] = all.least[way];
        link.margins[way] = kept ? opening.least[way] : 0;
    }
    return link;
}
