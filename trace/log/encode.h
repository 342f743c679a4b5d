/* Writes records, for the capture library and the writer alike. Each function takes where to write, and returns the
 * end of what it wrote. The caller makes sure of the room: RS_LOG_RECORD_ROOM, and the length of any text. */
#pragma once

#include "trace/event.h"
#include "trace/log/layout.h"

enum { RS_LOG_RECORD_ROOM = 128, RS_LOG_MORE = 0x80, RS_LOG_DIGIT_BITS = 7 };

/* One end of a point-to-point operation. The peer is RS_NONE, and the tag is negative, where any will do. */
typedef struct rs_log_transfer {
    uint64_t communicator;
    uint64_t bytes;
    uint64_t request;
    uint32_t peer;
    int32_t tag;
} rs_log_transfer;

typedef struct rs_log_collective {
    uint64_t communicator;
    uint64_t request;
    rs_collective_kind kind;
    uint32_t root;
    uint32_t position;
    uint32_t members;
    uint64_t bytes;
} rs_log_collective;

/* Operations that went by while recording was off. */
typedef struct rs_log_skipped {
    uint64_t communicator;
    rs_skip_kind kind;
    uint32_t peer;
    int32_t tag;
} rs_log_skipped;

static inline unsigned char *rs_log_put_number(unsigned char *at, uint64_t number)
{
    for (; number >= RS_LOG_MORE; number >>= RS_LOG_DIGIT_BITS)
        *at++ = (unsigned char)(number | RS_LOG_MORE);
    *at++ = (unsigned char)number;
    return at;
}

static inline unsigned char *rs_log_put_signed(unsigned char *at, int64_t number)
{
    return rs_log_put_number(at, (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

/* RS_NONE becomes 0. */
static inline unsigned char *rs_log_put_rank(unsigned char *at, uint32_t rank)
{
    return rs_log_put_number(at, (uint32_t)(rank + 1));
}

static inline unsigned char *rs_log_put_text(unsigned char *at, const char *text, size_t length)
{
    return mempcpy(rs_log_put_number(at, length), text, length);
}

/* Begins a record whose fields take under 128 bytes, as those of every event do. */
static inline unsigned char *rs_log_begin(unsigned char *record, rs_log_record_kind kind)
{
    record[0] = (unsigned char)kind;
    return record + 2;
}

static inline unsigned char *rs_log_finish(unsigned char *record, unsigned char *end)
{
    record[1] = (unsigned char)(end - record - 2);
    return end;
}

static inline unsigned char *rs_log_begin_event(unsigned char *record, rs_log_context *context, rs_log_record_kind kind,
                                                uint64_t ticks)
{
    uint64_t step = ticks - context->ticks;
    context->ticks = ticks;
    return rs_log_put_number(rs_log_begin(record, kind), step);
}

static inline unsigned char *rs_log_put_request(unsigned char *at, rs_log_context *context, uint64_t request)
{
    uint64_t step = request - context->request;
    context->request = request;
    return rs_log_put_signed(at, (int64_t)step);
}

/* The fields that transfers and collectives begin with. */
static inline unsigned char *rs_log_put_operation(unsigned char *at, rs_log_context *context, uint64_t request,
                                                  uint64_t communicator, uint32_t peer)
{
    *at++ = request == RS_BLOCKING ? 0 : RS_LOG_HAS_REQUEST;
    if (request != RS_BLOCKING)
        at = rs_log_put_request(at, context, request);
    at = rs_log_put_number(at, communicator ^ context->communicator);
    context->communicator = communicator;
    return rs_log_put_rank(at, peer);
}

/* FAILED, OFF, ON, MOMENT or CLOSE. */
static inline unsigned char *rs_log_encode_mark(unsigned char *record, rs_log_context *context, rs_log_record_kind kind,
                                                uint64_t ticks)
{
    return rs_log_finish(record, rs_log_begin_event(record, context, kind, ticks));
}

/* ENTER or OPEN, with the number of a call site as `more`; or LEAVE, with the calls folded into the visit. */
static inline unsigned char *rs_log_encode_visit(unsigned char *record, rs_log_context *context,
                                                 rs_log_record_kind kind, uint64_t ticks, uint32_t region,
                                                 uint64_t more)
{
    unsigned char *at = rs_log_put_number(rs_log_begin_event(record, context, kind, ticks), region);
    return rs_log_finish(record, more ? rs_log_put_number(at, more) : at);
}

/* SEND, POST, RECEIVE, PROBE or EXPECT. */
static inline unsigned char *rs_log_encode_transfer(unsigned char *record, rs_log_context *context,
                                                    rs_log_record_kind kind, uint64_t ticks,
                                                    const rs_log_transfer *transfer)
{
    unsigned char *at = rs_log_begin_event(record, context, kind, ticks);
    at = rs_log_put_operation(at, context, transfer->request, transfer->communicator, transfer->peer);
    at = rs_log_put_signed(at, transfer->tag);
    return rs_log_finish(record, rs_log_put_number(at, transfer->bytes));
}

static inline unsigned char *rs_log_encode_collective(unsigned char *record, rs_log_context *context, uint64_t ticks,
                                                      const rs_log_collective *collective)
{
    unsigned char *at = rs_log_begin_event(record, context, RS_LOG_COLLECTIVE, ticks);
    at = rs_log_put_operation(at, context, collective->request, collective->communicator, collective->root);
    at = rs_log_put_number(at, collective->kind);
    at = rs_log_put_number(at, collective->position);
    at = rs_log_put_number(at, collective->members);
    return rs_log_finish(record, collective->bytes ? rs_log_put_number(at, collective->bytes) : at);
}

/* COMPLETE or CANCEL. */
static inline unsigned char *rs_log_encode_ending(unsigned char *record, rs_log_context *context,
                                                  rs_log_record_kind kind, uint64_t ticks, uint64_t request)
{
    unsigned char *at = rs_log_begin_event(record, context, kind, ticks);
    return rs_log_finish(record, rs_log_put_request(at, context, request));
}

static inline unsigned char *rs_log_encode_flush(unsigned char *record, rs_log_context *context, uint64_t ticks,
                                                 uint64_t duration_ticks)
{
    unsigned char *at = rs_log_begin_event(record, context, RS_LOG_FLUSH, ticks);
    return rs_log_finish(record, rs_log_put_number(at, duration_ticks));
}

static inline unsigned char *rs_log_encode_member(unsigned char *record, rs_log_context *context, uint64_t ticks,
                                                  uint64_t communicator)
{
    unsigned char *at = rs_log_begin_event(record, context, RS_LOG_MEMBER, ticks);
    return rs_log_finish(record, rs_log_put_number(at, communicator));
}

static inline unsigned char *rs_log_encode_grid(unsigned char *record, rs_log_context *context, uint64_t ticks,
                                                uint64_t communicator, uint32_t cell, const rs_grid_shape *shape)
{
    unsigned char *at = rs_log_put_number(rs_log_begin_event(record, context, RS_LOG_GRID, ticks), communicator);
    at = rs_log_put_number(at, cell);
    at = rs_log_put_number(at, shape->periodic);
    at = rs_log_put_number(at, shape->dimensions);
    for (uint32_t dimension = 0; dimension < shape->dimensions; dimension++)
        at = rs_log_put_number(at, shape->sizes[dimension]);
    return rs_log_finish(record, at);
}

static inline unsigned char *rs_log_encode_marker(unsigned char *record, rs_log_context *context, uint64_t ticks,
                                                  const char *name)
{
    unsigned char *at = rs_log_begin_event(record, context, RS_LOG_USER_MARKER, ticks);
    return rs_log_finish(record, rs_log_put_text(at, name, strnlen(name, RS_MARKER_NAME_LIMIT)));
}

/* A record whose fields, after the step, are these numbers: OFF, ON, SAMPLE, ACCESS, POLLS or NEIGHBOUR. */
static inline unsigned char *rs_log_encode_numbers(unsigned char *record, rs_log_context *context,
                                                   rs_log_record_kind kind, uint64_t ticks, const uint64_t *numbers,
                                                   size_t count)
{
    unsigned char *at = rs_log_begin_event(record, context, kind, ticks);
    for (size_t index = 0; index < count; index++)
        at = rs_log_put_number(at, numbers[index]);
    return rs_log_finish(record, at);
}

static inline unsigned char *rs_log_encode_skipped(unsigned char *record, rs_log_context *context, uint64_t ticks,
                                                   const rs_log_skipped *skipped, uint64_t count)
{
    unsigned char *at = rs_log_put_number(rs_log_begin_event(record, context, RS_LOG_SKIPPED, ticks), skipped->kind);
    at = rs_log_put_number(at, skipped->communicator);
    at = rs_log_put_rank(at, skipped->peer);
    at = rs_log_put_signed(at, skipped->tag);
    return rs_log_finish(record, rs_log_put_number(at, count));
}

static inline unsigned char *rs_log_encode_bind(unsigned char *record, uint64_t key)
{
    return rs_log_finish(record, rs_log_put_number(rs_log_begin(record, RS_LOG_BIND), key));
}

static inline unsigned char *rs_log_encode_total(unsigned char *record, const rs_log_total *total)
{
    const uint64_t fields[] = {total->key,      total->host,    total->calls, total->inclusive, total->exclusive,
                               total->shortest, total->longest, total->first, total->last};
    unsigned char *at = rs_log_begin(record, RS_LOG_TOTAL);
    for (size_t index = 0; index < RS_COUNT(fields); index++)
        at = rs_log_put_number(at, fields[index]);
    return rs_log_finish(record, at);
}

/* The name is one of trace/problems.h, and fits the room of a record. */
static inline unsigned char *rs_log_encode_problem(unsigned char *record, const char *name, uint64_t count)
{
    unsigned char *at = rs_log_put_text(rs_log_begin(record, RS_LOG_PROBLEM), name, strlen(name));
    return rs_log_finish(record, rs_log_put_number(at, count));
}
