/* Lengths of time as users write them. */
#pragma once

#include "base/units.h"

/* The length of "s", "ms", "us", "µs" or "ns", or 0. */
rs_time rs_time_unit(const char *name);

/* Reads "1.5s", "20 ms" or plain seconds. One longer than `limit` gives that. */
bool rs_duration_parse(const char *text, rs_time limit, rs_time *length);
