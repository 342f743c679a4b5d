#include "reduce/ranks.h"

#include "reduce/ranges.h"

uint32_t rs_rank_set_position(const rs_rank_set *set, uint32_t rank)
{
    if (!set->members)
        return rank < set->count ? rank : RS_NONE;
    uint32_t low = 0;
    for (uint32_t high = set->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (set->members[middle] < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->count && set->members[low] == rank ? low : RS_NONE;
}

static bool mark_ranks(bool *chosen, const char *text, uint32_t rank_count, rs_error *error)
{
    rs_ranges ranges = {0};
    bool sound = rs_ranges_parse(&ranges, text) ||
                 rs_fail_usage(error, "'%s' is no list of ranks, such as 0-15,32,64-127:2", text);
    for (size_t index = 0; sound && index < ranges.count; index++) {
        rs_range ranks = ranges.items[index];
        if (ranks.last >= rank_count)
            sound = rs_fail_usage(error, "'%s' names a rank beyond the last one, which is %u", text, rank_count - 1);
        for (uint64_t rank = ranks.first; sound && rank <= ranks.last; rank += RS_MIN(ranks.step, rank_count))
            chosen[rank] = true;
    }
    RS_ARRAY_RELEASE(ranges);
    return sound;
}

bool rs_rank_set_parse(rs_rank_set *set, const char *text, uint32_t rank_count, rs_error *error)
{
    bool *chosen = RS_NEW(bool, rank_count);
    bool parsed = mark_ranks(chosen, text, rank_count, error);
    RS_ARRAY(uint32_t) members = {0};
    for (uint32_t rank = 0; parsed && rank < rank_count; rank++)
        if (chosen[rank])
            RS_ARRAY_PUSH(members, rank);
    free(chosen);
    *set = (rs_rank_set){.count = (uint32_t)members.count, .members = members.items};
    if (set->count == rank_count) {
        rs_rank_set_release(set);
        *set = rs_rank_set_all(rank_count);
    }
    return parsed;
}

void rs_rank_set_release(rs_rank_set *set)
{
    free(set->members);
    *set = (rs_rank_set){0};
}
