#include "reduce/ranks.h"

#include <ctype.h>

#include "base/memory.h"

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

typedef struct range {
    uint64_t first;
    uint64_t last;
    uint64_t step;
} range;

static bool take_number(const char **text, uint64_t *number)
{
    while (**text == ' ')
        (*text)++;
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *number = strtoull(*text, &end, 10);
    for (*text = end; **text == ' ';)
        (*text)++;
    return true;
}

static bool take_mark(const char **text, char mark)
{
    bool found = **text == mark;
    *text += found;
    return found;
}

static bool take_range(const char **text, range *taken)
{
    taken->step = 1;
    if (!take_number(text, &taken->first))
        return false;
    taken->last = taken->first;
    if (!take_mark(text, '-'))
        return true;
    if (!take_number(text, &taken->last) || (take_mark(text, ':') && !take_number(text, &taken->step)))
        return false;
    return taken->first <= taken->last && taken->step > 0;
}

static bool mark_ranks(bool *chosen, const char *text, uint32_t rank_count, rs_error *error)
{
    const char *next = text;
    do {
        range ranks;
        if (!take_range(&next, &ranks) || (*next != ',' && *next != '\0'))
            return rs_fail_usage(error, "'%s' is no list of ranks, such as 0-15,32,64-127:2", text);
        if (ranks.last >= rank_count)
            return rs_fail_usage(error, "'%s' names a rank beyond the last one, which is %u", text, rank_count - 1);
        for (uint64_t rank = ranks.first; rank <= ranks.last; rank += RS_MIN(ranks.step, rank_count))
            chosen[rank] = true;
    } while (take_mark(&next, ','));
    return true;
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
