/* Adds to a mix what a filter keeps. Neither tiles nor the sums of pages know of filters, so this reads every row in
 * the window of each track that a term is about. */
#pragma once

#include "reduce/filter.h"
#include "trace/store/mix.h"

/* As rs_mix_add_activity and rs_mix_add_caused do. Waiting counts as caused while its cause is in a state that passes.
 */
void rs_sift_locations(rs_mix *mix, rs_index *index, const rs_filter *filter, rs_rank locations);

/* The visits of one depth, and the waits. */
void rs_sift_lane(rs_mix *mix, rs_index *index, const rs_filter *filter, uint32_t location, uint32_t depth);
