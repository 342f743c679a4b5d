/* Runs independent tasks on several threads. */
#pragma once

#include "base/error.h"
#include "base/progress.h"

typedef struct rs_parallel {
    unsigned workers; /* at most this many threads, the caller's among them */
    size_t tasks;
    /* Tasks start in order. No two with the same `worker` run at once, so it can index per-thread state. */
    bool (*run)(void *context, size_t task, unsigned worker, rs_error *error);
    void *context;
    const rs_progress *progress; /* once cancelled, no further task starts */
} rs_parallel;

/* Returns when no task is running. After a failure no further task starts, and the first error is kept. */
bool rs_parallel_run(const rs_parallel *job, rs_error *error);

/* The cores that this process may run on. */
unsigned rs_core_count(void);
