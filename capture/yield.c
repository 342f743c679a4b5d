/* The library that `record --yield` preloads. MPICH waits by polling UCX, and a rank that polls keeps its core from the
 * very rank that it waits for. This gives the core away whenever a poll finds nothing. */
#include <sched.h>

#include "capture/symbols.h"

RS_EXPORT unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker)
{
    static rs_function cache;
    rs_function real = rs_symbol_next(&cache, "ucp_worker_progress");
    unsigned events = real ? ((unsigned (*)(void *))real)(worker) : 0;
    if (events == 0)
        sched_yield();
    return events;
}
