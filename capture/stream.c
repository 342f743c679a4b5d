#include "capture/stream.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>

#include "capture/clock.h"
#include "capture/file.h"

static void begin_chunk(rs_stream *stream, rs_pen *pen)
{
    pen->end = stream->chunk + stream->capacity;
    pen->committed = &rs_stream_header(stream)->committed;
    pen->spin = &rs_stream_header(stream)->spin;
    pen->origin = (stream->sealed << RS_LOG_SEALED_SHIFT) - (uintptr_t)stream->chunk;
    pen->context = (rs_log_context){0};
    rs_pen_commit(pen, stream->chunk);
}

void rs_stream_begin(rs_stream *stream, rs_pen *pen)
{
    stream->header = NULL;
    stream->chunk = stream->spare;
    stream->capacity = sizeof stream->spare;
    begin_chunk(stream, pen);
}

void rs_stream_sample_clocks(rs_stream *stream)
{
    rs_log_live_header *header = stream->header;
    if (!header)
        return;
    uint64_t other = header->latest ^ 1;
    header->recent[other] = rs_clock_sample();
    __atomic_store_n(&header->latest, other, __ATOMIC_RELEASE);
}

int rs_stream_attach(rs_stream *stream, rs_pen *pen, const char *folder, const rs_log_live_header *header)
{
    int length =
        snprintf(stream->path, sizeof stream->path, "%s/" RS_LOG_STREAM_NAME, folder, header->rank, header->thread);
    int program_errno = errno;
    void *mapping = NULL;
    stream->file_size = RS_LOG_OPEN_CHUNK_OFFSET + header->chunk_capacity;
    int failure = (size_t)length < sizeof stream->path ? rs_file_map_more(stream->path, 0, stream->file_size, &mapping)
                                                       : ENAMETOOLONG;
    errno = program_errno;
    if (!mapping)
        return failure;
    stream->header = mapping;
    *stream->header = *header;
    stream->chunk = (unsigned char *)mapping + RS_LOG_OPEN_CHUNK_OFFSET;
    stream->capacity = header->chunk_capacity;
    begin_chunk(stream, pen);
    rs_stream_sample_clocks(stream);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    stream->header->signature = RS_LOG_SIGNATURE(RS_LOG_LIVE_STREAM);
    return 0;
}

void rs_stream_detach(rs_stream *stream, rs_pen *pen, bool gave_up)
{
    if (stream->header && gave_up)
        stream->header->flags |= RS_LOG_GAVE_UP;
    if (stream->header)
        munmap(stream->header, RS_LOG_OPEN_CHUNK_OFFSET + stream->capacity);
    rs_stream_begin(stream, pen);
}

static bool append_chunk(rs_stream *stream, const rs_pen *pen)
{
    uint32_t size = (uint32_t)(pen->at - stream->chunk);
    rs_log_section section = {
        .kind = RS_LOG_EVENTS, .sequence = (uint16_t)stream->sealed, .stored_size = size, .plain_size = size};
    section.checksum = rs_log_checksum(&section, stream->chunk);
    struct iovec parts[] = {{&section, sizeof section}, {stream->chunk, size}};
    if (rs_file_put(stream->path, stream->file_size, parts, RS_COUNT(parts)) != 0)
        return false;
    stream->file_size += sizeof section + size;
    stream->sealed++;
    return true;
}

uint64_t rs_stream_seal(rs_stream *stream, rs_pen *pen)
{
    if (!stream->header) {
        begin_chunk(stream, pen);
        return 0;
    }
    int program_errno = errno;
    uint64_t size_before = stream->file_size;
    rs_pen_tick(pen);
    uint64_t began = pen->now;
    if (!append_chunk(stream, pen))
        rs_stream_detach(stream, pen, true);
    /* A reader must see the chunk counted as sealed before any of its bytes change. */
    begin_chunk(stream, pen);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    rs_stream_sample_clocks(stream);
    rs_pen_tick(pen);
    rs_pen_commit(pen, rs_log_encode_flush(pen->at, &pen->context, began, pen->now - began));
    errno = program_errno;
    return stream->file_size - size_before;
}
