#include "capture/clock.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "capture/host.h"

enum { SAMPLE_TRIES = 4 };

bool rs_clock_uses_tsc;

/* An invariant counter keeps its rate through every power state. */
static bool has_invariant_tsc(void)
{
#ifdef __x86_64__
    const unsigned power_management_leaf = 0x80000007;
    const unsigned invariant_bit = 1U << 8;
    unsigned unused;
    unsigned features;
    return __get_cpuid(power_management_leaf, &unused, &unused, &unused, &features) && (features & invariant_bit);
#else
    return false;
#endif
}

/* The kernel has checked that the counters of all cores agree. */
static bool kernel_trusts_tsc(void)
{
    char source[16];
    rs_host_line("/sys/devices/system/clocksource/clocksource0/current_clocksource", source, sizeof source);
    return strcmp(source, "tsc") == 0;
}

bool rs_clock_choose(const char *wish)
{
    bool insists = strcmp(wish, "tsc") == 0;
    rs_clock_uses_tsc = strcmp(wish, "monotonic") != 0 && has_invariant_tsc() && (insists || kernel_trusts_tsc());
    return rs_clock_uses_tsc || !insists;
}

/* The thread may lose its core between two readings, so the quickest of a few tries counts. */
rs_log_sample rs_clock_sample(void)
{
    rs_log_sample best = {0};
    uint64_t shortest = UINT64_MAX;
    for (int try = 0; try < SAMPLE_TRIES; try++) {
        uint64_t before = rs_ticks(rs_clock_uses_tsc);
        uint64_t monotonic = rs_nanoseconds(CLOCK_MONOTONIC);
        uint64_t realtime = rs_nanoseconds(CLOCK_REALTIME);
        uint64_t took = rs_ticks(rs_clock_uses_tsc) - before;
        if (took < shortest)
            best = (rs_log_sample){rs_clock_uses_tsc ? before + took / 2 : monotonic, monotonic, realtime};
        shortest = RS_MIN(shortest, took);
    }
    return best;
}
