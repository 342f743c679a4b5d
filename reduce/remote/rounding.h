/* Makes a large grid small enough for a slow network, by dropping digits that a picture hardly shows. */
#pragma once

#include "reduce/query/query.h"
#include "trace/summary.h"

/* About the most that one answer for a window takes, once it is compressed. */
enum { RS_GLANCE_BYTES = 384 * RS_KIB };

/* Leaves an answer exact if it fits, has no grid, or was asked to be exact. Otherwise it keeps the most of 7 to 3 bits
 * that fit: shares become multiples of that power of a half, and other figures keep so many binary digits.
 * In a large grid of steps, lateness keeps 7. */
void rs_answer_round(rs_answer *answer, const rs_summary *trace);
