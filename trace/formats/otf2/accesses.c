/* Turns the records of windows and of files into events. */
#include "trace/formats/otf2/records.h"

/* A window that no ranks share is how Score-P shows copies between a process and its devices. */
static OTF2_CallbackCode deliver_remote(rs_otf2_translator *self, OTF2_TimeStamp time, rs_access_kind kind,
                                        OTF2_RmaWinRef id, uint32_t target, uint64_t bytes)
{
    const OTF2_CommRef *communicator = rs_map_find(&self->archive->windows, id);
    rs_event event = {.kind = RS_EVENT_ACCESS, .peer = RS_NONE, .access = kind, .bytes = bytes};
    if (communicator && !rs_otf2_address(self, &event, *communicator, target))
        event.peer = self->rank;
    if (event.peer < self->archive->rank_count)
        return rs_otf2_deliver(self, time, &event);
    rs_otf2_report(self, RS_PROBLEM_UNDEFINED_REFERENCES);
    return rs_otf2_deliver_time(self, time);
}

static OTF2_CallbackCode on_put(RS_OTF2_RECORD, OTF2_RmaWinRef id, uint32_t target, uint64_t bytes, uint64_t matching)
{
    return deliver_remote(user, time, RS_ACCESS_PUT, id, target, bytes);
}

static OTF2_CallbackCode on_get(RS_OTF2_RECORD, OTF2_RmaWinRef id, uint32_t target, uint64_t bytes, uint64_t matching)
{
    return deliver_remote(user, time, RS_ACCESS_GET, id, target, bytes);
}

static OTF2_CallbackCode on_atomic(RS_OTF2_RECORD, OTF2_RmaWinRef id, uint32_t target, OTF2_RmaAtomicType type,
                                   uint64_t sent, uint64_t received, uint64_t matching)
{
    return deliver_remote(user, time, RS_ACCESS_ACCUMULATE, id, target, RS_MAX(sent, received));
}

/* A fence is written as a barrier, but need not hold every rank as one does. */
static OTF2_CallbackCode on_collective(RS_OTF2_RECORD, OTF2_CollectiveOp operation, OTF2_RmaSyncLevel level,
                                       OTF2_RmaWinRef id, uint32_t root, uint64_t sent, uint64_t received)
{
    rs_otf2_translator *self = user;
    const OTF2_CommRef *communicator = rs_map_find(&self->archive->windows, id);
    rs_event event = {
        .kind = RS_EVENT_COLLECTIVE,
        .collective = operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE ? RS_COLLECTIVE_ALL_TO_ALL : RS_COLLECTIVE_SETUP,
        .request = RS_BLOCKING,
        .position = self->rank,
    };
    const rs_otf2_communicator *found = communicator ? rs_otf2_address(self, &event, *communicator, root) : NULL;
    if (found && found->sides[0].mpi) {
        event.peer = RS_NONE;
        event.count = found->sides[0].count;
        self->window_collective = event;
    }
    return rs_otf2_deliver_time(self, time);
}

static OTF2_CallbackCode deliver_file(rs_otf2_translator *self, OTF2_TimeStamp time, rs_access_kind kind,
                                      uint64_t bytes)
{
    if (bytes == OTF2_UNDEFINED_UINT64)
        return rs_otf2_deliver_time(self, time);
    return rs_otf2_deliver(self, time,
                           &(rs_event){.kind = RS_EVENT_ACCESS, .peer = RS_NONE, .access = kind, .bytes = bytes});
}

static uint64_t key_of(OTF2_IoHandleRef handle, uint64_t matching)
{
    return rs_hash_mix(rs_hash_mix(0, handle), matching);
}

/* A nonblocking operation counts for the call that starts it, where only the size that it asks for is known. */
static OTF2_CallbackCode on_file_begin(RS_OTF2_RECORD, OTF2_IoHandleRef handle, OTF2_IoOperationMode mode,
                                       OTF2_IoOperationFlag flags, uint64_t bytes, uint64_t matching)
{
    rs_otf2_translator *self = user;
    if (mode != OTF2_IO_OPERATION_MODE_READ && mode != OTF2_IO_OPERATION_MODE_WRITE)
        return rs_otf2_deliver_time(self, time);
    rs_access_kind kind = mode == OTF2_IO_OPERATION_MODE_READ ? RS_ACCESS_READ : RS_ACCESS_WRITE;
    if (flags & OTF2_IO_OPERATION_FLAG_NON_BLOCKING)
        return deliver_file(self, time, kind, bytes);
    *(rs_access_kind *)rs_map_insert(&self->file_operations, key_of(handle, matching)) = kind;
    return rs_otf2_deliver_time(self, time);
}

static OTF2_CallbackCode on_file_complete(RS_OTF2_RECORD, OTF2_IoHandleRef handle, uint64_t bytes, uint64_t matching)
{
    rs_otf2_translator *self = user;
    const rs_access_kind *begun = rs_map_find(&self->file_operations, key_of(handle, matching));
    if (!begun)
        return rs_otf2_deliver_time(self, time);
    rs_access_kind kind = *begun;
    rs_map_remove(&self->file_operations, key_of(handle, matching));
    return deliver_file(self, time, kind, bytes);
}

static OTF2_CallbackCode on_file_cancel(RS_OTF2_RECORD, OTF2_IoHandleRef handle, uint64_t matching)
{
    return on_file_complete(location, time, position, user, attributes, handle, OTF2_UNDEFINED_UINT64, matching);
}

void rs_otf2_translate_accesses(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(callbacks, on_put);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(callbacks, on_get);
    OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(callbacks, on_atomic);
    OTF2_EvtReaderCallbacks_SetRmaCollectiveEndCallback(callbacks, on_collective);
    OTF2_EvtReaderCallbacks_SetIoOperationBeginCallback(callbacks, on_file_begin);
    OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback(callbacks, on_file_complete);
    OTF2_EvtReaderCallbacks_SetIoOperationCancelledCallback(callbacks, on_file_cancel);
}
