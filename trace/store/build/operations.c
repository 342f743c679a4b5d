#include "trace/store/build/operations.h"

/* A program that frees its requests never completes them. Past this many, they are passed on as they are. */
enum { PENDING_LIMIT = 1 << 16 };

typedef enum operation_kind { SEND, POSTED, RECEIVE, PROBE, COLLECTIVE } operation_kind;

typedef struct rs_operation {
    operation_kind kind;
    uint32_t depth; /* of the call that completes it */
    union {
        rs_message_end end;
        rs_collective_entry entry;
    };
} operation;

void rs_operations_begin(rs_operations *operations, rs_worker *worker, uint32_t location)
{
    operations->worker = worker;
    operations->location = location;
    operations->rank = worker->builder->definitions.locations.items[location].rank;
    operations->serial = 0;
    operations->awaits_requests = false;
    operations->blind_probe = (rs_blocked_call){0};
    operations->requests.value_size = sizeof(operation);
    operations->probes.value_size = sizeof(rs_blocked_call);
}

static rs_blocked_call *blocked(operation *pending)
{
    return pending->kind == COLLECTIVE ? &pending->entry.part.blocked : &pending->end.blocked;
}

static uint64_t channel_key(const rs_message_end *end)
{
    return rs_hash_mix(rs_hash_mix((uint64_t)end->communicator, (uint64_t)end->sender), (uint64_t)end->tag);
}

/* A receive whose message a probe found earlier did its waiting in that probe. Where the trace does not say which
 * message that was, it is taken to be the next, unless the receive blocks for longer itself. */
static void emit_receive(rs_operations *operations, rs_message_end *end)
{
    const rs_blocked_call *probe = operations->probes.count ? rs_map_find(&operations->probes, channel_key(end)) : NULL;
    if (probe && probe->from <= end->posted) {
        end->blocked = *probe;
        rs_map_remove(&operations->probes, channel_key(end));
    } else if (operations->blind_probe.to <= end->posted) {
        rs_blocked_call blind = operations->blind_probe;
        if (blind.to > blind.from && blind.to - blind.from > end->blocked.to - end->blocked.from)
            end->blocked = blind;
        operations->blind_probe = (rs_blocked_call){0};
    }
    rs_worker_emit(operations->worker, RS_STREAM_RECEIVES, end);
}

static void emit(rs_operations *operations, operation *done)
{
    switch (done->kind) {
    case SEND:
        rs_worker_emit(operations->worker, RS_STREAM_SENDS, &done->end);
        break;
    case RECEIVE:
        emit_receive(operations, &done->end);
        break;
    case PROBE:
        if (!rs_map_find(&operations->probes, channel_key(&done->end)) && operations->probes.count < PENDING_LIMIT)
            *(rs_blocked_call *)rs_map_insert(&operations->probes, channel_key(&done->end)) = done->end.blocked;
        break;
    case COLLECTIVE:
        rs_worker_emit(operations->worker, RS_STREAM_ENTRIES, &done->entry);
        break;
    case POSTED:
        break;
    }
}

static void complete(rs_operations *operations, operation *done, rs_call call)
{
    done->depth = call.depth;
    *blocked(done) = (rs_blocked_call){call.entered, call.entered, call.region};
    if (call.depth == RS_NONE)
        emit(operations, done);
    else
        RS_ARRAY_PUSH(operations->ending, *done);
}

static void pass_on_pending(rs_operations *operations)
{
    rs_map kept = RS_MAP_OF(operation);
    size_t cursor = 0;
    uint64_t request;
    for (operation *pending; (pending = rs_map_next(&operations->requests, &cursor, &request));) {
        if (pending->kind == POSTED)
            *(operation *)rs_map_insert(&kept, request) = *pending;
        else
            emit(operations, pending);
    }
    rs_map_release(&operations->requests);
    operations->requests = kept;
}

static operation *find_request(const rs_operations *operations, uint64_t request)
{
    return request == RS_BLOCKING ? NULL : rs_map_find(&operations->requests, request);
}

static void take_completion(rs_operations *operations, uint64_t request, rs_call call)
{
    operation *pending = find_request(operations, request);
    if (pending) {
        complete(operations, pending, call);
        rs_map_remove(&operations->requests, request);
    }
}

static void start(rs_operations *operations, operation *begun, uint64_t request, rs_call call)
{
    if (request == RS_BLOCKING) {
        complete(operations, begun, call);
        return;
    }
    *blocked(begun) = (rs_blocked_call){call.entered, call.entered, call.region};
    size_t count = operations->requests.count;
    operation *slot = rs_map_insert(&operations->requests, request);
    if (operations->requests.count == count)
        emit(operations, slot);
    *slot = *begun;
    if (operations->requests.count % PENDING_LIMIT == 0)
        pass_on_pending(operations);
}

/* Field by field: an initialiser would clear the whole union first, which costs more than the rest together. */
static void describe_end(rs_operations *operations, operation *described, operation_kind kind, const rs_event *event,
                         rs_call call)
{
    rs_message_end *end = &described->end;
    described->kind = kind;
    end->receiver = kind == SEND ? event->peer : operations->rank;
    end->sender = kind == SEND ? operations->rank : event->peer;
    end->tag = rs_paired_tag(event->tag, kind == SEND || kind == RECEIVE ? event->count : 0);
    end->communicator = (int64_t)event->communicator;
    end->posted = call.entered;
    end->location = operations->location;
    end->serial = operations->serial++;
    end->time = event->time;
    end->bytes = (int64_t)RS_MIN(event->bytes, INT64_MAX);
}

static void take_receive(rs_operations *operations, const rs_event *event, rs_call call)
{
    operation received;
    describe_end(operations, &received, RECEIVE, event, call);
    const operation *posted = find_request(operations, event->request);
    if (posted && posted->kind == POSTED) {
        received.end.posted = posted->end.posted;
        received.end.serial = posted->end.serial;
        rs_map_remove(&operations->requests, event->request);
    }
    complete(operations, &received, call);
}

static void take_collective(rs_operations *operations, const rs_event *event, rs_call call)
{
    const operation *posted = find_request(operations, event->request);
    bool completes = posted && posted->kind == POSTED;
    rs_collective_entry entry = {
        .rank = operations->rank,
        .communicator = (int64_t)event->communicator,
        .series = event->collective == RS_COLLECTIVE_SETUP ? RS_CALLS_SETUP : RS_CALLS_TRANSFER,
        .entered = completes ? posted->end.posted : call.entered,
        .serial = completes ? posted->end.serial : operations->serial++,
    };
    entry.part = (rs_collective_part){
        .location = operations->location,
        .entered = entry.entered,
        .kind = event->collective,
        .root = event->peer,
        .region = completes ? posted->end.blocked.region : call.region,
        .position = event->position,
        .members = (int64_t)RS_MIN(event->count, RS_RANK_LIMIT),
        .bytes = (int64_t)RS_MIN(event->bytes, INT64_MAX),
    };
    if (completes)
        rs_map_remove(&operations->requests, event->request);
    start(operations, &(operation){.kind = COLLECTIVE, .entry = entry}, completes ? RS_BLOCKING : event->request, call);
}

static void take_cancellation(rs_operations *operations, uint64_t request, rs_call call)
{
    size_t count = operations->ending.count;
    if (request != RS_BLOCKING)
        rs_map_remove(&operations->requests, request);
    else if (count > 0 && operations->ending.items[count - 1].depth == call.depth)
        operations->ending.count--;
}

static void take_membership(rs_operations *operations, const rs_event *event)
{
    rs_collective_entry entry = {
        .rank = operations->rank,
        .communicator = (int64_t)event->communicator,
        .series = RS_CALLS_NONE,
        .entered = event->time,
        .part.location = operations->location,
    };
    rs_worker_emit(operations->worker, RS_STREAM_ENTRIES, &entry);
}

static void take_skipped(rs_operations *operations, const rs_event *event, rs_call call)
{
    int64_t count = (int64_t)RS_CLAMP(event->count, 1, UINT64_C(1) << 48);
    if (event->skip == RS_SKIP_SENDS || event->skip == RS_SKIP_RECEIVES) {
        operation skipped;
        describe_end(operations, &skipped, event->skip == RS_SKIP_SENDS ? SEND : RECEIVE, event, call);
        skipped.end.tag = event->tag;
        skipped.end.bytes = count;
        skipped.end.blocked = (rs_blocked_call){call.entered, call.entered, RS_SKIPPED_ENDS};
        rs_worker_emit(operations->worker, skipped.kind == SEND ? RS_STREAM_SENDS : RS_STREAM_RECEIVES, &skipped.end);
        return;
    }
    operations->worker->tally.skipped_collectives += (uint64_t)count;
    rs_collective_entry entry = {
        .rank = operations->rank,
        .communicator = (int64_t)event->communicator,
        .series = event->skip == RS_SKIP_SETUPS ? RS_CALLS_SETUP : RS_CALLS_TRANSFER,
        .entered = call.entered,
        .serial = operations->serial++,
        .part = {.location = operations->location, .members = count},
    };
    rs_worker_emit(operations->worker, RS_STREAM_ENTRIES, &entry);
}

void rs_operations_take(rs_operations *operations, const rs_event *event, rs_call call)
{
    operation pending;
    rs_census_take(&operations->census, operations->worker, operations->rank, event);
    switch (event->kind) {
    case RS_EVENT_SEND:
    case RS_EVENT_POST:
        describe_end(operations, &pending, event->kind == RS_EVENT_SEND ? SEND : POSTED, event, call);
        start(operations, &pending, event->request, call);
        break;
    case RS_EVENT_PROBE:
    case RS_EVENT_EXPECT:
        describe_end(operations, &pending, event->kind == RS_EVENT_PROBE ? PROBE : POSTED, event, call);
        complete(operations, &pending, call);
        break;
    case RS_EVENT_MEMBER:
        take_membership(operations, event);
        break;
    case RS_EVENT_NEIGHBOUR:
        RS_ARRAY_PUSH(operations->worker->neighbours,
                      (rs_neighbour){event->communicator, operations->rank, event->peer});
        break;
    case RS_EVENT_LOCK:
        rs_worker_emit_need(operations->worker, operations->location,
                            (rs_need_row){event->time, RS_NEED_LOCK, .peer = event->peer, .tag = event->tag,
                                          .communicator = (int64_t)event->communicator});
        break;
    case RS_EVENT_SKIPPED:
        take_skipped(operations, event, call);
        break;
    case RS_EVENT_RECEIVE:
        take_receive(operations, event, call);
        break;
    case RS_EVENT_COLLECTIVE:
        take_collective(operations, event, call);
        break;
    case RS_EVENT_COMPLETE:
        take_completion(operations, event->request, call);
        break;
    case RS_EVENT_CANCEL:
        take_cancellation(operations, event->request, call);
        break;
    default:
        break;
    }
}

void rs_operations_leave(rs_operations *operations, uint32_t depth, rs_time time)
{
    size_t kept = 0;
    for (size_t index = 0; index < operations->ending.count; index++) {
        operation *done = &operations->ending.items[index];
        if (done->depth == depth) {
            blocked(done)->to = time;
            emit(operations, done);
        } else {
            operations->ending.items[kept++] = *done;
        }
    }
    operations->ending.count = kept;
}

static void leave_open(rs_operations *operations, operation *pending, bool awaited)
{
    rs_worker *worker = operations->worker;
    const rs_message_end *end = &pending->end;
    if (pending->kind == POSTED || (pending->kind == SEND && awaited))
        rs_worker_emit(worker, RS_STREAM_OPEN_ENDS,
                       &(rs_open_end){end->receiver, end->location, end->serial, pending->kind == SEND, awaited,
                                      end->posted, end->sender, end->tag, end->communicator});
    if (awaited && pending->kind == POSTED && end->sender == RS_NONE)
        rs_map_insert(&worker->awaited_communicators, (uint64_t)end->communicator);
    if (awaited && pending->kind == COLLECTIVE) {
        pending->entry.part.awaited = true;
        rs_map_insert(&worker->awaited_communicators, (uint64_t)pending->entry.communicator);
    }
}

void rs_operations_hang(rs_operations *operations, rs_call call, bool for_requests, bool untraced)
{
    operations->awaits_requests = for_requests;
    rs_worker_emit_need(
        operations->worker, operations->location,
        (rs_need_row){.time = call.entered, .kind = RS_NEED_CALL, .region = call.region, .amount = untraced});
    for (size_t index = 0; index < operations->ending.count; index++)
        if (operations->ending.items[index].depth == call.depth)
            leave_open(operations, &operations->ending.items[index], true);
}

void rs_operations_end(rs_operations *operations)
{
    size_t cursor = 0;
    for (operation *pending; (pending = rs_map_next(&operations->requests, &cursor, NULL));)
        leave_open(operations, pending, operations->awaits_requests);
    pass_on_pending(operations);
    rs_census_release(&operations->census);
    rs_map_release(&operations->requests);
    rs_map_release(&operations->probes);
}

void rs_operations_release(rs_operations *operations)
{
    rs_map_release(&operations->requests);
    rs_map_release(&operations->probes);
    rs_census_release(&operations->census);
    RS_ARRAY_RELEASE(operations->ending);
}
