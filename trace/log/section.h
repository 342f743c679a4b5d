/* Reads and makes sections, the checksummed units of both forms of a recording. */
#pragma once

#include <zstd.h>

#include "base/memory.h"
#include "trace/log/layout.h"

typedef RS_ARRAY(unsigned char) rs_log_bytes;

/* What one thread needs to read or make sections. The zero value is ready. */
typedef struct rs_log_bench {
    rs_log_bytes stored;
    rs_log_bytes plain;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
} rs_log_bench;

void rs_log_bench_release(rs_log_bench *bench);

/* Reads the header at the offset. False unless it is plausible and all its bytes lie before `end`. */
bool rs_log_section_peek(int descriptor, uint64_t offset, uint64_t end, rs_log_section *section);

/* Also checks the section, and leaves its content in bench->plain. False if it is cut or damaged. */
bool rs_log_section_read(rs_log_bench *bench, int descriptor, uint64_t offset, uint64_t end, rs_log_section *section);

/* Leaves a whole section in bench->stored, compressed if that is smaller. The sizes and checksum are added. */
void rs_log_section_make(rs_log_bench *bench, rs_log_section section, const void *content, size_t size);

static inline uint64_t rs_log_section_size(const rs_log_section *section)
{
    return sizeof *section + section->stored_size;
}

/* Takes the chunks of a stream in order. False stops the reading. */
typedef struct rs_log_chunk_sink {
    bool (*take)(struct rs_log_chunk_sink *sink, const unsigned char *records, size_t size);
} rs_log_chunk_sink;

/* How the reading of a stream ended. Only the last comes with an error. */
typedef enum rs_log_ending {
    RS_LOG_WHOLE,
    RS_LOG_STOPPED,
    RS_LOG_CUT,
    RS_LOG_MISSING,
    RS_LOG_UNREADABLE
} rs_log_ending;

/* Fails for a file that is no recording of this form, or of a later version. `path` is for the message. */
bool rs_log_signature_check(int descriptor, rs_log_form form, const char *path, rs_error *error);
