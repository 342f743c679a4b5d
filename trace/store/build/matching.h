/* The matched messages and collectives, for a second look at them. The streams must be sealed. */
#pragma once

#include "trace/store/build/builder.h"

/* A message is doubtful if its channel has more receives than sends: a lost send shifts every later pair. */
typedef void rs_message_visitor(void *context, const rs_message_end *send, const rs_message_end *receive,
                                bool doubtful);
void rs_messages_visit(rs_builder *builder, rs_message_visitor *visit, void *context);

/* Visits the collectives of these shards. The parts are in order of position. */
typedef void rs_collective_visitor(void *context, const rs_collective_member *first, const rs_collective_part *parts,
                                   size_t count);
void rs_collectives_visit(rs_builder *builder, int64_t first, int64_t end, rs_collective_visitor *visit, void *context);

/* Whether the end of its call is when the collective let it go. */
static inline bool rs_part_leaves(const rs_collective_part *part)
{
    return part->blocked.from < part->blocked.to && !part->awaited;
}
