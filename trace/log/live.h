/* Reads a live recording: a folder with a file for each thread, which may be growing or left by a killed run. */
#pragma once

#include "trace/log/catalog.h"

/* Fills the catalog from the streams' headers. It has no stream if no rank has got through MPI_Init yet. */
bool rs_log_live_open(const char *folder, rs_log_catalog *catalog, rs_error *error);

/* Delivers what was committed at the time of the call. Several threads may read at once, each with its own bench. */
rs_log_ending rs_log_live_read(const char *folder, const rs_log_stream *stream, rs_log_bench *bench,
                               rs_log_chunk_sink *sink, rs_error *error);

/* A hash that changes with every record that is committed. */
uint64_t rs_log_live_stamp(const char *folder);

/* Whether a file of this name in the folder is one that the capture library writes. */
bool rs_log_live_owns(const char *name);
