/* `print_events RECORDING` prints each event as a line of JSON, for tests that look closer than the reports do. */
#include <inttypes.h>
#include <stdio.h>

#include "trace/log/reader.h"

typedef struct printer {
    rs_event_sink sink;
    const rs_definitions *definitions;
    const rs_location_definition *location;
} printer;

static bool print(rs_event_sink *sink, const rs_event *event)
{
    static const char *const kinds[] = {
        [RS_EVENT_ENTER] = "enter",
        [RS_EVENT_LEAVE] = "leave",
        [RS_EVENT_SEND] = "send",
        [RS_EVENT_POST] = "post",
        [RS_EVENT_RECEIVE] = "receive",
        [RS_EVENT_PROBE] = "probe",
        [RS_EVENT_COLLECTIVE] = "collective",
        [RS_EVENT_COMPLETE] = "complete",
        [RS_EVENT_CANCEL] = "cancel",
        [RS_EVENT_FLUSH] = "flush",
        [RS_EVENT_OFF] = "off",
        [RS_EVENT_ON] = "on",
        [RS_EVENT_OTHER] = "other",
        [RS_EVENT_PROBLEM] = "problem",
        [RS_EVENT_EXPECT] = "expect",
        [RS_EVENT_MEMBER] = "member",
        [RS_EVENT_GRID] = "grid",
        [RS_EVENT_MARKER] = "marker",
        [RS_EVENT_COUNTER] = "counter",
        [RS_EVENT_ACCESS] = "access",
        [RS_EVENT_NEIGHBOUR] = "neighbour",
        [RS_EVENT_SKIPPED] = "skipped",
        [RS_EVENT_COUNTED] = "counted",
        [RS_EVENT_LOCK] = "lock",
    };
    const printer *self = (printer *)sink;
    printf("{\"rank\":%u,\"location\":%" PRIu64 ",\"kind\":\"%s\",\"time\":%" PRId64 ",\"region\":\"%s\",\"peer\":%d,"
           "\"tag\":%d,\"bytes\":%" PRIu64 ",\"communicator\":%" PRIu64 ",\"request\":%" PRId64
           ",\"position\":%u,\"count\":%" PRIu64 ",\"name\":\"%s\",\"value\":%.17g}\n",
           self->location->rank, self->location->handle, kinds[event->kind], event->time,
           self->definitions->regions.items[event->region].name, (int)event->peer, event->tag, event->bytes,
           event->communicator, (int64_t)event->request, event->position, event->count,
           event->kind == RS_EVENT_MARKER ? event->name : "", event->kind == RS_EVENT_COUNTER ? event->value : 0);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const rs_format *format = &rs_format_recording;
    rs_definitions definitions = {0};
    rs_error error = {0};
    void *trace = format->open(argv[1], &(rs_read_options){0}, &definitions, &error);
    if (trace) {
        void *cursor = format->open_cursor(trace);
        for (size_t index = 0; index < definitions.locations.count; index++) {
            printer out = {{print}, &definitions, &definitions.locations.items[index]};
            format->read(cursor, out.location->handle, &out.sink, &error);
        }
        format->close_cursor(cursor);
        format->close(trace);
    }
    rs_definitions_release(&definitions);
    fputs(error.message, stderr);
    return error.kind != RS_ERROR_NONE;
}
