/* Waiting for a rank whose tracing has ended. What it did later is unseen, but came no sooner than that edge. */
#pragma once

#include "trace/store/build/builder.h"

/* The earliest edge of all ranks, or INT64_MAX. */
rs_time rs_edges_first(const rs_builder *builder);

/* For a call whose partner on `rank` is not in the trace: if it lasts past that rank's edge, it waited until then. */
void rs_edge_emit_delay(rs_worker *worker, rs_wait_kind kind, int64_t location, rs_blocked_call call, int64_t rank);

/* Of the members that a collective lacks, the one with the last edge; or RS_NONE. */
uint32_t rs_edges_last_absent(const rs_builder *builder, int64_t communicator, const rs_collective_part *parts,
                              size_t count);
