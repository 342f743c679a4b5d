/* Puts one collective together from the rows of all its members. It costs a page for each location of the trace. */
#pragma once

#include "reduce/query/local.h"
#include "reduce/search/results.h"

/* `row` is that of a member, on `location`. */
void rs_meeting_of(const rs_local_query *job, uint32_t location, const rs_collective_row *row, rs_meeting *meeting);
