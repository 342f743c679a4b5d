#include "reduce/compare/lines.h"

#include <string.h>

#include "trace/model.h"

typedef struct placed {
    const char *name;
    size_t stem; /* its length up to the line */
    unsigned long line;
    size_t row;
} placed;

typedef RS_ARRAY(placed) places;

static int by_stem(const placed *one, const placed *other)
{
    return one->stem != other->stem ? RS_COMPARE(one->stem, other->stem) : memcmp(one->name, other->name, one->stem);
}

static int by_line(const void *left, const void *right)
{
    const placed *one = left;
    const placed *other = right;
    int order = by_stem(one, other);
    return order                      ? order
           : one->line != other->line ? RS_COMPARE(one->line, other->line)
                                      : strcmp(one->name, other->name);
}

/* "solve (jacobi.c:88)" and "!$omp parallel @jacobi.c:41" */
static places places_of(const rs_table *profile)
{
    places found = {0};
    for (size_t row = 0; row < profile->row_count; row++) {
        const char *name = rs_table_get(profile, row, "region").text;
        const char *colon = strrchr(name, ':');
        bool of_site = rs_leads_to_call(rs_table_get(profile, row, "group").text);
        if (!colon || !(of_site || strncmp(name, "!$omp ", strlen("!$omp ")) == 0))
            continue;
        char *end;
        unsigned long line = strtoul(colon + 1, &end, 10);
        if (end > colon + 1 && (*end == '\0' || strcmp(end, ")") == 0))
            RS_ARRAY_PUSH(found, (placed){name, (size_t)(colon - name), line, row});
    }
    RS_ARRAY_SORT(found, by_line);
    return found;
}

static size_t count_like(const places *all, size_t first, const placed *like)
{
    size_t count = 0;
    while (first + count < all->count && by_stem(&all->items[first + count], like) == 0)
        count++;
    return count;
}

const char **rs_names_as_in(const rs_table *profile, const rs_table *reference)
{
    const char **names = RS_NEW(const char *, profile->row_count);
    for (size_t row = 0; row < profile->row_count; row++)
        names[row] = rs_table_get(profile, row, "region").text;
    places own = places_of(profile);
    places theirs = places_of(reference);
    for (size_t first = 0, other = 0, count; first < own.count; first += count) {
        const placed *like = &own.items[first];
        while (other < theirs.count && by_stem(&theirs.items[other], like) < 0)
            other++;
        count = count_like(&own, first, like);
        bool matches = other < theirs.count && count_like(&theirs, other, like) == count;
        for (size_t index = 0; index < count && matches; index++)
            names[own.items[first + index].row] = theirs.items[other + index].name;
    }
    RS_ARRAY_RELEASE(own);
    RS_ARRAY_RELEASE(theirs);
    return names;
}
