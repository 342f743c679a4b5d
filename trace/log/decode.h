/* Turns the chunks of one stream into events. */
#pragma once

#include "trace/event.h"
#include "trace/log/catalog.h"
#include "trace/log/polls.h"

/* Begin it, hand `chunks` to what reads the stream, then end it. */
typedef struct rs_log_decoder {
    rs_log_chunk_sink chunks;
    rs_event_sink *events;
    const rs_log_catalog *catalog;
    const rs_log_clock *clock;
    const uint32_t *regions; /* for each region of the catalog, its number in the definitions */
    rs_event held;           /* an operation that its call may yet take back */
    rs_event expected;       /* it matters only if the stream ends with it */
    rs_grid_shape grid;      /* of the latest GRID event */
    char marker_name[RS_MARKER_NAME_LIMIT + 1];
    rs_poll_folder polls;
    const rs_region_definition *visited; /* by the latest ENTER or LEAVE */
    bool holding;
    bool expecting;
    bool stopped; /* by the sink of events */
    bool damaged;
    uint64_t undefined; /* events that were skipped */
} rs_log_decoder;

rs_log_decoder rs_log_decoder_begin(const rs_log_catalog *catalog, size_t stream, const uint32_t *regions,
                                    rs_event_sink *events);

/* Delivers what is held back, and the problems of the stream. */
void rs_log_decoder_end(rs_log_decoder *decoder, rs_log_ending ending);
