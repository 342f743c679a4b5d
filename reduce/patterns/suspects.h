/* Searches a trace for outliers: single stretches that took far longer than their like, without counting waiting. */
#pragma once

#include "reduce/module.h"
#include "reduce/patterns/suspect.h"

/* Only so many suspects, those with the most excess, get as far as the test against other ranks. */
enum { RS_SUSPECT_LIMIT = 1 << 17 };

typedef RS_ARRAY(rs_suspect) rs_suspects;

/* Fills the empty array with at most `limit` outliers that overlap the job's window, the greatest excess first. It
 * reads the window's states twice, and a few pages for each suspect. The caller releases the array, also on failure. */
bool rs_outliers_find(const rs_reduction *job, size_t limit, rs_suspects *outliers, rs_error *error);
