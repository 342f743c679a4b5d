/* A trace format that Rankscape reads. Each is one constant descriptor in the table of format.c. */
#pragma once

#include "base/progress.h"
#include "trace/definitions.h"
#include "trace/event.h"
#include "trace/sample.h"

typedef struct rs_read_options {
    rs_time time_unit;        /* for formats that state none; 0 if the user gave none */
    bool no_clock_correction; /* turns off our own correction, not the offsets that a foreign trace stores */
    bool by_thread;           /* every location is a rank of its own, and messages are left out */

    /* The store sets these. They change no result. */
    const char *scratch_folder;
    uint64_t memory;
    rs_progress *progress;
} rs_read_options;

typedef struct rs_format {
    const char *name; /* the `format` of `info` */

    bool (*recognise)(const rs_format_sample *sample);

    /* A hash that changes when the trace does, also while it is being written. It must be quick for any size. */
    uint64_t (*stamp)(const char *path);

    /* Fills the definitions and returns the open trace, or null. The options must outlive it. */
    void *(*open)(const char *path, const rs_read_options *options, rs_definitions *definitions, rs_error *error);
    void (*close)(void *trace);

    /* A cursor is what one thread needs to read locations. Several read one open trace at once. */
    void *(*open_cursor)(void *trace);
    void (*close_cursor)(void *cursor);

    /* Delivers one location's events in bounded memory. Damage is a problem event; only the environment can fail it. */
    bool (*read)(void *cursor, uint64_t handle, rs_event_sink *sink, rs_error *error);

    bool unpacks;    /* it reads compressed files itself */
    bool sequential; /* opening goes through the whole trace, so of several processes only one does it */
} rs_format;

/* Null, with the reason, for a path that is missing, empty or no trace that Rankscape reads. */
const rs_format *rs_format_detect(const char *path, rs_error *error);
