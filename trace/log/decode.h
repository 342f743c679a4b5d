/* Turns the chunks of one stream into events. */
#pragma once

#include "base/map.h"
#include "trace/log/polls.h"
#include "trace/log/stretches.h"

/* Begin it, hand `chunks` to what reads the stream, then end it. */
typedef struct rs_log_decoder {
    rs_log_chunk_sink chunks;
    rs_event_sink *events;
    const rs_log_catalog *catalog;
    const rs_log_stream *stream;
    const rs_log_clock *clock;
    const rs_log_meanings *meanings;
    RS_ARRAY(const rs_log_meaning *) bound; /* by the stream's numbers; null for one that is not known */
    RS_ARRAY(uint32_t) open;                /* the regions of names that are entered, or RS_NONE */
    rs_event held;                          /* an operation that its call may yet take back */
    rs_event expected[RS_LOG_MOST_AWAITED]; /* they matter only if the stream ends with them */
    rs_map locks;                           /* that are held: a LOCK event for each window and target */
    rs_event entered;                       /* the latest MPI call */
    rs_time time;                           /* of the latest record */
    /* What the latest event points at. */
    rs_grid_shape grid;
    rs_counted_calls counted;
    char marker_name[RS_MARKER_NAME_LIMIT + 1];
    rs_poll_folder polls;
    rs_stretch_namer namer;
    uint64_t calls;     /* that are open: a callback makes one within another */
    uint64_t announced; /* a bit for each, the innermost lowest, that began with a blocking operation */
    uint32_t expected_count;
    bool holding;
    bool stopped; /* by the sink of events */
    bool damaged;
    uint64_t undefined; /* events that were skipped */
} rs_log_decoder;

/* It must stay where it is until it is ended. */
void rs_log_decoder_begin(rs_log_decoder *decoder, const rs_log_catalog *catalog, size_t stream,
                          const rs_log_meanings *meanings, bool corrects_clock, rs_event_sink *events);

/* Delivers what is held back, and the problems of the stream. */
void rs_log_decoder_end(rs_log_decoder *decoder, rs_log_ending ending);
