/* What a question leaves out, besides other times and ranks: the terms of terms.h, compiled against an index. All must
 * hold. Null is the filter that lets everything pass. Any number of threads may read one. */
#pragma once

#include "reduce/ranks.h"
#include "reduce/terms.h"
#include "trace/store/index.h"

typedef struct rs_filter rs_filter;

/* Compiles the terms of `base`, which may be null, and those of `text`. With no terms at all, *filter is null. */
bool rs_filter_create(rs_filter **filter, const rs_index *index, const rs_filter *base, const char *text,
                      rs_error *error);
void rs_filter_destroy(rs_filter **filter);

/* Whether any term is about one of these RS_FILTER_ subjects. */
bool rs_filter_has(const rs_filter *filter, unsigned subjects);

/* For a module that reads the index itself. A visit is judged by its whole length, whatever the window cuts off. */
bool rs_filter_keeps_region(const rs_filter *filter, uint32_t region);
bool rs_filter_keeps_visit(const rs_filter *filter, uint32_t region, rs_time length);
bool rs_filter_keeps_rank(const rs_filter *filter, uint32_t rank);
bool rs_filter_keeps_collective(const rs_filter *filter, const rs_collective_row *collective);

/* A row of the location's RS_TRACK_SENT, and one of its RS_TRACK_RECEIVED. Terms about ranks must keep either end. */
bool rs_filter_keeps_message(const rs_filter *filter, uint32_t location, const rs_message_row *sent);
bool rs_filter_keeps_received(const rs_filter *filter, uint32_t location, const rs_message_row *received);

/* The members of `ranks` that pass, as a new set, which may be empty. */
rs_rank_set rs_filter_choose_ranks(const rs_filter *filter, const rs_rank_set *ranks);
