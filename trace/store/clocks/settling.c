/* The forest uses few of the links. The others are difference constraints on the offsets, solved as by Bellman and
 * Ford. */
#include "trace/store/clocks/lines.h"
#include "trace/store/clocks/links.h"

/* Rounds beyond the fewest are allowed until so many constraints have been looked at. The sweep does what is left. */
enum { FEWEST_ROUNDS = 16, MOST_STEPS = 1 << 26 };

typedef struct arc {
    uint32_t from;
    uint32_t to;
    rs_time least_flight;
} arc;

/* Returns false if it left out a link that no offset satisfies. */
static bool gather_arcs(const rs_testimony *testimony, const rs_clock_line *lines, rs_reel *arcs)
{
    bool all = true;
    rs_merge bounds;
    rs_merge_open(&bounds, testimony->bounds, INT64_MIN, INT64_MAX);
    while (bounds.row && !rs_builder_stopped(testimony->builder)) {
        rs_link_flights link = rs_link_read(&bounds, lines);
        uint32_t ranks[] = {(uint32_t)link.first.low, (uint32_t)link.first.high};
        if (link.first.hint)
            continue;
        bool open = link.least[0] >= -link.least[1];
        all &= open;
        for (int way = 0; open && way < 2; way++)
            if (link.least[way] != INT64_MAX)
                rs_reel_add(arcs, &(arc){ranks[way], ranks[!way], link.least[way]});
    }
    rs_merge_release(&bounds);
    return all;
}

static bool raise_to(rs_time *raised, rs_time needed)
{
    if (needed <= *raised)
        return false;
    *raised = RS_MIN(needed, RS_TIME_LIMIT);
    return true;
}

/* Going back and forth carries a change along a chain of ranks in one round, whichever way the chain runs. */
static bool relax_arcs(const rs_reel *arcs, bool backward, rs_time *raises)
{
    bool changed = false;
    for (uint64_t step = 0; step < arcs->count; step++) {
        const arc *next = (const arc *)arcs->items + (backward ? arcs->count - 1 - step : step);
        changed |= raise_to(&raises[next->to], raises[next->from] - next->least_flight);
    }
    return changed;
}

static bool relax_barriers(const rs_testimony *testimony, const rs_clock_line *lines, rs_time *raises)
{
    bool changed = false;
    const rs_barrier_member *members = testimony->members.items;
    for (uint64_t number = 0; number < testimony->barriers.count; number++) {
        const rs_barrier *barrier = (const rs_barrier *)testimony->barriers.items + number;
        const rs_barrier_member *end = members + barrier->end_member;
        rs_time last_entry = INT64_MIN;
        for (const rs_barrier_member *member = members + barrier->first_member; member < end; member++)
            raise_to(&last_entry, rs_clock_line_apply(&lines[member->rank], member->entered) + raises[member->rank]);
        for (const rs_barrier_member *member = members + barrier->first_member; member < end; member++)
            if (member->leaves)
                changed |= raise_to(&raises[member->rank],
                                    last_entry - rs_clock_line_apply(&lines[member->rank], member->blocked.to));
    }
    return changed;
}

bool rs_lines_settle(const rs_testimony *testimony, rs_clock_line *lines)
{
    uint32_t rank_count = testimony->builder->definitions.rank_count;
    rs_reel arcs = rs_reel_open(testimony->builder, sizeof(arc));
    bool all = gather_arcs(testimony, lines, &arcs);
    rs_reel_map(&arcs);
    uint64_t affordable = MOST_STEPS / (arcs.count + testimony->members.count + 1);
    uint64_t rounds = RS_MIN(rank_count + 1, RS_MAX(affordable, FEWEST_ROUNDS));
    rs_time *raises = RS_NEW(rs_time, rank_count);
    bool changed = true;
    for (uint64_t round = 0; changed && round < rounds && !rs_builder_stopped(testimony->builder); round++) {
        changed = relax_arcs(&arcs, round % 2, raises);
        changed |= all && relax_barriers(testimony, lines, raises);
    }
    for (uint32_t rank = 0; !changed && rank < rank_count; rank++)
        lines[rank].offset += raises[rank];
    free(raises);
    rs_reel_release(&arcs);
    return all && !changed;
}
