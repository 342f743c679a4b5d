/* Writes the sections of a packed recording. The file appears whole or not at all. */
#pragma once

#include "trace/log/catalog.h"

typedef struct rs_log_packer rs_log_packer;

/* Writes the catalog, which is not needed afterwards. */
rs_log_packer *rs_log_packer_open(const char *path, const rs_log_catalog *catalog, rs_error *error);

/* Adds a stream's next chunk. A stream that gets no `last` one reads as cut. Threads may add at once, to different
 * streams, and compress in parallel. */
bool rs_log_packer_add(rs_log_packer *packer, size_t stream, const unsigned char *records, size_t size, bool last,
                       rs_error *error);

/* Writes the directory, and gives the file its name once it is safely on the disk. */
bool rs_log_packer_commit(rs_log_packer *packer, rs_error *error);

/* Discards the file unless it was committed. */
void rs_log_packer_destroy(rs_log_packer **packer);
