/* The syntax of Pablo's self-defining data format, in ASCII: descriptors, and data records that follow them. */
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "trace/import/inflow.h"

typedef enum rs_sddf_type { RS_SDDF_TEXT, RS_SDDF_INTEGER, RS_SDDF_REAL } rs_sddf_type;

typedef struct rs_sddf_field {
    const char *name;
    rs_sddf_type type;
    unsigned dimensions; /* without the last of a text */
    const char *unit;    /* from its attributes, or empty */
} rs_sddf_field;

/* It lasts as long as the reader. */
typedef struct rs_sddf_descriptor {
    size_t number; /* from 0, in the file's order */
    const char *name;
    size_t count;
    const rs_sddf_field *fields;
} rs_sddf_descriptor;

typedef enum rs_sddf_packet_kind {
    RS_SDDF_END,
    RS_SDDF_ATTRIBUTE,
    RS_SDDF_DESCRIPTOR,
    RS_SDDF_DATA
} rs_sddf_packet_kind;

/* It lasts until the next. */
typedef struct rs_sddf_packet {
    rs_sddf_packet_kind kind;
    const rs_sddf_descriptor *descriptor;
    /* Of data, one for each field as it is written, with blanks between an array's cells. Of an attribute, its key and
     * its value. */
    const char *const *values;
    uint64_t line;
} rs_sddf_packet;

typedef struct rs_sddf_reader rs_sddf_reader;

/* Whether a file's first characters are those of the format. */
bool rs_sddf_begins(const char *text);

/* The inflow must outlive the reader. */
rs_sddf_reader *rs_sddf_reader_create(rs_inflow *inflow);
void rs_sddf_reader_destroy(rs_sddf_reader **reader);

/* It passes over what it cannot read, up to the end of that packet. */
rs_sddf_packet rs_sddf_next(rs_sddf_reader *reader);

typedef struct rs_sddf_damage {
    uint64_t packets;
    uint64_t first_line;
    bool cut; /* the file ends within a packet, which is not among those counted */
} rs_sddf_damage;

rs_sddf_damage rs_sddf_damage_of(const rs_sddf_reader *reader);
