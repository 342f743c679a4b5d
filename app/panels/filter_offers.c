/* The names and numbers that the filter's form offers before anything is typed. */
#include <string.h>

#include "app/panels/filter_form.h"

typedef struct tally {
    const char *name;
    uint64_t count;
} tally;

typedef RS_ARRAY(tally) tallies;

static int by_name(const void *one, const void *other)
{
    return strverscmp(((const tally *)one)->name, ((const tally *)other)->name);
}

static void count_name(tallies *names, const char *name, uint64_t count)
{
    if (names->count > 0 && strcmp(names->items[names->count - 1].name, name) == 0)
        names->items[names->count - 1].count += count;
    else if (*name)
        RS_ARRAY_PUSH(*names, (tally){name, count});
}

static tallies count_names(const rs_source *source, rs_term_key key)
{
    const rs_summary *summary = rs_source_summary(source);
    tallies names = {0};
    if (key == RS_TERM_NODE) {
        for (uint32_t rank = 0; rank < summary->rank_count; rank++)
            count_name(&names, rs_source_location(source, rs_source_rank(source, rank).first_location).node, 1);
    } else if (key == RS_TERM_REGION || key == RS_TERM_GROUP) {
        for (uint32_t number = 0; number < summary->region_count; number++) {
            rs_region region = rs_source_region(source, number);
            if (region.visited)
                count_name(&names, key == RS_TERM_REGION ? region.name : region.group, region.calls);
        }
    } else {
        for (uint32_t number = 0; number < rs_source_communicator_count(source); number++)
            count_name(&names, rs_source_communicator(source, number).name,
                       rs_source_communicator(source, number).size);
    }
    return names;
}

static void offer_names(rs_filter_form *form, rs_term_key key)
{
    tallies found = count_names(form->source, key);
    RS_ARRAY_SORT(found, by_name);
    tallies merged = {0};
    for (size_t index = 0; index < found.count; index++)
        count_name(&merged, found.items[index].name, found.items[index].count);
    const char *unit = key == RS_TERM_REGION || key == RS_TERM_GROUP ? "call" : key == RS_TERM_NODE ? "rank" : "member";
    for (size_t index = 0; index < merged.count; index++) {
        tally each = merged.items[index];
        const char *remark = rs_arena_format(&form->offer_texts, "%s %s%s", rs_label_count(each.count).text, unit,
                                             rs_plural(each.count));
        RS_ARRAY_PUSH(form->offers, (rs_filter_offer){RS_FILTER_OFFER_NAME, each.name, each.name, remark});
    }
    RS_ARRAY_RELEASE(found);
    RS_ARRAY_RELEASE(merged);
}

static void offer_value(rs_filter_form *form, const char *value, const char *remark)
{
    RS_ARRAY_PUSH(form->offers, (rs_filter_offer){RS_FILTER_OFFER_VALUE, value, value, remark});
}

static void offer_kinds(rs_filter_form *form)
{
    static const char *const examples[RS_COLLECTIVE_KINDS] = {
        [RS_COLLECTIVE_BARRIER] = "MPI_Barrier",
        [RS_COLLECTIVE_ALL_TO_ALL] = "MPI_Allreduce, MPI_Alltoall …",
        [RS_COLLECTIVE_ONE_TO_ALL] = "MPI_Bcast, MPI_Scatter …",
        [RS_COLLECTIVE_ALL_TO_ONE] = "MPI_Reduce, MPI_Gather …",
        [RS_COLLECTIVE_SCAN] = "MPI_Scan, MPI_Exscan",
        [RS_COLLECTIVE_NEIGHBOURS] = "MPI_Neighbor_alltoall …",
    };
    for (rs_collective_kind kind = RS_COLLECTIVE_BARRIER; kind <= RS_COLLECTIVE_NEIGHBOURS; kind++)
        if (examples[kind])
            offer_value(form, rs_collective_kind_name(kind), examples[kind]);
}

static void offer_selected(rs_filter_form *form, rs_term_key key, const rs_pick *selection)
{
    bool is_message = selection->kind == RS_PICK_MESSAGE;
    int64_t number = selection->kind == RS_PICK_NOTHING || selection->rank == RS_NONE ? -1 : (int64_t)selection->rank;
    if (key == RS_TERM_TAG)
        number = is_message ? selection->message.tag : -1;
    else if (key == RS_TERM_RECEIVER && is_message)
        number = rs_source_location(form->source, selection->message.receiver).rank;
    if (number >= 0)
        offer_value(form, rs_arena_format(&form->offer_texts, "%u", (unsigned)number), "Of the selection");
}

static void offer_ranks(rs_filter_form *form)
{
    enum { FEWEST_TO_SPLIT = 4 };
    uint32_t count = rs_source_summary(form->source)->rank_count;
    rs_arena *texts = &form->offer_texts;
    offer_value(form, "0", "The first rank");
    if (count < FEWEST_TO_SPLIT)
        return;
    offer_value(form, rs_arena_format(texts, "0-%u", count / 2 - 1), "The first half");
    offer_value(form, rs_arena_format(texts, "%u-%u", count / 2, count - 1), "The second half");
    offer_value(form, rs_arena_format(texts, "0-%u:2", count - 1), "Every second rank");
}

void rs_filter_offers_gather(rs_filter_form *form, const rs_view *view)
{
    const rs_filter_topic *topic = &rs_filter_topics[form->topic];
    form->offers.count = 0;
    rs_arena_release(&form->offer_texts);
    if (topic->bounds) {
        for (const char *const *bound = topic->bounds; *bound; bound++)
            offer_value(form, *bound, NULL);
    } else if (topic->key == RS_TERM_COLLECTIVE) {
        offer_kinds(form);
    } else if (rs_term_key_takes_names(topic->key)) {
        offer_names(form, topic->key);
    } else {
        offer_selected(form, topic->key, &view->selection);
        if (topic->key != RS_TERM_TAG)
            offer_ranks(form);
    }
}
