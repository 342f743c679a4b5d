/* Round places on an axis. */
#pragma once

#include "base/text.h"

/* The least of 1, 2 or 5 times a power of ten that is no less than `least`, which is above 0. */
double rs_round_step(double least);

/* The least power of two, or of 1, 2 or 5 times ten where the ranks are no multiple of eight, that is `least` or more.
 */
uint32_t rs_rank_step(double least, uint32_t rank_count);

typedef struct rs_time_ticks {
    rs_time first; /* they go on up to and with the window's end */
    rs_time step;
    rs_time scale; /* decides the unit */
} rs_time_ticks;

/* No more than `most` steps fit in the window. */
rs_time_ticks rs_time_ticks_of(rs_window window, double most);
rs_label rs_time_ticks_label(const rs_time_ticks *ticks, rs_time time);

/* An instant, as exactly as a thousandth of the window tells it. */
rs_label rs_label_within(rs_time time, rs_window window);

/* "97%", "4.2%", "0.03%". */
rs_label rs_label_share(double share);
