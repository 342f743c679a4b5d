/* Both forms of a recording. Checksums are repaired, since they would stop every mutation. */
#include <sys/stat.h>

#include "tests/fuzz/exercise.h"
#include "tests/fuzz/files.h"
#include "trace/log/layout.h"
#include "trace/log/reader.h"

#define LIVE "live.rks/"

static void repair_sections(unsigned char *bytes, size_t offset, size_t size)
{
    for (rs_log_section section; offset + sizeof section <= size; offset += sizeof section + section.stored_size) {
        memcpy(&section, bytes + offset, sizeof section);
        if (section.stored_size > size - offset - sizeof section)
            return;
        section.checksum = rs_log_checksum(&section, bytes + offset + sizeof section);
        memcpy(bytes + offset, &section, sizeof section);
    }
}

static void write_repaired(const char *path, fuzz_input file, size_t first_section)
{
    unsigned char *bytes = fuzz_copy(file);
    repair_sections(bytes, first_section, file.size);
    fuzz_write_part(path, (fuzz_input){bytes, file.size});
    free(bytes);
}

void fuzz_recording(fuzz_input input, const void *subject)
{
    write_repaired("packed.rks", input, sizeof(rs_log_signature));
    fuzz_trace("packed.rks", &rs_format_recording, input);
}

static void write_stream(const char *path, fuzz_input file)
{
    rs_log_live_header header = {0};
    memcpy(&header, file.bytes, RS_MIN(file.size, sizeof header));
    write_repaired(path, file, RS_LOG_OPEN_CHUNK_OFFSET + (size_t)header.chunk_capacity);
}

void fuzz_live(fuzz_input input, const void *subject)
{
    fuzz_input rest = input;
    rs_log_signature marker = RS_LOG_SIGNATURE(RS_LOG_MARKER);
    mkdir(LIVE, 0700);
    fuzz_write(LIVE RS_LOG_MARKER_NAME, (fuzz_input){(const unsigned char *)&marker, sizeof marker});
    write_stream(LIVE "rank-0.0", fuzz_next_part(&rest));
    write_stream(LIVE "rank-1.0", fuzz_next_part(&rest));
    fuzz_write_part(LIVE "names-0", fuzz_next_part(&rest));
    fuzz_write_part(LIVE "totals-0.0", fuzz_next_part(&rest));
    fuzz_trace(LIVE, &rs_format_recording, input);
}
