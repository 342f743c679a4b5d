/* Records point-to-point operations. `result` is what the call returned. */
#pragma once

#include "capture/mpi/pending.h"
#include "capture/mpi/spin.h"

/* Describe an operation and record nothing. Whatever takes a receive, below, ends its hold on the communicator. */
rs_operation rs_message_to(rs_caller *caller, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
rs_operation rs_message_from(rs_caller *caller, int source, int tag, MPI_Comm comm);

/* Before a blocking call, so that a run that hangs or dies in it shows whom it waited for. */
void rs_message_announce(rs_caller *caller, const rs_operation *operation);

void rs_message_note_missed(rs_caller *caller, uint64_t key, int source, int tag, MPI_Comm comm);

/* After a probe that found nothing. */
static inline void rs_message_missed(rs_caller *caller, int source, int tag, MPI_Comm comm)
{
    uint64_t key = rs_spin_key(RS_HANDLE_KEY(comm), source, tag);
    if (!rs_spin_has(&caller->pen, key))
        rs_message_note_missed(caller, key, source, tag, comm);
}

/* After a call that completed the receive, or found its message. */
void rs_message_received(rs_caller *caller, const rs_operation *receive, int result, const MPI_Status *status);
void rs_message_probed(rs_caller *caller, const rs_operation *receive, bool found, const MPI_Status *status);

/* After a matched probe, which is the posting of its receive. `message` is null if it found none. */
void rs_message_matched(rs_caller *caller, rs_operation receive, const MPI_Message *message, const MPI_Status *status);

/* Before a call that consumes the handle: the receive that a matched probe posted. */
rs_operation rs_message_claim(rs_caller *caller, const MPI_Message *message);

/* After a call that made a request: of a new operation, of a persistent one, or of one that is posted already. */
void rs_message_started(rs_caller *caller, rs_operation *operation, MPI_Request request);
void rs_message_prepared(rs_caller *caller, rs_operation operation, MPI_Request request);
void rs_message_continued(rs_caller *caller, const rs_operation *receive, int result, const MPI_Request *request);

void rs_message_restarted(rs_caller *caller, int count, const MPI_Request *requests);

/* For a receive of a kind whose status not every MPI fills in: unless it has a wildcard, it is taken as it was posted.
 */
rs_operation rs_message_sized(rs_operation receive, MPI_Count count, MPI_Datatype datatype);

/* After a call that made one request for both. */
void rs_message_exchanged(rs_caller *caller, rs_operation send, rs_operation receive, MPI_Request request);

/* A partitioned send is one message, which leaves with its last partition. That is noted before the call, since
 * another thread may be waiting for the request, and taken back if the call fails. */
void rs_message_partitioned(rs_caller *caller, rs_operation send, int partitions, MPI_Request request);
rs_operation rs_message_ready(rs_caller *caller, MPI_Request request, int partitions);
void rs_message_unready(rs_caller *caller, const rs_operation *send, MPI_Request request, int partitions);

/* A truncated message is an error, and has been received all the same. */
static inline bool rs_message_moved(int result)
{
    return result == MPI_SUCCESS || rs_library_error_class(result) == MPI_ERR_TRUNCATE;
}

/* The status to hand to MPI: we need one even if the program does not. */
static inline MPI_Status *rs_message_status(rs_caller *caller, MPI_Status *status)
{
    return status == MPI_STATUS_IGNORE ? (MPI_Status *)caller->scratch.status : status;
}
