#include "trace/export/export.h"

#include <string.h>

enum { EVENTS_BETWEEN_CHECKS = 1 << 14 };

#if !RS_HAVE_OTF2
static bool refuse_otf2(const rs_export_job *job, rs_error *error)
{
    return rs_fail(error, "cannot write %s, since this build has no OTF2. Install libotf2, and build again", job->path);
}

const rs_exporter rs_exporter_otf2 = {.name = "otf2", .ending = ".otf2", .write = refuse_otf2};
#endif

static const rs_exporter *const exporters[] = {&rs_exporter_recording, &rs_exporter_otf2, &rs_exporter_chrome,
                                               &rs_exporter_sddf};

const rs_exporter *rs_exporter_at(size_t index)
{
    return index < RS_COUNT(exporters) ? exporters[index] : NULL;
}

static bool ends_in(const char *path, size_t length, const char *ending)
{
    return length >= strlen(ending) && strncasecmp(path + length - strlen(ending), ending, strlen(ending)) == 0;
}

const char *rs_export_compression(const char *path)
{
    return ends_in(path, strlen(path), ".gz") ? ".gz" : ends_in(path, strlen(path), ".zst") ? ".zst" : "";
}

const rs_exporter *rs_exporter_for(const char *path)
{
    size_t length = strlen(path) - strlen(rs_export_compression(path));
    for (size_t index = 0; index < RS_COUNT(exporters); index++)
        if (ends_in(path, length, exporters[index]->ending))
            return exporters[index];
    return ends_in(path, strlen(path), "/") ? &rs_exporter_otf2 : NULL;
}

bool rs_export(const rs_exporter *exporter, const rs_export_job *job, rs_error *error)
{
    uint64_t total = 0;
    for (size_t location = 0; location < job->definitions->locations.count; location++)
        total += job->definitions->locations.items[location].size;
    rs_progress_stage(job->progress, "writing", 1, total);
    return exporter->write(job, error);
}

typedef struct meter {
    rs_event_sink sink;
    rs_event_sink *next;
    rs_progress *progress;
    uint64_t events;
    uint64_t steps_left; /* of the location's share of the progress */
} meter;

static bool take(rs_event_sink *sink, const rs_event *event)
{
    meter *self = (meter *)sink;
    if (event->kind != RS_EVENT_LEAVE && ++self->events % EVENTS_BETWEEN_CHECKS == 0) {
        uint64_t steps = RS_MIN(self->steps_left, EVENTS_BETWEEN_CHECKS);
        self->steps_left -= steps;
        rs_progress_advance(self->progress, steps);
        if (rs_progress_cancelled(self->progress))
            return false;
    }
    return self->next->take(self->next, event);
}

bool rs_export_read(const rs_export_job *job, size_t location, rs_event_sink *sink, rs_error *error)
{
    meter self = {{take}, sink, job->progress, .steps_left = job->definitions->locations.items[location].size};
    if (!job->read(job->context, location, &self.sink, error))
        return false;
    rs_progress_advance(job->progress, self.steps_left);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
