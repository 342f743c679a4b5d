/* Finds single events in an index. Each costs a few pages. */
#pragma once

#include "reduce/search/results.h"
#include "trace/store/track.h"

/* Copies the row of a track of intervals that holds the instant. False if none does. */
bool rs_lookup_interval(rs_track track, rs_time time, void *row);

/* False if the location has no such lane, or no visit there at that time. */
bool rs_lookup_visit(rs_index *index, uint32_t location, uint32_t depth, rs_time time, rs_visit_row *visit);

/* How many visits hold the instant. */
uint32_t rs_lookup_depth(rs_index *index, uint32_t location, rs_time time);

rs_span rs_span_of_visit(uint32_t location, uint32_t depth, const rs_visit_row *visit);
rs_span rs_span_of_wait(const rs_index *index, uint32_t location, const rs_wait_row *wait);
rs_found rs_found_span(rs_span span);

/* `sent` tells which track of the location the row is from. */
rs_found rs_found_message(uint32_t location, const rs_message_row *row, bool sent);

/* A subject that is a call, as RS_QUERY_POINT would give it but for a visit's waiting. `folded` may be null. */
bool rs_lookup_span(rs_index *index, const rs_subject *subject, rs_span *span, uint64_t *folded);

/* The visit that the state at an instant is the whole of, or else that state. Waiting does not cut it. */
rs_found rs_lookup_stretch(rs_index *index, uint32_t location, rs_time time);

/* The MPI call in which something happens. Between two calls, a send belongs to the later and a receive to the earlier.
 */
rs_found rs_lookup_call(rs_index *index, uint32_t location, rs_time time, bool receives);

/* Leaves the cursor at the subject's row, among its location's sent messages or its collectives. */
bool rs_lookup_message(rs_index *index, const rs_subject *subject, rs_cursor *cursor);
bool rs_lookup_collective(rs_index *index, const rs_subject *subject, rs_cursor *cursor);

/* The same for the collective that an MPI call begins, or waits for. */
bool rs_lookup_collective_of(rs_index *index, const rs_span *call, rs_cursor *cursor);
