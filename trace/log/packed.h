/* Reads a packed recording: one file of sections. */
#pragma once

#include "trace/log/catalog.h"

typedef struct rs_log_packed rs_log_packed;

/* Fills the catalog. Without a sound directory, as in a cut file, the sections are found by walking over them. */
rs_log_packed *rs_log_packed_open(const char *path, rs_log_catalog *catalog, rs_error *error);
void rs_log_packed_destroy(rs_log_packed **packed);

/* Several threads may read at once, each with its own bench. */
rs_log_ending rs_log_packed_read(const rs_log_packed *packed, size_t stream, rs_log_bench *bench,
                                 rs_log_chunk_sink *sink);
