/* The wall clock, for pacing and measuring. */
#pragma once

#include "base/units.h"

/* Monotonic, from an arbitrary origin. */
rs_time rs_clock_now(void);
/* Since 1970. It may be stepped. */
rs_time rs_clock_time_of_day(void);
void rs_clock_sleep(rs_time duration);
