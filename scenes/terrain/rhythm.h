/* Smoothing over time that leaves no trace of a program's iterations. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

/* The columns after which the sum of the rows repeats, up to a fifth of them; 1 if it does not. NAN counts as 0. */
uint32_t rs_rhythm_period(const float *values, uint32_t rows, uint32_t columns);

/* Replaces each value with the mean of `width` around it. At the ends that stretch slides inward, so that it stays
 * whole. `sums` has room for count + 1. */
void rs_rhythm_blur(float *line, uint32_t count, uint32_t width, double *sums);
