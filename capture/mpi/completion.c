#include "capture/mpi/completion.h"

#include "capture/mpi/messages.h"

static MPI_Request *handles_of(const rs_caller *caller)
{
    return caller->scratch.handles;
}

static bool make_room(rs_caller *caller, int count)
{
    if (count <= caller->scratch.handle_capacity)
        return true;
    MPI_Request *handles = rs_caller_allocate(caller, caller->scratch.handles, (size_t)count * sizeof(MPI_Request));
    if (!handles)
        return false;
    caller->scratch.handles = handles;
    MPI_Status *statuses = rs_caller_allocate(caller, caller->scratch.statuses, (size_t)count * sizeof *statuses);
    if (!statuses)
        return false;
    caller->scratch.statuses = statuses;
    caller->scratch.handle_capacity = count;
    return true;
}

MPI_Status *rs_completion_prepare(rs_caller *caller, int count, const MPI_Request *requests, MPI_Status *statuses)
{
    caller->scratch.handle_count = 0;
    if (count <= 0 || !requests || !make_room(caller, count))
        return statuses;
    caller->scratch.handle_count = count;
    for (int index = 0; index < count; index++)
        handles_of(caller)[index] = requests[index];
    if (__builtin_expect(caller->pen.muted, false))
        rs_pending_await(caller, count, requests);
    /* In MPICH and Open MPI this is also MPI_STATUS_IGNORE. */
    return statuses == MPI_STATUSES_IGNORE ? caller->scratch.statuses : statuses;
}

static bool was_cancelled(const rs_operation *operation, int result, const MPI_Status *status)
{
    int cancelled = 0;
    if (operation->cancelling && result == MPI_SUCCESS)
        rs_library.Test_cancelled(status, &cancelled);
    return cancelled;
}

static void end_operation(rs_caller *caller, rs_operation *operation, int result, const MPI_Status *status)
{
    bool cancelled = was_cancelled(operation, result, status);
    if (operation->active && operation->kind == RS_LOG_POST && !cancelled) {
        rs_message_received(caller, operation, result, status);
        return;
    }
    if (operation->active)
        rs_pen_ending(&caller->pen, cancelled || result != MPI_SUCCESS ? RS_LOG_CANCEL : RS_LOG_COMPLETE,
                      *rs_operation_request(operation));
    rs_communicator_drop(operation->communicator);
}

static void settle(rs_caller *caller, MPI_Request request, int result, const MPI_Status *status)
{
    for (bool more = request != MPI_REQUEST_NULL; more;) {
        rs_pen_end_spin(&caller->pen);
        rs_operation operation = rs_pending_complete(caller, request);
        end_operation(caller, &operation, result, status);
        more = operation.has_twin;
    }
}

void rs_completion_record(rs_caller *caller, int result, int count, const int *indices, const MPI_Status *statuses)
{
    for (int done = 0; done < count && done < caller->scratch.handle_count; done++) {
        int index = indices ? indices[done] : done;
        int own_result = result == MPI_SUCCESS ? result : statuses[done].MPI_ERROR;
        if (index >= 0 && index < caller->scratch.handle_count && rs_library_error_class(own_result) != MPI_ERR_PENDING)
            settle(caller, handles_of(caller)[index], own_result, &statuses[done]);
    }
}

void rs_completion_salvage(rs_caller *caller, int result, const MPI_Request *requests, const MPI_Status *status)
{
    for (int index = 0; index < caller->scratch.handle_count; index++)
        if (requests[index] != handles_of(caller)[index])
            settle(caller, handles_of(caller)[index], result, status);
}

/* A send goes on by itself, and nobody waits for it. A receive does too, but its message can no longer be seen. */
void rs_completion_abandon(rs_caller *caller, MPI_Request request)
{
    for (bool more = true; more;) {
        rs_operation operation = rs_pending_remove(caller, RS_REQUESTS, RS_HANDLE_KEY(request));
        if (operation.active)
            rs_pen_ending(&caller->pen, operation.kind == RS_LOG_POST ? RS_LOG_CANCEL : RS_LOG_COMPLETE,
                          *rs_operation_request(&operation));
        rs_communicator_drop(operation.communicator);
        more = operation.has_twin;
    }
}
