/* Rankscape's own recordings as a trace format, live (a folder) or packed (a file). */
#pragma once

#include "trace/format.h"

extern const rs_format rs_format_recording;

/* Whether the path holds a recording of any version, however damaged. */
bool rs_log_is_recording(const char *path);
