/* Finds a trace's index in the cache, and builds it when it is not there. */
#pragma once

#include "base/progress.h"
#include "trace/store/index.h"
#include "trace/store/options.h"

/* With `rebuild`, an index that is there is not trusted. */
rs_index *rs_store_open(const char *path, const rs_store_options *options, bool rebuild, rs_progress *progress,
                        rs_error *error);

/* After the index has grown: keeps the cache within its cap, at the cost of the others. */
void rs_store_make_room(const rs_index *index, const rs_store_options *options);
