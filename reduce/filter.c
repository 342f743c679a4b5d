#include "reduce/filter.h"

#include <string.h>

#include "base/text.h"

struct rs_filter {
    const rs_index *index;
    char *text;
    rs_terms terms;
    unsigned subjects;
    unsigned keys; /* a bit for each that a term has */
    bool *kept_regions;
    bool *kept_ranks;         /* null without a term about ranks */
    bool *kept_communicators; /* the last stands for all that are not listed */
    bool kept_kinds[RS_COLLECTIVE_KINDS];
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
    if (!(filter->keys & 1U << key))
        return true;
    for (size_t index = 0; index < filter->terms.count; index++)
        if (filter->terms.items[index].key == key && !rs_term_keeps_number(&filter->terms.items[index], number))
            return false;
    return true;
}

static void choose_regions(rs_filter *filter)
{
    uint32_t count = rs_index_summary(filter->index)->region_count;
    filter->kept_regions = RS_NEW(bool, count);
    for (uint32_t number = 0; number < count; number++) {
        rs_region region = rs_index_region(filter->index, number);
        filter->kept_regions[number] = keeps_name(filter, RS_TERM_REGION, region.name) &&
                                       keeps_name(filter, RS_TERM_GROUP, region.group) &&
                                       keeps_number(filter, RS_TERM_CALLS, (int64_t)region.calls);
    }
}

/* Whether it matches, be the term negated or not. */
static bool names_communicator(const rs_filter *filter, const rs_term *term, uint32_t number)
{
    return rs_term_keeps_name(term, rs_index_communicator(filter->index, number).name) != term->negated ||
           rs_term_keeps_name(term, rs_label_exact(number).text) != term->negated;
}

static void choose_traffic(rs_filter *filter)
{
    uint32_t count = filter->index->communicator_count;
    filter->kept_communicators = RS_NEW(bool, count + 1);
    memset(filter->kept_communicators, true, count + 1);
    for (const rs_term *term = filter->terms.items; term < filter->terms.items + filter->terms.count; term++)
        for (uint32_t number = 0; term->key == RS_TERM_COMMUNICATOR && number <= count; number++)
            filter->kept_communicators[number] &=
                (number < count && names_communicator(filter, term, number)) != term->negated;
    for (rs_collective_kind kind = RS_COLLECTIVE_BARRIER; kind <= RS_COLLECTIVE_NEIGHBOURS; kind++)
        filter->kept_kinds[kind] =
            rs_collective_kind_name(kind) && keeps_name(filter, RS_TERM_COLLECTIVE, rs_collective_kind_name(kind));
}

static void choose_members(rs_filter *filter, const rs_term *term)
{
    uint32_t rank_count = rs_index_summary(filter->index)->rank_count;
    bool *is_member = RS_NEW(bool, rank_count);
    for (uint32_t number = 0; number < filter->index->communicator_count; number++) {
        rs_communicator_facts communicator = rs_index_communicator(filter->index, number);
        uint32_t runs = names_communicator(filter, term, number) ? communicator.run_count : 0;
        for (uint32_t run = 0; run < runs; run++)
            memset(is_member + communicator.runs[run].first, true, communicator.runs[run].count);
    }
    for (uint32_t rank = 0; rank < rank_count; rank++)
        filter->kept_ranks[rank] &= is_member[rank] != term->negated;
    free(is_member);
}

static void choose_ranks(rs_filter *filter)
{
    const rs_index *index = filter->index;
    uint32_t count = rs_index_summary(index)->rank_count;
    filter->kept_ranks = RS_NEW(bool, count);
    const char *node = NULL;
    bool node_kept = false;
    for (uint32_t rank = 0; rank < count; rank++) {
        /* Neighbours mostly share a node, whose name the index holds once. */
        const char *own = rs_index_location(index, index->ranks[rank].first_location).node;
        node_kept = own == node ? node_kept : keeps_name(filter, RS_TERM_NODE, own);
        node = own;
        filter->kept_ranks[rank] = node_kept && keeps_number(filter, RS_TERM_RANK, rank);
    }
    for (size_t term = 0; term < filter->terms.count; term++)
        if (filter->terms.items[term].key == RS_TERM_MEMBER)
            choose_members(filter, &filter->terms.items[term]);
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
    for (size_t term = 0; term < made->terms.count; term++) {
        made->subjects |= made->terms.items[term].subject;
        made->keys |= 1U << made->terms.items[term].key;
    }
    choose_regions(made);
    choose_traffic(made);
    if (made->subjects & RS_FILTER_RANKS)
        choose_ranks(made);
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
    free(doomed->kept_ranks);
    free(doomed->kept_communicators);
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

bool rs_filter_keeps_rank(const rs_filter *filter, uint32_t rank)
{
    return !filter || !filter->kept_ranks || filter->kept_ranks[rank];
}

static bool keeps_communicator(const rs_filter *filter, int64_t number)
{
    return filter->kept_communicators[RS_MIN((uint64_t)number, filter->index->communicator_count)];
}

bool rs_filter_keeps_collective(const rs_filter *filter, const rs_collective_row *collective)
{
    return !filter ||
           (keeps_communicator(filter, collective->communicator) &&
            (uint64_t)collective->kind < RS_COUNT(filter->kept_kinds) && filter->kept_kinds[collective->kind]);
}

static bool keeps_between(const rs_filter *filter, int64_t from, int64_t to, const rs_message_row *message)
{
    uint32_t sender = filter->index->locations[from].rank;
    uint32_t receiver = filter->index->locations[to].rank;
    return keeps_number(filter, RS_TERM_TAG, message->tag) && keeps_number(filter, RS_TERM_BYTES, message->bytes) &&
           keeps_number(filter, RS_TERM_SENDER, sender) && keeps_number(filter, RS_TERM_RECEIVER, receiver) &&
           keeps_number(filter, RS_TERM_PEER, receiver) && keeps_communicator(filter, message->communicator) &&
           (rs_filter_keeps_rank(filter, sender) || rs_filter_keeps_rank(filter, receiver));
}

bool rs_filter_keeps_message(const rs_filter *filter, uint32_t location, const rs_message_row *sent)
{
    return !filter || keeps_between(filter, location, sent->peer, sent);
}

bool rs_filter_keeps_received(const rs_filter *filter, uint32_t location, const rs_message_row *received)
{
    return !filter || keeps_between(filter, received->peer, location, received);
}

rs_rank_set rs_filter_choose_ranks(const rs_filter *filter, const rs_rank_set *ranks)
{
    if (!ranks->members && !rs_filter_has(filter, RS_FILTER_RANKS))
        return *ranks;
    RS_ARRAY(uint32_t) members = {0};
    for (uint32_t position = 0; position < ranks->count; position++)
        if (rs_filter_keeps_rank(filter, rs_rank_set_at(ranks, position)))
            RS_ARRAY_PUSH(members, rs_rank_set_at(ranks, position));
    return (rs_rank_set){.count = (uint32_t)members.count, .members = members.items};
}
