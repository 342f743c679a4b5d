/* Who talks to whom: for each rank, the peers that it exchanges the most messages with. */
#pragma once

#include "reduce/filter.h"

typedef struct rs_link {
    uint32_t peer;
    float messages; /* in both directions together */
} rs_link;

/* Each link is listed at both its ends. Those of rank r are items[first[r]] up to items[first[r + 1]]. */
typedef struct rs_links {
    uint32_t rank_count;
    size_t *first;
    rs_link *items;
    double messages; /* all between different ranks, those of links too slight to be kept among them */
} rs_links;

/* Reads a few million messages at most, spread over the window, and scales the counts up. */
rs_links rs_links_sample(rs_index *index, rs_window window, const rs_filter *filter);

/* The links with at least this share of the messages of the busiest link at one of their ends. */
rs_links rs_links_above(const rs_links *links, float share);
void rs_links_release(rs_links *links);
