/* Reads a location as stretches: times in one region without a nested call, each with its waiting taken out.
 * A stretch goes on after the tracer's own work. */
#pragma once

#include "base/memory.h"
#include "trace/store/track.h"

typedef struct rs_stretch {
    rs_time start;
    rs_time length;
    rs_time own; /* the length without waiting and the tracer's work */
    uint32_t region;
    uint32_t previous; /* the regions of the stretches around it, or RS_NONE */
    uint32_t next;
    rs_activity activity;
} rs_stretch;

typedef struct rs_stretch_reader {
    rs_cursor states;
    rs_cursor waits;
    uint32_t previous;
} rs_stretch_reader;

/* Stands `lead` stretches before the first that begins at `time` or later, or at the location's first. */
void rs_stretch_reader_open(rs_stretch_reader *reader, rs_index *index, uint32_t location, rs_time time, uint64_t lead);

/* False at the end. */
bool rs_stretch_read(rs_stretch_reader *reader, rs_stretch *stretch);

/* Passes over the next stretch, which is much quicker than reading it. There must be one. */
static inline void rs_stretch_skip(rs_stretch_reader *reader)
{
    uint32_t region = (uint32_t)((const rs_state_row *)rs_cursor_row(&reader->states))->region;
    reader->previous = region == RS_REGION_TRACER ? reader->previous : region;
    rs_cursor_next(&reader->states);
}

/* Whether the stretch's visit has nested calls before it, and after it. Outside any visit, all calls count as nested.
 */
typedef struct rs_stretch_place {
    bool follows_call;
    bool precedes_call;
} rs_stretch_place;

/* Reads a page of each of the location's lanes. */
rs_stretch_place rs_stretch_locate(const rs_stretch *stretch, rs_index *index, uint32_t location);
