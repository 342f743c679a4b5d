/* One thread's log. Records go into a mapping of its file, so each survives a kill from the moment it is committed.
 *
 * Writing cannot fail: a stream that has no file yet, or has given up on it, writes into spare memory instead. Only
 * sealing a full chunk makes system calls. Everything here keeps errno. */
#pragma once

#include <limits.h>

#include "capture/clock.h"
#include "trace/log/encode.h"

/* A call's first records stay in one chunk, so that no flush parts an operation from the record that takes it back. */
enum { RS_STREAM_CALL_ROOM = 4 * RS_LOG_RECORD_ROOM, RS_STREAM_SPARE_BYTES = 4 * RS_STREAM_CALL_ROOM };

typedef struct rs_stream {
    unsigned char *at;
    unsigned char *end;
    unsigned char *chunk;
    uint64_t *committed;
    uint64_t sealed; /* chunks */
    uint64_t now;    /* the ticks of the records that follow */
    rs_log_context context;
    rs_log_live_header *header; /* null without a file */
    uint64_t file_size;
    uint64_t spare_committed;
    unsigned char spare[RS_STREAM_SPARE_BYTES];
    char path[PATH_MAX];
} rs_stream;

/* Starts a zeroed stream, without a file. */
void rs_stream_begin(rs_stream *stream);

/* Creates the file that `header` describes, and moves the records so far into it. Returns 0, or an error number. */
int rs_stream_attach(rs_stream *stream, const char *folder, const rs_log_live_header *header);

/* Notes that the rank has finished. */
void rs_stream_finalized(rs_stream *stream);

/* Lets go of the file. With `gave_up`, the file says that events are lost from here on. */
void rs_stream_detach(rs_stream *stream, bool gave_up);

/* Time never runs backward, even if the thread moves to a core whose counter is behind. */
static inline void rs_stream_advance(rs_stream *stream, uint64_t ticks)
{
    stream->now = RS_MAX(stream->now, ticks);
}

static inline void rs_stream_tick(rs_stream *stream)
{
    rs_stream_advance(stream, rs_clock_ticks());
}

/* Goes back to `ticks`, which no record so far is later than. Returns the time to advance to again. */
static inline uint64_t rs_stream_rewind(rs_stream *stream, uint64_t ticks)
{
    uint64_t now = stream->now;
    stream->now = ticks;
    return now;
}

/* Each commits one record at the stream's present time. Only entering reads the clock. */
void rs_stream_enter(rs_stream *stream, uint32_t region);
void rs_stream_leave(rs_stream *stream, uint32_t region);
void rs_stream_transfer(rs_stream *stream, rs_log_record_kind kind, const rs_log_transfer *transfer);
void rs_stream_collective(rs_stream *stream, const rs_log_collective *collective);
void rs_stream_ending(rs_stream *stream, rs_log_record_kind kind, uint64_t request);
void rs_stream_member(rs_stream *stream, uint64_t communicator);
void rs_stream_grid(rs_stream *stream, uint64_t communicator, uint32_t cell, const rs_grid_shape *shape);
void rs_stream_failed(rs_stream *stream);
void rs_stream_problem(rs_stream *stream, const char *name);
