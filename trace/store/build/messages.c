/* Pairs the k-th send on each channel with the k-th receive posted on it, which is how MPI itself pairs them. */
#include "trace/store/build/census.h"
#include "trace/store/build/leftovers.h"

static void pair(rs_worker *worker, const rs_message_end *send, const rs_message_end *receive)
{
    rs_time flight = receive->time - send->time;
    int64_t communicator = rs_census_number(worker->builder, send->communicator);
    worker->tally.messages++;
    worker->tally.message_bytes += (uint64_t)send->bytes;
    worker->tally.problems[RS_PROBLEM_BACKWARD_MESSAGES] += flight < 0;
    rs_worker_emit(worker, RS_STREAM_SENT,
                   &(rs_placed_message){send->location,
                                        {send->time, flight, receive->location, send->tag, send->bytes, communicator}});
    rs_worker_emit(worker, RS_STREAM_RECEIVED,
                   &(rs_placed_message){receive->location,
                                        {receive->time, flight, send->location, send->tag, send->bytes, communicator}});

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

void rs_stage_match_messages(rs_worker *worker, int64_t first, int64_t end)
{
    side sends = {0};
    side receives = {0};
    sends.end = rs_merge_open(&sends.merge, worker->builder->streams[RS_STREAM_SENDS], first, end);
    receives.end = rs_merge_open(&receives.merge, worker->builder->streams[RS_STREAM_RECEIVES], first, end);
    rs_leftovers leftovers;
    rs_leftovers_open(&leftovers, worker, first, end);
    while (sends.end || receives.end) {
        if (channel_precedes(sends.end, receives.end)) {
            worker->tally.problems[RS_PROBLEM_UNMATCHED_SENDS] += !is_skipped(&sends);
            if (!is_skipped(&sends))
                rs_leftovers_take(&leftovers, sends.end);
            pass(&sends, INT64_MAX);
        } else if (!sends.end || channel_precedes(receives.end, sends.end)) {
            worker->tally.problems[RS_PROBLEM_UNMATCHED_RECEIVES] += !is_skipped(&receives);
            pass(&receives, INT64_MAX);
        } else {
            if (!is_skipped(&sends) && !is_skipped(&receives))
                pair(worker, sends.end, receives.end);
            int64_t ends = RS_MIN(ends_left(&sends), ends_left(&receives));
            pass(&sends, ends);
            pass(&receives, ends);
        }
    }
    rs_leftovers_finish(&leftovers);
    rs_merge_release(&sends.merge);
    rs_merge_release(&receives.merge);
}
