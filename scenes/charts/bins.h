/* For the charts that cut the visible time into equal bins. */
#pragma once

#include "scenes/charts/chart.h"

/* How wide a bin is unless the user says: several points, at least one, or about one and so perhaps too thin to show.
 */
typedef enum rs_bin_width { RS_BINS_WIDE, RS_BINS_NARROW, RS_BINS_FINE } rs_bin_width;

/* The option `bins`, or else a round number that suits the picture's width. None is shorter than a nanosecond. */
uint32_t rs_plot_bins(rs_plot *plot, rs_bin_width width);

/* Where a picture has its bins. */
typedef struct rs_bins {
    rs_box box;
    rs_window visible;
    rs_window window; /* that is cut, and is an earlier one while an answer stands in */
    uint32_t count;
} rs_bins;

/* In whole pixels, and cut to the box: empty for one that is out of sight. */
rs_box rs_bins_box(const rs_bins *bins, uint32_t bin);

/* RS_NONE if none is there. */
uint32_t rs_bins_find(const rs_bins *bins, float x, float y);

/* A pick that notes the bin's time, and has it as its window. The title may be any bytes. */
rs_pick rs_bins_pick(const rs_bins *bins, uint32_t bin, const char *title, rs_color color);

/* Lightens the bin that such a pick is about, if the pointer is on one. */
void rs_bins_mark_hover(const rs_bins *bins, rs_plot *plot);
