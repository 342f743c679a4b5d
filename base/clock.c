#include "base/clock.h"

#include <time.h>

static rs_time read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * RS_SECOND + now.tv_nsec;
}

rs_time rs_clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

rs_time rs_clock_time_of_day(void)
{
    return read_clock(CLOCK_REALTIME);
}

void rs_clock_sleep(rs_time duration)
{
    nanosleep(&(struct timespec){.tv_sec = duration / RS_SECOND, .tv_nsec = duration % RS_SECOND}, NULL);
}
