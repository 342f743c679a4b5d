/* Writes a packed recording from events, as a simulator or a converter has them. It appears whole or not at all. */
#pragma once

#include "trace/definitions.h"
#include "trace/event.h"

typedef struct rs_log_writer rs_log_writer;

/* Events will name the regions of these definitions, which are not needed after the call. */
rs_log_writer *rs_log_writer_open(const char *path, const rs_definitions *definitions, rs_error *error);

/* The same for events that have been read once: their polls are not folded again, so the visits read back exactly. */
rs_log_writer *rs_log_writer_open_literal(const char *path, const rs_definitions *definitions, rs_error *error);

/* Adds the next event of a location, named by its place in definitions->locations. Locations may be interleaved in any
 * way, and threads may add at once to different ones. The buffers take about 384 MiB at most, or 512 B a location. */
bool rs_log_writer_add(rs_log_writer *writer, size_t location, const rs_event *event, rs_error *error);

/* Says that a location has no more events. Optional: it lets the caller's thread compress and free the rest. */
bool rs_log_writer_end(rs_log_writer *writer, size_t location, rs_error *error);

bool rs_log_writer_commit(rs_log_writer *writer, rs_error *error);

/* Discards the file unless it was committed. */
void rs_log_writer_destroy(rs_log_writer **writer);
