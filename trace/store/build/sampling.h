/* Writes the samples of one location's counters, each series as a track. The zero value is empty. */
#pragma once

#include "trace/store/build/builder.h"

typedef struct rs_sampling {
    rs_map series;
} rs_sampling;

/* A value that is not finite is passed over. */
void rs_sampling_take(rs_sampling *sampling, rs_worker *worker, const rs_event *event);

/* Ends the tracks, and hands them to the worker. */
void rs_sampling_end(rs_sampling *sampling, rs_worker *worker, uint32_t location);
void rs_sampling_release(rs_sampling *sampling);

/* Once all locations are read: every worker's series, in the catalogue's order. Release with free(). A counter that is
 * declared as a total and often falls or never rises, as sensors read through PAPI are, becomes a level in the
 * definitions. */
rs_series_record *rs_sampling_conclude(rs_builder *builder, uint64_t *count);
