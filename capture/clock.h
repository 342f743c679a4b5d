/* The clock of the records. Its ticks become nanoseconds only when they are read, through samples. */
#pragma once

#include "capture/pen.h"

extern bool rs_clock_uses_tsc;

/* `wish` is "tsc", "monotonic", or anything else to use the counter where the kernel trusts it too. Call it before the
 * first tick is read. False if the wish was a counter that this processor lacks. */
bool rs_clock_choose(const char *wish);

rs_log_sample rs_clock_sample(void);
