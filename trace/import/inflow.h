/* The bytes of a file in order, whether it is plain, gzip or zstd. A byte-order mark is dropped, and UTF-16 behind one
 * arrives as UTF-8. */
#pragma once

#include "base/file.h"
#include "base/progress.h"

typedef struct rs_inflow rs_inflow;

/* `progress`, which may be null, advances by the bytes that are taken from the file. */
rs_inflow *rs_inflow_open(const char *path, rs_progress *progress, rs_error *error);
void rs_inflow_destroy(rs_inflow **inflow);

/* Fills `bytes`, unless the file ends first. Returns how many it got. */
size_t rs_inflow_read(rs_inflow *inflow, void *bytes, size_t size);

bool rs_inflow_is_compressed(const rs_inflow *inflow);

/* Whether the compressed data was cut short or damaged. All before that has been read. */
bool rs_inflow_is_cut(const rs_inflow *inflow);

/* False if the system failed to read the file. */
bool rs_inflow_check(const rs_inflow *inflow, rs_error *error);

/* Writes the rest to a file. `folder` is where that is, for the message. */
bool rs_inflow_copy(rs_inflow *inflow, int descriptor, const char *folder, rs_error *error);

/* The length of a file's name without an ending of compression. */
size_t rs_inflow_bare_length(const char *path);
