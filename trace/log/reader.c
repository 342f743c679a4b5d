#include "trace/log/reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "trace/log/alignment.h"
#include "trace/log/decode.h"
#include "trace/log/live.h"
#include "trace/log/packed.h"

typedef struct recording {
    char *path;
    rs_log_packed *packed; /* null for a live one */
    rs_log_catalog catalog;
    rs_log_meanings meanings;
    bool corrects_clocks;
} recording;

typedef struct cursor {
    const recording *trace;
    rs_log_bench bench;
} cursor;

enum { MAGIC_BYTES = sizeof RS_LOG_MAGIC - 1, WORLD_IDENTITY = 0 };

/* A missing rank takes room in the index and none in the recording, so few streams cannot vouch for many. */
enum { RANKS_ON_TRUST = 1 << 16, RANKS_A_STREAM = 1024 };

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool rs_log_is_recording(const char *path)
{
    char *file = rs_text_new(is_folder(path) ? "%s/" RS_LOG_MARKER_NAME : "%s", path);
    int descriptor = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    free(file);
    if (descriptor < 0)
        return false;
    char magic[MAGIC_BYTES];
    bool ours = rs_file_read_at(descriptor, magic, MAGIC_BYTES, 0) && memcmp(magic, RS_LOG_MAGIC, MAGIC_BYTES) == 0;
    close(descriptor);
    return ours;
}

static bool recognise(const rs_format_sample *sample)
{
    if (sample->folder)
        return rs_log_is_recording(sample->path);
    return sample->head_size > 0 && memcmp(sample->head, RS_LOG_MAGIC, RS_MIN(sample->head_size, MAGIC_BYTES)) == 0;
}

static uint64_t stamp(const char *path)
{
    return is_folder(path) ? rs_log_live_stamp(path) : rs_file_stamp(0, path);
}

static void close_recording(void *opened)
{
    recording *trace = opened;
    rs_log_packed_destroy(&trace->packed);
    rs_log_catalog_release(&trace->catalog);
    rs_log_meanings_release(&trace->meanings);
    free(trace->path);
    free(trace);
}

static void define(recording *trace, rs_definitions *definitions)
{
    const rs_log_catalog *catalog = &trace->catalog;
    definitions->rank_count = catalog->rank_count;
    definitions->facts = catalog->facts;
    memcpy(definitions->problems, catalog->problems, sizeof definitions->problems);
    rs_definitions_communicator(definitions, (rs_communicator_definition){WORLD_IDENTITY, "MPI_COMM_WORLD"});
    rs_definitions_members(definitions, WORLD_IDENTITY, (rs_rank_run){0, catalog->rank_count});
    rs_log_describe_clocks(catalog, trace->corrects_clocks, &definitions->facts);
    rs_log_meanings_define(&trace->meanings, catalog, definitions);
    for (size_t index = 0; index < catalog->streams.count; index++) {
        const rs_log_stream *stream = &catalog->streams.items[index];
        definitions->facts.totals_only |= (stream->flags & RS_LOG_TOTALS_ONLY) != 0;
        definitions->facts.unseen_threads += (stream->flags & RS_LOG_MAIN) && (stream->flags & RS_LOG_UNSEEN_THREADS);
        rs_definitions_location(definitions, (rs_location_definition){.name = stream->name,
                                                                      .node = stream->node,
                                                                      .rank = stream->rank,
                                                                      .main = stream->flags & RS_LOG_MAIN,
                                                                      .handle = index,
                                                                      .size = stream->chunks});
    }
}

static bool load(recording *trace, rs_error *error)
{
    if (!is_folder(trace->path)) {
        trace->packed = rs_log_packed_open(trace->path, &trace->catalog, error);
        return trace->packed;
    }
    if (!rs_log_live_open(trace->path, &trace->catalog, error))
        return false;
    return trace->catalog.streams.count > 0 ||
           rs_fail(error, "%s holds no event yet: no rank has got through MPI_Init. Try again once one has",
                   trace->path);
}

static bool check_rank_count(const recording *trace, rs_error *error)
{
    const rs_log_catalog *catalog = &trace->catalog;
    return catalog->rank_count <= RS_MAX(RANKS_ON_TRUST, catalog->streams.count * RANKS_A_STREAM) ||
           rs_fail(error, "%s claims %s ranks, and has events of %s at most. Copy it again with all its files",
                   trace->path, rs_label_count(catalog->rank_count).text, rs_label_count(catalog->streams.count).text);
}

static void *open_recording(const char *path, const rs_read_options *options, rs_definitions *definitions,
                            rs_error *error)
{
    recording *trace = RS_NEW(recording, 1);
    trace->path = rs_text_new("%s", path);
    trace->corrects_clocks = !options->no_clock_correction;
    if (!load(trace, error) || !check_rank_count(trace, error)) {
        close_recording(trace);
        return NULL;
    }
    define(trace, definitions);
    return trace;
}

static void *open_cursor(void *trace)
{
    cursor *reading = RS_NEW(cursor, 1);
    reading->trace = trace;
    return reading;
}

static void close_cursor(void *opened)
{
    cursor *reading = opened;
    rs_log_bench_release(&reading->bench);
    free(reading);
}

static bool read_location(void *opened, uint64_t handle, rs_event_sink *sink, rs_error *error)
{
    cursor *reading = opened;
    const recording *trace = reading->trace;
    assert(handle < trace->catalog.streams.count);
    rs_log_decoder decoder;
    rs_log_decoder_begin(&decoder, &trace->catalog, handle, &trace->meanings, trace->corrects_clocks, sink);
    rs_log_ending ending = trace->packed ? rs_log_packed_read(trace->packed, handle, &reading->bench, &decoder.chunks)
                                         : rs_log_live_read(trace->path, &trace->catalog.streams.items[handle],
                                                            &reading->bench, &decoder.chunks, error);
    rs_log_decoder_end(&decoder, ending);
    return ending != RS_LOG_UNREADABLE;
}

const rs_format rs_format_recording = {
    .name = "rks",
    .recognise = recognise,
    .stamp = stamp,
    .open = open_recording,
    .close = close_recording,
    .open_cursor = open_cursor,
    .close_cursor = close_cursor,
    .read = read_location,
};
