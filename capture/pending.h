/* The operations behind the program's request and message handles, from their start to their completion. */
#pragma once

#include "capture/communicators.h"

typedef struct rs_operation {
    rs_log_record_kind kind;       /* SEND, POST or COLLECTIVE; 0 for none, as with MPI_PROC_NULL */
    rs_log_transfer transfer;      /* of a collective, only the request */
    rs_communicator *communicator; /* a receive holds it, to translate the source that its status names */
    bool persistent;
    bool active;
    bool cancelling;
} rs_operation;

/* Requests and matched messages are numbered apart. */
typedef enum rs_pending_kind { RS_REQUESTS, RS_MESSAGES, RS_PENDING_KINDS } rs_pending_kind;

/* Takes over the operation's hold on its communicator. */
void rs_pending_add(rs_thread *thread, rs_pending_kind kind, uint64_t key, const rs_operation *operation);

/* These give the caller a copy of the operation with a hold of its own, or no operation for an unknown handle. The
 * first forgets the handle. The second keeps a persistent one, and makes it inactive. */
rs_operation rs_pending_remove(rs_thread *thread, rs_pending_kind kind, uint64_t key);
rs_operation rs_pending_complete(rs_thread *thread, MPI_Request request);

/* Makes a persistent request active under a new number. The copy has no hold. */
rs_operation rs_pending_restart(rs_thread *thread, MPI_Request request);

void rs_pending_cancel(rs_thread *thread, MPI_Request request);
