#include "trace/log/stretches.h"

#include <stdio.h>

bool rs_stretch_namer_end(rs_stretch_namer *namer)
{
    size_t count = namer->held_count;
    namer->held_count = 0;
    for (size_t index = 0; index < count; index++)
        if (!namer->next->take(namer->next, &namer->held[index]))
            return false;
    return true;
}

static bool hold(rs_stretch_namer *namer, const rs_event *event)
{
    if (namer->held_count == RS_STRETCH_EVENTS) {
        namer->since = event->time;
        if (!rs_stretch_namer_end(namer))
            return false;
    }
    char *name = namer->names[namer->held_count];
    rs_event *held = &namer->held[namer->held_count++];
    *held = *event;
    if (event->kind == RS_EVENT_MARKER) {
        snprintf(name, sizeof *namer->names, "%s", event->name);
        held->name = name;
    }
    return true;
}

static bool end_stretch(rs_stretch_namer *namer, const rs_event *event)
{
    namer->stretching = false;
    if (event->kind != RS_EVENT_ENTER || event->site == 0 || event->time <= namer->since)
        return rs_stretch_namer_end(namer);
    rs_event edge = {RS_EVENT_ENTER, namer->meanings->computations.items[event->site], namer->since};
    if (!namer->next->take(namer->next, &edge) || !rs_stretch_namer_end(namer))
        return false;
    edge.kind = RS_EVENT_LEAVE;
    edge.time = event->time;
    return namer->next->take(namer->next, &edge);
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    rs_stretch_namer *namer = (rs_stretch_namer *)sink;
    if (namer->stretching) {
        if (event->kind == RS_EVENT_FLUSH || event->kind == RS_EVENT_MARKER || event->kind == RS_EVENT_COUNTER)
            return hold(namer, event);
        bool timeless = event->kind == RS_EVENT_PROBLEM || event->kind == RS_EVENT_COUNTED;
        if (!timeless && !end_stretch(namer, event))
            return false;
    }
    namer->depth += event->kind == RS_EVENT_ENTER;
    namer->depth -= event->kind == RS_EVENT_LEAVE && namer->depth > 0;
    if (namer->depth == 0 && (event->kind == RS_EVENT_LEAVE || event->kind == RS_EVENT_ON)) {
        namer->stretching = true;
        namer->since = event->time;
    }
    return namer->next->take(namer->next, event);
}

void rs_stretch_namer_begin(rs_stretch_namer *namer, const rs_log_meanings *meanings, rs_event_sink *next)
{
    *namer = (rs_stretch_namer){{take}, next, meanings};
}
