/* The header of a Paje file, which declares the records, and the cutting of a line into the fields of one. */
#pragma once

#include "trace/import/importer.h"

typedef enum rs_paje_kind {
    RS_PAJE_OTHER,
    RS_PAJE_DEFINE_TYPE,
    RS_PAJE_DEFINE_VALUE,
    RS_PAJE_CREATE,
    RS_PAJE_DESTROY,
    RS_PAJE_SET_STATE,
    RS_PAJE_PUSH_STATE,
    RS_PAJE_POP_STATE,
    RS_PAJE_RESET_STATE,
    RS_PAJE_EVENT,
    RS_PAJE_SET_VARIABLE,
    RS_PAJE_ADD_VARIABLE,
    RS_PAJE_SUBTRACT_VARIABLE,
    RS_PAJE_START_LINK,
    RS_PAJE_END_LINK,
} rs_paje_kind;

typedef enum rs_paje_field {
    RS_PAJE_UNUSED,
    RS_PAJE_TIME,
    RS_PAJE_NAME,
    RS_PAJE_ALIAS,
    RS_PAJE_TYPE,
    RS_PAJE_CONTAINER,
    RS_PAJE_VALUE,
    RS_PAJE_KEY,
    RS_PAJE_LINK_END, /* the container that it starts or ends at */
    RS_PAJE_SIZE,
    RS_PAJE_TAG,
    RS_PAJE_FIELDS,
} rs_paje_field;

typedef struct rs_paje_record {
    rs_paje_kind kind;
    rs_time time;                       /* for the reader to set */
    const char *fields[RS_PAJE_FIELDS]; /* empty where it has none */
} rs_paje_record;

/* The zero value is empty. */
typedef struct rs_paje_header {
    rs_map layouts;
    uint64_t open; /* the key of the layout that is being declared */
} rs_paje_header;

/* For a line that begins with a percent sign. */
bool rs_paje_declare(rs_paje_header *header, char *line);

/* For any other. The fields point into the line. False if it is undeclared, or lacks a field that matters. */
bool rs_paje_split(const rs_paje_header *header, char *line, rs_paje_record *record);

void rs_paje_header_release(rs_paje_header *header);
