#include "scenes/dyes.h"

#include <string.h>

enum { TAG_BITS = 4 };

_Static_assert(RS_PAINTS <= 1 << TAG_BITS && RS_DYE_LIMIT * TAG_BITS <= 32, "a query's tag holds the paints");

static uint32_t place_of(const rs_dyes *dyes, const char *term)
{
    uint32_t place = 0;
    while (place < dyes->count && strcmp(dyes->items[place].term, term) != 0)
        place++;
    return place;
}

unsigned rs_dyes_get(const rs_dyes *dyes, const char *term)
{
    uint32_t place = place_of(dyes, term);
    return place < dyes->count ? dyes->items[place].paint : 0;
}

bool rs_dyes_set(rs_dyes *dyes, const char *term, unsigned paint, rs_error *error)
{
    if (!rs_terms_add((char[RS_FILTER_SIZE]){""}, term, error))
        return false;
    uint32_t place = place_of(dyes, term);
    if (paint == 0) {
        dyes->count -= place < dyes->count;
        for (; place < dyes->count; place++)
            dyes->items[place] = dyes->items[place + 1];
        return true;
    }
    if (strlen(term) >= RS_DYE_TERM_SIZE)
        return rs_fail_usage(error, "a name is too long to be given a colour. Use its start and a *");
    if (place == RS_DYE_LIMIT)
        return rs_fail_usage(error, "at most %d functions or groups can have colours of their own", RS_DYE_LIMIT);
    rs_dye dye = {.paint = (uint8_t)paint};
    snprintf(dye.term, sizeof dye.term, "%s", term);
    if (place == dyes->count) {
        dyes->count++;
        for (; place > 0 && rs_dye_is_of_group(term) && !rs_dye_is_of_group(dyes->items[place - 1].term); place--)
            dyes->items[place] = dyes->items[place - 1];
    }
    dyes->items[place] = dye;
    return true;
}

bool rs_dyes_equal(const rs_dyes *one, const rs_dyes *other)
{
    return one->count == other->count && memcmp(one->items, other->items, one->count * sizeof(rs_dye)) == 0;
}

const char *rs_dye_names(const char *term)
{
    return term + strcspn(term, "=") + 1;
}

bool rs_dye_is_of_group(const char *term)
{
    return rs_terms_keys(term) == 1U << RS_TERM_GROUP;
}

static bool matches(const rs_terms *parsed, rs_region region)
{
    const rs_term *term = parsed->items;
    return rs_state_of(region.activity) != RS_STATE_UNRECORDED &&
           rs_term_keeps_name(term, term->key == RS_TERM_GROUP ? region.group : region.name);
}

rs_dyes rs_dyes_in(const rs_dyes *dyes, const rs_source *source)
{
    rs_dyes present = {0};
    for (const rs_dye *dye = dyes->items; dye < dyes->items + dyes->count; dye++) {
        rs_terms parsed = {0};
        uint32_t count =
            rs_terms_parse(&parsed, dye->term, &(rs_error){0}) ? rs_source_summary(source)->region_count : 0;
        bool found = false;
        for (uint32_t number = 0; !found && number < count; number++) {
            rs_region region = rs_source_region(source, number);
            found = (region.visited || number == RS_REGION_UNNAMED) && matches(&parsed, region);
        }
        if (found)
            present.items[present.count++] = *dye;
        rs_terms_release(&parsed);
    }
    return present;
}

unsigned rs_dyes_paint(const rs_dyes *dyes, rs_region region)
{
    for (uint32_t place = dyes->count; place-- > 0;) {
        rs_terms parsed = {0};
        bool found = rs_terms_parse(&parsed, dyes->items[place].term, &(rs_error){0}) && matches(&parsed, region);
        rs_terms_release(&parsed);
        if (found)
            return dyes->items[place].paint;
    }
    return 0;
}

rs_color rs_dyes_color(const rs_dyes *dyes, rs_theme theme, rs_region region)
{
    unsigned paint = rs_dyes_paint(dyes, region);
    return paint ? rs_paint_color(paint, theme)
                 : rs_palette_state(rs_palette_of(theme), 0, rs_state_of(region.activity), region.tone);
}

void rs_dyes_ask(const rs_dyes *dyes, rs_query *query)
{
    size_t length = 0;
    query->dye_tag = 0;
    *query->dyes = '\0';
    for (uint32_t part = 0; part < dyes->count; part++) {
        const rs_dye *dye = &dyes->items[dyes->count - 1 - part];
        length += (size_t)snprintf(query->dyes + length, sizeof query->dyes - length, "%s\n", dye->term);
        query->dye_tag |= (uint32_t)dye->paint << TAG_BITS * part;
    }
}

unsigned rs_dyes_asked_paint(const rs_query *query, size_t part)
{
    return query->dye_tag >> TAG_BITS * part & ((1U << TAG_BITS) - 1);
}
