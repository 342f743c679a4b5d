#include "trace/log/packed.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Compression lets a small file claim far more than its size, and definitions stay in memory. */
#define DEFINITIONS_LIMIT_BYTES (512 * RS_MIB)

struct rs_log_packed {
    int descriptor;
    uint64_t size;
    RS_ARRAY(rs_log_entry) entries;
    uint64_t *chunk_offsets; /* stream after stream */
    size_t *first_chunk;     /* for each stream and one more: where its offsets begin */
};

static bool read_section(const rs_log_packed *packed, rs_log_bench *bench, uint64_t offset, rs_log_section_kind kind,
                         rs_log_section *section)
{
    return rs_log_section_read(bench, packed->descriptor, offset, packed->size, section) && section->kind == kind;
}

/* Entries must ascend, which bounds their number by the size of the file. */
static bool add_entries(rs_log_packed *packed, const rs_log_bytes *content, uint64_t end)
{
    for (size_t at = 0; at + sizeof(rs_log_entry) <= content->count; at += sizeof(rs_log_entry)) {
        rs_log_entry entry;
        memcpy(&entry, content->items + at, sizeof entry);
        size_t count = packed->entries.count;
        uint64_t lowest = count ? packed->entries.items[count - 1].offset + sizeof(rs_log_section) : 0;
        if (entry.offset < lowest || entry.offset >= end)
            return false;
        RS_ARRAY_PUSH(packed->entries, entry);
    }
    return true;
}

static bool read_directory(rs_log_packed *packed, rs_log_bench *bench)
{
    rs_log_section section;
    uint64_t first;
    uint64_t end = packed->size - (sizeof section + sizeof first);
    if (!read_section(packed, bench, end, RS_LOG_END, &section) || section.plain_size != sizeof first)
        return false;
    memcpy(&first, bench->plain.items, sizeof first);
    for (uint64_t offset = first; offset < end; offset += rs_log_section_size(&section))
        if (!read_section(packed, bench, offset, RS_LOG_DIRECTORY, &section) ||
            !add_entries(packed, &bench->plain, first))
            return false;
    return first < end;
}

static void walk_sections(rs_log_packed *packed)
{
    packed->entries.count = 0;
    rs_log_section section;
    for (uint64_t offset = sizeof(rs_log_signature);
         rs_log_section_peek(packed->descriptor, offset, packed->size, &section);
         offset += rs_log_section_size(&section))
        RS_ARRAY_PUSH(packed->entries, (rs_log_entry){offset, section.kind, section.stream});
}

static bool read_catalog(const rs_log_packed *packed, rs_log_bench *bench, rs_log_catalog *catalog)
{
    uint64_t total = 0;
    for (size_t index = 0; index < packed->entries.count; index++) {
        const rs_log_entry *entry = &packed->entries.items[index];
        if (entry->kind != RS_LOG_DEFINITIONS)
            continue;
        rs_log_section section;
        if (!read_section(packed, bench, entry->offset, RS_LOG_DEFINITIONS, &section))
            return false;
        total += section.plain_size;
        if (total > DEFINITIONS_LIMIT_BYTES || !rs_log_catalog_decode(catalog, bench->plain.items, bench->plain.count))
            return false;
    }
    return catalog->rank_count > 0;
}

static bool lists_chunk(const rs_log_entry *entry, const rs_log_catalog *catalog)
{
    return entry->kind == RS_LOG_EVENTS && entry->stream < catalog->streams.count;
}

/* A counting sort, which keeps each stream's chunks in order. False if there are none. */
static bool sort_chunks(rs_log_packed *packed, rs_log_catalog *catalog)
{
    size_t streams = catalog->streams.count;
    for (size_t index = 0; index < packed->entries.count; index++)
        if (lists_chunk(&packed->entries.items[index], catalog))
            catalog->streams.items[packed->entries.items[index].stream].chunks++;
    /* While it fills, each stream's place is kept in the next stream's slot, and so ends where that one begins. */
    packed->first_chunk = RS_NEW(size_t, streams + 2);
    for (size_t stream = 0; stream < streams; stream++)
        packed->first_chunk[stream + 2] = packed->first_chunk[stream + 1] + catalog->streams.items[stream].chunks;
    packed->chunk_offsets = RS_NEW(uint64_t, packed->first_chunk[streams + 1]);
    for (size_t index = 0; index < packed->entries.count; index++) {
        const rs_log_entry *entry = &packed->entries.items[index];
        if (lists_chunk(entry, catalog))
            packed->chunk_offsets[packed->first_chunk[entry->stream + 1]++] = entry->offset;
    }
    RS_ARRAY_RELEASE(packed->entries);
    return packed->first_chunk[streams] > 0;
}

static bool load(rs_log_packed *packed, const char *path, rs_log_catalog *catalog, rs_error *error)
{
    struct stat status;
    if (packed->descriptor < 0 || fstat(packed->descriptor, &status) != 0)
        return rs_fail_errno(error, "cannot read %s", path);
    packed->size = (uint64_t)status.st_size;
    if (!rs_log_signature_check(packed->descriptor, RS_LOG_PACKED, path, error))
        return false;
    rs_log_bench bench = {0};
    if (!read_directory(packed, &bench))
        walk_sections(packed);
    bool usable = read_catalog(packed, &bench, catalog) && sort_chunks(packed, catalog);
    rs_log_bench_release(&bench);
    return usable || rs_fail(error, "%s is cut short or damaged before its first event. Copy or record it again", path);
}

rs_log_packed *rs_log_packed_open(const char *path, rs_log_catalog *catalog, rs_error *error)
{
    rs_log_packed *packed = RS_NEW(rs_log_packed, 1);
    packed->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (!load(packed, path, catalog, error))
        rs_log_packed_destroy(&packed);
    return packed;
}

void rs_log_packed_destroy(rs_log_packed **packed)
{
    rs_log_packed *doomed = *packed;
    if (!doomed)
        return;
    if (doomed->descriptor >= 0)
        close(doomed->descriptor);
    RS_ARRAY_RELEASE(doomed->entries);
    free(doomed->chunk_offsets);
    free(doomed->first_chunk);
    free(doomed);
    *packed = NULL;
}

rs_log_ending rs_log_packed_read(const rs_log_packed *packed, size_t stream, rs_log_bench *bench,
                                 rs_log_chunk_sink *sink)
{
    for (size_t chunk = packed->first_chunk[stream]; chunk < packed->first_chunk[stream + 1]; chunk++) {
        rs_log_section section;
        if (!read_section(packed, bench, packed->chunk_offsets[chunk], RS_LOG_EVENTS, &section) ||
            section.stream != stream || section.sequence != (uint16_t)(chunk - packed->first_chunk[stream]))
            return RS_LOG_CUT;
        if (!sink->take(sink, bench->plain.items, bench->plain.count))
            return RS_LOG_STOPPED;
        if (section.flags & RS_LOG_LAST)
            return RS_LOG_WHOLE;
    }
    return RS_LOG_CUT;
}
