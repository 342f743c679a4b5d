#include "trace/store/build/leftovers.h"

enum { ANY_TAG = -1, NO_RECEIVER = -1, STRAYS_KEPT = 16 };

typedef struct pattern {
    uint64_t open;
    uint64_t met;
} pattern;

static uint64_t pattern_key(int64_t sender, int64_t tag, int64_t communicator)
{
    return rs_hash_mix(rs_hash_mix(rs_hash_mix(0, (uint64_t)communicator), (uint64_t)sender),
                       (uint64_t)RS_MAX(tag, ANY_TAG));
}

static uint64_t send_key(int64_t location, int64_t serial)
{
    return rs_hash_mix(rs_hash_mix(0, (uint64_t)location), (uint64_t)serial);
}

/* Of like receives, those posted first are the ones that were met. */
static void settle_receiver(rs_leftovers *leftovers)
{
    for (size_t index = 0; index < leftovers->receives.count; index++) {
        const rs_open_end *end = &leftovers->receives.items[index];
        pattern *like = rs_map_find(&leftovers->patterns, pattern_key(end->sender, end->tag, end->communicator));
        if (like->met > 0)
            like->met--;
        else if (end->awaited)
            rs_worker_emit_need(leftovers->worker, end->location,
                                (rs_need_row){.time = end->posted,
                                              .kind = RS_NEED_MESSAGE,
                                              .peer = end->sender,
                                              .tag = end->tag,
                                              .communicator = end->communicator});
    }
    leftovers->receives.count = 0;
    leftovers->strays = 0;
    rs_map_release(&leftovers->patterns);
    rs_map_release(&leftovers->awaited_sends);
}

static void load_receiver(rs_leftovers *leftovers, int64_t receiver)
{
    leftovers->receiver = receiver;
    for (const rs_open_end *end = leftovers->ends.row; end && end->receiver == receiver;
         end = rs_merge_next(&leftovers->ends)) {
        if (end->is_send) {
            rs_map_insert(&leftovers->awaited_sends, send_key(end->location, end->serial));
            continue;
        }
        pattern *like = rs_map_insert(&leftovers->patterns, pattern_key(end->sender, end->tag, end->communicator));
        like->open++;
        RS_ARRAY_PUSH(leftovers->receives, *end);
    }
}

static void advance(rs_leftovers *leftovers, int64_t receiver)
{
    while (leftovers->receiver != receiver) {
        settle_receiver(leftovers);
        const rs_open_end *next = leftovers->ends.row;
        load_receiver(leftovers, next ? RS_MIN(next->receiver, receiver) : receiver);
    }
}

void rs_leftovers_open(rs_leftovers *leftovers, rs_worker *worker, int64_t first, int64_t end)
{
    *leftovers = (rs_leftovers){
        .worker = worker, .receiver = NO_RECEIVER, .patterns = RS_MAP_OF(pattern), .awaited_sends = RS_MAP_OF(bool)};
    rs_merge_open(&leftovers->ends, worker->builder->streams[RS_STREAM_OPEN_ENDS], first, end);
}

/* The most particular receive is tried first, which leaves the wildcards for sends that nothing else takes. */
static bool meet(rs_leftovers *leftovers, const rs_message_end *send)
{
    const uint64_t keys[] = {
        pattern_key(send->sender, send->tag, send->communicator),
        pattern_key(send->sender, ANY_TAG, send->communicator),
        pattern_key(RS_NONE, send->tag, send->communicator),
        pattern_key(RS_NONE, ANY_TAG, send->communicator),
        pattern_key(RS_NONE, ANY_TAG, (int64_t)RS_UNKNOWN_COMMUNICATOR),
    };
    for (size_t key = 0; key < RS_COUNT(keys); key++) {
        pattern *like = rs_map_find(&leftovers->patterns, keys[key]);
        if (like && like->met < like->open) {
            like->met++;
            return true;
        }
    }
    return false;
}

void rs_leftovers_take(rs_leftovers *leftovers, const rs_message_end *send)
{
    advance(leftovers, send->receiver);
    bool met = meet(leftovers, send);
    rs_need_kind kind = met ? RS_NEED_PROGRESS : RS_NEED_RECEIVE;
    if (!rs_map_find(&leftovers->awaited_sends, send_key(send->location, send->serial))) {
        if (leftovers->strays == STRAYS_KEPT)
            return;
        leftovers->strays++;
        kind = RS_NEED_DELIVERY;
    }
    rs_worker_emit_need(leftovers->worker, send->location,
                        (rs_need_row){.time = send->posted,
                                      .kind = kind,
                                      .region = send->blocked.region,
                                      .peer = send->receiver,
                                      .tag = (int32_t)send->tag,
                                      .communicator = send->communicator,
                                      .amount = send->bytes,
                                      .members = met});
}

void rs_leftovers_finish(rs_leftovers *leftovers)
{
    advance(leftovers, INT64_MAX);
    RS_ARRAY_RELEASE(leftovers->receives);
    rs_merge_release(&leftovers->ends);
}
