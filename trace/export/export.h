/* Writes a trace in a format for other tools, or as a recording. Each format is one constant descriptor in the table of
 * export.c. An output appears whole or not at all, and memory holds only the definitions. */
#pragma once

#include "base/progress.h"
#include "trace/definitions.h"
#include "trace/event.h"

typedef struct rs_export_job {
    const char *path;
    /* These and the events are as reduce/excerpt/excerpt.h describes them. */
    const rs_definitions *definitions;
    /* Called once for each location, in order. */
    bool (*read)(void *context, size_t location, rs_event_sink *sink, rs_error *error);
    void *context;
    rs_progress *progress; /* may be null */
} rs_export_job;

typedef struct rs_exporter {
    const char *name;   /* as --format and `info` have it */
    const char *ending; /* of a path that implies it */
    bool compresses;    /* if the path ends in .gz or .zst */
    /* For a format that is replaced only on request: whether the existing path holds such a trace and nothing else. */
    bool (*owns)(const char *path);
    bool (*write)(const rs_export_job *job, rs_error *error);
} rs_exporter;

extern const rs_exporter rs_exporter_recording;
extern const rs_exporter rs_exporter_otf2;
extern const rs_exporter rs_exporter_chrome;
extern const rs_exporter rs_exporter_sddf;

/* Null after the last. */
const rs_exporter *rs_exporter_at(size_t index);

/* Null if the path's ending implies no format. */
const rs_exporter *rs_exporter_for(const char *path);

/* ".gz", ".zst" or "". */
const char *rs_export_compression(const char *path);

bool rs_export(const rs_exporter *exporter, const rs_export_job *job, rs_error *error);

/* For the writers: reads a location, and minds the progress. */
bool rs_export_read(const rs_export_job *job, size_t location, rs_event_sink *sink, rs_error *error);

/* Whose a location is. One without a rank follows the threads of the rank that its counters measure. */
typedef struct rs_export_place {
    uint32_t rank;
    uint32_t thread;
} rs_export_place;

static inline rs_export_place rs_export_next_place(rs_export_place before, const rs_location_definition *location)
{
    return location->main ? (rs_export_place){location->rank} : (rs_export_place){before.rank, before.thread + 1};
}

static inline const char *rs_export_collective_name(rs_collective_kind kind)
{
    return kind == RS_COLLECTIVE_SETUP ? "setup" : rs_collective_kind_name(kind);
}
