#include "reduce/ranges.h"

#include <ctype.h>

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

static bool take_range(const char **text, rs_range *taken)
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

bool rs_ranges_parse(rs_ranges *ranges, const char *text)
{
    do {
        rs_range range;
        if (!take_range(&text, &range))
            return false;
        RS_ARRAY_PUSH(*ranges, range);
    } while (take_mark(&text, ','));
    return *text == '\0';
}

bool rs_ranges_hold(const rs_ranges *ranges, uint64_t number)
{
    for (size_t index = 0; index < ranges->count; index++) {
        const rs_range *range = &ranges->items[index];
        if (number >= range->first && number <= range->last && (number - range->first) % range->step == 0)
            return true;
    }
    return false;
}
