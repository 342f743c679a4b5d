/* For the charts that are a grid of cells, each coloured by a value. */
#pragma once

#include "scenes/charts/chart.h"

typedef struct rs_ramp {
    rs_metric_scale scale; /* of any type of number */
    bool logarithmic;      /* then `low` is above 0 */
} rs_ramp;

/* With its unit. */
rs_rank_label rs_ramp_label(const rs_ramp *ramp, double value);

/* NAN gives the palette's surface. */
rs_color rs_ramp_color(const rs_ramp *ramp, const rs_palette *palette, double value);

/* The room that the next needs. */
float rs_plot_ramp_width(const rs_plot *plot, const rs_ramp *ramp);

/* To the right of the box, with its ends and round values between them. */
void rs_plot_ramp(rs_plot *plot, rs_box box, const rs_ramp *ramp);

/* The colours of a grid, kept from picture to picture. The zero value is empty. */
typedef struct rs_shading {
    rs_image image;
    RS_ARRAY(rs_color) pixels;
} rs_shading;

/* `stamp` stands for all that the colours depend on but the theme. Null if they are there already; otherwise the
 * pixels, for the caller to set. They begin as the palette's surface. */
rs_color *rs_shading_renew(rs_shading *shading, const rs_plot *plot, uint64_t stamp, uint32_t columns, uint32_t rows);

/* Stretches it over `cells`, and shows what is within `clip`. Leaves the group of the chart's marks open. */
void rs_shading_draw(const rs_shading *shading, rs_plot *plot, rs_box cells, rs_box clip);
void rs_shading_release(rs_shading *shading);

/* The room that the next needs beside a box. */
float rs_plot_ranks_width(const rs_plot *plot);

/* Names some of the ranks that share the box's height, or if `across` its width. */
void rs_plot_rank_axis(rs_plot *plot, rs_box box, const rs_rank_set *ranks, rs_positions shown, bool across);
