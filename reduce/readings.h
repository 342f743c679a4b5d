/* For the modules about counters: what a rank's threads and sensors measured together. */
#pragma once

#include "reduce/module.h"
#include "trace/store/counters.h"

/* What one rank's series of a counter give in a stretch of time. */
typedef struct rs_blend {
    double sum;
    uint32_t series; /* that say anything of it */
    rs_time covered; /* the longest of theirs */
} rs_blend;

/* One for each equal part of the window. Release with free(). */
rs_blend *rs_blends_of(rs_index *index, rs_series_range range, rs_window window, uint32_t count);

/* The growth of a counter that accumulates, or the mean of a level. */
static inline double rs_blend_value(const rs_blend *blend, rs_counter counter)
{
    return blend->sum / (counter.accumulates ? 1 : blend->series);
}

/* Takes the series of one rank and counter. */
typedef bool rs_series_reader(void *context, rs_series_range range, rs_error *error);

/* Rank by rank, every counter or the one that the option `counter` names. Fails if the trace has none of that name. */
bool rs_readings_visit(const rs_reduction *job, rs_series_reader *read, void *context, rs_error *error);

/* For a module's `lacks`. */
const char *rs_readings_lacked(const rs_summary *summary);
