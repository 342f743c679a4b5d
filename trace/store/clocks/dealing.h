/* Hands the maps that the leader of a crew has found to the processes that read with them. */
#pragma once

#include "trace/store/clocks/maps.h"

/* All call it. Each of the others gets the points of the ranks that it reads. A failure is kept in the builder. */
void rs_clock_maps_deal(rs_clock_maps *maps, rs_builder *builder);
