/* The flights between two ranks, as the lines make them. */
#pragma once

#include "trace/store/clocks/maps.h"
#include "trace/store/clocks/testimony.h"

/* Both arrays are by `downward`, and leave doubtful messages out. */
typedef struct rs_link_flights {
    rs_bound first;
    rs_time least[2]; /* INT64_MAX for none */
    /* What a flight keeps when ranks are shifted. With it a shift moves two ranks together, and does not eat up the
     * slack that shows one of them to be late. */
    rs_time margins[2];
} rs_link_flights;

rs_time rs_bound_flight(const rs_bound *bound, const rs_clock_line *lines);

/* Reads the link that the merge of bounds stands at. */
rs_link_flights rs_link_read(rs_merge *bounds, const rs_clock_line *lines);
