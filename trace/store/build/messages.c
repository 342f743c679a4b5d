/* Pairs the k-th send on each channel with the k-th receive posted on it, which is how MPI itself pairs them. */
#include "trace/store/build/census.h"
#include "trace/store/build/edges.h"
#include "trace/store/build/leftovers.h"
#include "trace/store/build/matching.h"

static void pair(rs_worker *worker, const rs_message_end *send, const rs_message_end *receive)
{
    rs_time flight = receive->time - send->time;
    int64_t communicator = rs_census_number(worker->builder, send->communicator);
    worker->tally.messages++;
    worker->tally.message_bytes += (uint64_t)send->bytes;
    worker->tally.problems[RS_PROBLEM_BACKWARD_MESSAGES] += flight < 0;
    rs_message_row row = {send->time,
                          flight,
                          receive->location,
                          (int32_t)send->tag,
                          send->bytes,
                          communicator,
                          RS_MAX(send->blocked.from - send->time, 0)};
    rs_worker_emit(worker, RS_STREAM_SENT, &(rs_placed_message){send->location, row});
    row.time = receive->time;
    row.peer = send->location;
    row.pending = receive->posted < receive->blocked.from ? receive->time - receive->posted : 0;
    rs_worker_emit(worker, RS_STREAM_RECEIVED, &(rs_placed_message){receive->location, row});

    rs_worker_emit_delay(worker, RS_WAIT_LATE_SENDER, receive->location, receive->blocked, send->posted,
                         send->location);
    /* A send that returned before its receive was posted did not need it. */
    if (receive->posted < send->blocked.to)
        rs_worker_emit_delay(worker, RS_WAIT_LATE_RECEIVER, send->location, send->blocked, receive->posted,
                             receive->location);
}

static bool channel_precedes(const rs_message_end *one, const rs_message_end *other)
{
    return one && (!other || rs_row_precedes((const int64_t *)one, (const int64_t *)other, RS_CHANNEL_FIELDS));
}

/* The sends or the receives, in order. */
typedef struct side {
    rs_merge merge;
    const rs_message_end *end;
    int64_t passed; /* of the skipped ends that it stands for */
} side;

static bool is_skipped(const side *own)
{
    return own->end->blocked.region == RS_SKIPPED_ENDS;
}

static int64_t ends_left(const side *own)
{
    return is_skipped(own) ? own->end->bytes - own->passed : 1;
}

static void pass(side *own, int64_t ends)
{
    if (ends < ends_left(own)) {
        own->passed += ends;
        return;
    }
    own->passed = 0;
    own->end = rs_merge_next(&own->merge);
}

static side open_side(const rs_builder *builder, rs_stream stream, int64_t first, int64_t end)
{
    side opened = {0};
    opened.end = rs_merge_open(&opened.merge, builder->streams[stream], first, end);
    return opened;
}

static void pass_both(side *sends, side *receives)
{
    int64_t ends = RS_MIN(ends_left(sends), ends_left(receives));
    pass(sends, ends);
    pass(receives, ends);
}

static void await_unseen_sender(rs_worker *worker, const side *receives)
{
    const rs_message_end *receive = receives->end;
    if (!is_skipped(receives))
        rs_edge_emit_delay(worker, RS_WAIT_LATE_SENDER, receive->location, receive->blocked, receive->sender);
}

/* After `until`, a partner may have gone by on a rank that was killed before it could say how many it had skipped. */
static bool lacks_partner(const side *own, rs_time until)
{
    return !is_skipped(own) && own->end->time <= until;
}

void rs_stage_match_messages(rs_worker *worker, int64_t first, int64_t end)
{
    side sends = open_side(worker->builder, RS_STREAM_SENDS, first, end);
    side receives = open_side(worker->builder, RS_STREAM_RECEIVES, first, end);
    rs_time until = rs_edges_first(worker->builder);
    rs_leftovers leftovers;
    rs_leftovers_open(&leftovers, worker, first, end);
    while (sends.end || receives.end) {
        if (channel_precedes(sends.end, receives.end)) {
            worker->tally.problems[RS_PROBLEM_UNMATCHED_SENDS] += lacks_partner(&sends, until);
            if (!is_skipped(&sends))
                rs_leftovers_take(&leftovers, sends.end);
            pass(&sends, INT64_MAX);
        } else if (!sends.end || channel_precedes(receives.end, sends.end)) {
            worker->tally.problems[RS_PROBLEM_UNMATCHED_RECEIVES] += lacks_partner(&receives, until);
            await_unseen_sender(worker, &receives);
            pass(&receives, INT64_MAX);
        } else {
            if (is_skipped(&sends))
                await_unseen_sender(worker, &receives);
            else if (is_skipped(&receives))
                rs_edge_emit_delay(worker, RS_WAIT_LATE_RECEIVER, sends.end->location, sends.end->blocked,
                                   sends.end->receiver);
            else
                pair(worker, sends.end, receives.end);
            pass_both(&sends, &receives);
        }
    }
    rs_leftovers_finish(&leftovers);
    rs_merge_release(&sends.merge);
    rs_merge_release(&receives.merge);
}

/* Goes past the channel, and returns how many ends it has. */
static rs_time_sum count_channel(side *scout, const rs_message_end *channel)
{
    while (channel_precedes(scout->end, channel))
        pass(scout, INT64_MAX);
    rs_time_sum ends = 0;
    for (; scout->end && !channel_precedes(channel, scout->end); pass(scout, INT64_MAX))
        ends += ends_left(scout);
    return ends;
}

void rs_messages_visit(rs_builder *builder, rs_message_visitor *visit, void *context)
{
    uint64_t unmatched = 0;
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        unmatched += builder->workers[worker].tally.problems[RS_PROBLEM_UNMATCHED_RECEIVES];
    int64_t end = builder->definitions.rank_count;
    side sends = open_side(builder, RS_STREAM_SENDS, 0, end);
    side receives = open_side(builder, RS_STREAM_RECEIVES, 0, end);
    side sends_ahead = open_side(builder, RS_STREAM_SENDS, 0, unmatched ? end : 0);
    side receives_ahead = open_side(builder, RS_STREAM_RECEIVES, 0, unmatched ? end : 0);
    rs_message_end channel = {.receiver = -1};
    bool doubtful = false;
    while (sends.end && receives.end && !rs_progress_cancelled(builder->progress)) {
        if (channel_precedes(sends.end, receives.end)) {
            pass(&sends, INT64_MAX);
        } else if (channel_precedes(receives.end, sends.end)) {
            pass(&receives, INT64_MAX);
        } else {
            if (channel_precedes(&channel, sends.end)) {
                channel = *sends.end;
                doubtful = count_channel(&receives_ahead, &channel) > count_channel(&sends_ahead, &channel);
            }
            if (!is_skipped(&sends) && !is_skipped(&receives))
                visit(context, sends.end, receives.end, doubtful);
            pass_both(&sends, &receives);
        }
    }
    rs_merge_release(&sends.merge);
    rs_merge_release(&receives.merge);
    rs_merge_release(&sends_ahead.merge);
    rs_merge_release(&receives_ahead.merge);
}
