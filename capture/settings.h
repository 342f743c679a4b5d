/* What `record` asks of the library. */
#pragma once

#include <limits.h>

#include "trace/log/layout.h"

/* The lists may be empty. */
typedef struct rs_capture_settings {
    char folder[PATH_MAX];
    const char *clock;
    const char *spool;
    bool profile;
    uint64_t start_after_ns;
    uint64_t duration_ns; /* 0 for no limit, as are the next two */
    uint64_t most_bytes;
    uint64_t routine_limit; /* calls a second */
    const char *counters;
    const char *include;
    const char *exclude;
    const char *skipped_libraries;
} rs_capture_settings;

extern rs_capture_settings rs_wishes;

/* False if this process is not to be recorded. */
bool rs_wishes_read(void);

/* Copies the next item of a list, and steps over it. False at the end. */
bool rs_list_next(const char **list, char *item, size_t size);

/* Whether one of the list's globs matches the text. */
bool rs_list_matches(const char *list, const char *text);

/* Leaves a message for `record` to show once, rather than by every rank in the middle of the program's output. Of
 * those with one topic, the first stays. */
__attribute__((format(printf, 2, 3))) void rs_leave_note(const char *topic, const char *format, ...);
