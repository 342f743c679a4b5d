/* A packed recording. */
#include <sys/stat.h>

#include "trace/export/export.h"
#include "trace/log/reader.h"
#include "trace/log/writer.h"

typedef struct recorder {
    rs_event_sink sink;
    rs_log_writer *writer;
    rs_error *error;
    size_t location;
    const rs_grid_seat *seat; /* until it is written */
    bool sound;
} recorder;

static bool owns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_size == 0 || rs_log_is_recording(path));
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    recorder *self = (recorder *)sink;
    const rs_grid_seat *seat = self->seat;
    self->seat = NULL;
    if (seat)
        self->sound = rs_log_writer_add(self->writer, self->location,
                                        &(rs_event){RS_EVENT_GRID, .time = event->time, .grid = &seat->shape,
                                                    .communicator = seat->communicator, .position = seat->cell},
                                        self->error);
    self->sound = self->sound && rs_log_writer_add(self->writer, self->location, event, self->error);
    return self->sound;
}

static bool write_recording(const rs_export_job *job, rs_error *error)
{
    const rs_definitions *definitions = job->definitions;
    recorder self = {{take}, rs_log_writer_open_literal(job->path, definitions, error), error, .sound = true};
    bool written = self.writer != NULL;
    for (size_t seat = 0; written && self.location < definitions->locations.count; self.location++) {
        bool seated = seat < definitions->seats.count &&
                      definitions->seats.items[seat].rank == definitions->locations.items[self.location].rank;
        self.seat = seated ? &definitions->seats.items[seat++] : NULL;
        written = rs_export_read(job, self.location, &self.sink, error) && self.sound &&
                  rs_log_writer_end(self.writer, self.location, error);
    }
    written = written && rs_log_writer_commit(self.writer, error);
    rs_log_writer_destroy(&self.writer);
    return written;
}

const rs_exporter rs_exporter_recording = {.name = "rks", .ending = ".rks", .owns = owns, .write = write_recording};
