/* Chrome's trace events, for Perfetto: a process for each rank, strictly nested slices, and messages as flows. */
#include <inttypes.h>

#include "base/text.h"
#include "trace/export/export.h"
#include "trace/export/outflow.h"
#include "trace/export/quoting.h"
#include "trace/facts.h"

/* A visit that overlaps another goes to a further track. Their ids follow those of all threads. */
enum { FIRST_FURTHER_THREAD = 2 * RS_LOCATION_LIMIT };

typedef struct track {
    uint32_t thread;
    RS_ARRAY(rs_time) ends; /* of its open slices */
} track;

typedef struct slice {
    rs_window time;
    uint32_t region;
    uint32_t thread;
} slice;

typedef struct writer {
    rs_event_sink sink;
    FILE *out;
    const rs_definitions *definitions;
    const rs_location_definition *location;
    rs_export_place place;
    uint32_t further_threads; /* of the rank */
    RS_ARRAY(track) tracks;
    RS_ARRAY(slice) open;
    /* The innermost slice is written once its arguments are known, and its flows after it. */
    bool holding;
    rs_event collective;
    RS_ARRAY(rs_event) flows;
    rs_map totals; /* double: of each series of increments */
} writer;

enum { MOST_HELD_FLOWS = 1024 };

static void put_time(const writer *self, const char *key, rs_time time)
{
    fprintf(self->out, ",\"%s\":%" PRId64 ".%03" PRId64, key, time / RS_MICROSECOND, time % RS_MICROSECOND);
}

static void begin(const writer *self, char phase, uint32_t thread, const char *name)
{
    fprintf(self->out, ",\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":", phase, self->place.rank, thread);
    rs_quote_json(self->out, name);
}

static void write_label(const writer *self, uint32_t thread, const char *what, const char *key, const char *text)
{
    begin(self, 'M', thread, what);
    fprintf(self->out, ",\"args\":{\"%s\":", key);
    rs_quote_json(self->out, text);
    fputs("}}", self->out);
}

static void write_process(const writer *self)
{
    char *name = rs_text_new("rank %u%s", self->place.rank, self->definitions->facts.simulated ? " (simulated)" : "");
    write_label(self, 0, "process_name", "name", name);
    free(name);
    if (*self->location->node)
        write_label(self, 0, "process_labels", "labels", self->location->node);
    begin(self, 'M', 0, "process_sort_index");
    fprintf(self->out, ",\"args\":{\"sort_index\":%u}}", self->place.rank);
}

static const slice *innermost(const writer *self)
{
    return self->open.count ? &self->open.items[self->open.count - 1] : NULL;
}

/* A flow binds to the slice that is open at its time, which one that ends then no longer is. */
static void write_flow(const writer *self, const rs_event *event)
{
    const slice *call = innermost(self);
    bool nudged = call && event->time == call->time.to && call->time.from < call->time.to;
    bool sends = event->kind == RS_EVENT_SEND;
    begin(self, sends ? 's' : 'f', call ? call->thread : self->place.thread, "message");
    put_time(self, "ts", event->time - nudged);
    fprintf(self->out, ",\"cat\":\"MPI\",\"id\":\"0x%" PRIx64 "\",%s\"args\":{\"bytes\":%" PRIu64 ",\"tag\":%d%s}}",
            event->count, sends ? "" : "\"bp\":\"e\",", event->bytes, event->tag, nudged ? ",\"early_ns\":1" : "");
}

static void put_collective(const writer *self, const rs_event *event)
{
    fprintf(self->out, ",\"Collective name\":\"%s\",\"Process Group Name\":\"%" PRIu64 "\",\"bytes\":%" PRIu64,
            rs_export_collective_name(event->collective), event->communicator, event->bytes);
    if (event->peer == self->place.rank)
        fputs(",\"root\":\"this rank\"", self->out);
    else if (event->peer != RS_NONE)
        fprintf(self->out, ",\"root\":\"rank %u\"", event->peer);
}

static void write_held(writer *self, uint64_t folded)
{
    if (!self->holding)
        return;
    const slice *held = innermost(self);
    const rs_region_definition *region = &self->definitions->regions.items[held->region];
    begin(self, 'X', held->thread, region->name);
    char *category = rs_text_new("%s%s", rs_category_prefix(region->activity, region->group), region->group);
    fputs(",\"cat\":", self->out);
    rs_quote_json(self->out, category);
    free(category);
    put_time(self, "ts", held->time.from);
    put_time(self, "dur", held->time.to - held->time.from);
    bool is_collective = self->collective.kind == RS_EVENT_COLLECTIVE;
    if (folded > 0 || is_collective)
        fprintf(self->out, ",\"args\":{\"calls\":%" PRIu64, folded + 1);
    if (is_collective)
        put_collective(self, &self->collective);
    fputs(folded > 0 || is_collective ? "}}" : "}", self->out);
    for (size_t index = 0; index < self->flows.count; index++)
        write_flow(self, &self->flows.items[index]);
    self->flows.count = 0;
    self->holding = false;
}

static bool nests_in(track *candidate, rs_window time)
{
    while (candidate->ends.count > 0 && candidate->ends.items[candidate->ends.count - 1] <= time.from)
        candidate->ends.count--;
    return candidate->ends.count == 0 || candidate->ends.items[candidate->ends.count - 1] >= time.to;
}

static track *track_for(writer *self, rs_window time)
{
    for (size_t index = 0; index < self->tracks.count; index++)
        if (nests_in(&self->tracks.items[index], time))
            return &self->tracks.items[index];
    uint32_t thread = self->tracks.count ? FIRST_FURTHER_THREAD + self->further_threads++ : self->place.thread;
    if (self->tracks.count > 0) {
        char *name = rs_text_new("%s, overlapping %zu", self->location->name, self->tracks.count);
        write_label(self, thread, "thread_name", "name", name);
        free(name);
    }
    RS_ARRAY_PUSH(self->tracks, (track){thread});
    return &self->tracks.items[self->tracks.count - 1];
}

static void enter(writer *self, const rs_event *event)
{
    write_held(self, 0);
    rs_window time = {event->time, event->time + (rs_time)event->count};
    track *chosen = track_for(self, time);
    RS_ARRAY_PUSH(chosen->ends, time.to);
    RS_ARRAY_PUSH(self->open, (slice){time, event->region, chosen->thread});
    self->holding = true;
    self->collective = (rs_event){0};
}

static void leave(writer *self, const rs_event *event)
{
    size_t place = self->open.count - 1;
    while (place > 0 &&
           (self->open.items[place].region != event->region || self->open.items[place].time.to != event->time))
        place--;
    write_held(self, place + 1 == self->open.count ? event->count : 0);
    for (self->open.count--; place < self->open.count; place++)
        self->open.items[place] = self->open.items[place + 1];
}

static void take_flow(writer *self, const rs_event *event)
{
    if (self->flows.count == MOST_HELD_FLOWS)
        write_held(self, 0);
    if (self->holding)
        RS_ARRAY_PUSH(self->flows, *event);
    else
        write_flow(self, event);
}

static void write_sample(writer *self, const rs_event *event)
{
    const rs_counter_definition *counter = &self->definitions->counters.items[event->counter];
    double value = event->value;
    if (counter->kind == RS_COUNTER_INCREMENT)
        value = *(double *)rs_map_insert(&self->totals, event->request << 32 | event->counter) += value;
    begin(self, 'C', self->place.thread, counter->name);
    put_time(self, "ts", event->time);
    if (event->request > 0)
        fprintf(self->out, ",\"id\":%" PRIu64, event->request);
    fprintf(self->out, ",\"args\":{\"%s\":%s}}", counter->kind == RS_COUNTER_LEVEL ? "value" : "total",
            rs_label_exact(value).text);
}

static void write_instant(const writer *self, rs_time time, const char *name, bool everywhere)
{
    begin(self, 'i', self->place.thread, name);
    put_time(self, "ts", time);
    fprintf(self->out, ",\"s\":\"%c\"}", everywhere ? 'g' : 't');
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    writer *self = (writer *)sink;
    if (event->kind == RS_EVENT_ENTER)
        enter(self, event);
    else if (event->kind == RS_EVENT_LEAVE)
        leave(self, event);
    else if (event->kind == RS_EVENT_SEND || event->kind == RS_EVENT_RECEIVE)
        take_flow(self, event);
    else if (event->kind == RS_EVENT_COLLECTIVE)
        self->collective = *event;
    else if (event->kind == RS_EVENT_COUNTER)
        write_sample(self, event);
    else if (event->kind == RS_EVENT_MARKER)
        write_instant(self, event->time, event->name, event->count);
    else if (event->kind == RS_EVENT_OTHER)
        write_instant(self, event->time, "", false);
    return !ferror(self->out);
}

static bool write_location(writer *self, const rs_export_job *job, size_t number, rs_error *error)
{
    self->location = &job->definitions->locations.items[number];
    self->place = rs_export_next_place(self->place, self->location);
    if (self->place.thread == 0) {
        self->further_threads = 0;
        write_process(self);
    }
    if (self->location->rank != RS_NONE)
        write_label(self, self->place.thread, "thread_name", "name", self->location->name);
    bool read = rs_export_read(job, number, &self->sink, error);
    for (size_t index = 0; index < self->tracks.count; index++)
        RS_ARRAY_RELEASE(self->tracks.items[index].ends);
    RS_ARRAY_RELEASE(self->tracks);
    RS_ARRAY_RELEASE(self->open);
    RS_ARRAY_RELEASE(self->flows);
    rs_map_release(&self->totals);
    return read;
}

static bool write_chrome(const rs_export_job *job, rs_error *error)
{
    rs_outflow *outflow = rs_outflow_open(job->path, error);
    if (!outflow)
        return false;
    writer self = {{take}, rs_outflow_stream(outflow), job->definitions, .totals = RS_MAP_OF(double)};
    /* A reader learns whose file it is before any event, and every later event begins with its comma. */
    fprintf(self.out,
            "{\"otherData\":{\"rankscape\":\"%s\"},\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"pid\":0,\"tid\":0,\"name\":\"thread_sort_index\",\"args\":{\"sort_index\":0}}",
            rs_facts_write(&job->definitions->facts).text);
    bool written = true;
    for (size_t number = 0; written && !ferror(self.out) && number < job->definitions->locations.count; number++)
        written = write_location(&self, job, number, error);
    fputs("\n]}\n", self.out);
    written = written && rs_outflow_commit(outflow, error);
    rs_outflow_destroy(&outflow);
    return written;
}

const rs_exporter rs_exporter_chrome = {.name = "chrome", .ending = ".json", .compresses = true, .write = write_chrome};
