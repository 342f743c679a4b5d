/* A trace format that Rankscape reads. Each is one constant descriptor in the table of format.c. */
#pragma once

#include "trace/definitions.h"
#include "trace/event.h"

/* What a path holds, for telling its format by content. */
typedef struct rs_format_sample {
    const char *path;
    bool folder;
    const unsigned char *head; /* the first bytes of a file */
    size_t head_size;
} rs_format_sample;

typedef struct rs_read_options {
    rs_time time_unit;        /* for formats that state none; 0 if the user gave none */
    bool no_clock_correction; /* turns off our own correction, not the offsets that a foreign trace stores */
} rs_read_options;

typedef struct rs_format {
    const char *name; /* the `format` of `info` */

    bool (*recognise)(const rs_format_sample *sample);

    /* A hash that changes when the trace does, also while it is being written. It must be quick for any size. */
    uint64_t (*stamp)(const char *path);

    /* Fills the definitions and returns the open trace, or null. */
    void *(*open)(const char *path, const rs_read_options *options, rs_definitions *definitions, rs_error *error);
    void (*close)(void *trace);

    /* A cursor is what one thread needs to read locations. Several read one open trace at once. */
    void *(*open_cursor)(void *trace);
    void (*close_cursor)(void *cursor);

    /* Delivers one location's events in bounded memory. Damage is a problem event; only the environment can fail it. */
    bool (*read)(void *cursor, uint64_t handle, rs_event_sink *sink, rs_error *error);
} rs_format;

/* Null, with the reason, for a path that is missing, empty or no trace that Rankscape reads. */
const rs_format *rs_format_detect(const char *path, rs_error *error);
