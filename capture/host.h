/* What the capture library learns from the operating system. */
#pragma once

#include "trace/log/layout.h"

/* The first line of a small file, or an empty text. Returns `line`. */
const char *rs_host_line(const char *path, char *line, size_t size);

/* Fills the node, the machine, the domain of the chosen clock, and the cores that the calling thread may use. */
void rs_host_describe(rs_log_live_header *header);

/* The path of a file that lies beside this library. */
const char *rs_host_companion(const char *name, char *path, size_t size);
