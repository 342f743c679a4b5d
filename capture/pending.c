#include "capture/pending.h"

typedef struct entry {
    rs_handle handle;
    uint32_t thread;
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

void rs_pending_add(rs_thread *thread, rs_pending_kind kind, uint64_t key, const rs_operation *operation)
{
    rs_process_lock();
    entry *fresh = unused ? (entry *)unused : rs_thread_allocate(thread, NULL, sizeof *fresh);
    if (unused)
        unused = unused->next;
    bool added = false;
    if (fresh) {
        *fresh = (entry){.handle.key = key, .thread = thread->number, .operation = *operation};
        added = rs_handles_add(&tables[kind], thread, &fresh->handle);
        if (!added)
            recycle(fresh);
    }
    rs_process_unlock();
    if (!added)
        rs_communicator_drop(operation->communicator);
}

/* MPI may have given the handle to another thread already, between completing it and our getting here. */
static entry *find(const rs_thread *thread, rs_pending_kind kind, uint64_t key)
{
    entry *oldest = rs_handles_find(&tables[kind], key, NULL);
    entry *own = oldest;
    while (own && own->thread != thread->number)
        own = rs_handles_find(&tables[kind], key, &own->handle);
    return own ? own : oldest;
}

static rs_operation take(rs_thread *thread, rs_pending_kind kind, uint64_t key, bool keep_persistent)
{
    rs_process_lock();
    entry *found = find(thread, kind, key);
    rs_operation operation = found ? found->operation : (rs_operation){0};
    if (found && operation.persistent && keep_persistent) {
        found->operation.active = false;
        found->operation.cancelling = false;
        rs_communicator_share(operation.communicator);
    } else if (found) {
        rs_handles_remove(&tables[kind], &found->handle);
        recycle(found);
    }
    rs_process_unlock();
    return operation;
}

rs_operation rs_pending_remove(rs_thread *thread, rs_pending_kind kind, uint64_t key)
{
    return take(thread, kind, key, false);
}

rs_operation rs_pending_complete(rs_thread *thread, MPI_Request request)
{
    return take(thread, RS_REQUESTS, RS_HANDLE_KEY(request), true);
}

rs_operation rs_pending_restart(rs_thread *thread, MPI_Request request)
{
    rs_operation operation = {0};
    rs_process_lock();
    entry *found = find(thread, RS_REQUESTS, RS_HANDLE_KEY(request));
    if (found && found->operation.persistent) {
        found->operation.active = true;
        found->operation.transfer.request = ++thread->last_request;
        operation = found->operation;
    }
    rs_process_unlock();
    return operation;
}

void rs_pending_cancel(rs_thread *thread, MPI_Request request)
{
    rs_process_lock();
    entry *found = find(thread, RS_REQUESTS, RS_HANDLE_KEY(request));
    if (found)
        found->operation.cancelling = true;
    rs_process_unlock();
}
