#include "trace/log/packer.h"

#include <pthread.h>
#include <unistd.h>

#include "base/file.h"

enum { ENTRIES_A_SECTION = RS_LOG_CHUNK_BYTES / sizeof(rs_log_entry), WRITE_BYTES = 1 << 16 };

struct rs_log_packer {
    rs_output *output;
    uint16_t *sequences;  /* for each stream, that of its next chunk */
    pthread_mutex_t lock; /* over the output and what follows */
    uint64_t size;
    rs_log_bytes unwritten; /* gathered, because a system call for each small chunk costs more than making it */
    RS_ARRAY(rs_log_entry) entries;
    RS_ARRAY(rs_log_bench) idle_benches;
};

static rs_log_bench take_bench(rs_log_packer *packer)
{
    rs_log_bench bench = {0};
    pthread_mutex_lock(&packer->lock);
    if (packer->idle_benches.count > 0)
        bench = packer->idle_benches.items[--packer->idle_benches.count];
    pthread_mutex_unlock(&packer->lock);
    return bench;
}

static bool flush(rs_log_packer *packer, rs_error *error)
{
    size_t size = packer->unwritten.count;
    packer->unwritten.count = 0;
    return rs_file_write(packer->output->descriptor, packer->unwritten.items, size) ||
           rs_fail_errno(error, "cannot write %s", packer->output->path);
}

static bool append(rs_log_packer *packer, const void *bytes, size_t size, rs_error *error)
{
    RS_ARRAY_RESERVE(packer->unwritten, packer->unwritten.count + size);
    memcpy(packer->unwritten.items + packer->unwritten.count, bytes, size);
    packer->unwritten.count += size;
    packer->size += size;
    return packer->unwritten.count < WRITE_BYTES || flush(packer, error);
}

static bool add_section(rs_log_packer *packer, rs_log_section section, const void *content, size_t size,
                        rs_error *error)
{
    rs_log_bench bench = take_bench(packer);
    rs_log_section_make(&bench, section, content, size);
    pthread_mutex_lock(&packer->lock);
    if (section.kind != RS_LOG_DIRECTORY && section.kind != RS_LOG_END)
        RS_ARRAY_PUSH(packer->entries, (rs_log_entry){packer->size, section.kind, section.stream});
    bool written = append(packer, bench.stored.items, bench.stored.count, error);
    RS_ARRAY_PUSH(packer->idle_benches, bench);
    pthread_mutex_unlock(&packer->lock);
    return written;
}

typedef struct definitions_sink {
    rs_log_chunk_sink sink;
    rs_log_packer *packer;
    rs_error *error;
} definitions_sink;

static bool add_definitions(rs_log_chunk_sink *sink, const unsigned char *records, size_t size)
{
    definitions_sink *self = (definitions_sink *)sink;
    return add_section(self->packer, (rs_log_section){.kind = RS_LOG_DEFINITIONS}, records, size, self->error);
}

rs_log_packer *rs_log_packer_open(const char *path, const rs_log_catalog *catalog, rs_error *error)
{
    rs_log_packer *packer = RS_NEW(rs_log_packer, 1);
    pthread_mutex_init(&packer->lock, NULL);
    packer->sequences = RS_NEW(uint16_t, catalog->streams.count);
    packer->output = rs_output_open(path, error);
    definitions_sink definitions = {{add_definitions}, packer, error};
    if (!packer->output || !append(packer, &RS_LOG_SIGNATURE(RS_LOG_PACKED), sizeof(rs_log_signature), error) ||
        !rs_log_catalog_encode(catalog, &definitions.sink))
        rs_log_packer_destroy(&packer);
    return packer;
}

bool rs_log_packer_add(rs_log_packer *packer, size_t stream, const unsigned char *records, size_t size, bool last,
                       rs_error *error)
{
    rs_log_section section = {
        .kind = RS_LOG_EVENTS,
        .flags = last ? RS_LOG_LAST : 0,
        .sequence = packer->sequences[stream]++,
        .stream = (uint32_t)stream,
    };
    return add_section(packer, section, records, size, error);
}

bool rs_log_packer_commit(rs_log_packer *packer, rs_error *error)
{
    uint64_t directory = packer->size;
    for (size_t first = 0; first < packer->entries.count; first += ENTRIES_A_SECTION) {
        size_t count = RS_MIN(packer->entries.count - first, ENTRIES_A_SECTION);
        if (!add_section(packer, (rs_log_section){.kind = RS_LOG_DIRECTORY}, packer->entries.items + first,
                         count * sizeof(rs_log_entry), error))
            return false;
    }
    /* No zstd frame is as short as this content, so the section has the fixed size that readers look for. */
    if (!add_section(packer, (rs_log_section){.kind = RS_LOG_END}, &directory, sizeof directory, error) ||
        !flush(packer, error))
        return false;
    if (!packer->output->in_place && fsync(packer->output->descriptor) != 0)
        return rs_fail_errno(error, "cannot write %s", packer->output->path);
    return rs_output_commit(packer->output, error);
}

void rs_log_packer_destroy(rs_log_packer **packer)
{
    rs_log_packer *doomed = *packer;
    if (!doomed)
        return;
    for (size_t index = 0; index < doomed->idle_benches.count; index++)
        rs_log_bench_release(&doomed->idle_benches.items[index]);
    RS_ARRAY_RELEASE(doomed->idle_benches);
    RS_ARRAY_RELEASE(doomed->entries);
    RS_ARRAY_RELEASE(doomed->unwritten);
    rs_output_destroy(&doomed->output);
    pthread_mutex_destroy(&doomed->lock);
    free(doomed->sequences);
    free(doomed);
    *packer = NULL;
}
