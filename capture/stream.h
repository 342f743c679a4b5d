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

/* Appends the chunk to the file, and begins the next with a record of the time that this took. */
void rs_stream_seal(rs_stream *stream);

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

static inline void rs_stream_reserve(rs_stream *stream, ptrdiff_t room)
{
    if (__builtin_expect(stream->end - stream->at < room, 0))
        rs_stream_seal(stream);
}

static inline void rs_stream_commit(rs_stream *stream, unsigned char *end)
{
    stream->at = end;
    uint64_t committed = stream->sealed << RS_LOG_SEALED_SHIFT | (uint64_t)(end - stream->chunk);
    __atomic_store_n(stream->committed, committed, __ATOMIC_RELEASE);
}

static inline void rs_stream_enter(rs_stream *stream, uint32_t region)
{
    rs_stream_reserve(stream, RS_STREAM_CALL_ROOM);
    rs_stream_tick(stream);
    rs_stream_commit(stream, rs_log_encode_visit(stream->at, &stream->context, RS_LOG_ENTER, stream->now, region, 0));
}

static inline void rs_stream_leave(rs_stream *stream, uint32_t region)
{
    rs_stream_reserve(stream, RS_LOG_RECORD_ROOM);
    rs_stream_commit(stream, rs_log_encode_visit(stream->at, &stream->context, RS_LOG_LEAVE, stream->now, region, 0));
}

static inline void rs_stream_transfer(rs_stream *stream, rs_log_record_kind kind, const rs_log_transfer *transfer)
{
    rs_stream_reserve(stream, RS_LOG_RECORD_ROOM);
    rs_stream_commit(stream, rs_log_encode_transfer(stream->at, &stream->context, kind, stream->now, transfer));
}

static inline void rs_stream_collective(rs_stream *stream, const rs_log_collective *collective)
{
    rs_stream_reserve(stream, RS_LOG_RECORD_ROOM);
    rs_stream_commit(stream, rs_log_encode_collective(stream->at, &stream->context, stream->now, collective));
}

static inline void rs_stream_ending(rs_stream *stream, rs_log_record_kind kind, uint64_t request)
{
    rs_stream_reserve(stream, RS_LOG_RECORD_ROOM);
    rs_stream_commit(stream, rs_log_encode_ending(stream->at, &stream->context, kind, stream->now, request));
}

static inline void rs_stream_failed(rs_stream *stream)
{
    rs_stream_reserve(stream, RS_LOG_RECORD_ROOM);
    rs_stream_commit(stream, rs_log_encode_mark(stream->at, &stream->context, RS_LOG_FAILED, stream->now));
}

static inline void rs_stream_problem(rs_stream *stream, const char *name)
{
    rs_stream_reserve(stream, RS_LOG_RECORD_ROOM);
    rs_stream_commit(stream, rs_log_encode_problem(stream->at, name, 1));
}
