/* Reads a location as stretches: times in one region without a nested call, each with its waiting taken out. */
#pragma once

#include "reduce/calls.h"

typedef struct rs_stretch {
    rs_time start;
    rs_time length;
    rs_time own; /* the length without waiting */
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

/* Moves the calls on to the stretch, and gives the visit that it is part of, or null. */
const rs_visit_row *rs_stretch_visit(const rs_stretch *stretch, rs_calls *calls);
