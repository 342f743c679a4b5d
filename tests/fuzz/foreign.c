/* The formats of other tools, and telling them apart. */
#include <assert.h>
#include <string.h>

#include "tests/fuzz/exercise.h"
#include "tests/fuzz/files.h"
#include "trace/formats/formats.h"
#include "trace/formats/otf2/archive.h"
#include "trace/import/inflow.h"

/* A small compressed file may truly hold gigabytes. */
enum { MOST_UNPACKED_BYTES = 256 * RS_KIB };

/* What is compressed is left to fuzz_detection. */
static void import(const char *path, const rs_format *format, fuzz_input input)
{
    rs_format_sample sample;
    if (rs_sample_take(&sample, path, &(rs_error){0}) && !sample.compressed && format->recognise(&sample))
        fuzz_trace(path, format, input);
}

void fuzz_importer(fuzz_input input, const void *format)
{
    fuzz_input rest = input;
    fuzz_input first = fuzz_next_part(&rest);
    if (rest.size == 0 || format != &rs_format_chrome) {
        fuzz_write("trace", input);
        import("trace", format, input);
        return;
    }
    fuzz_empty_folder("run");
    fuzz_write("run/rank-0", first);
    fuzz_write("run/rank-1", rest);
    import("run", format, input);
}

void fuzz_paraver(fuzz_input input, const void *subject)
{
    fuzz_input rest = input;
    fuzz_write("trace.prv", fuzz_next_part(&rest));
    fuzz_write_part("trace.pcf", fuzz_next_part(&rest));
    fuzz_write_part("trace.row", fuzz_next_part(&rest));
    import("trace.prv", &rs_format_paraver, input);
}

/* The first eight bytes are the size of a chunk, which an archive's anchor claims. */
void fuzz_otf2(fuzz_input input, const void *subject)
{
    uint64_t chunk_size;
    if (input.size < sizeof chunk_size)
        return;
    memcpy(&chunk_size, input.bytes, sizeof chunk_size);
    fuzz_write("0.evt", (fuzz_input){input.bytes + sizeof chunk_size, input.size - sizeof chunk_size});
    rs_otf2_file_state state = rs_otf2_check_file("0.evt");
    uint64_t events = rs_otf2_count_whole_events("0.evt", chunk_size);
    assert(state != RS_OTF2_MISSING && events <= input.size / 2);
}

static bool unpacks_to_little(const char *path, size_t step)
{
    rs_inflow *inflow = rs_inflow_open(path, NULL, &(rs_error){0});
    char *bytes = RS_NEW(char, step);
    size_t total = 0;
    for (size_t size = step; size == step && total <= MOST_UNPACKED_BYTES; total += size)
        size = rs_inflow_read(inflow, bytes, step);
    free(bytes);
    rs_inflow_destroy(&inflow);
    return total <= MOST_UNPACKED_BYTES;
}

/* All that looks at a file before a reader does. */
void fuzz_detection(fuzz_input input, const void *subject)
{
    fuzz_otf2(input, NULL);
    uint64_t hash = fuzz_hash(input);
    fuzz_empty_folder("run");
    fuzz_write("run/trace", input);
    const char *path = hash % 8 == 0 ? "run" : "run/trace";
    rs_error error = {0};
    const rs_format *format = rs_format_detect(path, &error);
    assert(format || *error.message);
    /* The OTF2 library is not ours to test. */
    if (unpacks_to_little("run/trace", 1 + (hash >> 8) % (64 * RS_KIB)) && format && strcmp(format->name, "otf2") != 0)
        fuzz_trace(path, format, input);
}
