/* Works out, from a first matching of a trace, the times with which nothing in it is backward. */
#pragma once

#include "trace/store/clocks/maps.h"

/* The builder has matched messages and collectives, and still has their streams. Returns whether any time is to move;
 * if none is, or the builder stops, the maps and `repair` stay empty. It runs on one thread. */
bool rs_clocks_repair(rs_builder *builder, rs_clock_maps *maps, rs_clock_repair *repair);
