#include "trace/log/section.h"

#include "base/file.h"

/* The quick level builds no Huffman table, which on a small chunk takes half the time and gains a few percent. */
enum { COMPRESSION_LEVEL = 3, QUICK_COMPRESSION_LEVEL = -1, SMALL_CHUNK_BYTES = 8192 };

/* So much is read with a section's header, which saves small sections a second system call. */
enum { FIRST_READ_BYTES = 1024 };

void rs_log_bench_release(rs_log_bench *bench)
{
    RS_ARRAY_RELEASE(bench->stored);
    RS_ARRAY_RELEASE(bench->plain);
    ZSTD_freeCCtx(bench->compressor);
    ZSTD_freeDCtx(bench->decompressor);
    *bench = (rs_log_bench){0};
}

/* Reads up to `wanted` bytes from the header on. Returns their number, or 0 unless the header is plausible. */
static size_t read_start(int descriptor, uint64_t offset, uint64_t end, void *bytes, size_t wanted,
                         rs_log_section *section)
{
    size_t size = offset > end ? 0 : RS_MIN(wanted, end - offset);
    if (size < sizeof *section || !rs_file_read_at(descriptor, bytes, size, offset))
        return 0;
    memcpy(section, bytes, sizeof *section);
    return section->kind != 0 && rs_log_section_size(section) <= end - offset ? size : 0;
}

bool rs_log_section_peek(int descriptor, uint64_t offset, uint64_t end, rs_log_section *section)
{
    unsigned char header[sizeof *section];
    return read_start(descriptor, offset, end, header, sizeof header, section) > 0;
}

static bool decompress(rs_log_bench *bench, const rs_log_section *section)
{
    if (!bench->decompressor)
        bench->decompressor = ZSTD_createDCtx();
    return bench->decompressor && ZSTD_decompressDCtx(bench->decompressor, bench->plain.items, section->plain_size,
                                                      bench->stored.items, section->stored_size) == section->plain_size;
}

bool rs_log_section_read(rs_log_bench *bench, int descriptor, uint64_t offset, uint64_t end, rs_log_section *section)
{
    unsigned char start[FIRST_READ_BYTES];
    size_t start_size = read_start(descriptor, offset, end, start, sizeof start, section);
    if (start_size == 0 || section->stored_size > RS_LOG_SECTION_LIMIT || section->plain_size > RS_LOG_SECTION_LIMIT)
        return false;
    bool compressed = section->flags & RS_LOG_COMPRESSED;
    rs_log_bytes *stored = compressed ? &bench->stored : &bench->plain;
    RS_ARRAY_RESERVE(bench->plain, section->plain_size);
    RS_ARRAY_RESERVE(*stored, section->stored_size);
    bench->plain.count = section->plain_size;
    size_t known = RS_MIN(start_size - sizeof *section, section->stored_size);
    memcpy(stored->items, start + sizeof *section, known);
    if (!rs_file_read_at(descriptor, stored->items + known, section->stored_size - known, offset + start_size) ||
        rs_log_checksum(section, stored->items) != section->checksum)
        return false;
    return compressed ? decompress(bench, section) : section->stored_size == section->plain_size;
}

/* The compressed size, or 0 if compressing gains nothing. */
static size_t compress(rs_log_bench *bench, void *stored, const void *content, size_t size)
{
    if (!bench->compressor)
        bench->compressor = ZSTD_createCCtx();
    if (!bench->compressor || size == 0)
        return 0;
    int level = size < SMALL_CHUNK_BYTES ? QUICK_COMPRESSION_LEVEL : COMPRESSION_LEVEL;
    size_t result = ZSTD_compressCCtx(bench->compressor, stored, size - 1, content, size, level);
    return ZSTD_isError(result) ? 0 : result;
}

void rs_log_section_make(rs_log_bench *bench, rs_log_section section, const void *content, size_t size)
{
    assert(size <= RS_LOG_SECTION_LIMIT);
    RS_ARRAY_RESERVE(bench->stored, sizeof section + size);
    unsigned char *stored = bench->stored.items + sizeof section;
    size_t compressed_size = compress(bench, stored, content, size);
    if (compressed_size > 0)
        section.flags |= RS_LOG_COMPRESSED;
    else if (size > 0)
        memcpy(stored, content, size);
    section.plain_size = (uint32_t)size;
    section.stored_size = (uint32_t)(compressed_size > 0 ? compressed_size : size);
    section.checksum = rs_log_checksum(&section, stored);
    memcpy(bench->stored.items, &section, sizeof section);
    bench->stored.count = rs_log_section_size(&section);
}

bool rs_log_signature_check(int descriptor, rs_log_form form, const char *path, rs_error *error)
{
    rs_log_signature signature;
    if (!rs_file_read_at(descriptor, &signature, sizeof signature, 0))
        return rs_fail(error, "%s is cut short before its first event. Copy or record it again", path);
    bool ours = memcmp(signature.magic, RS_LOG_MAGIC, sizeof signature.magic) == 0;
    if (ours && signature.version > RS_LOG_VERSION)
        return rs_fail(error,
                       "%s is a recording of format version %u, and this Rankscape reads up to version %d. "
                       "Open it with a newer Rankscape",
                       path, signature.version, RS_LOG_VERSION);
    if (!ours || signature.version == 0 || signature.form < RS_LOG_PACKED || signature.form > RS_LOG_LIVE_STREAM)
        return rs_fail(error, "%s is damaged at its start. Copy or record it again", path);
    return signature.form == form ||
           rs_fail(error, "%s is only one part of a recording. Name the folder that it was in", path);
}
