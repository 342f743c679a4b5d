/* Keeps the grids and markers around the playhead at hand, and asks for those ahead of it before they are needed.
 *
 * The cost follows the time played and not the trace: about one query of a fixed size for each second or two, and
 * one each for the run's outliers and its hang. */
#pragma once

#include "audio/metric.h"
#include "reduce/query/source.h"

typedef struct rs_feed rs_feed;

/* Unless it is blocking, the queries run in the background and an excerpt holds what has arrived. */
rs_feed *rs_feed_create(rs_source *source, const rs_rank_set *ranks, bool blocking);
void rs_feed_destroy(rs_feed **feed);

/* As rs_terms_add writes it. What was read under another stands in until its place is taken. */
void rs_feed_set_filter(rs_feed *feed, const char *filter);
const char *rs_feed_filter(const rs_feed *feed);

/* Before the first reading: the run goes on, so the calls that it ends in are no hang and its messages are not lost. */
void rs_feed_set_growing(rs_feed *feed, bool growing);

/* True if the last excerpt lacked nothing. */
bool rs_feed_settled(const rs_feed *feed);

/* The excerpt is valid until the next call. Fails if a query did. */
bool rs_feed_read(rs_feed *feed, const rs_passage *passage, rs_excerpt *excerpt, rs_error *error);
