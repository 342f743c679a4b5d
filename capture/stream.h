/* One thread's log file. Its pen writes into a mapping of it, so each record survives a kill from the moment it is
 * committed. A stream that has no file writes into spare memory instead. Everything here keeps errno. */
#pragma once

#include <limits.h>

#include "capture/pen.h"

typedef struct rs_stream {
    rs_log_live_header *header; /* null without a file */
    unsigned char *chunk;
    size_t capacity;
    uint64_t sealed; /* chunks */
    uint64_t file_size;
    rs_log_live_header spare_header;
    unsigned char spare[4 * RS_PEN_CALL_ROOM];
    char path[PATH_MAX];
} rs_stream;

/* Starts a zeroed stream, without a file. */
void rs_stream_begin(rs_stream *stream, rs_pen *pen);

/* Creates the file that `header` describes. Returns 0, or an error number. */
int rs_stream_attach(rs_stream *stream, rs_pen *pen, const char *folder, const rs_log_live_header *header);

/* Appends the chunk to the file, and begins the next with a record of the time that this took. Returns the bytes by
 * which the file grew. */
uint64_t rs_stream_seal(rs_stream *stream, rs_pen *pen);

/* Readers turn ticks into time by the samples that this takes. */
void rs_stream_sample_clocks(rs_stream *stream);

/* Lets go of the file. With `gave_up`, the file says that events are lost from here on. */
void rs_stream_detach(rs_stream *stream, rs_pen *pen, bool gave_up);

static inline rs_log_live_header *rs_stream_header(rs_stream *stream)
{
    return stream->header ? stream->header : &stream->spare_header;
}
