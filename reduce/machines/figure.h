/* A number with its unit, as machine files write it: "1.5 us", "32 KiB", "10 Gbit/s". */
#pragma once

#include "base/settings.h"

typedef enum rs_figure_kind {
    RS_FIGURE_TIME, /* in nanoseconds, up to an hour */
    RS_FIGURE_SIZE, /* in bytes; infinite for "unlimited" */
    RS_FIGURE_RATE, /* in bytes a second, at least one; infinite for "unlimited" */
} rs_figure_kind;

/* Reads a figure and steps over it and the blanks behind. */
bool rs_figure_take(const char **text, rs_figure_kind kind, rs_file_line place, double *figure, rs_error *error);

/* Reads a text that holds one figure and no more. */
bool rs_figure_read(const char *text, rs_figure_kind kind, rs_file_line place, double *figure, rs_error *error);
