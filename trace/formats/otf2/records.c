#include "trace/formats/otf2/records.h"

/* Records of which only the time counts. */
/* clang-format off */
#define TIMED_RECORDS(X) \
    X(CommCreate) X(CommDestroy) X(IoAcquireLock) X(IoChangeStatusFlags) X(IoCreateHandle) X(IoDeleteFile) \
    X(IoDestroyHandle) X(IoDuplicateHandle) X(IoOperationIssued) X(IoOperationTest) X(IoReleaseLock) X(IoSeek) \
    X(IoTryLock) X(MpiCollectiveBegin) X(MpiRequestTest) X(OmpAcquireLock) X(OmpFork) X(OmpJoin) X(OmpReleaseLock) \
    X(OmpTaskCreate) X(ParameterInt) X(ParameterString) X(ParameterUnsignedInt) X(ProgramBegin) X(ProgramEnd) \
    X(RmaAcquireLock) X(RmaCollectiveBegin) X(RmaGroupSync) X(RmaOpCompleteBlocking) X(RmaOpCompleteNonBlocking) \
    X(RmaOpCompleteRemote) X(RmaOpTest) X(RmaReleaseLock) X(RmaRequestLock) X(RmaSync) X(RmaTryLock) \
    X(RmaWaitChange) X(RmaWinCreate) X(RmaWinDestroy) X(ThreadAcquireLock) X(ThreadBegin) X(ThreadCreate) \
    X(ThreadEnd) X(ThreadFork) X(ThreadJoin) X(ThreadReleaseLock) X(ThreadTaskCreate) X(ThreadWait) X(Unknown)
/* clang-format on */

typedef struct membership {
    bool known;
    uint32_t side;
    uint32_t position;
} membership;

void rs_otf2_translator_begin(rs_otf2_translator *translator, uint32_t rank, rs_event_sink *sink)
{
    *translator = (rs_otf2_translator){
        .archive = translator->archive,
        .sink = sink,
        .rank = rank,
        .memberships = RS_MAP_OF(membership),
        .file_operations = RS_MAP_OF(rs_access_kind),
    };
}

static void settle_window_collective(rs_otf2_translator *translator)
{
    if (translator->window_collective.kind == RS_EVENT_COLLECTIVE && !translator->has_collective)
        rs_otf2_deliver(translator, translator->latest, &translator->window_collective);
    translator->window_collective.kind = RS_EVENT_OTHER;
    translator->has_collective = false;
}

void rs_otf2_translator_end(rs_otf2_translator *translator)
{
    settle_window_collective(translator);
    rs_otf2_leave_unwound(translator, translator->latest);
    rs_otf2_release_tasks(translator);
    rs_map_release(&translator->memberships);
    rs_map_release(&translator->file_operations);
    RS_ARRAY_RELEASE(translator->frames);
    RS_ARRAY_RELEASE(translator->unwound);
}

void rs_otf2_report(const rs_otf2_translator *translator, rs_problem problem)
{
    translator->sink->take(translator->sink, &(rs_event){.kind = RS_EVENT_PROBLEM, .problem = problem, .count = 1});
}

rs_time rs_otf2_nanoseconds(const rs_otf2_archive *archive, OTF2_TimeStamp time)
{
    rs_time ticks = (rs_time)(time - archive->first_tick);
    if (archive->ticks_a_second == RS_SECOND)
        return ticks;
    rs_time_sum scaled = ((rs_time_sum)ticks * RS_SECOND + archive->ticks_a_second / 2) / archive->ticks_a_second;
    return (rs_time)RS_CLAMP(scaled, INT64_MIN, INT64_MAX);
}

OTF2_CallbackCode rs_otf2_deliver(rs_otf2_translator *translator, OTF2_TimeStamp time, rs_event *event)
{
    event->time = rs_otf2_nanoseconds(translator->archive, time);
    translator->latest = time;
    translator->stopped = translator->stopped || !translator->sink->take(translator->sink, event);
    return translator->stopped ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

OTF2_CallbackCode rs_otf2_deliver_time(rs_otf2_translator *translator, OTF2_TimeStamp time)
{
    return rs_otf2_deliver(translator, time, &(rs_event){.kind = RS_EVENT_OTHER});
}

OTF2_CallbackCode rs_otf2_deliver_visit(rs_otf2_translator *translator, OTF2_TimeStamp time, rs_event_kind kind,
                                        uint32_t region)
{
    settle_window_collective(translator);
    return rs_otf2_deliver(translator, time, &(rs_event){.kind = kind, .region = region});
}

static OTF2_CallbackCode on_timed(RS_OTF2_RECORD)
{
    return rs_otf2_deliver_time(user, time);
}

static OTF2_CallbackCode take_visit(rs_otf2_translator *translator, OTF2_TimeStamp time, rs_event_kind kind,
                                    OTF2_RegionRef id)
{
    const uint32_t *region = rs_map_find(&translator->archive->regions, id);
    if (!translator->instrumented)
        rs_otf2_leave_unwound(translator, time);
    translator->instrumented = true;
    if (region && translator->tasks.count > 0)
        rs_otf2_note_task_visit(translator, kind, *region);
    return rs_otf2_deliver_visit(translator, time, kind, region ? *region : RS_NONE);
}

static OTF2_CallbackCode on_enter(RS_OTF2_RECORD, OTF2_RegionRef region)
{
    return take_visit(user, time, RS_EVENT_ENTER, region);
}

static OTF2_CallbackCode on_leave(RS_OTF2_RECORD, OTF2_RegionRef region)
{
    return take_visit(user, time, RS_EVENT_LEAVE, region);
}

static membership membership_of(rs_otf2_translator *translator, OTF2_CommRef id, const rs_otf2_communicator *found)
{
    membership *place = rs_map_insert(&translator->memberships, id);
    for (uint32_t side = 0; !place->known && side < RS_COUNT(found->sides); side++)
        for (uint32_t member = 0; !place->known && member < found->sides[side].count; member++)
            if (found->sides[side].members[member] == translator->rank)
                *place = (membership){true, side, member};
    place->known = true;
    return *place;
}

const rs_otf2_communicator *rs_otf2_address(rs_otf2_translator *translator, rs_event *event, OTF2_CommRef id,
                                            uint32_t peer)
{
    const rs_otf2_communicator *found = rs_map_find(&translator->archive->communicators, id);
    event->peer = RS_NONE;
    event->communicator = id;
    if (!found)
        return NULL;
    const rs_otf2_group *peers = &found->sides[found->sides[1].count && membership_of(translator, id, found).side == 0];
    if (peers->self) {
        event->communicator |= (uint64_t)(translator->rank + 1) << 32;
        event->peer = translator->rank;
    } else if (peers->global) {
        event->peer = peer;
    } else if (peer < peers->count) {
        event->peer = peers->members[peer];
    }
    return found;
}

static OTF2_CallbackCode deliver_message(rs_otf2_translator *translator, OTF2_TimeStamp time, rs_event_kind kind,
                                         uint32_t peer, OTF2_CommRef id, uint32_t tag, uint64_t bytes, uint64_t request)
{
    rs_event event = {.kind = kind, .tag = (int32_t)tag, .bytes = bytes, .request = request};
    rs_otf2_address(translator, &event, id, peer);
    return rs_otf2_deliver(translator, time, &event);
}

static OTF2_CallbackCode on_send(RS_OTF2_RECORD, uint32_t peer, OTF2_CommRef id, uint32_t tag, uint64_t bytes)
{
    return deliver_message(user, time, RS_EVENT_SEND, peer, id, tag, bytes, RS_BLOCKING);
}

static OTF2_CallbackCode on_isend(RS_OTF2_RECORD, uint32_t peer, OTF2_CommRef id, uint32_t tag, uint64_t bytes,
                                  uint64_t request)
{
    return deliver_message(user, time, RS_EVENT_SEND, peer, id, tag, bytes, request);
}

static OTF2_CallbackCode on_receive(RS_OTF2_RECORD, uint32_t peer, OTF2_CommRef id, uint32_t tag, uint64_t bytes)
{
    return deliver_message(user, time, RS_EVENT_RECEIVE, peer, id, tag, bytes, RS_BLOCKING);
}

static OTF2_CallbackCode on_irecv(RS_OTF2_RECORD, uint32_t peer, OTF2_CommRef id, uint32_t tag, uint64_t bytes,
                                  uint64_t request)
{
    return deliver_message(user, time, RS_EVENT_RECEIVE, peer, id, tag, bytes, request);
}

static OTF2_CallbackCode on_post(RS_OTF2_RECORD, uint64_t request)
{
    return rs_otf2_deliver(user, time,
                           &(rs_event){.kind = RS_EVENT_POST,
                                       .peer = RS_NONE,
                                       .tag = -1,
                                       .communicator = RS_UNKNOWN_COMMUNICATOR,
                                       .request = request});
}

static OTF2_CallbackCode on_complete(RS_OTF2_RECORD, uint64_t request)
{
    return rs_otf2_deliver(user, time, &(rs_event){.kind = RS_EVENT_COMPLETE, .request = request});
}

static OTF2_CallbackCode on_cancel(RS_OTF2_RECORD, uint64_t request)
{
    return rs_otf2_deliver(user, time, &(rs_event){.kind = RS_EVENT_CANCEL, .request = request});
}

static rs_collective_kind kind_of(OTF2_CollectiveOp operation)
{
    switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        return RS_COLLECTIVE_BARRIER;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
        return RS_COLLECTIVE_ONE_TO_ALL;
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
    case OTF2_COLLECTIVE_OP_REDUCE:
        return RS_COLLECTIVE_ALL_TO_ONE;
    case OTF2_COLLECTIVE_OP_SCAN:
    case OTF2_COLLECTIVE_OP_EXSCAN:
        return RS_COLLECTIVE_SCAN;
    case OTF2_COLLECTIVE_OP_CREATE_HANDLE:
    case OTF2_COLLECTIVE_OP_CREATE_HANDLE_AND_ALLOCATE:
        return RS_COLLECTIVE_SETUP;
    default:
        return operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE ? RS_COLLECTIVE_ALL_TO_ALL : RS_COLLECTIVE_NONE;
    }
}

static OTF2_CallbackCode on_nonblocking_collective(RS_OTF2_RECORD, OTF2_CollectiveOp operation, OTF2_CommRef id,
                                                   uint32_t root, uint64_t sent, uint64_t received, uint64_t request)
{
    rs_otf2_translator *translator = user;
    rs_event event = {.kind = RS_EVENT_COLLECTIVE, .collective = kind_of(operation), .bytes = sent, .request = request};
    const rs_otf2_communicator *found = rs_otf2_address(translator, &event, id, root);
    if (!found)
        rs_otf2_report(translator, RS_PROBLEM_UNDEFINED_REFERENCES);
    if (!found || event.collective == RS_COLLECTIVE_NONE)
        return rs_otf2_deliver(translator, time, &(rs_event){.kind = RS_EVENT_CANCEL, .request = request});
    translator->has_collective = true;
    if (root == OTF2_COLLECTIVE_ROOT_SELF)
        event.peer = translator->rank;
    event.count = (uint64_t)found->sides[0].count + found->sides[1].count;
    /* Only a scan needs the order of its members, which costs a search. */
    bool ordered = event.collective == RS_COLLECTIVE_SCAN;
    event.position = ordered ? membership_of(translator, id, found).position : translator->rank;
    return rs_otf2_deliver(translator, time, &event);
}

static OTF2_CallbackCode on_collective(RS_OTF2_RECORD, OTF2_CollectiveOp operation, OTF2_CommRef id, uint32_t root,
                                       uint64_t sent, uint64_t received)
{
    return on_nonblocking_collective(location, time, position, user, attributes, operation, id, root, sent, received,
                                     RS_BLOCKING);
}

static OTF2_CallbackCode on_flush(RS_OTF2_RECORD, OTF2_TimeStamp end)
{
    rs_otf2_translator *translator = user;
    uint64_t length = (uint64_t)rs_otf2_nanoseconds(translator->archive, end) -
                      (uint64_t)rs_otf2_nanoseconds(translator->archive, time);
    return rs_otf2_deliver(translator, time, &(rs_event){.kind = RS_EVENT_FLUSH, .count = end > time ? length : 0});
}

static OTF2_CallbackCode on_switch(RS_OTF2_RECORD, OTF2_MeasurementMode mode)
{
    return rs_otf2_deliver(user, time, &(rs_event){.kind = mode == OTF2_MEASUREMENT_OFF ? RS_EVENT_OFF : RS_EVENT_ON});
}

static double real_of(OTF2_Type type, OTF2_MetricValue value)
{
    if (type == OTF2_TYPE_DOUBLE)
        return value.floating_point;
    return type == OTF2_TYPE_INT64 ? (double)value.signed_int : (double)value.unsigned_int;
}

static OTF2_CallbackCode on_metric(RS_OTF2_RECORD, OTF2_MetricRef id, uint8_t count, const OTF2_Type *types,
                                   const OTF2_MetricValue *values)
{
    rs_otf2_translator *translator = user;
    const rs_otf2_metric *metric = rs_map_find(&translator->archive->metrics, id);
    if (!metric || count > metric->count)
        return rs_otf2_deliver(translator, time, &(rs_event){.kind = RS_EVENT_COUNTER, .counter = RS_NONE});
    rs_event event = {
        .kind = RS_EVENT_COUNTER, .peer = metric->rank == RS_NONE ? translator->rank : metric->rank, .request = id};
    OTF2_CallbackCode code = OTF2_CALLBACK_SUCCESS;
    for (size_t member = 0; member < count && code == OTF2_CALLBACK_SUCCESS; member++) {
        event.counter = metric->members[member].counter;
        event.value = real_of(types[member], values[member]) * metric->members[member].scale;
        code = rs_otf2_deliver(translator, time, &event);
    }
    return code;
}

OTF2_EvtReaderCallbacks *rs_otf2_create_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    /* One function serves them all: their arguments begin alike, and the caller removes those that follow. */
#define X(record) \
    OTF2_EvtReaderCallbacks_Set##record##Callback(callbacks, (OTF2_EvtReaderCallback_##record)(void (*)(void))on_timed);
    TIMED_RECORDS(X)
#undef X
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(callbacks, on_complete);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_post);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_irecv);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks, on_post);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks, on_nonblocking_collective);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(callbacks, on_switch);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    rs_otf2_translate_accesses(callbacks);
    rs_otf2_translate_contexts(callbacks);
    rs_otf2_translate_tasks(callbacks);
    return callbacks;
}
