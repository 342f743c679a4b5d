#include "capture/mpi/pending.h"

typedef struct entry {
    rs_handle handle;
    uint32_t owner;
    rs_operation operation;
} entry;

static rs_handles tables[RS_PENDING_KINDS];
/* Entries are reused, so that a steady program allocates nothing. */
static rs_handle *unused;

static void recycle(entry *old)
{
    old->handle.next = unused;
    unused = &old->handle;
}

void rs_pending_add(rs_caller *caller, rs_pending_kind kind, uint64_t key, const rs_operation *operation)
{
    rs_library_lock();
    entry *fresh = unused ? (entry *)unused : rs_caller_allocate(caller, NULL, sizeof *fresh);
    if (unused)
        unused = unused->next;
    bool added = false;
    if (fresh) {
        fresh->handle.key = key;
        fresh->owner = caller->owner;
        fresh->operation = *operation;
        added = rs_handles_add(&tables[kind], caller, &fresh->handle);
        if (!added)
            recycle(fresh);
    }
    rs_library_unlock();
    if (!added)
        rs_communicator_drop(operation->communicator);
}

/* MPI may have given the handle to another thread or a callback, between completing it and our getting here. */
static entry *find(const rs_caller *caller, rs_pending_kind kind, uint64_t key)
{
    entry *oldest = rs_handles_find(&tables[kind], key, NULL);
    entry *own = oldest;
    while (own && own->owner != caller->owner)
        own = rs_handles_find(&tables[kind], key, &own->handle);
    return own ? own : oldest;
}

static rs_operation take(rs_caller *caller, rs_pending_kind kind, uint64_t key, bool keep_persistent)
{
    rs_library_lock();
    entry *found = find(caller, kind, key);
    rs_operation operation = found ? found->operation : (rs_operation){0};
    if (found && operation.persistent && keep_persistent) {
        found->operation.active = false;
        found->operation.cancelling = false;
        rs_communicator_share(operation.communicator);
    } else if (found) {
        rs_handles_remove(&tables[kind], &found->handle);
        recycle(found);
    }
    rs_library_unlock();
    return operation;
}

rs_operation rs_pending_remove(rs_caller *caller, rs_pending_kind kind, uint64_t key)
{
    return take(caller, kind, key, false);
}

rs_operation rs_pending_complete(rs_caller *caller, MPI_Request request)
{
    return take(caller, RS_REQUESTS, RS_HANDLE_KEY(request), true);
}

static rs_operation activate(rs_caller *caller, entry *persistent)
{
    persistent->operation.active = true;
    *rs_operation_request(&persistent->operation) = rs_caller_next_request(caller);
    return persistent->operation;
}

rs_operation rs_pending_restart(rs_caller *caller, MPI_Request request)
{
    rs_operation operation = {0};
    rs_library_lock();
    entry *found = find(caller, RS_REQUESTS, RS_HANDLE_KEY(request));
    if (found && found->operation.partitions > 0)
        found->operation.unready = found->operation.partitions;
    else if (found && found->operation.persistent)
        operation = activate(caller, found);
    rs_library_unlock();
    return operation;
}

rs_operation rs_pending_ready(rs_caller *caller, MPI_Request request, int partitions)
{
    rs_operation operation = {0};
    rs_library_lock();
    entry *found = find(caller, RS_REQUESTS, RS_HANDLE_KEY(request));
    if (found && found->operation.partitions > 0 && (found->operation.unready -= partitions) == 0 && partitions > 0)
        operation = activate(caller, found);
    rs_library_unlock();
    return operation;
}

static void await(rs_pen *pen, rs_operation *operation)
{
    if (!operation->active || *rs_operation_request(operation) != RS_UNRECORDED)
        return;
    if (operation->kind == RS_LOG_COLLECTIVE)
        rs_pen_await_collective(pen, &operation->collective);
    else
        rs_pen_await_transfer(pen, operation->kind, &operation->transfer);
}

void rs_pending_await(rs_caller *caller, int count, const MPI_Request *requests)
{
    rs_library_lock();
    for (int index = 0; index < count; index++) {
        uint64_t key = RS_HANDLE_KEY(requests[index]);
        entry *found = find(caller, RS_REQUESTS, key);
        entry *twin =
            found && found->operation.has_twin ? rs_handles_find(&tables[RS_REQUESTS], key, &found->handle) : NULL;
        if (found)
            await(&caller->pen, &found->operation);
        if (twin)
            await(&caller->pen, &twin->operation);
    }
    rs_library_unlock();
}

void rs_pending_cancel(rs_caller *caller, MPI_Request request)
{
    rs_library_lock();
    entry *found = find(caller, RS_REQUESTS, RS_HANDLE_KEY(request));
    if (found)
        found->operation.cancelling = true;
    rs_library_unlock();
}
