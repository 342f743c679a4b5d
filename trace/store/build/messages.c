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

void rs_stage_match_messages(rs_worker *worker, int64_t first, int64_t end)
{
    rs_merge sends;
    rs_merge receives;
    const rs_message_end *send = rs_merge_open(&sends, worker->builder->streams[RS_STREAM_SENDS], first, end);
    const rs_message_end *receive = rs_merge_open(&receives, worker->builder->streams[RS_STREAM_RECEIVES], first, end);
    rs_leftovers leftovers;
    rs_leftovers_open(&leftovers, worker, first, end);
    while (send || receive) {
        if (channel_precedes(send, receive)) {
            worker->tally.problems[RS_PROBLEM_UNMATCHED_SENDS]++;
            rs_leftovers_take(&leftovers, send);
            send = rs_merge_next(&sends);
        } else if (!send || channel_precedes(receive, send)) {
            worker->tally.problems[RS_PROBLEM_UNMATCHED_RECEIVES]++;
            receive = rs_merge_next(&receives);
        } else {
            pair(worker, send, receive);
            send = rs_merge_next(&sends);
            receive = rs_merge_next(&receives);
        }
    }
    rs_leftovers_finish(&leftovers);
    rs_merge_release(&sends);
    rs_merge_release(&receives);
}
