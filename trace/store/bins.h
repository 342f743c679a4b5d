/* Adds tracks into equal columns of time. The cost follows the rows in the window or the columns, whichever is less. */
#pragma once

#include "trace/store/track.h"

/* For a track of instants, sum 0 counts them. The sums are doubles, since many ranks may be added into one. */
typedef struct rs_bin {
    double sums[RS_SUMS];
} rs_bin;

typedef struct rs_bins {
    rs_window window;
    size_t count;
    rs_time *edges; /* count + 1 of them */
    double columns_a_nanosecond;
    rs_bin *bins;
    rs_bin *rates; /* changes in the rates of intervals that pass through whole columns */
    /* The columns that are not zero lie within these. */
    size_t first_touched;
    size_t end_touched;
} rs_bins;

void rs_bins_init(rs_bins *bins, rs_window window, size_t count);
void rs_bins_release(rs_bins *bins);

void rs_bins_add_track(rs_bins *bins, const rs_track *track);

/* Makes `bins` hold the sums of all that was added. */
void rs_bins_resolve(rs_bins *bins);
void rs_bins_clear(rs_bins *bins);
