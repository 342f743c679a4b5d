/* Who receives from whom in neighbourhood collectives. */
#pragma once

#include "trace/store/build/builder.h"

/* Once all locations are read. */
void rs_neighbours_conclude(rs_builder *builder);

/* Of the parts of one collective, the last to enter among the in-neighbours of `part`; or null. `by_rank` is empty at
 * the collective's first call, and keeps the parts' places for the others. */
const rs_collective_part *rs_neighbours_last(const rs_builder *builder, int64_t communicator,
                                             const rs_collective_part *parts, size_t count,
                                             const rs_collective_part *part, rs_map *by_rank);
