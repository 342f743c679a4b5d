#include "trace/log/decode.h"

#include "trace/log/named.h"

static void deliver(rs_log_decoder *decoder, const rs_event *event)
{
    const rs_region_definition *region = &decoder->meanings->definitions->regions.items[event->region];
    if (decoder->stream->flags & RS_LOG_LITERAL)
        decoder->stopped = decoder->stopped || !decoder->events->take(decoder->events, event);
    else
        decoder->stopped = decoder->stopped || !rs_poll_folder_take(&decoder->polls, event, region, decoder->events);
}

static void deliver_held(rs_log_decoder *decoder)
{
    if (decoder->holding)
        deliver(decoder, &decoder->held);
    decoder->holding = false;
}

static void note_lock(rs_log_decoder *decoder, const rs_event *event)
{
    uint64_t key = rs_hash_mix(event->communicator, event->peer);
    const rs_event *held = rs_map_find(&decoder->locks, key);
    if (event->tag == RS_LOCK_RELEASED && held && held->tag != RS_LOCK_RELEASED)
        rs_map_remove(&decoder->locks, key);
    else
        *(rs_event *)rs_map_insert(&decoder->locks, key) = *event;
}

/* A blocking operation is logged before it is known to succeed, so it waits here for the record that follows it. */
static void pass_on(rs_log_decoder *decoder, const rs_event *event)
{
    if (event->kind == RS_EVENT_COUNTED) {
        /* A thread that was killed has no record after its last counted call. */
        if (event->counted->span.to > decoder->time) {
            decoder->time = event->counted->span.to;
            deliver_held(decoder);
            deliver(decoder, &(rs_event){.kind = RS_EVENT_OTHER, .time = decoder->time});
        }
        decoder->stopped = decoder->stopped || !decoder->events->take(decoder->events, event);
        return;
    }
    if (event->kind == RS_EVENT_EXPECT) {
        if (decoder->expected_count < RS_COUNT(decoder->expected))
            decoder->expected[decoder->expected_count++] = *event;
        return;
    }
    if (event->kind == RS_EVENT_LOCK) {
        note_lock(decoder, event);
        return;
    }
    /* They may be given up unseen. */
    if (event->kind == RS_EVENT_OFF)
        rs_map_release(&decoder->locks);
    decoder->expected_count = 0;
    deliver_held(decoder);
    decoder->holding =
        (event->kind == RS_EVENT_SEND || event->kind == RS_EVENT_COLLECTIVE) && event->request == RS_BLOCKING;
    decoder->announced |= decoder->holding;
    if (decoder->holding)
        decoder->held = *event;
    else
        deliver(decoder, event);
}

static void begin_call(rs_log_decoder *decoder)
{
    decoder->calls++;
    decoder->announced <<= 1;
}

/* If an error handler has made calls meanwhile, the operation has gone out before them. */
static rs_log_verdict get_failure(rs_log_decoder *decoder, rs_event *event)
{
    bool delivered = (decoder->announced & 1) && !decoder->holding && decoder->calls > 0;
    decoder->holding = false;
    decoder->expected_count = 0;
    decoder->announced &= ~UINT64_C(1);
    *event = (rs_event){RS_EVENT_CANCEL, .time = event->time, .request = RS_BLOCKING};
    return delivered ? RS_LOG_DELIVER : RS_LOG_SKIP;
}

static rs_log_verdict get_visit(rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    uint64_t region = rs_log_get_number(fields);
    if (region >= decoder->catalog->regions.count)
        return RS_LOG_UNDEFINED;
    event->region = decoder->meanings->regions[region];
    if (event->kind == RS_EVENT_ENTER) {
        begin_call(decoder);
        event->site = rs_log_get_site(decoder, fields);
        decoder->entered = *event;
    } else {
        decoder->calls -= decoder->calls > 0;
        decoder->announced >>= 1;
        event->count = rs_log_get_number(fields);
    }
    return RS_LOG_DELIVER;
}

static uint64_t get_request(rs_log_context *context, rs_log_fields *fields)
{
    context->request += (uint64_t)rs_log_get_signed(fields);
    return context->request;
}

static void get_operation(rs_log_context *context, rs_log_fields *fields, rs_event *event)
{
    event->request = rs_log_get_number(fields) & RS_LOG_HAS_REQUEST ? get_request(context, fields) : RS_BLOCKING;
    context->communicator ^= rs_log_get_number(fields);
    event->communicator = context->communicator;
    event->peer = rs_log_get_rank(fields);
}

static rs_log_verdict get_transfer(const rs_log_decoder *decoder, rs_log_context *context, rs_log_fields *fields,
                                   rs_event *event)
{
    get_operation(context, fields, event);
    event->tag = (int32_t)rs_log_get_signed(fields);
    event->bytes = rs_log_get_number(fields);
    if (event->peer < decoder->catalog->rank_count)
        return RS_LOG_DELIVER;
    event->peer = RS_NONE;
    bool for_any = event->kind == RS_EVENT_POST || event->kind == RS_EVENT_EXPECT || event->kind == RS_EVENT_LOCK;
    return for_any ? RS_LOG_DELIVER : RS_LOG_UNDEFINED;
}

static rs_log_verdict get_grid(rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    event->communicator = rs_log_get_number(fields);
    event->position = rs_log_get_at_most(fields, UINT32_MAX);
    event->grid = &decoder->grid;
    uint64_t periodic = rs_log_get_number(fields);
    uint64_t dimensions = rs_log_get_number(fields);
    if (dimensions > RS_GRID_DIMENSIONS)
        return RS_LOG_SKIP;
    decoder->grid = (rs_grid_shape){.dimensions = (uint32_t)dimensions, .periodic = (uint32_t)periodic};
    for (uint32_t dimension = 0; dimension < dimensions; dimension++)
        decoder->grid.sizes[dimension] = rs_log_get_at_most(fields, UINT32_MAX);
    return event->position < rs_grid_cell_count(&decoder->grid) ? RS_LOG_DELIVER : RS_LOG_UNDEFINED;
}

static rs_log_verdict get_marker(rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    rs_log_fields name = rs_log_get_bytes(fields);
    size_t length = RS_MIN((size_t)(name.end - name.at), RS_MARKER_NAME_LIMIT);
    *(char *)mempcpy(decoder->marker_name, name.at, length) = '\0';
    event->name = decoder->marker_name;
    return RS_LOG_DELIVER;
}

static rs_log_verdict get_collective(const rs_log_decoder *decoder, rs_log_context *context, rs_log_fields *fields,
                                     rs_event *event)
{
    get_operation(context, fields, event);
    uint64_t kind = rs_log_get_number(fields);
    event->position = rs_log_get_at_most(fields, UINT32_MAX);
    event->count = rs_log_get_number(fields);
    event->bytes = rs_log_get_number(fields);
    if (kind == RS_COLLECTIVE_NONE || kind >= RS_COLLECTIVE_KINDS)
        return RS_LOG_SKIP;
    event->collective = (rs_collective_kind)kind;
    uint32_t ranks = decoder->catalog->rank_count;
    bool defined = event->position < event->count && event->count <= ranks;
    return defined && (event->peer < ranks || event->peer == RS_NONE) ? RS_LOG_DELIVER : RS_LOG_UNDEFINED;
}

static rs_log_verdict get_access(const rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    uint64_t kind = rs_log_get_number(fields);
    event->access = (rs_access_kind)(kind % RS_ACCESS_KINDS);
    event->peer = rs_log_get_rank(fields);
    event->bytes = rs_log_get_number(fields);
    if (kind >= RS_ACCESS_KINDS)
        return RS_LOG_SKIP;
    return event->peer < decoder->catalog->rank_count || event->peer == RS_NONE ? RS_LOG_DELIVER : RS_LOG_UNDEFINED;
}

static rs_log_verdict get_reading(const rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    uint64_t counter = rs_log_get_number(fields);
    event->peer = rs_log_get_rank(fields);
    event->request = rs_log_get_number(fields);
    uint64_t bits = __builtin_bswap64(rs_log_get_number(fields));
    if (counter >= decoder->meanings->counters.count || event->peer >= decoder->catalog->rank_count)
        return RS_LOG_UNDEFINED;
    event->kind = RS_EVENT_COUNTER;
    event->counter = decoder->meanings->counters.items[counter];
    memcpy(&event->value, &bits, sizeof bits);
    return RS_LOG_DELIVER;
}

static rs_log_verdict get_skipped(const rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    uint64_t kind = rs_log_get_number(fields);
    event->communicator = rs_log_get_number(fields);
    event->peer = rs_log_get_rank(fields);
    event->tag = (int32_t)rs_log_get_signed(fields);
    event->count = rs_log_get_number(fields);
    if (kind > RS_SKIP_SETUPS)
        return RS_LOG_SKIP;
    event->skip = (rs_skip_kind)kind;
    return event->peer < decoder->catalog->rank_count || kind >= RS_SKIP_COLLECTIVES ? RS_LOG_DELIVER
                                                                                     : RS_LOG_UNDEFINED;
}

/* They become one more visit, which the poll folder joins to the one before. */
static rs_log_verdict get_polls(rs_log_decoder *decoder, rs_time since, rs_log_fields *fields, rs_event *event)
{
    uint64_t count = rs_log_get_number(fields);
    /* Stored recordings may have this field in place of a Spin record. */
    bool goes_on = rs_log_get_number(fields) != 0;
    if (count == 0 || decoder->calls > 0 || decoder->entered.region < RS_FIRST_NAMED_REGION)
        return RS_LOG_UNDEFINED;
    rs_event again = decoder->entered;
    again.time = since;
    pass_on(decoder, &again);
    *event = (rs_event){RS_EVENT_LEAVE, again.region, event->time, .count = count - 1};
    if (!goes_on)
        return RS_LOG_DELIVER;
    pass_on(decoder, event);
    again.time = event->time;
    *event = again;
    begin_call(decoder);
    return RS_LOG_DELIVER;
}

/* Between two polls, the next one begins at once. */
static rs_log_verdict get_spin(rs_log_decoder *decoder, rs_event *event)
{
    if (decoder->calls > 0 || decoder->entered.region < RS_FIRST_NAMED_REGION)
        return RS_LOG_SKIP;
    *event = decoder->entered;
    event->time = decoder->time;
    begin_call(decoder);
    return RS_LOG_DELIVER;
}

static rs_event_kind event_kind(unsigned kind)
{
    static const rs_event_kind kinds[] = {
        [0] = RS_EVENT_OTHER,
        [RS_LOG_ENTER] = RS_EVENT_ENTER,
        [RS_LOG_LEAVE] = RS_EVENT_LEAVE,
        [RS_LOG_SEND] = RS_EVENT_SEND,
        [RS_LOG_POST] = RS_EVENT_POST,
        [RS_LOG_RECEIVE] = RS_EVENT_RECEIVE,
        [RS_LOG_PROBE] = RS_EVENT_PROBE,
        [RS_LOG_EXPECT] = RS_EVENT_EXPECT,
        [RS_LOG_COLLECTIVE] = RS_EVENT_COLLECTIVE,
        [RS_LOG_COMPLETE] = RS_EVENT_COMPLETE,
        [RS_LOG_CANCEL] = RS_EVENT_CANCEL,
        [RS_LOG_FAILED] = RS_EVENT_OTHER,
        [RS_LOG_FLUSH] = RS_EVENT_FLUSH,
        [RS_LOG_OFF] = RS_EVENT_OFF,
        [RS_LOG_ON] = RS_EVENT_ON,
        [RS_LOG_MOMENT] = RS_EVENT_OTHER,
        [RS_LOG_MEMBER] = RS_EVENT_MEMBER,
        [RS_LOG_GRID] = RS_EVENT_GRID,
        [RS_LOG_USER_MARKER] = RS_EVENT_MARKER,
        [RS_LOG_OPEN] = RS_EVENT_ENTER,
        [RS_LOG_CLOSE] = RS_EVENT_LEAVE,
        [RS_LOG_SAMPLE] = RS_EVENT_COUNTER,
        [RS_LOG_ACCESS] = RS_EVENT_ACCESS,
        [RS_LOG_POLLS] = RS_EVENT_LEAVE,
        [RS_LOG_SKIPPED] = RS_EVENT_SKIPPED,
        [RS_LOG_NEIGHBOUR] = RS_EVENT_NEIGHBOUR,
        [RS_LOG_DROPPED] = RS_EVENT_MARKER,
        [RS_LOG_SPIN] = RS_EVENT_ENTER,
        [RS_LOG_LOCK] = RS_EVENT_LOCK,
    };
    return kind < RS_COUNT(kinds) ? kinds[kind] : RS_EVENT_OTHER;
}

static rs_log_verdict get_event(rs_log_decoder *decoder, rs_log_context *context, unsigned kind, rs_log_fields *fields,
                                rs_event *event)
{
    context->ticks += rs_log_get_number(fields);
    event->kind = event_kind(kind);
    rs_time before = decoder->time;
    event->time = rs_log_clock_time(decoder->clock, context->ticks);
    /* What a spin leaves is dated by its last poll's entry. */
    if (kind == RS_LOG_SPIN || kind == RS_LOG_EXPECT)
        event->time = RS_MAX(event->time, before);
    decoder->time = event->time;
    switch (kind) {
    case RS_LOG_ENTER:
    case RS_LOG_LEAVE:
        return get_visit(decoder, fields, event);
    case RS_LOG_SEND:
    case RS_LOG_POST:
    case RS_LOG_RECEIVE:
    case RS_LOG_PROBE:
    case RS_LOG_EXPECT:
    case RS_LOG_LOCK:
        return get_transfer(decoder, context, fields, event);
    case RS_LOG_SPIN:
        return get_spin(decoder, event);
    case RS_LOG_MEMBER:
        event->communicator = rs_log_get_number(fields);
        return RS_LOG_DELIVER;
    case RS_LOG_GRID:
        return get_grid(decoder, fields, event);
    case RS_LOG_USER_MARKER:
        return get_marker(decoder, fields, event);
    case RS_LOG_COLLECTIVE:
        return get_collective(decoder, context, fields, event);
    case RS_LOG_COMPLETE:
    case RS_LOG_CANCEL:
        event->request = get_request(context, fields);
        return RS_LOG_DELIVER;
    case RS_LOG_FAILED:
        return get_failure(decoder, event);
    case RS_LOG_FLUSH:
        event->count = (uint64_t)rs_log_clock_span(decoder->clock, (int64_t)(rs_log_get_number(fields) & INT64_MAX));
        return RS_LOG_DELIVER;
    case RS_LOG_OFF:
    case RS_LOG_ON:
        event->count = rs_log_get_number(fields) != 0;
        return RS_LOG_DELIVER;
    case RS_LOG_OPEN:
    case RS_LOG_CLOSE:
    case RS_LOG_SAMPLE:
    case RS_LOG_DROPPED:
        return rs_log_get_named(decoder, kind, fields, event);
    case RS_LOG_ACCESS:
        return get_access(decoder, fields, event);
    case RS_LOG_READING:
        return get_reading(decoder, fields, event);
    case RS_LOG_POLLS:
        return get_polls(decoder, before, fields, event);
    case RS_LOG_SKIPPED:
        return get_skipped(decoder, fields, event);
    case RS_LOG_NEIGHBOUR:
        event->communicator = rs_log_get_number(fields);
        event->peer = rs_log_get_rank(fields);
        return event->peer < decoder->catalog->rank_count ? RS_LOG_DELIVER : RS_LOG_UNDEFINED;
    case RS_LOG_MOMENT:
        return RS_LOG_DELIVER;
    default:
        return RS_LOG_SKIP;
    }
}

static rs_log_verdict get_untimed(rs_log_decoder *decoder, unsigned kind, rs_log_fields *fields, rs_event *event)
{
    if (kind == RS_LOG_BIND || kind == RS_LOG_TOTAL)
        return rs_log_get_named(decoder, kind, fields, event);
    if (kind != RS_LOG_PROBLEM)
        return RS_LOG_SKIP;
    event->kind = RS_EVENT_PROBLEM;
    event->problem = rs_log_get_problem(fields);
    event->count = rs_log_get_number(fields);
    return event->problem < RS_PROBLEM_COUNT ? RS_LOG_DELIVER : RS_LOG_SKIP;
}

/* With every call inlined the fields stay in registers. */
__attribute__((flatten)) static bool take_chunk(rs_log_chunk_sink *sink, const unsigned char *records, size_t size)
{
    rs_log_decoder *decoder = (rs_log_decoder *)sink;
    rs_log_context context = {0};
    rs_log_fields rest = {.at = records, .end = records + size};
    rs_log_fields fields;
    for (unsigned kind; !decoder->stopped && rs_log_get_record(&rest, &kind, &fields);) {
        rs_event event = {0};
        rs_log_verdict outcome = kind < RS_LOG_FIRST_UNTIMED ? get_event(decoder, &context, kind, &fields, &event)
                                                             : get_untimed(decoder, kind, &fields, &event);
        if (fields.damaged)
            rest.damaged = true;
        else if (outcome == RS_LOG_DELIVER)
            pass_on(decoder, &event);
        else if (outcome == RS_LOG_UNDEFINED)
            decoder->undefined++;
    }
    decoder->damaged = rest.damaged;
    return !decoder->stopped && !decoder->damaged;
}

void rs_log_decoder_begin(rs_log_decoder *decoder, const rs_log_catalog *catalog, size_t stream,
                          const rs_log_meanings *meanings, bool corrects_clock, rs_event_sink *events)
{
    const rs_log_stream *own = &catalog->streams.items[stream];
    const rs_log_domain *domain = &catalog->clocks.items[own->clock];
    *decoder = (rs_log_decoder){
        .chunks = {take_chunk},
        .events = events,
        .catalog = catalog,
        .stream = own,
        .clock = corrects_clock || domain->uncorrected.rate == 0 ? &domain->clock : &domain->uncorrected,
        .meanings = meanings,
        .locks = RS_MAP_OF(rs_event),
    };
    rs_stretch_namer_begin(&decoder->namer, meanings, events);
    if ((own->flags & RS_LOG_MAIN) && meanings->computations.count > 1)
        decoder->events = &decoder->namer.sink;
}

/* A thread is not told that the recording ends, so what it has open is nothing wrong. */
static void close_names(rs_log_decoder *decoder)
{
    while (decoder->open.count > 0 && decoder->calls == 0) {
        uint32_t region = decoder->open.items[--decoder->open.count];
        if (region != RS_NONE)
            deliver(decoder, &(rs_event){RS_EVENT_LEAVE, region, decoder->time});
    }
}

static void report(rs_log_decoder *decoder, rs_problem problem, uint64_t count)
{
    if (count > 0)
        deliver(decoder, &(rs_event){.kind = RS_EVENT_PROBLEM, .problem = problem, .count = count});
}

static void deliver_unfinished(rs_log_decoder *decoder)
{
    for (uint32_t index = 0; index < decoder->expected_count && decoder->calls > 0; index++)
        deliver(decoder, &decoder->expected[index]);
    size_t cursor = 0;
    for (rs_event *lock; (lock = rs_map_next(&decoder->locks, &cursor, NULL));) {
        lock->time = decoder->time;
        deliver(decoder, lock);
    }
    rs_map_release(&decoder->locks);
}

void rs_log_decoder_end(rs_log_decoder *decoder, rs_log_ending ending)
{
    deliver_held(decoder);
    close_names(decoder);
    decoder->stopped = decoder->stopped || !rs_poll_folder_end(&decoder->polls, decoder->events);
    deliver_unfinished(decoder);
    report(decoder, RS_PROBLEM_UNDEFINED_REFERENCES, decoder->undefined);
    report(decoder, RS_PROBLEM_CUT_STREAMS, decoder->damaged || ending == RS_LOG_CUT);
    report(decoder, RS_PROBLEM_MISSING_STREAMS, ending == RS_LOG_MISSING);
    if (!decoder->stopped)
        decoder->stopped = !rs_stretch_namer_end(&decoder->namer);
    report(decoder, RS_PROBLEM_LOST_EVENTS, (decoder->stream->flags & RS_LOG_GAVE_UP) != 0);
    RS_ARRAY_RELEASE(decoder->bound);
    RS_ARRAY_RELEASE(decoder->open);
}
