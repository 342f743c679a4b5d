#include "tests/log/sample.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "trace/log/reader.h"
#include "trace/log/writer.h"

void enter_scratch_folder(void)
{
    char folder[] = P_tmpdir "/rankscape-log-XXXXXX";
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

void leave_scratch_folder(void)
{
    char *folder = getcwd(NULL, 0);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

uint64_t next_random(uint64_t *seed)
{
    return rs_hash_mix(0, (*seed)++);
}

/* Of every length, from one bit to all. */
static uint64_t random_size(uint64_t *seed)
{
    uint64_t shift = next_random(seed) % 64;
    return next_random(seed) >> shift;
}

static void fill_operation(rs_event *event, uint32_t ranks, uint64_t *seed)
{
    event->peer = (uint32_t)(next_random(seed) % ranks);
    event->communicator = random_size(seed);
    event->request = event->kind == RS_EVENT_PROBE || next_random(seed) % 2 ? RS_BLOCKING : random_size(seed) / 2;
    if (event->kind == RS_EVENT_COLLECTIVE) {
        event->collective = (rs_collective_kind)(1 + next_random(seed) % RS_COLLECTIVE_SETUP);
        event->count = ranks;
        event->position = event->peer;
        event->peer = next_random(seed) % 2 ? RS_NONE : event->peer;
    } else {
        event->tag = (int32_t)random_size(seed);
        event->bytes = random_size(seed);
    }
}

static rs_event random_event(rs_time time, const rs_definitions *definitions, uint64_t *seed)
{
    rs_event event = {.kind = (rs_event_kind)(next_random(seed) % RS_EVENT_PROBLEM), .time = time};
    size_t named_regions = definitions->regions.count - RS_FIRST_NAMED_REGION;
    if (event.kind == RS_EVENT_ENTER || event.kind == RS_EVENT_LEAVE)
        event.region = RS_FIRST_NAMED_REGION + (uint32_t)(next_random(seed) % named_regions);
    if (event.kind == RS_EVENT_LEAVE || event.kind == RS_EVENT_FLUSH)
        event.count = random_size(seed) % RS_TIME_LIMIT;
    if (event.kind == RS_EVENT_POST || event.kind == RS_EVENT_COMPLETE || event.kind == RS_EVENT_CANCEL)
        event.request = random_size(seed) / 2;
    if (event.kind == RS_EVENT_SEND || event.kind == RS_EVENT_RECEIVE || event.kind == RS_EVENT_PROBE ||
        event.kind == RS_EVENT_COLLECTIVE)
        fill_operation(&event, definitions->rank_count, seed);
    return event;
}

contents sample_make(uint32_t ranks, size_t events, uint64_t seed)
{
    contents sample = {.definitions = {.rank_count = ranks}, .events = RS_NEW(event_list, ranks)};
    rs_definitions_region(&sample.definitions, (rs_region_definition){"MPI_Send"});
    rs_definitions_region(&sample.definitions, (rs_region_definition){"solve \xff\x1b", "user", RS_ACTIVITY_COMPUTING});
    for (uint32_t rank = 0; rank < ranks; rank++) {
        rs_definitions_location(&sample.definitions,
                                (rs_location_definition){.name = "main", .node = "node", .rank = rank, .main = true});
        sample.events[rank].items = RS_NEW(rs_event, events);
        /* Times begin below zero, and now and then run backward. */
        rs_time time = -RS_MILLISECOND;
        for (; sample.events[rank].count < events; time += (rs_time)(next_random(&seed) % RS_MILLISECOND) - 1000)
            sample.events[rank].items[sample.events[rank].count++] = random_event(time, &sample.definitions, &seed);
    }
    return sample;
}

void sample_write(const contents *sample, const char *path)
{
    rs_error error = {0};
    rs_log_writer *writer = rs_log_writer_open(path, &sample->definitions, &error);
    bool written = writer;
    for (size_t index = 0; index < sample->events[0].count; index++)
        for (size_t location = 0; written && location < sample->definitions.locations.count; location++)
            written = rs_log_writer_add(writer, location, &sample->events[location].items[index], &error);
    cr_assert(written && rs_log_writer_commit(writer, &error), "%s", error.message);
    rs_log_writer_destroy(&writer);
}

typedef struct collector {
    rs_event_sink sink;
    event_list *events;
    uint64_t *problems;
} collector;

static bool collect(rs_event_sink *sink, const rs_event *event)
{
    collector *self = (collector *)sink;
    if (event->kind == RS_EVENT_PROBLEM)
        self->problems[event->problem] += event->count;
    else
        RS_ARRAY_PUSH(*self->events, *event);
    return true;
}

contents contents_read(const char *path)
{
    const rs_format *format = &rs_format_recording;
    contents read = {0};
    void *trace = format->open(path, &(rs_read_options){0}, &read.definitions, &read.error);
    if (!trace)
        return read;
    read.opened = true;
    read.events = RS_NEW(event_list, read.definitions.locations.count);
    memcpy(read.problems, read.definitions.problems, sizeof read.problems);
    void *cursor = format->open_cursor(trace);
    for (size_t index = 0; read.opened && index < read.definitions.locations.count; index++) {
        collector into = {{collect}, &read.events[index], read.problems};
        read.opened = format->read(cursor, read.definitions.locations.items[index].handle, &into.sink, &read.error);
    }
    format->close_cursor(cursor);
    format->close(trace);
    return read;
}

void contents_release(contents *read)
{
    for (size_t index = 0; read->events && index < read->definitions.locations.count; index++)
        RS_ARRAY_RELEASE(read->events[index]);
    free(read->events);
    rs_definitions_release(&read->definitions);
}

static bool same_event(const rs_event *one, const rs_event *other)
{
    if (one->kind != other->kind || one->time != other->time || one->request != other->request)
        return false;
    return one->kind == RS_EVENT_POST ||
           (one->region == other->region && one->peer == other->peer && one->tag == other->tag &&
            one->communicator == other->communicator && one->bytes == other->bytes && one->count == other->count &&
            one->position == other->position && one->collective == other->collective);
}

bool events_begin(const event_list *part, const event_list *whole)
{
    bool same = part->count <= whole->count;
    for (size_t index = 0; same && index < part->count; index++)
        same = same_event(&part->items[index], &whole->items[index]);
    return same;
}

void expect_same_events(const contents *read, const contents *sample)
{
    cr_assert(read->opened, "%s", read->error.message);
    size_t locations = sample->definitions.locations.count;
    cr_assert_eq(read->definitions.locations.count, locations);
    size_t same = 0;
    while (same < locations && read->events[same].count == sample->events[same].count &&
           events_begin(&read->events[same], &sample->events[same]))
        same++;
    cr_assert_eq(same, locations, "location %zu differs", same);
    cr_assert_arr_eq(read->problems, sample->problems, sizeof read->problems);
}

rs_log_bytes file_load(const char *path)
{
    rs_mapping mapping;
    rs_error error;
    cr_assert(rs_mapping_open(&mapping, path, &error), "%s", error.message);
    rs_log_bytes bytes = {RS_NEW(unsigned char, mapping.size), mapping.size, mapping.size};
    memcpy(bytes.items, mapping.bytes, mapping.size);
    rs_mapping_release(&mapping);
    return bytes;
}

void file_store(const char *path, const void *bytes, size_t size)
{
    /* A file that is cut to nothing and rewritten gets flushed to the disk, which is slow. */
    unlink(path);
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}
