#include "trace/log/writer.h"

#include "trace/log/encode.h"
#include "trace/log/packer.h"

/* Every chunk costs some microseconds to compress and to read back, whatever its size. This gives 100,000 locations
 * about 700 events a chunk. */
#define BUFFER_BUDGET_BYTES (384 * RS_MIB)

enum { SMALLEST_CHUNK_BYTES = 512 };

typedef struct open_chunk {
    unsigned char *records; /* null until the first event */
    size_t size;
    rs_log_context context;
    bool ended;
} open_chunk;

struct rs_log_writer {
    rs_log_packer *packer;
    size_t chunk_capacity;
    size_t location_count;
    open_chunk *chunks;
};

/* The catalog borrows the texts. */
static rs_log_catalog catalog_of(const rs_definitions *definitions, uint32_t flags)
{
    rs_log_catalog catalog = {.rank_count = definitions->rank_count, .facts = definitions->facts};
    memcpy(catalog.problems, definitions->problems, sizeof catalog.problems);
    for (size_t index = RS_FIRST_NAMED_REGION; index < definitions->regions.count; index++)
        RS_ARRAY_PUSH(catalog.regions, definitions->regions.items[index]);
    for (size_t index = 0; index < definitions->counters.count; index++)
        RS_ARRAY_PUSH(catalog.counters, definitions->counters.items[index]);
    for (size_t index = 0; index < definitions->communicators.count; index++) {
        rs_communicator_definition named = definitions->communicators.items[index];
        if (named.identity != 0 && named.name && *named.name && catalog.names.count < RS_REGION_LIMIT)
            RS_ARRAY_PUSH(catalog.names, (rs_log_name){named.identity, RS_LOG_COMMUNICATOR_NAME, 0, named.name, ""});
    }
    RS_ARRAY_PUSH(catalog.clocks, (rs_log_domain){RS_LOG_NANOSECONDS});
    for (size_t index = 0; index < definitions->locations.count; index++) {
        const rs_location_definition *location = &definitions->locations.items[index];
        RS_ARRAY_PUSH(catalog.streams, (rs_log_stream){.name = location->name,
                                                       .node = location->node,
                                                       .rank = location->rank,
                                                       .flags = flags | (location->main ? RS_LOG_MAIN : 0)});
    }
    return catalog;
}

static rs_log_writer *open_writer(const char *path, const rs_definitions *definitions, uint32_t flags, rs_error *error)
{
    rs_log_writer *writer = RS_NEW(rs_log_writer, 1);
    writer->location_count = definitions->locations.count;
    writer->chunks = RS_NEW(open_chunk, writer->location_count);
    size_t share = BUFFER_BUDGET_BYTES / RS_MAX(writer->location_count, 1);
    writer->chunk_capacity = RS_CLAMP(share, SMALLEST_CHUNK_BYTES, RS_LOG_CHUNK_BYTES);
    rs_log_catalog catalog = catalog_of(definitions, flags);
    writer->packer = rs_log_packer_open(path, &catalog, error);
    rs_log_catalog_release(&catalog);
    if (!writer->packer)
        rs_log_writer_destroy(&writer);
    return writer;
}

rs_log_writer *rs_log_writer_open(const char *path, const rs_definitions *definitions, rs_error *error)
{
    return open_writer(path, definitions, 0, error);
}

rs_log_writer *rs_log_writer_open_literal(const char *path, const rs_definitions *definitions, rs_error *error)
{
    return open_writer(path, definitions, RS_LOG_LITERAL, error);
}

/* The value's bytes are reversed so that round ones are short. */
static unsigned char *encode_reading(unsigned char *at, rs_log_context *context, const rs_event *event)
{
    uint64_t bits;
    memcpy(&bits, &event->value, sizeof bits);
    const uint64_t fields[] = {event->counter, event->peer + 1, event->request, __builtin_bswap64(bits)};
    return rs_log_encode_numbers(at, context, RS_LOG_READING, (uint64_t)event->time, fields, RS_COUNT(fields));
}

static unsigned char *encode(unsigned char *at, rs_log_context *context, const rs_event *event)
{
    uint64_t ticks = (uint64_t)event->time;
    uint32_t region = event->region - RS_FIRST_NAMED_REGION;
    rs_log_transfer transfer = {event->communicator, event->bytes, event->request, event->peer, event->tag};
    switch (event->kind) {
    case RS_EVENT_ENTER:
        return rs_log_encode_visit(at, context, RS_LOG_ENTER, ticks, region, 0);
    case RS_EVENT_LEAVE:
        return rs_log_encode_visit(at, context, RS_LOG_LEAVE, ticks, region, event->count);
    case RS_EVENT_SEND:
        return rs_log_encode_transfer(at, context, RS_LOG_SEND, ticks, &transfer);
    case RS_EVENT_POST:
        /* Repeating the last communicator is the shortest way to name none. */
        transfer = (rs_log_transfer){context->communicator, .request = event->request, .peer = RS_NONE, .tag = -1};
        return rs_log_encode_transfer(at, context, RS_LOG_POST, ticks, &transfer);
    case RS_EVENT_RECEIVE:
        return rs_log_encode_transfer(at, context, RS_LOG_RECEIVE, ticks, &transfer);
    case RS_EVENT_PROBE:
        transfer.request = RS_BLOCKING;
        return rs_log_encode_transfer(at, context, RS_LOG_PROBE, ticks, &transfer);
    case RS_EVENT_COLLECTIVE:
        return rs_log_encode_collective(at, context, ticks,
                                        &(rs_log_collective){event->communicator, event->request, event->collective,
                                                             event->peer, event->position, (uint32_t)event->count,
                                                             event->bytes});
    case RS_EVENT_COMPLETE:
        return rs_log_encode_ending(at, context, RS_LOG_COMPLETE, ticks, event->request);
    case RS_EVENT_CANCEL:
        return rs_log_encode_ending(at, context, RS_LOG_CANCEL, ticks, event->request);
    case RS_EVENT_FLUSH:
        return rs_log_encode_flush(at, context, ticks, event->count);
    case RS_EVENT_OFF:
        return rs_log_encode_numbers(at, context, RS_LOG_OFF, ticks, &event->count, event->count != 0);
    case RS_EVENT_ON:
        return rs_log_encode_numbers(at, context, RS_LOG_ON, ticks, &event->count, event->count != 0);
    case RS_EVENT_EXPECT:
        transfer.request = RS_BLOCKING;
        return rs_log_encode_transfer(at, context, RS_LOG_EXPECT, ticks, &transfer);
    case RS_EVENT_LOCK:
        transfer.request = RS_BLOCKING;
        return rs_log_encode_transfer(at, context, RS_LOG_LOCK, ticks, &transfer);
    case RS_EVENT_MEMBER:
        return rs_log_encode_member(at, context, ticks, event->communicator);
    case RS_EVENT_GRID:
        return rs_log_encode_grid(at, context, ticks, event->communicator, event->position, event->grid);
    case RS_EVENT_MARKER:
        return rs_log_encode_marker(at, context, ticks, event->name);
    case RS_EVENT_COUNTER:
        return encode_reading(at, context, event);
    case RS_EVENT_ACCESS:
        return rs_log_encode_numbers(at, context, RS_LOG_ACCESS, ticks,
                                     (const uint64_t[]){event->access, event->peer + 1, event->bytes}, 3);
    case RS_EVENT_NEIGHBOUR:
        return rs_log_encode_numbers(at, context, RS_LOG_NEIGHBOUR, ticks,
                                     (const uint64_t[]){event->communicator, event->peer + 1}, 2);
    case RS_EVENT_SKIPPED:
    case RS_EVENT_OTHER:
        return rs_log_encode_mark(at, context, RS_LOG_MOMENT, ticks);
    case RS_EVENT_PROBLEM:
        return rs_log_encode_problem(at, rs_problem_name(event->problem), event->count);
    case RS_EVENT_COUNTED:
        break;
    }
    return at;
}

bool rs_log_writer_add(rs_log_writer *writer, size_t location, const rs_event *event, rs_error *error)
{
    assert(location < writer->location_count && !writer->chunks[location].ended);
    open_chunk *chunk = &writer->chunks[location];
    if (!chunk->records)
        chunk->records = rs_reallocate(NULL, writer->chunk_capacity, 1);
    if (writer->chunk_capacity - chunk->size < RS_LOG_RECORD_ROOM) {
        if (!rs_log_packer_add(writer->packer, location, chunk->records, chunk->size, false, error))
            return false;
        *chunk = (open_chunk){.records = chunk->records};
    }
    chunk->size = (size_t)(encode(chunk->records + chunk->size, &chunk->context, event) - chunk->records);
    return true;
}

bool rs_log_writer_end(rs_log_writer *writer, size_t location, rs_error *error)
{
    open_chunk *chunk = &writer->chunks[location];
    bool written =
        chunk->ended || rs_log_packer_add(writer->packer, location, chunk->records, chunk->size, true, error);
    free(chunk->records);
    *chunk = (open_chunk){.ended = true};
    return written;
}

bool rs_log_writer_commit(rs_log_writer *writer, rs_error *error)
{
    for (size_t location = 0; location < writer->location_count; location++)
        if (!rs_log_writer_end(writer, location, error))
            return false;
    return rs_log_packer_commit(writer->packer, error);
}

void rs_log_writer_destroy(rs_log_writer **writer)
{
    rs_log_writer *doomed = *writer;
    if (!doomed)
        return;
    for (size_t location = 0; location < doomed->location_count; location++)
        free(doomed->chunks[location].records);
    free(doomed->chunks);
    rs_log_packer_destroy(&doomed->packer);
    free(doomed);
    *writer = NULL;
}
