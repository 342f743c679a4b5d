#include "trace/log/live.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "trace/log/encode.h"
#include "trace/log/sources.h"
#include "trace/log/survey.h"
#include "trace/log/untraced.h"

/* A writer that seals a chunk during every one of these tries is ahead of us, and its open chunk is left out. */
enum { SNAPSHOT_TRIES = 8, NAME_BYTES = 32, MOST_SIDE_BYTES = 1 << 28 };

static bool names_stream(const char *name)
{
    const char *dot = strchr(name, '.');
    const char *dash = strchr(name, '-');
    if (!dot || !dash)
        return false;
    char expected[NAME_BYTES];
    snprintf(expected, sizeof expected, RS_LOG_STREAM_NAME, (unsigned)strtoul(dash + 1, NULL, 10),
             (unsigned)strtoul(dot + 1, NULL, 10));
    return strcmp(name, expected) == 0;
}

bool rs_log_live_owns(const char *name)
{
    static const char *const forms[] = {RS_LOG_TOTALS_NAME, RS_LOG_NAMES_NAME, (RS_LOG_NOTE_PREFIX "-"),
                                        RS_LOG_JOINED_PREFIX, RS_LOG_DOMAIN_PREFIX};
    for (size_t index = 0; index < RS_COUNT(forms); index++) {
        size_t length = strcspn(forms[index], "%");
        if (strncmp(name, forms[index], length) == 0 &&
            name[length + strspn(name + length, "0123456789abcdef.")] == '\0')
            return true;
    }
    return names_stream(name) || strcmp(name, RS_LOG_VERDICT_NAME) == 0 || strcmp(name, RS_LOG_NOTE_PREFIX) == 0 ||
           strncmp(name, RS_LOG_DRAINING_PREFIX, strlen(RS_LOG_DRAINING_PREFIX)) == 0;
}

/* Without blocking, in case a pipe has the name. */
static int open_in(const char *folder, const char *name)
{
    char *path = rs_text_new("%s/%s", folder, name);
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    free(path);
    return descriptor;
}

/* The signature is written last, so a header that has it is whole. */
static bool read_header(int descriptor, rs_log_live_header *header)
{
    return rs_file_read_at(descriptor, header, sizeof *header, 0) &&
           memcmp(&header->signature, &RS_LOG_SIGNATURE(RS_LOG_LIVE_STREAM), sizeof header->signature) == 0 &&
           header->rank < header->rank_count && header->rank_count <= RS_RANK_LIMIT &&
           header->chunk_capacity <= RS_LOG_SECTION_LIMIT;
}

static bool survey_folder(const char *folder, rs_log_survey *survey, rs_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return rs_fail_errno(error, "cannot read %s", folder);
    bool readable = true;
    for (const struct dirent *entry; readable && (entry = readdir(listing));) {
        if (!names_stream(entry->d_name))
            continue;
        int descriptor = open_in(folder, entry->d_name);
        if (descriptor < 0) {
            readable = errno == ENOENT || rs_fail_errno(error, "cannot read %s/%s", folder, entry->d_name);
            continue;
        }
        rs_log_live_header header;
        if (read_header(descriptor, &header))
            RS_ARRAY_PUSH(survey->headers, header);
        close(descriptor);
    }
    closedir(listing);
    return readable;
}

/* Empty if it is missing or cannot be read. */
static void read_side_file(const char *folder, const char *name, rs_log_bytes *bytes)
{
    int descriptor = open_in(folder, name);
    struct stat status;
    bytes->count = 0;
    if (descriptor < 0)
        return;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        size_t size = (size_t)RS_MIN(status.st_size, MOST_SIDE_BYTES);
        RS_ARRAY_RESERVE(*bytes, size);
        bytes->count = rs_file_read_at(descriptor, bytes->items, size, 0) ? size : 0;
    }
    close(descriptor);
}

static void read_names(const char *folder, rs_log_catalog *catalog)
{
    rs_log_sources sources = {0};
    rs_log_bytes records = {0};
    for (size_t index = 0; index < catalog->streams.count; index++) {
        const rs_log_stream *stream = &catalog->streams.items[index];
        if (index > 0 && stream[-1].rank == stream->rank)
            continue;
        char name[NAME_BYTES];
        snprintf(name, sizeof name, RS_LOG_NAMES_NAME, stream->rank);
        read_side_file(folder, name, &records);
        if (records.count > 0)
            rs_log_sources_read(&sources, records.items, records.count);
    }
    RS_ARRAY_RELEASE(records);
    rs_log_sources_conclude(&sources, catalog);
}

bool rs_log_live_open(const char *folder, rs_log_catalog *catalog, rs_error *error)
{
    int marker = open_in(folder, RS_LOG_MARKER_NAME);
    if (marker < 0)
        return rs_fail_errno(error, "cannot read %s", folder);
    rs_log_survey survey = {0};
    bool opened = rs_log_signature_check(marker, RS_LOG_MARKER, folder, error) && survey_folder(folder, &survey, error);
    close(marker);
    if (opened) {
        catalog->live = true;
        rs_log_survey_conclude(&survey, catalog);
        read_names(folder, catalog);
    }
    RS_ARRAY_RELEASE(survey.headers);
    return opened;
}

uint64_t rs_log_live_stamp(const char *folder)
{
    rs_log_survey survey = {0};
    rs_error ignored;
    uint64_t stamp = survey_folder(folder, &survey, &ignored);
    /* A sum, since a folder lists its files in no set order. */
    for (size_t index = 0; index < survey.headers.count; index++)
        stamp += rs_hash_mix(0, rs_log_hash(1, &survey.headers.items[index], sizeof(rs_log_live_header)));
    RS_ARRAY_RELEASE(survey.headers);
    return rs_file_stamp(stamp, folder);
}

/* Copies the open chunk. The writer reuses its bytes only after it has counted it as sealed. */
static bool take_snapshot(int descriptor, rs_log_live_header *header, rs_log_bytes *open_chunk)
{
    for (int try = 0; try < SNAPSHOT_TRIES; try++) {
        if (!read_header(descriptor, header) || (uint32_t)header->committed > header->chunk_capacity)
            return false;
        open_chunk->count = (uint32_t)header->committed;
        RS_ARRAY_RESERVE(*open_chunk, open_chunk->count);
        uint64_t after;
        if (!rs_file_read_at(descriptor, open_chunk->items, open_chunk->count, RS_LOG_OPEN_CHUNK_OFFSET) ||
            !rs_file_read_at(descriptor, &after, sizeof after, offsetof(rs_log_live_header, committed)))
            return false;
        if (after >> RS_LOG_SEALED_SHIFT == header->committed >> RS_LOG_SEALED_SHIFT)
            return true;
    }
    open_chunk->count = 0;
    return true;
}

/* The record that the writer still owes. */
static void add_polls(const rs_log_live_header *header, rs_log_bytes *open_chunk)
{
    const rs_log_polls *polls = &header->polls;
    if (polls->count == 0 || polls->committed != header->committed || open_chunk->count == 0)
        return;
    RS_ARRAY_RESERVE(*open_chunk, open_chunk->count + RS_LOG_RECORD_ROOM);
    unsigned char *end = rs_log_encode_numbers(open_chunk->items + open_chunk->count, &(rs_log_context){0},
                                               RS_LOG_POLLS, polls->step, &polls->count, 1);
    open_chunk->count = (size_t)(end - open_chunk->items);
}

/* As further chunks. `until` is raised to the ticks of the last call counted. */
static bool read_totals(const char *folder, const rs_log_stream *stream, rs_log_chunk_sink *sink, uint64_t *until)
{
    char name[NAME_BYTES];
    snprintf(name, sizeof name, RS_LOG_TOTALS_NAME, stream->rank, stream->thread);
    rs_log_bytes entries = {0};
    read_side_file(folder, name, &entries);
    unsigned char *chunk = RS_NEW(unsigned char, RS_LOG_CHUNK_BYTES + RS_LOG_RECORD_ROOM);
    unsigned char *at = chunk;
    bool going = true;
    for (size_t offset = 0; going && offset + sizeof(rs_log_total) <= entries.count; offset += sizeof(rs_log_total)) {
        rs_log_total total;
        memcpy(&total, entries.items + offset, sizeof total);
        *until = RS_MAX(*until, total.last);
        if (total.key != 0 && total.last != 0)
            at = rs_log_encode_total(at, &total);
        if (at - chunk >= RS_LOG_CHUNK_BYTES) {
            going = sink->take(sink, chunk, (size_t)(at - chunk));
            at = chunk;
        }
    }
    going = going && (at == chunk || sink->take(sink, chunk, (size_t)(at - chunk)));
    free(chunk);
    RS_ARRAY_RELEASE(entries);
    return going;
}

static rs_log_ending read_sealed(int descriptor, const rs_log_live_header *header, rs_log_bench *bench,
                                 rs_log_chunk_sink *sink)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return RS_LOG_CUT;
    uint64_t offset = RS_LOG_OPEN_CHUNK_OFFSET + header->chunk_capacity;
    for (uint64_t chunk = 0; chunk < header->committed >> RS_LOG_SEALED_SHIFT; chunk++) {
        rs_log_section section;
        if (!rs_log_section_read(bench, descriptor, offset, (uint64_t)status.st_size, &section) ||
            section.kind != RS_LOG_EVENTS || section.sequence != (uint16_t)chunk)
            return RS_LOG_CUT;
        if (!sink->take(sink, bench->plain.items, bench->plain.count))
            return RS_LOG_STOPPED;
        offset += rs_log_section_size(&section);
    }
    return RS_LOG_WHOLE;
}

rs_log_ending rs_log_live_read(const char *folder, const rs_log_stream *stream, rs_log_bench *bench,
                               rs_log_chunk_sink *sink, rs_error *error)
{
    char name[NAME_BYTES];
    snprintf(name, sizeof name, RS_LOG_STREAM_NAME, stream->rank, stream->thread);
    int descriptor = open_in(folder, name);
    if (descriptor < 0 && errno == ENOENT)
        return RS_LOG_MISSING;
    if (descriptor < 0) {
        if (errno == ENOTDIR)
            rs_error_set(error, RS_ERROR_FAILED, "%s was packed just now, as its run ended. Open it again", folder);
        else
            rs_error_set_errno(error, "cannot read %s/%s", folder, name);
        return RS_LOG_UNREADABLE;
    }
    rs_log_live_header header;
    rs_log_bytes open_chunk = {0};
    rs_log_ending ending = RS_LOG_CUT;
    if (take_snapshot(descriptor, &header, &open_chunk)) {
        add_polls(&header, &open_chunk);
        ending = read_sealed(descriptor, &header, bench, sink);
    }
    uint64_t counted_until = 0;
    if (ending == RS_LOG_WHOLE && (!sink->take(sink, open_chunk.items, open_chunk.count) ||
                                   (header.counted > 0 && !read_totals(folder, stream, sink, &counted_until)) ||
                                   !rs_log_untraced_read(&header, counted_until, sink)))
        ending = RS_LOG_STOPPED;
    RS_ARRAY_RELEASE(open_chunk);
    close(descriptor);
    return ending;
}
