/* The median of a few times. */
#pragma once

#include "base/units.h"

/* Sorts them, at a cost that is the square of their number. Of two middle ones it gives the lower; of none, zero. */
static inline rs_time rs_median_time(rs_time *times, size_t count)
{
    for (size_t sorted = 1; sorted < count; sorted++) {
        rs_time time = times[sorted];
        size_t place = sorted;
        for (; place > 0 && times[place - 1] > time; place--)
            times[place] = times[place - 1];
        times[place] = time;
    }
    return count > 0 ? times[(count - 1) / 2] : 0;
}
