/* The host that runs modules: it owns threads, sharding, clipping and cancelling. */
#pragma once

#include "base/progress.h"
#include "reduce/module.h"

typedef struct rs_pipeline_job {
    const rs_module *module;
    rs_index *index;
    rs_window window;
    const rs_rank_set *ranks;
    const char *option;
    unsigned threads;
    rs_progress *progress;
    rs_rows_sink *sink;
    void *context;
} rs_pipeline_job;

/* Rows reach the sink only while the index is sound. */
bool rs_pipeline_run(const rs_pipeline_job *job, rs_error *error);
