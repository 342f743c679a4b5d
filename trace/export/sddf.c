/* ASCII SDDF, with the names that trace/formats/sddf/meanings.c knows. A location's records are together, in order. */
#include <inttypes.h>

#include "base/text.h"
#include "trace/export/export.h"
#include "trace/export/outflow.h"
#include "trace/export/quoting.h"
#include "trace/facts.h"

enum { MOST_FIELDS = 6 };

typedef enum record_kind {
    LOCATION,
    ENTRY,
    EXIT,
    SEND,
    RECEIVE,
    POST,
    COMPLETE,
    PROBE,
    COLLECTIVE,
    NEIGHBOUR,
    ACCESS,
    COUNTER,
    MARKER,
    TRACER,
    MOMENT,
} record_kind;

#define TEXT(name) "char \"" name "\"[]"
#define INT(name) "int \"" name "\""
/* SDDF's int has 32 bits, which counts and sizes outgrow. */
#define WIDE(name) "double \"" name "\""

/* Each begins with its time, unless it is a location, and with its rank and thread. */
static const struct {
    const char *name;
    const char *fields[MOST_FIELDS + 1];
} records[] = {
    [LOCATION] = {"Location", {TEXT("Name"), TEXT("Host")}},
    [ENTRY] = {"Entry", {TEXT("Name"), TEXT("Category")}},
    [EXIT] = {"Exit", {TEXT("Name"), WIDE("Calls")}},
    [SEND] = {"Send", {INT("Destination"), INT("Tag"), WIDE("Bytes"), INT("Communicator"), WIDE("Request")}},
    [RECEIVE] = {"Receive", {INT("Source"), INT("Tag"), WIDE("Bytes"), INT("Communicator"), WIDE("Request")}},
    [POST] = {"Post", {WIDE("Request")}},
    [COMPLETE] = {"Complete", {WIDE("Request")}},
    [PROBE] = {"Probe", {INT("Source"), INT("Tag"), INT("Communicator")}},
    [COLLECTIVE] = {"Collective", {TEXT("Kind"), INT("Root"), WIDE("Bytes"), INT("Communicator"), WIDE("Request")}},
    [NEIGHBOUR] = {"Neighbour", {INT("Source"), INT("Communicator")}},
    [ACCESS] = {"Access", {TEXT("Kind"), INT("Destination"), WIDE("Bytes")}},
    [COUNTER] = {"Counter", {TEXT("Name"), TEXT("Unit"), TEXT("Kind"), INT("Timing"), INT("Sensor"), WIDE("Value")}},
    [MARKER] = {"Marker", {TEXT("Name")}},
    [TRACER] = {"Tracer", {TEXT("Kind"), WIDE("Value")}},
    [MOMENT] = {"Moment"},
};

typedef struct writer {
    rs_event_sink sink;
    FILE *out;
    const rs_definitions *definitions;
    rs_export_place place;
} writer;

static void write_descriptors(const writer *self)
{
    fprintf(self->out, "SDDFA\n/*\n * \"rankscape\" \"%s\"\n */ ;;\n", rs_facts_write(&self->definitions->facts).text);
    for (size_t kind = 0; kind < RS_COUNT(records); kind++) {
        fprintf(self->out, "\n#%zu:\n\"%s\" {\n%s  int \"Rank\";\n  int \"Thread\";\n", kind + 1, records[kind].name,
                kind == LOCATION ? "" : "  double \"Seconds\";\n");
        for (const char *const *field = records[kind].fields; *field; field++)
            fprintf(self->out, "  %s;\n", *field);
        fputs("};;\n", self->out);
    }
    putc('\n', self->out);
}

/* RS_NONE becomes -1. */
static void begin(const writer *self, record_kind kind, rs_time time, uint32_t rank)
{
    fprintf(self->out, "\"%s\" { %" PRId64 ".%09" PRId64 ", %d, %u", records[kind].name, time / RS_SECOND,
            time % RS_SECOND, (int32_t)rank, self->place.thread);
}

static void add_text(const writer *self, const char *text)
{
    fputs(", ", self->out);
    rs_quote_sddf_array(self->out, text);
}

static uint64_t request_of(const rs_event *event)
{
    return event->request == RS_BLOCKING ? 0 : event->request;
}

static void add_region(const writer *self, const rs_event *event)
{
    const rs_region_definition *region = &self->definitions->regions.items[event->region];
    add_text(self, region->name);
    if (event->kind == RS_EVENT_LEAVE) {
        fprintf(self->out, ", %" PRIu64, event->count + 1);
        return;
    }
    const char *prefix = rs_category_prefix(region->activity, region->group);
    char *category = *prefix ? rs_text_new("%s%s", prefix, region->group) : NULL;
    add_text(self, category ? category : region->group);
    free(category);
}

static void add_sample(const writer *self, const rs_event *event)
{
    const rs_counter_definition *counter = &self->definitions->counters.items[event->counter];
    add_text(self, counter->name);
    add_text(self, counter->unit);
    add_text(self, rs_counter_kind_name(counter->kind));
    fprintf(self->out, ", %u, %" PRIu64 ", %s", counter->timing, event->request, rs_label_exact(event->value).text);
}

static void add_fields(const writer *self, record_kind kind, const rs_event *event)
{
    switch (kind) {
    case ENTRY:
    case EXIT:
        add_region(self, event);
        break;
    case SEND:
    case RECEIVE:
        fprintf(self->out, ", %u, %d, %" PRIu64 ", %" PRIu64 ", %" PRIu64, event->peer, event->tag, event->bytes,
                event->communicator, request_of(event));
        break;
    case POST:
    case COMPLETE:
        fprintf(self->out, ", %" PRIu64, request_of(event));
        break;
    case PROBE:
        fprintf(self->out, ", %u, %d, %" PRIu64, event->peer, event->tag, event->communicator);
        break;
    case COLLECTIVE:
        add_text(self, rs_export_collective_name(event->collective));
        fprintf(self->out, ", %d, %" PRIu64 ", %" PRIu64 ", %" PRIu64, (int32_t)event->peer, event->bytes,
                event->communicator, request_of(event));
        break;
    case NEIGHBOUR:
        fprintf(self->out, ", %u, %" PRIu64, event->peer, event->communicator);
        break;
    case ACCESS:
        add_text(self, rs_access_kind_name(event->access));
        fprintf(self->out, ", %d, %" PRIu64, (int32_t)event->peer, event->bytes);
        break;
    case COUNTER:
        add_sample(self, event);
        break;
    case MARKER:
        add_text(self, event->name);
        break;
    case TRACER:
        add_text(self, event->kind == RS_EVENT_FLUSH ? "flush" : event->kind == RS_EVENT_OFF ? "off" : "on");
        fprintf(self->out, ", %" PRIu64, event->count);
        break;
    default:
        break;
    }
}

static record_kind record_for(rs_event_kind kind)
{
    static const record_kind kinds[] = {
        [RS_EVENT_ENTER] = ENTRY,     [RS_EVENT_LEAVE] = EXIT,    [RS_EVENT_SEND] = SEND,
        [RS_EVENT_RECEIVE] = RECEIVE, [RS_EVENT_POST] = POST,     [RS_EVENT_COMPLETE] = COMPLETE,
        [RS_EVENT_PROBE] = PROBE,     [RS_EVENT_ACCESS] = ACCESS, [RS_EVENT_COLLECTIVE] = COLLECTIVE,
        [RS_EVENT_COUNTER] = COUNTER, [RS_EVENT_MARKER] = MARKER, [RS_EVENT_NEIGHBOUR] = NEIGHBOUR,
        [RS_EVENT_FLUSH] = TRACER,    [RS_EVENT_OFF] = TRACER,    [RS_EVENT_ON] = TRACER,
    };
    return kind < RS_COUNT(kinds) && kinds[kind] != LOCATION ? kinds[kind] : MOMENT;
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    const writer *self = (writer *)sink;
    record_kind kind = record_for(event->kind);
    begin(self, kind, event->time, kind == MARKER && event->count ? RS_NONE : self->place.rank);
    add_fields(self, kind, event);
    fputs(" };;\n", self->out);
    return !ferror(self->out);
}

static void write_location(const writer *self, const rs_location_definition *location)
{
    fprintf(self->out, "\"%s\" { %u, %u", records[LOCATION].name, self->place.rank, self->place.thread);
    add_text(self, location->name);
    add_text(self, location->node);
    fputs(" };;\n", self->out);
}

static bool write_sddf(const rs_export_job *job, rs_error *error)
{
    rs_outflow *outflow = rs_outflow_open(job->path, error);
    if (!outflow)
        return false;
    writer self = {{take}, rs_outflow_stream(outflow), job->definitions};
    write_descriptors(&self);
    bool written = true;
    for (size_t number = 0; written && !ferror(self.out) && number < job->definitions->locations.count; number++) {
        const rs_location_definition *location = &job->definitions->locations.items[number];
        self.place = rs_export_next_place(self.place, location);
        if (location->rank != RS_NONE)
            write_location(&self, location);
        written = rs_export_read(job, number, &self.sink, error);
    }
    written = written && rs_outflow_commit(outflow, error);
    rs_outflow_destroy(&outflow);
    return written;
}

const rs_exporter rs_exporter_sddf = {.name = "sddf", .ending = ".sddf", .compresses = true, .write = write_sddf};
