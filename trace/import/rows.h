/* What an import keeps between taking records and giving events. Only trace/import/ includes this. */
#pragma once

#include "trace/import/import.h"

/* Besides the kinds of events. */
enum { RS_ROW_PUSH = 64, RS_ROW_POP, RS_ROW_CLEAR, RS_ROW_VISIT, RS_ROW_BACKDROP };

/* A whole visit's order lies between those of RS_IN_TURN and RS_AT_OPENING, and the longer comes first. */
#define RS_ORDER_OPENING (2 * RS_TIME_LIMIT + 2)

typedef struct rs_import_row {
    int64_t lane;
    rs_time time;
    int64_t order;
    int64_t serial;

    int64_t kind;
    int64_t subject; /* a region, a counter or a peer's lane */
    int64_t detail;  /* a tag, or the kind of a collective or an access */
    int64_t amount;  /* a length, bytes, or the bits of a value */
    int64_t communicator;
    int64_t request;
    int64_t count;
} rs_import_row;

typedef struct rs_import_member {
    uint64_t communicator;
    uint32_t lane;
    uint32_t position;
} rs_import_membership;

typedef struct rs_import_marker {
    rs_time time;
    uint32_t lane;
    bool everywhere;
    const char *name;
} rs_import_mark;

/* The handle of the location that holds the times of no lane. */
static inline uint64_t rs_import_clock_handle(const rs_import *import)
{
    return import->lanes.count;
}

static inline uint64_t rs_import_seat_key(uint64_t communicator, uint32_t rank)
{
    return rs_hash_mix(rs_hash_mix(0, communicator), rank);
}

/* backdrops.c: stands between a lane's events and the sink, and takes a backdrop as an OTHER with region and count. */
typedef struct rs_backdrop_filter {
    rs_event_sink sink;
    rs_event_sink *next;
    const rs_definitions *definitions;
    bool main;
    bool shown;
    uint32_t region; /* of the present backdrop; 0 for none */
    rs_time end;
    rs_time now;
    uint32_t open_visits;
    uint32_t open_calls; /* of MPI */
} rs_backdrop_filter;

bool rs_backdrop_filter_take(rs_event_sink *sink, const rs_event *event);
void rs_backdrop_filter_end(rs_backdrop_filter *filter);
