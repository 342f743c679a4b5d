#include "capture/mpi/messages.h"

static rs_communicator *hold(rs_caller *caller, int peer, MPI_Comm comm)
{
    return peer == MPI_PROC_NULL ? NULL : rs_communicator_hold(caller, RS_SCOPE(COMMUNICATORS, comm));
}

/* An operation is made where it is returned to, in one go: to copy one that has just been written stalls the core. */
rs_operation rs_message_to(rs_caller *caller, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    rs_communicator *communicator = hold(caller, dest, comm);
    if (!communicator)
        return (rs_operation){0};
    uint64_t identity = communicator->identity;
    uint32_t peer = rs_communicator_peer(communicator, dest);
    rs_communicator_drop(communicator);
    if (peer == RS_NONE)
        return (rs_operation){0};
    uint64_t bytes = rs_library_bytes(count, datatype);
    return (rs_operation){
        .kind = RS_LOG_SEND,
        .transfer = {.communicator = identity, .request = RS_BLOCKING, .peer = peer, .tag = tag, .bytes = bytes}};
}

rs_operation rs_message_from(rs_caller *caller, int source, int tag, MPI_Comm comm)
{
    rs_communicator *communicator = hold(caller, source, comm);
    if (!communicator)
        return (rs_operation){0};
    uint32_t peer = rs_communicator_peer(communicator, source);
    /* A source that is no member must not pass for a wildcard. */
    if (peer == RS_NONE && source != MPI_ANY_SOURCE) {
        rs_communicator_drop(communicator);
        return (rs_operation){0};
    }
    return (rs_operation){
        .kind = RS_LOG_POST,
        .transfer = {.communicator = communicator->identity, .request = RS_BLOCKING, .peer = peer, .tag = tag},
        .communicator = communicator};
}

void rs_message_announce(rs_caller *caller, const rs_operation *operation)
{
    if (operation->kind)
        rs_pen_transfer(&caller->pen, operation->kind == RS_LOG_SEND ? RS_LOG_SEND : RS_LOG_EXPECT,
                        &operation->transfer);
}

void rs_message_note_missed(rs_caller *caller, uint64_t key, int source, int tag, MPI_Comm comm)
{
    rs_operation receive = rs_message_from(caller, source, tag, comm);
    rs_spin_add(&caller->pen, key, receive.communicator, receive.transfer.peer, tag);
    rs_communicator_drop(receive.communicator);
}

/* Records the message that the status describes. */
static rs_log_transfer record_arrival(rs_caller *caller, rs_log_record_kind kind, const rs_operation *receive,
                                      const MPI_Status *status)
{
    rs_log_transfer transfer = receive->transfer;
    if (!receive->trusts_posting) {
        transfer.peer = rs_communicator_peer(receive->communicator, status->MPI_SOURCE);
        transfer.tag = status->MPI_TAG;
        transfer.bytes = rs_library_status_bytes(status);
    }
    rs_pen_transfer(&caller->pen, kind, &transfer);
    return transfer;
}

void rs_message_received(rs_caller *caller, const rs_operation *receive, int result, const MPI_Status *status)
{
    if (receive->kind && rs_message_moved(result))
        record_arrival(caller, RS_LOG_RECEIVE, receive, status);
    else if (receive->kind && receive->transfer.request != RS_BLOCKING)
        rs_pen_ending(&caller->pen, RS_LOG_CANCEL, receive->transfer.request);
    rs_communicator_drop(receive->communicator);
}

void rs_message_probed(rs_caller *caller, const rs_operation *receive, bool found, const MPI_Status *status)
{
    if (receive->kind && found)
        record_arrival(caller, RS_LOG_PROBE, receive, status);
    rs_communicator_drop(receive->communicator);
}

static void start(rs_caller *caller, rs_operation *operation, rs_pending_kind kind, uint64_t key)
{
    operation->active = true;
    operation->transfer.request = rs_caller_next_request(caller);
    rs_pen_transfer(&caller->pen, operation->kind, &operation->transfer);
    rs_pending_add(caller, kind, key, operation);
}

void rs_message_matched(rs_caller *caller, rs_operation receive, const MPI_Message *message, const MPI_Status *status)
{
    if (!receive.kind || !message) {
        rs_communicator_drop(receive.communicator);
        return;
    }
    receive.transfer = record_arrival(caller, RS_LOG_PROBE, &receive, status);
    start(caller, &receive, RS_MESSAGES, RS_HANDLE_KEY(*message));
}

rs_operation rs_message_claim(rs_caller *caller, const MPI_Message *message)
{
    return message ? rs_pending_remove(caller, RS_MESSAGES, RS_HANDLE_KEY(*message)) : (rs_operation){0};
}

void rs_message_started(rs_caller *caller, rs_operation *operation, MPI_Request request)
{
    if (operation->kind)
        start(caller, operation, RS_REQUESTS, RS_HANDLE_KEY(request));
}

void rs_message_prepared(rs_caller *caller, rs_operation operation, MPI_Request request)
{
    operation.persistent = true;
    if (operation.kind)
        rs_pending_add(caller, RS_REQUESTS, RS_HANDLE_KEY(request), &operation);
}

void rs_message_continued(rs_caller *caller, const rs_operation *receive, int result, const MPI_Request *request)
{
    if (!receive->kind)
        return;
    if (result == MPI_SUCCESS) {
        rs_pending_add(caller, RS_REQUESTS, RS_HANDLE_KEY(*request), receive);
        return;
    }
    rs_pen_ending(&caller->pen, RS_LOG_CANCEL, receive->transfer.request);
    rs_communicator_drop(receive->communicator);
}

void rs_message_restarted(rs_caller *caller, int count, const MPI_Request *requests)
{
    for (int index = 0; index < count; index++) {
        rs_operation operation = rs_pending_restart(caller, requests[index]);
        if (operation.kind == RS_LOG_COLLECTIVE)
            rs_pen_collective(&caller->pen, &operation.collective);
        else if (operation.kind)
            rs_pen_transfer(&caller->pen, operation.kind, &operation.transfer);
    }
}

rs_operation rs_message_sized(rs_operation receive, MPI_Count count, MPI_Datatype datatype)
{
    receive.trusts_posting = receive.kind && receive.transfer.peer != RS_NONE && receive.transfer.tag >= 0;
    if (receive.trusts_posting)
        receive.transfer.bytes = rs_library_bytes(count, datatype);
    return receive;
}

void rs_message_exchanged(rs_caller *caller, rs_operation send, rs_operation receive, MPI_Request request)
{
    send.has_twin = receive.kind != 0;
    rs_message_started(caller, &send, request);
    rs_message_started(caller, &receive, request);
}

void rs_message_partitioned(rs_caller *caller, rs_operation send, int partitions, MPI_Request request)
{
    send.partitions = partitions;
    rs_message_prepared(caller, send, request);
}

rs_operation rs_message_ready(rs_caller *caller, MPI_Request request, int partitions)
{
    rs_operation send = rs_pending_ready(caller, request, partitions);
    if (send.kind)
        rs_pen_transfer(&caller->pen, RS_LOG_SEND, &send.transfer);
    return send;
}

void rs_message_unready(rs_caller *caller, const rs_operation *send, MPI_Request request, int partitions)
{
    if (send->kind) {
        rs_pen_ending(&caller->pen, RS_LOG_CANCEL, send->transfer.request);
        rs_pending_complete(caller, request);
    }
    rs_pending_ready(caller, request, -partitions);
}
