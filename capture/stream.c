#include "capture/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAPPING_BYTES = RS_LOG_OPEN_CHUNK_OFFSET + RS_LOG_CHUNK_BYTES };

static void write_to(rs_stream *stream, unsigned char *chunk, size_t capacity, uint64_t *committed)
{
    stream->at = chunk;
    stream->chunk = chunk;
    stream->end = chunk + capacity;
    stream->committed = committed;
}

static inline void commit(rs_stream *stream, unsigned char *end)
{
    stream->at = end;
    uint64_t committed = stream->sealed << RS_LOG_SEALED_SHIFT | (uint64_t)(end - stream->chunk);
    __atomic_store_n(stream->committed, committed, __ATOMIC_RELEASE);
}

void rs_stream_begin(rs_stream *stream)
{
    write_to(stream, stream->spare, sizeof stream->spare, &stream->spare_committed);
}

/* Going past the limit would raise SIGXFSZ, which ends the program. */
static bool within_file_limit(uint64_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

/* The blocks are allocated first, since a store to a hole on a full disk raises SIGBUS. */
static int map_new_file(const char *path, rs_log_live_header **header)
{
    int descriptor = open(path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    int failure = within_file_limit(MAPPING_BYTES) ? posix_fallocate(descriptor, 0, MAPPING_BYTES) : EFBIG;
    if (failure == 0) {
        void *mapping = mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        if (mapping == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
            failure = errno;
        else
            *header = mapping;
    }
    close(descriptor);
    if (failure != 0)
        unlink(path);
    return failure;
}

/* Readers turn ticks into time by these samples. */
static void sample_clocks(rs_stream *stream)
{
    rs_log_live_header *header = stream->header;
    if (!header)
        return;
    uint64_t other = header->latest ^ 1;
    header->recent[other] = rs_clock_sample();
    __atomic_store_n(&header->latest, other, __ATOMIC_RELEASE);
}

int rs_stream_attach(rs_stream *stream, const char *folder, const rs_log_live_header *header)
{
    int length =
        snprintf(stream->path, sizeof stream->path, "%s/" RS_LOG_STREAM_NAME, folder, header->rank, header->thread);
    int program_errno = errno;
    int failure = (size_t)length < sizeof stream->path ? map_new_file(stream->path, &stream->header) : ENAMETOOLONG;
    errno = program_errno;
    if (!stream->header)
        return failure;

    /* Touching every page now spares the first calls their page faults. */
    memset(stream->header, 0, MAPPING_BYTES);
    *stream->header = *header;
    stream->header->chunk_capacity = RS_LOG_CHUNK_BYTES;
    stream->file_size = MAPPING_BYTES;
    size_t written = (size_t)(stream->at - stream->spare);
    write_to(stream, (unsigned char *)stream->header + RS_LOG_OPEN_CHUNK_OFFSET, RS_LOG_CHUNK_BYTES,
             &stream->header->committed);
    commit(stream, mempcpy(stream->chunk, stream->spare, written));
    sample_clocks(stream);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    stream->header->signature = RS_LOG_SIGNATURE(RS_LOG_LIVE_STREAM);
    return 0;
}

void rs_stream_finalized(rs_stream *stream)
{
    sample_clocks(stream);
    if (stream->header)
        stream->header->flags |= RS_LOG_FINALIZED;
}

void rs_stream_detach(rs_stream *stream, bool gave_up)
{
    if (stream->header) {
        stream->header->flags |= gave_up ? RS_LOG_GAVE_UP : 0;
        munmap(stream->header, MAPPING_BYTES);
    }
    stream->header = NULL;
    rs_stream_begin(stream);
}

/* The file is opened anew each time: a program may close descriptors that it does not know, and reuse their numbers. */
static bool append_chunk(rs_stream *stream)
{
    uint32_t size = (uint32_t)(stream->at - stream->chunk);
    rs_log_section section = {
        .kind = RS_LOG_EVENTS, .sequence = (uint16_t)stream->sealed, .stored_size = size, .plain_size = size};
    section.checksum = rs_log_checksum(&section, stream->chunk);
    struct iovec parts[] = {{&section, sizeof section}, {stream->chunk, size}};
    size_t total = sizeof section + size;
    int descriptor = within_file_limit(stream->file_size + total) ? open(stream->path, O_WRONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    ssize_t written;
    do
        written = pwritev(descriptor, parts, RS_COUNT(parts), (off_t)stream->file_size);
    while (written < 0 && errno == EINTR);
    stream->file_size += total;
    return close(descriptor) == 0 && written == (ssize_t)total;
}

/* Appends the chunk to the file, and begins the next with a record of the time that this took. */
static __attribute__((noinline)) void seal(rs_stream *stream)
{
    int program_errno = errno;
    rs_stream_tick(stream);
    uint64_t began = stream->now;
    if (stream->header && append_chunk(stream))
        stream->sealed++;
    else
        rs_stream_detach(stream, true);
    /* A reader must see the chunk counted as sealed before any of its bytes change. */
    commit(stream, stream->chunk);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    stream->context = (rs_log_context){0};
    sample_clocks(stream);
    rs_stream_tick(stream);
    commit(stream, rs_log_encode_flush(stream->at, &stream->context, began, stream->now - began));
    errno = program_errno;
}

static inline void reserve(rs_stream *stream, ptrdiff_t room)
{
    if (__builtin_expect(stream->end - stream->at < room, 0))
        seal(stream);
}

void rs_stream_enter(rs_stream *stream, uint32_t region)
{
    reserve(stream, RS_STREAM_CALL_ROOM);
    rs_stream_tick(stream);
    commit(stream, rs_log_encode_visit(stream->at, &stream->context, RS_LOG_ENTER, stream->now, region, 0));
}

void rs_stream_leave(rs_stream *stream, uint32_t region)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_visit(stream->at, &stream->context, RS_LOG_LEAVE, stream->now, region, 0));
}

void rs_stream_transfer(rs_stream *stream, rs_log_record_kind kind, const rs_log_transfer *transfer)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_transfer(stream->at, &stream->context, kind, stream->now, transfer));
}

void rs_stream_collective(rs_stream *stream, const rs_log_collective *collective)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_collective(stream->at, &stream->context, stream->now, collective));
}

void rs_stream_ending(rs_stream *stream, rs_log_record_kind kind, uint64_t request)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_ending(stream->at, &stream->context, kind, stream->now, request));
}

void rs_stream_member(rs_stream *stream, uint64_t communicator)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_member(stream->at, &stream->context, stream->now, communicator));
}

void rs_stream_grid(rs_stream *stream, uint64_t communicator, uint32_t cell, const rs_grid_shape *shape)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_grid(stream->at, &stream->context, stream->now, communicator, cell, shape));
}

void rs_stream_failed(rs_stream *stream)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_mark(stream->at, &stream->context, RS_LOG_FAILED, stream->now));
}

void rs_stream_problem(rs_stream *stream, const char *name)
{
    reserve(stream, RS_LOG_RECORD_ROOM);
    commit(stream, rs_log_encode_problem(stream->at, name, 1));
}
