#include "capture/completion.h"

#include "capture/messages.h"

static bool make_room(rs_thread *thread, int count)
{
    if (count <= thread->handle_capacity)
        return true;
    MPI_Request *handles = rs_thread_allocate(thread, thread->handles, (size_t)count * sizeof *handles);
    if (!handles)
        return false;
    thread->handles = handles;
    MPI_Status *statuses = rs_thread_allocate(thread, thread->statuses, (size_t)count * sizeof *statuses);
    if (!statuses)
        return false;
    thread->statuses = statuses;
    thread->handle_capacity = count;
    return true;
}

MPI_Status *rs_completion_prepare(rs_thread *thread, int count, const MPI_Request *requests, MPI_Status *statuses)
{
    thread->handle_count = 0;
    if (count <= 0 || !requests || !make_room(thread, count))
        return statuses;
    thread->handle_count = count;
    for (int index = 0; index < count; index++)
        thread->handles[index] = requests[index];
    /* In MPICH this is also MPI_STATUS_IGNORE. */
    return statuses == MPI_STATUSES_IGNORE ? thread->statuses : statuses;
}

static bool was_cancelled(const rs_operation *operation, int result, const MPI_Status *status)
{
    int cancelled = 0;
    if (operation->cancelling && result == MPI_SUCCESS)
        rs_library.Test_cancelled(status, &cancelled);
    return cancelled;
}

static void settle(rs_thread *thread, MPI_Request request, int result, const MPI_Status *status)
{
    if (request == MPI_REQUEST_NULL)
        return;
    rs_operation operation = rs_pending_complete(thread, request);
    bool cancelled = was_cancelled(&operation, result, status);
    if (operation.active && operation.kind == RS_LOG_POST && !cancelled) {
        rs_message_received(thread, &operation, result, status);
        return;
    }
    if (operation.active)
        rs_stream_ending(&thread->stream, cancelled || result != MPI_SUCCESS ? RS_LOG_CANCEL : RS_LOG_COMPLETE,
                         operation.transfer.request);
    rs_communicator_drop(operation.communicator);
}

void rs_completion_record(rs_thread *thread, int result, int count, const int *indices, const MPI_Status *statuses)
{
    for (int done = 0; done < count && done < thread->handle_count; done++) {
        int index = indices ? indices[done] : done;
        int own_result = result == MPI_SUCCESS ? result : statuses[done].MPI_ERROR;
        if (index >= 0 && index < thread->handle_count && rs_library_error_class(own_result) != MPI_ERR_PENDING)
            settle(thread, thread->handles[index], own_result, &statuses[done]);
    }
}

void rs_completion_salvage(rs_thread *thread, int result, const MPI_Request *requests, const MPI_Status *status)
{
    for (int index = 0; index < thread->handle_count; index++)
        if (requests[index] != thread->handles[index])
            settle(thread, thread->handles[index], result, status);
}

/* A send goes on by itself, and nobody waits for it. A receive does too, but its message can no longer be seen. */
void rs_completion_abandon(rs_thread *thread, MPI_Request request)
{
    rs_operation operation = rs_pending_remove(thread, RS_REQUESTS, RS_HANDLE_KEY(request));
    if (operation.active)
        rs_stream_ending(&thread->stream, operation.kind == RS_LOG_POST ? RS_LOG_CANCEL : RS_LOG_COMPLETE,
                         operation.transfer.request);
    rs_communicator_drop(operation.communicator);
}
