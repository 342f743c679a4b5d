/* Goes through what a search is after, on a query's ranks, in its window and under its filter.
 *
 * Visits come a run of pages at a time wherever a digest stands for them and the caller needs no more than its sums. So
 * counting them, or finding the nearest or the longest, reads few pages. A filter on durations makes it read the runs
 * that hold the regions. */
#pragma once

#include "reduce/query/local.h"
#include "reduce/search/needle.h"

typedef struct rs_trawl {
    const rs_local_query *job;
    rs_needle needle;
    bool *regions; /* for each, whether it is sought and kept */
    bool has_regions;
} rs_trawl;

/* `sought` must outlive the trawl. */
void rs_trawl_open(rs_trawl *trawl, const rs_local_query *job, const rs_sought *sought);
void rs_trawl_release(rs_trawl *trawl);

bool rs_trawl_keeps_rank(const rs_trawl *trawl, uint32_t rank);

/* Whether the marker, or the node of one of the query's ranks, also matches the text. */
bool rs_trawl_keeps_marker(const rs_trawl *trawl, const rs_marker_record *marker);
bool rs_trawl_keeps_node_of(const rs_trawl *trawl, uint32_t rank);

/* Those of the rank at a position of the query's ranks; none if the filter leaves it out. */
rs_rank rs_trawl_locations(const rs_local_query *job, size_t position);

typedef struct rs_lane_name {
    uint32_t location;
    uint32_t depth;
} rs_lane_name;

/* The sought visits in a run of pages. They lie within the query's window. */
typedef struct rs_haul {
    rs_window starts; /* each begins from `from` up to and with `to` */
    rs_digest_row sums;
    const rs_digest_row *regions; /* the same for each region */
    size_t region_count;
} rs_haul;

typedef struct rs_catcher {
    /* False if it needs the run in smaller parts. */
    bool (*take_run)(void *state, const rs_haul *run);
    void (*take_visit)(void *state, rs_lane_name lane, const rs_visit_row *visit);
    void *states; /* one for each of the job's threads */
    size_t state_size;
    bool backward; /* each lane is gone through from its end */
} rs_catcher;

bool rs_trawl_run(const rs_trawl *trawl, const rs_catcher *catcher, rs_error *error);
