#include "base/clock.h"

#include <time.h>

rs_time rs_clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * RS_SECOND + now.tv_nsec;
}

void rs_clock_sleep(rs_time duration)
{
    nanosleep(&(struct timespec){.tv_sec = duration / RS_SECOND, .tv_nsec = duration % RS_SECOND}, NULL);
}
