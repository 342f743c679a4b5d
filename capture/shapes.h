/* How each shape of trace/mpi/table.h is recorded: the statements between a wrapper's entry and exit records.
 *
 * They see `thread`, the row's `collective`, the function's parameters by name, and `result`, which CALL sets. Outputs
 * are read only after success, and no pointer is followed before the call unless it is checked. */
#pragma once

#include "capture/collectives.h"
#include "capture/completion.h"
#include "capture/messages.h"

#define SUCCEEDED (result == MPI_SUCCESS)

#define SHAPE_VISIT(CALL) CALL
#define SHAPE_START_VISIT(CALL) CALL

/* Opening the stream belongs to MPI_Init's time, rather than to the program's first computation. */
#define SHAPE_INIT(CALL)                 \
    CALL;                                \
    if (SUCCEEDED) {                     \
        rs_process_start(thread);        \
        rs_communicators_start(thread);  \
        rs_stream_tick(&thread->stream); \
    }

#define SHAPE_FINALIZE(CALL)                                                \
    rs_collective_announce(thread, collective, RS_NO_ROOT, MPI_COMM_WORLD); \
    CALL;                                                                   \
    rs_process_stop(thread)

/* Point to point */

#define THE_SEND rs_message_to(thread, count, datatype, dest, tag, comm)
#define THE_RECEIVE rs_message_from(thread, source, recvtag, comm)

#define SENDING(CALL)                   \
    rs_operation send = THE_SEND;       \
    rs_message_announce(thread, &send); \
    CALL;                               \
    if (!rs_message_moved(result))      \
    rs_stream_failed(&thread->stream)

#define EXPECTING(CALL)                         \
    rs_operation receive = THE_RECEIVE;         \
    rs_message_announce(thread, &receive);      \
    status = rs_message_status(thread, status); \
    CALL

#define POLLING(CALL)                           \
    status = rs_message_status(thread, status); \
    CALL;                                       \
    if (SUCCEEDED && *flag)

#define SHAPE_SEND(CALL) SENDING(CALL)

#define SHAPE_RECEIVE(CALL) \
    EXPECTING(CALL);        \
    rs_message_received(thread, &receive, result, status)

#define SHAPE_EXCHANGE(CALL)  \
    SENDING(EXPECTING(CALL)); \
    rs_message_received(thread, &receive, result, status)

#define SHAPE_PROBE(CALL) \
    EXPECTING(CALL);      \
    rs_message_probed(thread, &receive, SUCCEEDED, status)

#define SHAPE_POLL(CALL)                                   \
    POLLING(CALL)                                          \
    {                                                      \
        rs_operation receive = THE_RECEIVE;                \
        rs_message_probed(thread, &receive, true, status); \
    }

#define SHAPE_MATCHED_PROBE(CALL) \
    EXPECTING(CALL);              \
    rs_message_matched(thread, receive, SUCCEEDED ? message : NULL, status)

#define SHAPE_MATCHED_POLL(CALL) POLLING(CALL) rs_message_matched(thread, THE_RECEIVE, message, status)

#define SHAPE_MATCHED_RECEIVE(CALL)                           \
    rs_operation receive = rs_message_claim(thread, message); \
    status = rs_message_status(thread, status);               \
    CALL;                                                     \
    rs_message_received(thread, &receive, result, status)

#define SHAPE_START_MATCHED_RECEIVE(CALL)                     \
    rs_operation receive = rs_message_claim(thread, message); \
    CALL;                                                     \
    rs_message_continued(thread, &receive, result, request)

/* Requests */

/* What a call starts carries the time of its entry: a message can arrive before MPI_Isend has returned. */
#define STARTING(CALL, RECORD)                                      \
    uint64_t entered = thread->stream.now;                          \
    CALL;                                                           \
    uint64_t returned = rs_stream_rewind(&thread->stream, entered); \
    if (SUCCEEDED) {                                                \
        RECORD;                                                     \
    }                                                               \
    rs_stream_advance(&thread->stream, returned)

#define SHAPE_START_SEND(CALL) STARTING(CALL, rs_message_started(thread, THE_SEND, *request))
#define SHAPE_START_RECEIVE(CALL) STARTING(CALL, rs_message_started(thread, THE_RECEIVE, *request))
#define SHAPE_PREPARE_SEND(CALL) STARTING(CALL, rs_message_prepared(thread, THE_SEND, *request))
#define SHAPE_PREPARE_RECEIVE(CALL) STARTING(CALL, rs_message_prepared(thread, THE_RECEIVE, *request))
#define SHAPE_START(CALL) STARTING(CALL, rs_message_restarted(thread, 1, request))
#define SHAPE_START_ALL(CALL) STARTING(CALL, rs_message_restarted(thread, length, requests))

/* Before the call, since another thread may be waiting for the request. */
#define SHAPE_CANCEL(CALL)                   \
    if (request)                             \
        rs_pending_cancel(thread, *request); \
    CALL

#define SHAPE_FREE_REQUEST(CALL)                 \
    if (request)                                 \
        rs_completion_abandon(thread, *request); \
    CALL

#define COMPLETING(CALL, given_count, given, outcomes, done_count, done)      \
    (outcomes) = rs_completion_prepare(thread, given_count, given, outcomes); \
    CALL;                                                                     \
    if (rs_completion_reported(result))                                       \
        rs_completion_record(thread, result, done_count, done, outcomes);     \
    else                                                                      \
        rs_completion_salvage(thread, result, given, outcomes)

#define SHAPE_WAIT(CALL) COMPLETING(CALL, 1, request, status, 1, NULL)
#define SHAPE_WAIT_ALL(CALL) COMPLETING(CALL, length, requests, statuses, length, NULL)
#define SHAPE_WAIT_ANY(CALL) COMPLETING(CALL, length, requests, status, 1, which)
#define SHAPE_TEST(CALL) COMPLETING(CALL, 1, request, status, *flag != 0, NULL)
#define SHAPE_TEST_ALL(CALL) COMPLETING(CALL, length, requests, statuses, *flag || !SUCCEEDED ? length : 0, NULL)
#define SHAPE_TEST_ANY(CALL) COMPLETING(CALL, length, requests, status, *flag != 0, which)
#define SHAPE_COMPLETE_SOME(CALL) COMPLETING(CALL, length, requests, statuses, *outcount, indices)

/* Collectives */

#define MEETING(CALL, the_root)                                 \
    rs_collective_announce(thread, collective, the_root, comm); \
    CALL;                                                       \
    if (!SUCCEEDED)                                             \
    rs_stream_failed(&thread->stream)

#define START_MEETING(the_root) rs_collective_started(thread, collective, the_root, comm, *request)

#define SHAPE_COLLECTIVE(CALL) MEETING(CALL, RS_NO_ROOT)
#define SHAPE_ROOTED(CALL) MEETING(CALL, root)
#define SHAPE_START_COLLECTIVE(CALL) STARTING(CALL, START_MEETING(RS_NO_ROOT))
#define SHAPE_START_ROOTED(CALL) STARTING(CALL, START_MEETING(root))

/* Communicators */

#define SHAPE_DERIVE(CALL)     \
    MEETING(CALL, RS_NO_ROOT); \
    if (SUCCEEDED)             \
    rs_communicator_derive(thread, comm, *newcomm, *newcomm)

#define SHAPE_DERIVE_GRID(CALL) \
    SHAPE_DERIVE(CALL);         \
    if (SUCCEEDED)              \
    rs_communicator_declare_grid(thread, *newcomm, length, dims, periods)

#define SHAPE_START_DUPLICATE(CALL) \
    STARTING(CALL, START_MEETING(RS_NO_ROOT); rs_communicator_derive(thread, comm, *newcomm, comm))

/* Who takes part is known only from the new communicator, so the call is its first collective. */
#define FOUNDING(CALL, common_tag)                                      \
    STARTING(CALL, rs_communicator_found(thread, *newcomm, common_tag); \
             rs_collective_announce(thread, collective, RS_NO_ROOT, *newcomm))

#define SHAPE_GATHER_GROUP(CALL) FOUNDING(CALL, tag)
#define SHAPE_JOIN_GROUPS(CALL) FOUNDING(CALL, 0) /* only the two leaders know the tag */

/* Before the call, since another thread may be given the handle as soon as it is free. */
#define SHAPE_FREE_COMMUNICATOR(CALL)     \
    if (oldcomm)                          \
        rs_communicator_forget(*oldcomm); \
    CALL
