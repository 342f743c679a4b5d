/* The clock of the records. Its ticks become nanoseconds only when they are read, through samples. */
#pragma once

#include <time.h>

#include "trace/log/layout.h"

extern bool rs_clock_uses_tsc;

/* `wish` is "tsc", "monotonic", or anything else to use the counter where the kernel trusts it too. Call it before the
 * first tick is read. False if the wish was a counter that this processor lacks. */
bool rs_clock_choose(const char *wish);

rs_log_sample rs_clock_sample(void);

static inline uint64_t rs_clock_nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * RS_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t rs_clock_ticks(void)
{
#ifdef __x86_64__
    if (rs_clock_uses_tsc)
        return __builtin_ia32_rdtsc();
#endif
    return rs_clock_nanoseconds(CLOCK_MONOTONIC);
}
