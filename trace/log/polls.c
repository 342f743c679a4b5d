#include "trace/log/polls.h"

#include "trace/mpi/functions.h"

enum { LONGEST_PAUSE = RS_MICROSECOND, PAUSE_DIVISOR = 200 };

static bool continues_run(const rs_poll_folder *folder, const rs_event *event)
{
    return event->kind == RS_EVENT_ENTER && event->region == folder->region && event->time >= folder->left &&
           event->time - folder->left < LONGEST_PAUSE + (folder->left - folder->entered) / PAUSE_DIVISOR;
}

static bool leave(rs_poll_folder *folder, rs_time time, rs_event_sink *sink)
{
    rs_event event = {.kind = RS_EVENT_LEAVE, .region = folder->region, .time = time, .count = folder->folded};
    folder->folded = 0;
    return sink->take(sink, &event);
}

static bool take_leave(rs_poll_folder *folder, const rs_event *event, const rs_region_definition *region,
                       rs_event_sink *sink)
{
    bool is_poll =
        folder->folded > 0 || (folder->empty && region->activity == RS_ACTIVITY_MPI && rs_mpi_polls(region->name));
    folder->holding = folder->empty && is_poll;
    folder->empty = false;
    folder->left = event->time;
    folder->folded += RS_MIN(event->count, RS_TIME_LIMIT);
    return folder->holding || leave(folder, event->time, sink);
}

/* The last poll of a run has led to a callback, and so is a visit of its own. */
static bool part_from_run(rs_poll_folder *folder, rs_time time, rs_event_sink *sink)
{
    folder->folded--;
    return leave(folder, time, sink) &&
           sink->take(sink, &(rs_event){RS_EVENT_ENTER, folder->region, time, .site = folder->site});
}

bool rs_poll_folder_take(rs_poll_folder *folder, const rs_event *event, const rs_region_definition *region,
                         rs_event_sink *sink)
{
    if (folder->holding) {
        folder->holding = false;
        if (continues_run(folder, event)) {
            folder->folded++;
            folder->empty = true;
            return true;
        }
        if (!leave(folder, folder->left, sink))
            return false;
    }
    if (event->kind == RS_EVENT_LEAVE && event->region == folder->region && (folder->empty || folder->folded > 0))
        return take_leave(folder, event, region, sink);
    folder->empty = event->kind == RS_EVENT_ENTER;
    if (folder->empty && folder->folded > 0 && !part_from_run(folder, event->time, sink))
        return false;
    if (folder->empty)
        *folder = (rs_poll_folder){.region = event->region, .site = event->site, .entered = event->time, .empty = true};
    return sink->take(sink, event);
}

bool rs_poll_folder_end(rs_poll_folder *folder, rs_event_sink *sink)
{
    bool held = folder->holding;
    folder->holding = false;
    if (held)
        return leave(folder, folder->left, sink);
    /* The stream ends within the run, which has lasted at least until its last failure. */
    return folder->folded == 0 || !folder->empty ||
           sink->take(sink, &(rs_event){.kind = RS_EVENT_OTHER, .time = folder->left});
}
