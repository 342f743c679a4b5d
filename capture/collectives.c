#include "capture/collectives.h"

#include "capture/pending.h"

/* The two groups of an intercommunicator count as one, with that of the lower leader first. */
static uint32_t position_in(const rs_communicator *communicator)
{
    bool second = rs_members_rank(&communicator->remote, 0) < rs_members_rank(&communicator->local, 0);
    return communicator->rank + (second ? (uint32_t)communicator->remote.count : 0);
}

/* On an intercommunicator the root's own group is not told who the root is, so those calls stay plain visits. */
static bool record(rs_thread *thread, rs_collective_kind kind, int root, MPI_Comm comm, uint64_t request)
{
    rs_communicator *communicator = rs_communicator_hold(thread, comm);
    if (!communicator)
        return false;
    rs_log_collective collective = {
        .communicator = communicator->identity,
        .request = request,
        .kind = kind,
        .root = rs_members_rank(&communicator->local, root),
        .position = position_in(communicator),
        .members = (uint32_t)(communicator->local.count + communicator->remote.count),
    };
    bool described = root == RS_NO_ROOT || (communicator->remote.count == 0 && collective.root != RS_NONE);
    if (described)
        rs_stream_collective(&thread->stream, &collective);
    rs_communicator_drop(communicator);
    return described;
}

void rs_collective_announce(rs_thread *thread, rs_collective_kind kind, int root, MPI_Comm comm)
{
    record(thread, kind, root, comm, RS_BLOCKING);
}

void rs_collective_started(rs_thread *thread, rs_collective_kind kind, int root, MPI_Comm comm, MPI_Request request)
{
    rs_operation operation = {.kind = RS_LOG_COLLECTIVE, .transfer.request = ++thread->last_request, .active = true};
    if (record(thread, kind, root, comm, operation.transfer.request))
        rs_pending_add(thread, RS_REQUESTS, RS_HANDLE_KEY(request), &operation);
}
