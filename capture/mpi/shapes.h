/* How each shape of trace/mpi/table.h is recorded: the statements between a wrapper's entry and exit records.
 *
 * They see `caller`, the row's `collective`, the function's parameters by name, and `result`, which CALL sets. Outputs
 * are read only after success, and no pointer is followed before the call unless it is checked. */
#pragma once

#include "capture/mpi/accesses.h"
#include "capture/mpi/completion.h"
#include "capture/mpi/epochs.h"
#include "capture/mpi/messages.h"
#include "capture/mpi/payload.h"

#define SUCCEEDED (result == MPI_SUCCESS)

#define SHAPE_VISIT(CALL, DATA) CALL

/* The preloaded library does all that starting and ending need. */
#define SHAPE_OWN(CALL, DATA) CALL

/* Point to point */

#define THE_SEND rs_message_to(caller, count, datatype, dest, tag, comm)
#define THE_RECEIVE rs_message_from(caller, source, recvtag, comm)

#define SENDING(CALL)                   \
    rs_operation send = THE_SEND;       \
    rs_message_announce(caller, &send); \
    CALL;                               \
    if (!rs_message_moved(result))      \
    rs_pen_failed(&caller->pen)

#define EXPECTING(CALL)                         \
    rs_operation receive = THE_RECEIVE;         \
    rs_message_announce(caller, &receive);      \
    status = rs_message_status(caller, status); \
    CALL

#define POLLING(CALL)                                     \
    status = rs_message_status(caller, status);           \
    CALL;                                                 \
    if (!SUCCEEDED || *flag)                              \
        rs_pen_end_spin(&caller->pen);                    \
    else                                                  \
        rs_message_missed(caller, source, recvtag, comm); \
    if (SUCCEEDED && *flag)

#define SHAPE_SEND(CALL, DATA) SENDING(CALL)

#define SHAPE_RECEIVE(CALL, DATA) \
    EXPECTING(CALL);              \
    rs_message_received(caller, &receive, result, status)

#define SHAPE_EXCHANGE(CALL, DATA) \
    SENDING(EXPECTING(CALL));      \
    rs_message_received(caller, &receive, result, status)

#define SHAPE_PROBE(CALL, DATA) \
    EXPECTING(CALL);            \
    rs_message_probed(caller, &receive, SUCCEEDED, status)

#define SHAPE_POLL(CALL, DATA)                             \
    POLLING(CALL)                                          \
    {                                                      \
        rs_operation receive = THE_RECEIVE;                \
        rs_message_probed(caller, &receive, true, status); \
    }

#define SHAPE_MATCHED_PROBE(CALL, DATA) \
    EXPECTING(CALL);                    \
    rs_message_matched(caller, receive, SUCCEEDED ? message : NULL, status)

#define SHAPE_MATCHED_POLL(CALL, DATA) POLLING(CALL) rs_message_matched(caller, THE_RECEIVE, message, status)

#define SHAPE_MATCHED_RECEIVE(CALL, DATA)                     \
    rs_operation receive = rs_message_claim(caller, message); \
    status = rs_message_status(caller, status);               \
    CALL;                                                     \
    rs_message_received(caller, &receive, result, status)

#define SHAPE_START_MATCHED_RECEIVE(CALL, DATA)               \
    rs_operation receive = rs_message_claim(caller, message); \
    CALL;                                                     \
    rs_message_continued(caller, &receive, result, request)

/* Requests */

/* What a call starts carries the time of its entry: a message can arrive before MPI_Isend has returned. */
#define STARTING(CALL, RECORD)                                \
    uint64_t entered = caller->pen.now;                       \
    CALL;                                                     \
    uint64_t returned = rs_pen_rewind(&caller->pen, entered); \
    if (SUCCEEDED) {                                          \
        RECORD;                                               \
    }                                                         \
    rs_pen_advance(&caller->pen, returned)

#define BEGINNING(CALL, OPERATION) \
    STARTING(CALL, rs_operation begun = OPERATION; rs_message_started(caller, &begun, *request))

#define SHAPE_START_SEND(CALL, DATA) BEGINNING(CALL, THE_SEND)
#define SHAPE_START_RECEIVE(CALL, DATA) BEGINNING(CALL, THE_RECEIVE)
#define SHAPE_PREPARE_SEND(CALL, DATA) STARTING(CALL, rs_message_prepared(caller, THE_SEND, *request))
#define SHAPE_PREPARE_RECEIVE(CALL, DATA) STARTING(CALL, rs_message_prepared(caller, THE_RECEIVE, *request))
#define SHAPE_START(CALL, DATA) STARTING(CALL, rs_message_restarted(caller, 1, request))
#define SHAPE_START_ALL(CALL, DATA) STARTING(CALL, rs_message_restarted(caller, length, requests))

#define SHAPE_START_EXCHANGE(CALL, DATA) \
    STARTING(CALL, rs_message_exchanged(caller, THE_SEND, rs_message_sized(THE_RECEIVE, recvcount, recvtype), *request))
#define SHAPE_START_REPLACE(CALL, DATA) \
    STARTING(CALL, rs_message_exchanged(caller, THE_SEND, rs_message_sized(THE_RECEIVE, count, datatype), *request))

#define ALL_PARTS ((MPI_Count)partitions * partsize)
#define SHAPE_PREPARE_PARTS_TO(CALL, DATA)                                                                     \
    STARTING(CALL, rs_message_partitioned(caller, rs_message_to(caller, ALL_PARTS, datatype, dest, tag, comm), \
                                          partitions, *request))
#define SHAPE_PREPARE_PARTS_FROM(CALL, DATA) \
    STARTING(CALL, rs_message_prepared(caller, rs_message_sized(THE_RECEIVE, ALL_PARTS, datatype), *request))

#define READYING(CALL, parts)                                       \
    rs_operation send = rs_message_ready(caller, inspected, parts); \
    CALL;                                                           \
    if (!SUCCEEDED)                                                 \
    rs_message_unready(caller, &send, inspected, parts)

#define SHAPE_READY(CALL, DATA) READYING(CALL, 1)
#define SHAPE_READY_RANGE(CALL, DATA) READYING(CALL, last - partition + 1)
#define SHAPE_READY_LIST(CALL, DATA) READYING(CALL, length)

/* Before the call, since another thread may be waiting for the request. */
#define SHAPE_CANCEL(CALL, DATA)             \
    if (request)                             \
        rs_pending_cancel(caller, *request); \
    CALL

#define SHAPE_FREE_REQUEST(CALL, DATA)           \
    if (request)                                 \
        rs_completion_abandon(caller, *request); \
    CALL

#define COMPLETING(CALL, given_count, given, outcomes, done_count, done)      \
    (outcomes) = rs_completion_prepare(caller, given_count, given, outcomes); \
    CALL;                                                                     \
    if (rs_completion_reported(result))                                       \
        rs_completion_record(caller, result, done_count, done, outcomes);     \
    else                                                                      \
        rs_completion_salvage(caller, result, given, outcomes)

#define SHAPE_WAIT(CALL, DATA) COMPLETING(CALL, 1, request, status, 1, NULL)
#define SHAPE_WAIT_ALL(CALL, DATA) COMPLETING(CALL, length, requests, statuses, length, NULL)
#define SHAPE_WAIT_ANY(CALL, DATA) COMPLETING(CALL, length, requests, status, 1, which)
#define SHAPE_TEST(CALL, DATA) COMPLETING(CALL, 1, request, status, *flag != 0, NULL)
#define SHAPE_TEST_ALL(CALL, DATA) COMPLETING(CALL, length, requests, statuses, *flag || !SUCCEEDED ? length : 0, NULL)
#define SHAPE_TEST_ANY(CALL, DATA) COMPLETING(CALL, length, requests, status, *flag != 0, which)
#define SHAPE_COMPLETE_SOME(CALL, DATA) COMPLETING(CALL, length, requests, statuses, *outcount, indices)

/* Collectives */

#define THE_MEETING(the_root, persistent, DATA)                                         \
    rs_meeting meeting = rs_meeting_on(caller, collective, the_root, comm, persistent); \
    meeting.record.bytes = meeting.record.kind && !caller->pen.final ? BYTES_##DATA : 0

#define ATTENDING(CALL, the_meeting)          \
    rs_meeting_announce(caller, the_meeting); \
    CALL;                                     \
    if (!SUCCEEDED)                           \
    rs_pen_failed(&caller->pen)

#define MEETING(CALL, the_root, DATA)   \
    THE_MEETING(the_root, false, DATA); \
    ATTENDING(CALL, meeting)

#define START_MEETING(the_root, DATA)   \
    THE_MEETING(the_root, false, DATA); \
    rs_meeting_started(caller, meeting, *request)

#define PREPARE_MEETING(the_root, DATA) \
    THE_MEETING(the_root, true, DATA);  \
    rs_meeting_prepared(caller, meeting, *request)

#define SHAPE_COLLECTIVE(CALL, DATA) MEETING(CALL, RS_NO_ROOT, DATA)
#define SHAPE_ROOTED(CALL, DATA) MEETING(CALL, root, DATA)
#define SHAPE_START_COLLECTIVE(CALL, DATA) STARTING(CALL, START_MEETING(RS_NO_ROOT, DATA))
#define SHAPE_START_ROOTED(CALL, DATA) STARTING(CALL, START_MEETING(root, DATA))
#define SHAPE_PREPARE_COLLECTIVE(CALL, DATA) STARTING(CALL, PREPARE_MEETING(RS_NO_ROOT, DATA))
#define SHAPE_PREPARE_ROOTED(CALL, DATA) STARTING(CALL, PREPARE_MEETING(root, DATA))

/* Communicators */

#define MEETING_IN(kind, handle) rs_meeting_of(caller, collective, RS_NO_ROOT, RS_SCOPE(kind, handle))

#define DERIVING(CALL, kind, handle, model) \
    MEETING(CALL, RS_NO_ROOT, NONE);        \
    if (SUCCEEDED)                          \
    rs_communicator_derive(caller, comm, RS_SCOPE(kind, handle), model)

#define SHAPE_DERIVE(CALL, DATA) DERIVING(CALL, COMMUNICATORS, *newcomm, *newcomm)

#define SHAPE_DERIVE_GRID(CALL, DATA) \
    SHAPE_DERIVE(CALL, DATA);         \
    if (SUCCEEDED)                    \
    rs_communicator_declare_grid(caller, *newcomm, length, dims, periods)

/* The new one is not ready to be asked about yet. */
#define SHAPE_START_DUPLICATE(CALL, DATA)           \
    STARTING(CALL, START_MEETING(RS_NO_ROOT, NONE); \
             rs_communicator_derive(caller, comm, RS_SCOPE(COMMUNICATORS, *newcomm), comm))

/* Who takes part is known only from the new communicator, so the call is its first collective. */
#define FOUNDING(CALL, common_tag)                                      \
    STARTING(CALL, rs_communicator_found(caller, *newcomm, common_tag); \
             rs_meeting_announce(caller, MEETING_IN(COMMUNICATORS, *newcomm)))

#define SHAPE_GATHER_GROUP(CALL, DATA) FOUNDING(CALL, (uint64_t)tag)
#define SHAPE_NAME_GROUP(CALL, DATA) FOUNDING(CALL, rs_log_hash(1, text, strlen(text)))
#define SHAPE_JOIN_GROUPS(CALL, DATA) FOUNDING(CALL, 0) /* only the two leaders know the tag */

#define SHAPE_NAME_COMMUNICATOR(CALL, DATA) \
    CALL;                                   \
    if (SUCCEEDED)                          \
    rs_communicator_name(caller, comm, text)

#define SHAPE_FREE_COMMUNICATOR(CALL, DATA)                           \
    rs_communicator *doomed = rs_communicator_begin_freeing(oldcomm); \
    CALL;                                                             \
    rs_communicator_end_freeing(doomed, SUCCEEDED)

/* Before the call, since another thread may be given the handle as soon as it is free. */
#define DISSOLVING(CALL, kind, handle)                                             \
    rs_meeting meeting = (handle) ? MEETING_IN(kind, *(handle)) : (rs_meeting){0}; \
    if (handle)                                                                    \
        rs_communicator_forget(RS_SCOPE(kind, *(handle)));                         \
    ATTENDING(CALL, meeting)

/* Windows */

#define SHAPE_MAKE_WINDOW(CALL, DATA) DERIVING(CALL, WINDOWS, *newwin, comm)
#define SHAPE_FREE_WINDOW(CALL, DATA) DISSOLVING(CALL, WINDOWS, oldwin)
#define SHAPE_FENCE(CALL, DATA) ATTENDING(CALL, MEETING_IN(WINDOWS, win))

#define SHAPE_EXPOSE(CALL, DATA) \
    CALL;                        \
    if (SUCCEEDED)               \
    rs_epoch_note_group(caller, win, RS_EPOCH_ORIGINS, group)

#define AWAITING(CALL, side)                  \
    rs_epoch_expect_group(caller, win, side); \
    CALL

#define SHAPE_END_EXPOSURE(CALL, DATA) AWAITING(CALL, RS_EPOCH_ORIGINS)
#define SHAPE_END_ACCESS(CALL, DATA) AWAITING(CALL, RS_EPOCH_TARGETS)

#define SHAPE_POLL_EXPOSURE(CALL, DATA) \
    CALL;                               \
    if (!SUCCEEDED || *flag)            \
        rs_pen_end_spin(&caller->pen);  \
    else                                \
        rs_epoch_missed(caller, win)

#define SHAPE_BEGIN_ACCESS(CALL, DATA)                         \
    rs_epoch_note_group(caller, win, RS_EPOCH_TARGETS, group); \
    AWAITING(CALL, RS_EPOCH_TARGETS)

#define FLUSHING(CALL, target, mode)                                \
    rs_epoch_note_target(caller, RS_LOG_EXPECT, win, target, mode); \
    CALL

#define LOCKING(CALL, target, mode) \
    FLUSHING(CALL, target, mode);   \
    if (SUCCEEDED)                  \
    rs_epoch_note_target(caller, RS_LOG_LOCK, win, target, mode)

#define SHAPE_LOCK(CALL, DATA) LOCKING(CALL, dest, key == MPI_LOCK_EXCLUSIVE ? RS_LOCK_EXCLUSIVE : RS_LOCK_SHARED)
#define SHAPE_LOCK_ALL(CALL, DATA) LOCKING(CALL, MPI_ANY_SOURCE, RS_LOCK_SHARED)
#define SHAPE_UNLOCK(CALL, DATA) LOCKING(CALL, dest, RS_LOCK_RELEASED)
#define SHAPE_UNLOCK_ALL(CALL, DATA) LOCKING(CALL, MPI_ANY_SOURCE, RS_LOCK_RELEASED)
#define SHAPE_FLUSH(CALL, DATA) FLUSHING(CALL, dest, RS_LOCK_RELEASED)
#define SHAPE_FLUSH_ALL(CALL, DATA) FLUSHING(CALL, MPI_ANY_SOURCE, RS_LOCK_RELEASED)

/* By the target's side, since with MPI_NO_OP that of the origin is ignored. */
#define SHAPE_ACCESS(CALL, DATA) \
    STARTING(CALL, rs_access_window(caller, RS_ACCESS_##DATA, win, dest, targetcount, targettype))
#define SHAPE_ACCESS_ONE(CALL, DATA) \
    STARTING(CALL, rs_access_window(caller, RS_ACCESS_##DATA, win, dest, 1, targettype))

#define FETCHING(DATA) (op == MPI_NO_OP ? RS_ACCESS_GET : RS_ACCESS_##DATA)
#define SHAPE_FETCH(CALL, DATA) \
    STARTING(CALL, rs_access_window(caller, FETCHING(DATA), win, dest, targetcount, targettype))
#define SHAPE_FETCH_ONE(CALL, DATA) STARTING(CALL, rs_access_window(caller, FETCHING(DATA), win, dest, 1, targettype))

/* Files */

#define SHAPE_OPEN_FILE(CALL, DATA) DERIVING(CALL, FILES, *newfile, comm)
#define SHAPE_CLOSE_FILE(CALL, DATA) DISSOLVING(CALL, FILES, oldfile)
#define SHAPE_SET_FILE(CALL, DATA) ATTENDING(CALL, MEETING_IN(FILES, file))

/* A call that only begins a transfer has no status, and so counts the bytes that it asks for. */
#define ASKED(DATA) rs_pen_access(&caller->pen, RS_ACCESS_##DATA, RS_NONE, BYTES_WHOLE)
#define MOVED(DATA) rs_access_file(caller, RS_ACCESS_##DATA, BYTES_WHOLE, status)

#define SHAPE_TRANSFER(CALL, DATA)              \
    status = rs_message_status(caller, status); \
    STARTING(CALL, MOVED(DATA))

#define SHAPE_START_TRANSFER(CALL, DATA) STARTING(CALL, ASKED(DATA))

#define TOGETHER(TRANSFER)                                \
    rs_meeting_announce(caller, MEETING_IN(FILES, file)); \
    TRANSFER;                                             \
    if (!SUCCEEDED)                                       \
    rs_pen_failed(&caller->pen)

#define SHAPE_TRANSFER_ALL(CALL, DATA) TOGETHER(SHAPE_TRANSFER(CALL, DATA))
#define SHAPE_BEGIN_TRANSFER_ALL(CALL, DATA) TOGETHER(SHAPE_START_TRANSFER(CALL, DATA))

#define SHAPE_START_TRANSFER_ALL(CALL, DATA) \
    STARTING(CALL, rs_meeting_started(caller, MEETING_IN(FILES, file), *request); ASKED(DATA))
