/* SDDF has syntax only. What a record means is read from its name and its fields' names, as Pablo's instrumentation,
 * Dimemas and Rankscape itself choose them. */
#pragma once

#include "trace/formats/sddf/packets.h"

typedef enum rs_sddf_role {
    RS_SDDF_NOTHING,
    RS_SDDF_MOMENT,
    RS_SDDF_LOCATION,
    RS_SDDF_ENTRY,
    RS_SDDF_EXIT,
    RS_SDDF_VISIT,
    RS_SDDF_SEND,
    RS_SDDF_RECEIVE,
    RS_SDDF_POST,
    RS_SDDF_COMPLETE,
    RS_SDDF_PROBE,
    RS_SDDF_NEIGHBOUR,
    RS_SDDF_ACCESS,
    RS_SDDF_TRACER,
    RS_SDDF_COLLECTIVE,
    RS_SDDF_COUNTER,
    RS_SDDF_MARKER,
} rs_sddf_role;

typedef enum rs_sddf_part {
    RS_SDDF_TIME,
    RS_SDDF_PROCESS,
    RS_SDDF_THREAD,
    RS_SDDF_DURATION,
    RS_SDDF_NAME,
    RS_SDDF_IDENTIFIER,
    RS_SDDF_GROUP,
    RS_SDDF_CALLS,
    RS_SDDF_PEER,
    RS_SDDF_TAG,
    RS_SDDF_BYTES,
    RS_SDDF_COMMUNICATOR,
    RS_SDDF_REQUEST,
    RS_SDDF_KIND,
    RS_SDDF_VALUE,
    RS_SDDF_SENSOR,
    RS_SDDF_HOST,
    RS_SDDF_UNIT,
    RS_SDDF_TIMING,
    RS_SDDF_PARTS,
} rs_sddf_part;

typedef struct rs_sddf_meaning {
    rs_sddf_role role;
    int fields[RS_SDDF_PARTS]; /* -1 for a part that it lacks */
    bool in_seconds;           /* its time says so */
    char title[96];            /* the record's name without the word that makes it an entry or an exit */
} rs_sddf_meaning;

rs_sddf_meaning rs_sddf_meaning_of(const rs_sddf_descriptor *descriptor);
