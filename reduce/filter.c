#include "reduce/filter.h"

#include <string.h>

struct rs_filter {
    const rs_index *index;
    char *text;
    rs_terms terms;
    unsigned subjects;
    bool *kept_regions;
};

static bool keeps_name(const rs_filter *filter, rs_term_key key, const char *name)
{
    for (size_t index = 0; index < filter->terms.count; index++)
        if (filter->terms.items[index].key == key && !rs_term_keeps_name(&filter->terms.items[index], name))
            return false;
    return true;
}

static bool keeps_number(const rs_filter *filter, rs_term_key key, int64_t number)
{
    for (size_t index = 0; index < filter->terms.count; index++)
        if (filter->terms.items[index].key == key && !rs_term_keeps_number(&filter->terms.items[index], number))
            return false;
    return true;
}

bool rs_filter_create(rs_filter **filter, const rs_index *index, const rs_filter *base, const char *text,
                      rs_error *error)
{
    *filter = NULL;
    if (!base && !*text)
        return true;
    rs_filter *made = RS_NEW(rs_filter, 1);
    made->index = index;
    if (!rs_terms_parse(&made->terms, base ? base->text : "", error) || !rs_terms_parse(&made->terms, text, error)) {
        rs_filter_destroy(&made);
        return false;
    }
    made->text =
        rs_text_new("%s%s%s", base ? base->text : "", text, *text && strchr(text, '\0')[-1] != '\n' ? "\n" : "");
    for (size_t term = 0; term < made->terms.count; term++)
        made->subjects |= made->terms.items[term].subject;
    uint32_t region_count = rs_index_summary(index)->region_count;
    made->kept_regions = RS_NEW(bool, region_count);
    for (uint32_t number = 0; number < region_count; number++) {
        rs_region region = rs_index_region(index, number);
        made->kept_regions[number] =
            keeps_name(made, RS_TERM_REGION, region.name) && keeps_name(made, RS_TERM_GROUP, region.group);
    }
    *filter = made;
    return true;
}

void rs_filter_destroy(rs_filter **filter)
{
    rs_filter *doomed = *filter;
    if (!doomed)
        return;
    rs_terms_release(&doomed->terms);
    free(doomed->kept_regions);
    free(doomed->text);
    free(doomed);
    *filter = NULL;
}

bool rs_filter_has(const rs_filter *filter, unsigned subjects)
{
    return filter && (filter->subjects & subjects);
}

bool rs_filter_keeps_region(const rs_filter *filter, uint32_t region)
{
    return !filter || (region < rs_index_summary(filter->index)->region_count && filter->kept_regions[region]);
}

bool rs_filter_keeps_visit(const rs_filter *filter, uint32_t region, rs_time length)
{
    return !filter || (rs_filter_keeps_region(filter, region) && keeps_number(filter, RS_TERM_DURATION, length));
}

bool rs_filter_keeps_message(const rs_filter *filter, const rs_message_row *sent)
{
    return !filter ||
           (keeps_number(filter, RS_TERM_TAG, sent->tag) && keeps_number(filter, RS_TERM_BYTES, sent->bytes) &&
            keeps_number(filter, RS_TERM_PEER, filter->index->locations[sent->peer].rank));
}

bool rs_filter_choose_ranks(const rs_filter *filter, const rs_rank_set *ranks, rs_rank_set *chosen, rs_error *error)
{
    RS_ARRAY(uint32_t) members = {0};
    for (uint32_t position = 0; position < ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(ranks, position);
        rs_location main_thread = rs_index_location(filter->index, filter->index->ranks[rank].first_location);
        if (keeps_name(filter, RS_TERM_NODE, main_thread.node))
            RS_ARRAY_PUSH(members, rank);
    }
    *chosen = (rs_rank_set){.count = (uint32_t)members.count, .members = members.items};
    return members.count > 0 || rs_fail_usage(error, "none of the chosen ranks is on a node that the filter keeps");
}
