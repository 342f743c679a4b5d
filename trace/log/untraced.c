#include "trace/log/untraced.h"

#include "trace/log/encode.h"

/* What went before is not known, so these operations must meet only each other. */
static const uint64_t OTHER_COMMUNICATOR = UINT64_C(0x756e747261636564);
static const uint64_t FIRST_REQUEST = UINT64_C(1) << 63;

static unsigned char *encode(unsigned char *at, rs_log_context *context, const rs_log_awaited *awaited, uint32_t place,
                             bool untraced)
{
    uint64_t communicator = awaited->communicator ^ (untraced ? OTHER_COMMUNICATOR : 0);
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

/* Threads other than the main one may poll for the whole run. */
static bool spins_long(const rs_log_live_header *header)
{
    const rs_log_spin *spin = &header->spin;
    return spin->function != 0 && spin->polls >= RS_LOG_POLLS_OF_A_LONG_SPIN && spin->ticks >= spin->long_from &&
           (header->flags & RS_LOG_MAIN);
}

/* Between two polls of a long spin, it is the one before. */
static unsigned char *encode_call(unsigned char *at, rs_log_context *context, const rs_log_live_header *header,
                                  uint64_t counted_until)
{
    const rs_log_untraced *call = &header->untraced;
    bool spins = header->spin.untraced && spins_long(header);
    if (call->committed != header->committed || (!spins && (call->function == 0 || call->ticks < counted_until)))
        return at;
    at = rs_log_encode_visit(at, context, RS_LOG_ENTER, RS_MAX(call->ticks, counted_until),
                             (spins ? header->spin.function : call->function) - 1, 0);
    for (uint32_t place = 0; place < RS_MIN(call->count, RS_LOG_MOST_AWAITED); place++)
        at = encode(at, context, &call->awaited[place], place, true);
    return at;
}

bool rs_log_untraced_read(const rs_log_live_header *header, uint64_t counted_until, rs_log_chunk_sink *sink)
{
    if (header->flags & RS_LOG_GAVE_UP)
        return true;
    unsigned char chunk[(2 + 2 * RS_LOG_MOST_AWAITED) * RS_LOG_RECORD_ROOM];
    rs_log_context context = {0};
    unsigned char *at = encode_call(chunk, &context, header, counted_until);
    const rs_log_spin *spin = &header->spin;
    if (spin->function != 0 && (spin->untraced != 0) == (at > chunk)) {
        if (!spin->untraced && spins_long(header))
            at = rs_log_encode_mark(at, &context, RS_LOG_SPIN, spin->ticks);
        for (uint32_t place = 0; place < RS_MIN(spin->count, RS_LOG_MOST_AWAITED); place++)
            at = encode(at, &context, &spin->awaited[place], place, spin->untraced);
    }
    return at == chunk || sink->take(sink, chunk, (size_t)(at - chunk));
}
