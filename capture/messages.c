#include "capture/messages.h"

/* Asking about a null type would call an error handler, and perhaps a fatal one that the program's call would not. */
static uint64_t bytes_of(MPI_Count count, MPI_Datatype datatype)
{
    MPI_Count size = 0;
    if (count > 0 && datatype != MPI_DATATYPE_NULL && datatype != 0)
        rs_library.Type_size_x(datatype, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

static uint64_t bytes_received(const MPI_Status *status)
{
    int count = 0;
    rs_library.Get_count(status, MPI_BYTE, &count);
    MPI_Count bytes = count;
    if (count == MPI_UNDEFINED)
        rs_library.Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
}

static rs_operation describe(rs_thread *thread, rs_log_record_kind kind, int peer, int tag, MPI_Comm comm)
{
    rs_communicator *communicator = peer == MPI_PROC_NULL ? NULL : rs_communicator_hold(thread, comm);
    if (!communicator)
        return (rs_operation){0};
    rs_log_transfer transfer = {.communicator = communicator->identity,
                                .request = RS_BLOCKING,
                                .peer = rs_communicator_peer(communicator, peer),
                                .tag = tag};
    return (rs_operation){.kind = kind, .transfer = transfer, .communicator = communicator};
}

rs_operation rs_message_to(rs_thread *thread, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    rs_operation send = describe(thread, RS_LOG_SEND, dest, tag, comm);
    rs_communicator_drop(send.communicator);
    send.communicator = NULL;
    if (!send.kind || send.transfer.peer == RS_NONE)
        return (rs_operation){0};
    send.transfer.bytes = bytes_of(count, datatype);
    return send;
}

rs_operation rs_message_from(rs_thread *thread, int source, int tag, MPI_Comm comm)
{
    return describe(thread, RS_LOG_POST, source, tag, comm);
}

void rs_message_announce(rs_thread *thread, const rs_operation *operation)
{
    if (operation->kind)
        rs_stream_transfer(&thread->stream, operation->kind == RS_LOG_SEND ? RS_LOG_SEND : RS_LOG_EXPECT,
                           &operation->transfer);
}

/* Records the message that the status describes. */
static rs_log_transfer record_arrival(rs_thread *thread, rs_log_record_kind kind, const rs_operation *receive,
                                      const MPI_Status *status)
{
    rs_log_transfer transfer = receive->transfer;
    transfer.peer = rs_communicator_peer(receive->communicator, status->MPI_SOURCE);
    transfer.tag = status->MPI_TAG;
    transfer.bytes = bytes_received(status);
    rs_stream_transfer(&thread->stream, kind, &transfer);
    return transfer;
}

void rs_message_received(rs_thread *thread, const rs_operation *receive, int result, const MPI_Status *status)
{
    if (receive->kind && rs_message_moved(result))
        record_arrival(thread, RS_LOG_RECEIVE, receive, status);
    else if (receive->kind && receive->transfer.request != RS_BLOCKING)
        rs_stream_ending(&thread->stream, RS_LOG_CANCEL, receive->transfer.request);
    rs_communicator_drop(receive->communicator);
}

void rs_message_probed(rs_thread *thread, const rs_operation *receive, bool found, const MPI_Status *status)
{
    if (receive->kind && found)
        record_arrival(thread, RS_LOG_PROBE, receive, status);
    rs_communicator_drop(receive->communicator);
}

static void start(rs_thread *thread, rs_operation operation, rs_pending_kind kind, uint64_t key)
{
    operation.active = true;
    operation.transfer.request = ++thread->last_request;
    rs_stream_transfer(&thread->stream, operation.kind, &operation.transfer);
    rs_pending_add(thread, kind, key, &operation);
}

void rs_message_matched(rs_thread *thread, rs_operation receive, const MPI_Message *message, const MPI_Status *status)
{
    if (!receive.kind || !message) {
        rs_communicator_drop(receive.communicator);
        return;
    }
    receive.transfer = record_arrival(thread, RS_LOG_PROBE, &receive, status);
    start(thread, receive, RS_MESSAGES, RS_HANDLE_KEY(*message));
}

rs_operation rs_message_claim(rs_thread *thread, const MPI_Message *message)
{
    return message ? rs_pending_remove(thread, RS_MESSAGES, RS_HANDLE_KEY(*message)) : (rs_operation){0};
}

void rs_message_started(rs_thread *thread, rs_operation operation, MPI_Request request)
{
    if (operation.kind)
        start(thread, operation, RS_REQUESTS, RS_HANDLE_KEY(request));
}

void rs_message_prepared(rs_thread *thread, rs_operation operation, MPI_Request request)
{
    operation.persistent = true;
    if (operation.kind)
        rs_pending_add(thread, RS_REQUESTS, RS_HANDLE_KEY(request), &operation);
}

void rs_message_continued(rs_thread *thread, const rs_operation *receive, int result, const MPI_Request *request)
{
    if (!receive->kind)
        return;
    if (result == MPI_SUCCESS) {
        rs_pending_add(thread, RS_REQUESTS, RS_HANDLE_KEY(*request), receive);
        return;
    }
    rs_stream_ending(&thread->stream, RS_LOG_CANCEL, receive->transfer.request);
    rs_communicator_drop(receive->communicator);
}

void rs_message_restarted(rs_thread *thread, int count, const MPI_Request *requests)
{
    for (int index = 0; index < count; index++) {
        rs_operation operation = rs_pending_restart(thread, requests[index]);
        if (operation.kind)
            rs_stream_transfer(&thread->stream, operation.kind, &operation.transfer);
    }
}
