#include "capture/mpi/collectives.h"

#include "capture/mpi/pending.h"
#include "capture/mpi/topology.h"

/* The two groups of an intercommunicator count as one, with that of the lower leader first. */
static uint32_t position_in(const rs_communicator *communicator)
{
    bool second = rs_members_rank(&communicator->remote, 0) < rs_members_rank(&communicator->local, 0);
    return communicator->rank + (second ? (uint32_t)communicator->remote.count : 0);
}

/* On an intercommunicator the others of the root's group are not told who it is, and need nobody. */
static rs_meeting describe(const rs_communicator *communicator, rs_collective_kind kind, int root)
{
    bool inter = communicator->remote.count > 0;
    bool is_root = root == (inter ? MPI_ROOT : (int)communicator->rank);
    bool neighbours = kind == RS_COLLECTIVE_NEIGHBOURS;
    int peer_count = inter ? communicator->remote.count : communicator->local.count;
    return (rs_meeting){
        .record = {.communicator = communicator->identity,
                   .request = RS_BLOCKING,
                   .kind = kind,
                   .root = is_root ? rs_members_rank(&communicator->local, (int)communicator->rank)
                                   : rs_communicator_peer(communicator, root),
                   .position = position_in(communicator),
                   .members = (uint32_t)(communicator->local.count + communicator->remote.count)},
        .rank = (int)communicator->rank,
        .local_count = communicator->local.count,
        .peer_count = neighbours ? communicator->destination_count : peer_count,
        .null_peers = neighbours ? communicator->null_destinations : 0,
        .is_root = is_root,
        .faces_root = root >= 0,
    };
}

rs_meeting rs_meeting_of(rs_caller *caller, rs_collective_kind kind, int root, rs_scope scope)
{
    rs_communicator *communicator = rs_communicator_hold(caller, scope);
    rs_meeting meeting = communicator ? describe(communicator, kind, root) : (rs_meeting){0};
    rs_communicator_drop(communicator);
    return meeting;
}

rs_meeting rs_meeting_on(rs_caller *caller, rs_collective_kind kind, int root, MPI_Comm comm, bool persistent)
{
    rs_communicator *communicator = rs_communicator_hold(caller, RS_SCOPE(COMMUNICATORS, comm));
    if (!communicator)
        return (rs_meeting){0};
    uint64_t identity = persistent ? rs_communicator_branch(caller, communicator) : communicator->identity;
    if (kind == RS_COLLECTIVE_NEIGHBOURS && (persistent || !communicator->knows_neighbours)) {
        rs_topology_declare(caller, comm, communicator, identity);
        communicator->knows_neighbours |= !persistent;
    }
    rs_meeting meeting = describe(communicator, kind, root);
    meeting.record.communicator = identity;
    rs_communicator_drop(communicator);
    return meeting;
}

void rs_meeting_announce(rs_caller *caller, rs_meeting meeting)
{
    if (meeting.record.kind == RS_COLLECTIVE_NONE)
        return;
    rs_pen_reserve(&caller->pen, 2 * (ptrdiff_t)RS_LOG_RECORD_ROOM);
    rs_pen_collective(&caller->pen, &meeting.record);
}

void rs_meeting_started(rs_caller *caller, rs_meeting meeting, MPI_Request request)
{
    if (meeting.record.kind == RS_COLLECTIVE_NONE)
        return;
    meeting.record.request = rs_caller_next_request(caller);
    rs_pen_collective(&caller->pen, &meeting.record);
    rs_operation operation = {.kind = RS_LOG_COLLECTIVE, .collective = meeting.record, .active = true};
    rs_pending_add(caller, RS_REQUESTS, RS_HANDLE_KEY(request), &operation);
}

void rs_meeting_prepared(rs_caller *caller, rs_meeting meeting, MPI_Request request)
{
    rs_operation operation = {.kind = RS_LOG_COLLECTIVE, .collective = meeting.record, .persistent = true};
    if (meeting.record.kind != RS_COLLECTIVE_NONE)
        rs_pending_add(caller, RS_REQUESTS, RS_HANDLE_KEY(request), &operation);
}
