/* The callers and callees of one region, summed over all the paths that it is on. */
#pragma once

#include "scenes/charts/paths.h"

typedef struct rs_relative {
    uint32_t region;
    uint64_t calls;   /* between it and the chosen region */
    double inclusive; /* of those calls, in seconds; one within another counts once */
    double waiting;
    uint32_t counted; /* the end of the last path whose time counted */
} rs_relative;

typedef RS_ARRAY(rs_relative) rs_relative_list;

typedef struct rs_relatives {
    rs_relative chosen;       /* its region is RS_NONE if there is none */
    rs_relative_list callers; /* the longest first */
    rs_relative_list callees;
    uint64_t stamp;
} rs_relatives;

/* The chosen region is the first on the paths that the highlight names, or else `otherwise`, which may be empty. It
 * works only when one of them has changed. */
void rs_relatives_find(rs_relatives *relatives, const rs_call_paths *paths, const char *highlight,
                       const char *otherwise);
void rs_relatives_release(rs_relatives *relatives);

/* Draws the lines of the list that fit. With `scrolls`, the option `scroll` reaches the others. */
void rs_relatives_draw(const rs_relatives *relatives, rs_plot *plot, rs_box area, bool scrolls);
