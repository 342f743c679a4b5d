/* The operations behind the program's request and message handles, from their start to their completion. */
#pragma once

#include "capture/mpi/communicators.h"

typedef struct rs_operation {
    rs_log_record_kind kind; /* SEND, POST or COLLECTIVE; 0 for none, as with MPI_PROC_NULL */
    union {
        rs_log_transfer transfer;
        rs_log_collective collective;
    };
    rs_communicator *communicator; /* a receive holds it, to translate the source that its status names */
    bool persistent;
    bool active;
    bool cancelling;
    bool trusts_posting; /* a receive whose status may say nothing */
    bool has_twin;       /* the same handle stands for the next operation too */
    int partitions;      /* of a send that is recorded once all are ready */
    int unready;
} rs_operation;

static inline uint64_t *rs_operation_request(rs_operation *operation)
{
    return operation->kind == RS_LOG_COLLECTIVE ? &operation->collective.request : &operation->transfer.request;
}

/* Requests and matched messages are numbered apart. */
typedef enum rs_pending_kind { RS_REQUESTS, RS_MESSAGES, RS_PENDING_KINDS } rs_pending_kind;

/* Takes over the operation's hold on its communicator. */
void rs_pending_add(rs_caller *caller, rs_pending_kind kind, uint64_t key, const rs_operation *operation);

/* These give the caller a copy of the operation with a hold of its own, or no operation for an unknown handle. The
 * first forgets the handle. The second keeps a persistent one, and makes it inactive. */
rs_operation rs_pending_remove(rs_caller *caller, rs_pending_kind kind, uint64_t key);
rs_operation rs_pending_complete(rs_caller *caller, MPI_Request request);

/* Makes a persistent request active under a new number. The copy has no hold. */
rs_operation rs_pending_restart(rs_caller *caller, MPI_Request request);

/* Returns the send, now active, if these were the last partitions that it lacked. */
rs_operation rs_pending_ready(rs_caller *caller, MPI_Request request, int partitions);

/* Tells the pen of the active operations behind these handles that began while recording was off. */
void rs_pending_await(rs_caller *caller, int count, const MPI_Request *requests);

void rs_pending_cancel(rs_caller *caller, MPI_Request request);
