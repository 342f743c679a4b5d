/* A recording and an OTF2 archive are read at any offset, so compressed ones are first unpacked to a scratch folder. */
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/formats/formats.h"
#include "trace/formats/otf2/otf2.h"
#include "trace/import/importer.h"
#include "trace/log/reader.h"

enum { OPEN_FOLDERS = 4 };

typedef struct unpacked {
    const rs_format *format;
    const rs_read_options *options;
    char *folder;
    void *trace;
} unpacked;

typedef struct cursor {
    const rs_format *format;
    void *inner;
} cursor;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    remove(path);
    return 0;
}

static void close_unpacked(void *trace)
{
    unpacked *self = trace;
    if (self->trace)
        self->format->close(self->trace);
    nftw(self->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(self->folder);
    free(self);
}

/* `name` is within the scratch folder. A file that is missing is left for the reader to name. */
static bool unpack_file(const unpacked *self, const char *path, const char *name, rs_error *error)
{
    if (access(path, F_OK) != 0)
        return true;
    rs_inflow *inflow = rs_inflow_open(path, self->options->progress, error);
    if (!inflow)
        return false;
    char *target = rs_text_new("%s/%s", self->folder, name);
    int descriptor = open(target, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool copied = rs_inflow_copy(inflow, descriptor, self->options->scratch_folder, error);
    if (descriptor >= 0)
        close(descriptor);
    free(target);
    rs_inflow_destroy(&inflow);
    return copied;
}

/* The compressed anchor in a folder, or the path itself if it is a file. Null if there is none. */
static char *anchor_of(const char *path)
{
    rs_paths inside = rs_paths_in(path);
    char *anchor = inside.count == 0 ? rs_text_new("%s", path) : NULL;
    for (size_t index = 0; index < inside.count && !anchor; index++)
        if (rs_sample_ends_in(&(rs_format_sample){inside.items[index]}, ".otf2"))
            anchor = rs_text_new("%s", inside.items[index]);
    rs_paths_release(&inside);
    return anchor;
}

static bool unpack_archive(const unpacked *self, const char *anchor, rs_error *error)
{
    static const char *const parts[][2] = {{".def", "traces.def"}, {".marker", "traces.marker"}};
    bool done = unpack_file(self, anchor, "traces.otf2", error);
    for (size_t index = 0; index < RS_COUNT(parts) && done; index++) {
        char *part = rs_importer_companion(anchor, parts[index][0]);
        done = unpack_file(self, part, parts[index][1], error);
        free(part);
    }
    char *stem = rs_importer_companion(anchor, "");
    char *folder = rs_text_new("%s/traces", self->folder);
    rs_paths files = rs_paths_in(stem);
    done = done && (files.count == 0 || rs_folder_create(folder, error));
    for (size_t index = 0; index < files.count && done; index++) {
        const char *own = basename(files.items[index]);
        char *name = rs_text_new("traces/%.*s", (int)rs_inflow_bare_length(own), own);
        done = unpack_file(self, files.items[index], name, error);
        free(name);
    }
    rs_paths_release(&files);
    free(folder);
    free(stem);
    return done;
}

static bool unpack(unpacked *self, const char *path, rs_definitions *definitions, rs_error *error)
{
    bool archive = self->format != &rs_format_recording;
    const char *name = archive ? "traces.otf2" : "run.rks";
    if (!mkdtemp(self->folder))
        return rs_fail_errno(error, "cannot unpack %s in %s", path, self->options->scratch_folder);
    char *anchor = anchor_of(path);
    bool done = archive ? unpack_archive(self, anchor ? anchor : path, error) : unpack_file(self, path, name, error);
    free(anchor);
    char *inner = rs_text_new("%s/%s", self->folder, name);
    self->trace = done ? self->format->open(inner, self->options, definitions, error) : NULL;
    free(inner);
    size_t prefix = strlen(self->folder);
    if (done && !self->trace && strncmp(error->message, self->folder, prefix) == 0)
        rs_error_set(error, error->kind, "%s, once unpacked: %s", path, error->message + prefix + 1);
    return self->trace;
}

static void *open_as(const rs_format *format, const char *path, const rs_read_options *options,
                     rs_definitions *definitions, rs_error *error)
{
    unpacked *self = RS_NEW(unpacked, 1);
    *self = (unpacked){format, options, rs_text_new("%s/unpacked-XXXXXX", options->scratch_folder)};
    if (unpack(self, path, definitions, error))
        return self;
    close_unpacked(self);
    return NULL;
}

static void *open_recording(const char *path, const rs_read_options *options, rs_definitions *definitions,
                            rs_error *error)
{
    return open_as(&rs_format_recording, path, options, definitions, error);
}

#if RS_HAVE_OTF2
static void *open_archive(const char *path, const rs_read_options *options, rs_definitions *definitions,
                          rs_error *error)
{
    return open_as(&rs_format_otf2, path, options, definitions, error);
}

static bool holds_archive(const rs_format_sample *sample)
{
    char *anchor = sample->folder ? anchor_of(sample->path) : NULL;
    rs_format_sample inner;
    bool found =
        anchor && rs_sample_take(&inner, anchor, &(rs_error){0}) && !inner.folder && rs_format_otf2.recognise(&inner);
    free(anchor);
    return found;
}
#endif

static uint64_t stamp(const char *path)
{
    static const char *const companions[] = {".def", ".marker", "", NULL};
    return rs_importer_stamp(&(rs_importer){.companions = companions}, path);
}

static void *open_cursor(void *trace)
{
    const unpacked *self = trace;
    cursor *opened = RS_NEW(cursor, 1);
    *opened = (cursor){self->format, self->format->open_cursor(self->trace)};
    return opened;
}

static void close_cursor(void *state)
{
    cursor *self = state;
    self->format->close_cursor(self->inner);
    free(self);
}

static bool read_location(void *state, uint64_t handle, rs_event_sink *sink, rs_error *error)
{
    const cursor *self = state;
    return self->format->read(self->inner, handle, sink, error);
}

const rs_format *rs_format_unpacking(const rs_format *format)
{
    static const rs_format recording = {"rks",       NULL,         stamp,         open_recording,    close_unpacked,
                                        open_cursor, close_cursor, read_location, .sequential = true};
#if RS_HAVE_OTF2
    static const rs_format archive = {"otf2",      holds_archive, stamp,         open_archive,      close_unpacked,
                                      open_cursor, close_cursor,  read_location, .sequential = true};
    if (format == &rs_format_otf2)
        return &archive;
#endif
    return &recording;
}
