#include "reduce/ranks.h"

#include <string.h>

#include "reduce/ranges.h"

static uint32_t rising_position(const rs_rank_set *set, uint32_t rank)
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

uint32_t rs_rank_set_position(const rs_rank_set *set, uint32_t rank)
{
    uint32_t position = rising_position(rs_rank_set_rising(set), rank);
    return set->ranking && position != RS_NONE ? set->ranking->positions[position] : position;
}

rs_rank_set rs_rank_set_arrange(uint32_t *members, uint32_t count)
{
    rs_ranking *ranking = RS_NEW(rs_ranking, 1);
    uint32_t *rising = memcpy(RS_NEW(uint32_t, count), members, count * sizeof *members);
    qsort(rising, count, sizeof *rising, rs_compare_uint32);
    ranking->rising = (rs_rank_set){count, rising};
    if (count > 0 && rising[count - 1] == count - 1) {
        free(rising);
        ranking->rising = rs_rank_set_all(count);
    }
    ranking->positions = RS_NEW(uint32_t, count);
    for (uint32_t position = 0; position < count; position++)
        ranking->positions[rising_position(&ranking->rising, members[position])] = position;
    return (rs_rank_set){count, members, ranking};
}

rs_rank_set rs_rank_set_part(const rs_rank_set *set, uint32_t first, uint32_t count)
{
    uint32_t *members = RS_NEW(uint32_t, count);
    for (uint32_t offset = 0; offset < count; offset++)
        members[offset] = rs_rank_set_at(set, first + offset);
    return rs_rank_set_arrange(members, count);
}

bool rs_rank_set_same_members(const rs_rank_set *one, const rs_rank_set *other)
{
    one = rs_rank_set_rising(one);
    other = rs_rank_set_rising(other);
    bool same = one->count == other->count;
    for (uint32_t position = 0; same && position < one->count; position++)
        same = rs_rank_set_at(one, position) == rs_rank_set_at(other, position);
    return same;
}

rs_label rs_label_members(const rs_rank_set *set, uint32_t first, uint32_t count)
{
    rs_label label;
    uint32_t leader = rs_rank_set_at(set, first);
    uint32_t last = rs_rank_set_at(set, first + count - 1);
    if (!set->ranking || count == 1)
        snprintf(label.text, sizeof label.text, "ranks %u to %u", leader, last);
    else if (count == 2)
        snprintf(label.text, sizeof label.text, "ranks %u, %u", leader, last);
    else
        snprintf(label.text, sizeof label.text, "ranks %u, %u%s %u", leader, rs_rank_set_at(set, first + 1),
                 count > 3 ? " …" : ",", last);
    return label;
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
    if (set->ranking) {
        free(set->ranking->rising.members);
        free(set->ranking->positions);
        free(set->ranking->keys);
        free(set->ranking->scale);
    }
    free(set->ranking);
    free(set->members);
    *set = (rs_rank_set){0};
}
