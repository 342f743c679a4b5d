/* Stands in for the real computation of the lessons' programs. */
#pragma once

#include <time.h>

#include "rankscape.h"

/* Takes so long, under this name in the timeline. It sleeps rather than computes, so that it takes the same time on any
 * processor, and also where ranks share a core. */
static inline void work(const char *name, double milliseconds)
{
    long nanoseconds = (long)(milliseconds * 1e6);
    struct timespec time = {.tv_sec = nanoseconds / 1000000000, .tv_nsec = nanoseconds % 1000000000};
    rankscape_begin(name);
    nanosleep(&time, NULL);
    rankscape_end(name);
}

/* A number that depends on both of these. Results are made with it, so that they change if data gets lost or mixed up.
 */
static inline long mix(long one, long other)
{
    return (one * 31 + other * 17 + 7) % 1000003;
}
