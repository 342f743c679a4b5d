/* Finds a trace's index in the cache, and builds it when it is not there. */
#pragma once

#include "base/progress.h"
#include "trace/store/index.h"
#include "trace/store/options.h"

/* With `rebuild`, an index that is there is not trusted. */
rs_index *rs_store_open(const char *path, const rs_store_options *options, bool rebuild, rs_progress *progress,
                        rs_error *error);
