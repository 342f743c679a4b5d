/* The periods of the run's loops, as the `phases` module finds them. */
#pragma once

#include "scenes/methods.h"

/* Of the view's bounds. Null until they are known. */
const rs_table *rs_loops_ask(const rs_shot *shot);

/* That of the loop that takes longest, and that of the one nearest to a time. 0 if nothing repeats, and for null. */
rs_time rs_loops_main_period(const rs_table *loops);
rs_time rs_loops_period_at(const rs_table *loops, rs_time time);
