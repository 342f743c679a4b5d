/* Reads the counters of an index. What a series does in any window costs two searches. */
#pragma once

#include "trace/store/track.h"

/* The texts come from the trace, and last as long as it is open. */
typedef struct rs_counter {
    const char *name;
    const char *unit;
    bool accumulates; /* its growth is what counts; otherwise it is a level */
} rs_counter;

/* There are index->header->counter_count. Tracers define some that they never sample. */
rs_counter rs_index_counter(const rs_index *index, uint32_t counter);

/* A rank's series, in order of counter. It has several of one counter if several threads or sensors measured it. */
typedef struct rs_series_range {
    const rs_series_record *first;
    const rs_series_record *end;
} rs_series_range;

rs_series_range rs_index_series(const rs_index *index, uint32_t rank);

/* Follows one series forward through time. */
typedef struct rs_gauge {
    rs_window extent; /* the time that its samples speak of */
    const rs_counter_record *counter;
    rs_cursor next; /* at the first sample that is not before the present */
    rs_sample_row previous;
} rs_gauge;

void rs_gauge_open(rs_gauge *gauge, rs_index *index, const rs_series_record *series);

typedef struct rs_reading {
    rs_time covered; /* the part of the window within the gauge's extent */
    /* The growth of a counter that accumulates, which is spread evenly between samples; or the mean of a level. NAN if
     * the samples say nothing of the window. */
    double value;
} rs_reading;

/* Each window must begin where the one before ended, or later. One that ends with the trace holds its last instant. */
rs_reading rs_gauge_read(rs_gauge *gauge, rs_window window);
