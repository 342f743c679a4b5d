/* What scenes share in fitting a scale to values, and in naming it. */
#pragma once

#include "scenes/methods.h"

/* The lowest first. None may be NAN. */
void rs_sort_floats(float *values, size_t count);

/* Adds an entry such as "Colour: Waiting, 0% to 100%". */
void rs_legend_add_scale(rs_legend *legend, rs_legend_shape shape, const char *channel, const rs_metric_scale *scale,
                         const char *meaning, rs_color color);
