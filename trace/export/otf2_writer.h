/* What the parts of the OTF2 writer share. Regions, locations, communicators and metric members have the numbers that
 * the definitions give them, and a rank's location group has its number. */
#pragma once

#include <otf2/otf2.h>

#include "trace/export/export.h"

/* There is one of each. */
enum { RS_OTF2_WORLD = 0, RS_OTF2_WINDOW = 0, RS_OTF2_FILE = 0 };

typedef struct rs_otf2_members {
    RS_ARRAY(uint64_t) ranks; /* rising */
} rs_otf2_members;

typedef struct rs_otf2_writer {
    const rs_export_job *job;
    OTF2_Archive *archive;
    OTF2_ErrorCode failure; /* the first */
    rs_otf2_members *communicators;
    /* What the events have shown. */
    uint64_t *event_counts;                 /* for each location */
    RS_ARRAY(OTF2_MetricMemberRef) metrics; /* one for each counter and sensor */
    rs_map metric_numbers;                  /* those, from 1 */
    OTF2_MarkerWriter *markers;
    rs_time end;
    bool has_window;
    bool has_file;
} rs_otf2_writer;

static inline void rs_otf2_check(rs_otf2_writer *writer, OTF2_ErrorCode code)
{
    if (writer->failure == OTF2_SUCCESS)
        writer->failure = code;
}

/* For the handles that libotf2 gives, which are null when it fails. */
static inline bool rs_otf2_has(rs_otf2_writer *writer, const void *handle)
{
    rs_otf2_check(writer, handle ? OTF2_SUCCESS : OTF2_ERROR_FILE_INTERACTION);
    return handle != NULL;
}

/* otf2_events.c: false only if the job cannot be read. */
bool rs_otf2_write_events(rs_otf2_writer *writer, size_t location, rs_export_place place, rs_error *error);

/* otf2_definitions.c: after all events. */
void rs_otf2_write_definitions(rs_otf2_writer *writer);
