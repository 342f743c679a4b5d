#include "trace/log/untraced.h"

#include "trace/log/encode.h"

/* What went before is not known, so these operations must meet only each other. */
static const uint64_t OTHER_COMMUNICATOR = UINT64_C(0x756e747261636564);
static const uint64_t FIRST_REQUEST = UINT64_C(1) << 63;

static unsigned char *encode(unsigned char *at, rs_log_context *context, const rs_log_awaited *awaited, uint32_t place)
{
    uint64_t communicator = awaited->communicator ^ OTHER_COMMUNICATOR;
    uint64_t request = awaited->nonblocking ? FIRST_REQUEST + place : RS_BLOCKING;
    if (awaited->kind == RS_LOG_COLLECTIVE)
        return rs_log_encode_collective(at, context, context->ticks,
                                        &(rs_log_collective){communicator, request, (rs_collective_kind)awaited->tag,
                                                             awaited->peer, awaited->position, awaited->members,
                                                             awaited->bytes});
    if (awaited->kind != RS_LOG_SEND && awaited->kind != RS_LOG_POST && awaited->kind != RS_LOG_EXPECT)
        return at;
    return rs_log_encode_transfer(
        at, context, (rs_log_record_kind)awaited->kind, context->ticks,
        &(rs_log_transfer){communicator, awaited->bytes, request, awaited->peer, awaited->tag});
}

bool rs_log_untraced_read(const rs_log_live_header *header, uint64_t counted_until, rs_log_chunk_sink *sink)
{
    const rs_log_untraced *call = &header->untraced;
    if (call->function == 0 || call->committed != header->committed || call->ticks < counted_until ||
        (header->flags & RS_LOG_GAVE_UP))
        return true;
    unsigned char chunk[(1 + RS_LOG_MOST_AWAITED) * RS_LOG_RECORD_ROOM];
    rs_log_context context = {0};
    unsigned char *at = rs_log_encode_visit(chunk, &context, RS_LOG_ENTER, call->ticks, call->function - 1, 0);
    for (uint32_t place = 0; place < RS_MIN(call->count, RS_LOG_MOST_AWAITED); place++)
        at = encode(at, &context, &call->awaited[place], place);
    return sink->take(sink, chunk, (size_t)(at - chunk));
}
