/* Samples of the counters that the user asked for, and of those that the program sets. */
#pragma once

#include "capture/names.h"

enum { RS_MOST_COUNTERS = 16, RS_COUNTERS_ROOM = RS_MOST_COUNTERS * 32 };

/* What librankscape-papi.so exports. A set belongs to the thread that opened it. */
typedef struct rs_counter_library {
    bool (*open)(int *set);
    const char *(*add)(int set, const char *name); /* null, or why it cannot be counted */
    bool (*start)(int set);
    bool (*read)(int set, long long *values);
    void (*close)(int set);
} rs_counter_library;

#define RS_COUNTER_LIBRARY_SYMBOL "rankscape_counters"

/* Leaves `thread->counters` null unless one can be read. */
void rs_counters_start(rs_thread *thread);
void rs_counters_sample(rs_thread *thread);
void rs_counters_release(rs_thread *thread);

void rs_counter_set(rs_thread *thread, rs_name *name, double value);
