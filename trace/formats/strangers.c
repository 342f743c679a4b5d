/* Files that are no trace that Rankscape reads, and what their owner can do. */
#include <string.h>

#include "trace/formats/formats.h"
#include "trace/import/lines.h"

enum { TAR_MAGIC_AT = 257 };

static bool begins_with(const rs_format_sample *sample, const char *magic)
{
    return strncmp((const char *)sample->head, magic, strlen(magic)) == 0;
}

static bool is_tar(const rs_format_sample *sample)
{
    return sample->head_size > TAR_MAGIC_AT && strncmp((const char *)sample->head + TAR_MAGIC_AT, "ustar", 5) == 0;
}

/* Its master file lists streams and their processes in hexadecimal, as in "1:1,2". */
static bool is_otf1(const rs_format_sample *sample)
{
    const char *text = rs_sample_text(sample);
    size_t stream = strspn(text, "0123456789abcdef");
    return stream > 0 && text[stream] == ':' && strspn(text, "0123456789abcdef:,\r\n") == strlen(text);
}

static bool is_dumpi(const rs_format_sample *sample)
{
    const char *text = rs_sample_text(sample);
    return begins_with(sample, "\xff\xaa\xdd"
                               "DUMPI") ||
           (strstr(text, "numprocs=") && strstr(text, "fileprefix="));
}

/* A record type, an event type, a time, a processor and a process. */
static bool is_picl(const rs_format_sample *sample)
{
    const char *text = rs_sample_text(sample);
    int64_t type;
    int64_t event;
    if (!rs_scan_integer(&text, &type) || !rs_scan_integer(&text, &event) || type >= 0 || type < -999)
        return false;
    text = rs_past_blanks(text);
    size_t length = strcspn(text, " \t\r\n");
    return memchr(text, '.', length) && rs_scan_time(text, length, 1) != RS_NO_TIME;
}

/* A chain of packets, each field 1 of a protocol buffer with its length. */
static bool is_perfetto(const rs_format_sample *sample)
{
    size_t at = 0;
    unsigned packets = 0;
    for (; at < sample->head_size && sample->head[at] == '\n'; packets++) {
        size_t length = 0;
        for (unsigned shift = 0; shift < 28 && ++at < sample->head_size; shift += 7) {
            length |= (size_t)(sample->head[at] & 0x7f) << shift;
            if (sample->head[at] < 0x80)
                break;
        }
        at += 1 + length;
    }
    bool binary = false;
    for (size_t index = 0; index < sample->head_size; index++)
        binary |= sample->head[index] < '\t' || (sample->head[index] > '\r' && sample->head[index] < ' ');
    return packets > 0 && binary && (at == sample->head_size || (at > RS_SAMPLE_BYTES && packets > 1));
}

static bool is_json(const rs_format_sample *sample)
{
    return !RS_HAVE_YAJL && strchr("[{", *rs_sample_text(sample)) && *rs_sample_text(sample);
}

static const struct stranger {
    const char *what; /* follows "is" */
    const char *remedy;
    const char *ending;
    const char *magic;
    bool (*recognise)(const rs_format_sample *sample);
} strangers[] = {
    {"a companion of a Paraver trace", "Name the .prv file", ".pcf"},
    {"a companion of a Paraver trace", "Name the .prv file", ".row"},
    {"a CUBE profile, which has no events", "Trace the program with SCOREP_ENABLE_TRACING=true", ".cubex"},
    {"a tar archive", "Unpack it first", .recognise = is_tar},
    {"a zip archive", "Unpack it first", .magic = "PK\x03\x04"},
    {"compressed with xz, and only gzip and zstd are read", "Unpack it first",
     .magic = "\xfd"
              "7zXZ"},
    {"compressed with bzip2, and only gzip and zstd are read", "Unpack it first", .magic = "BZh"},
    {"binary SDDF, and only ASCII SDDF is read", "Convert it with Pablo's SDDFconvert", .magic = "SDDFB"},
    {"an OTF 1 trace, which Rankscape does not read", "Trace the program again as OTF2, or with `rankscape record`",
     ".otf", .recognise = is_otf1},
    {"a DUMPI trace, which Rankscape does not read", "Trace the program again with `rankscape record`",
     .recognise = is_dumpi},
    {"a PICL trace, which Rankscape does not read", "Trace the program again with `rankscape record`", ".trf",
     .recognise = is_picl},
    {"an STF trace of Intel Trace Analyzer, which Rankscape does not read",
     "Trace the program again with `rankscape record`", ".stf", "STF"},
    {"a Perfetto protobuf trace, which Rankscape does not read", "Convert it with Perfetto's `traceconv json`",
     ".pftrace", .recognise = is_perfetto},
    {"a Perfetto protobuf trace, which Rankscape does not read", "Convert it with Perfetto's `traceconv json`",
     ".perfetto-trace"},
    {"JSON, and this build reads no Chrome traces", "Install yajl, and build again", .recognise = is_json},
#if !RS_HAVE_OTF2
    {"an OTF2 archive, and this build reads none", "Install libotf2, and build again", ".otf2"},
#endif
#if !RS_HAVE_ZLIB
    {"compressed with gzip, and this build reads only zstd", "Unpack it first", .magic = "\x1f\x8b"},
#endif
};

static bool name_stranger(const rs_format_sample *sample, rs_error *error)
{
    for (const struct stranger *known = strangers; known < strangers + RS_COUNT(strangers); known++) {
        if ((known->ending && rs_sample_ends_in(sample, known->ending)) ||
            (known->magic && begins_with(sample, known->magic)) || (known->recognise && known->recognise(sample))) {
            rs_error_set(error, RS_ERROR_FAILED, "%s is %s. %s", sample->path, known->what, known->remedy);
            return true;
        }
    }
    return false;
}

void rs_format_refuse(const rs_format_sample *sample, rs_error *error)
{
    bool named = !sample->folder && name_stranger(sample, error);
    rs_paths inside = rs_paths_in(sample->path);
    for (size_t index = 0; index < RS_MIN(inside.count, RS_SAMPLED_FILES) && !named; index++) {
        rs_format_sample file;
        named =
            rs_sample_take(&file, inside.items[index], &(rs_error){0}) && !file.folder && name_stranger(&file, error);
    }
    rs_paths_release(&inside);
    if (!named)
        rs_error_set(error, RS_ERROR_FAILED,
                     "%s %s that Rankscape reads. Name a recording from `rankscape record`, or a trace in OTF2, "
                     "Paraver, Chrome JSON, Paje, ALOG, CLOG, CLOG2, SLOG, SLOG2 or SDDF",
                     sample->path, sample->folder ? "holds no trace" : "is no trace");
}
