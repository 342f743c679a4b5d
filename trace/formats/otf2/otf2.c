/* Finds and opens an archive. */
#include "trace/formats/otf2/otf2.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "trace/facts.h"
#include "trace/formats/otf2/archive.h"

static const char EXTENSION[] = ".otf2";
static const char MAGIC[] = "OTF2";

enum {
    MAGIC_OFFSET = 2,
    ANCHOR_BYTES = 512,
    /* Looking at every file of a huge archive would take longer than opening its index. */
    STAMPED_FILES = 8192,
};

static bool has_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, EXTENSION) == 0;
}

static int is_anchor_entry(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && has_extension(entry->d_name);
}

/* For a folder, the first of the anchors in it, or null. */
static char *find_anchor(const char *path, int *count)
{
    struct dirent **entries;
    int found = scandir(path, &entries, is_anchor_entry, alphasort);
    *count = found < 0 ? 1 : found;
    if (found < 0)
        return rs_text_new("%s", path);
    char *anchor = found > 0 ? rs_text_new("%s/%s", path, entries[0]->d_name) : NULL;
    for (int index = 0; index < found; index++)
        free(entries[index]);
    free(entries);
    return anchor;
}

static char *stem_of(const char *anchor)
{
    return rs_text_new("%.*s", (int)(strlen(anchor) - (has_extension(anchor) ? strlen(EXTENSION) : 0)), anchor);
}

static bool recognise(const rs_format_sample *sample)
{
    if (!sample->folder)
        return sample->head_size >= MAGIC_OFFSET + sizeof MAGIC &&
               memcmp(sample->head + MAGIC_OFFSET, MAGIC, sizeof MAGIC) == 0;
    int count;
    free(find_anchor(sample->path, &count));
    return count > 0;
}

/* The anchor holds the archive's random id. */
static uint64_t stamp_contents(uint64_t hash, const char *anchor)
{
    uint64_t words[ANCHOR_BYTES / sizeof(uint64_t)] = {0};
    int descriptor = open(anchor, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        hash = rs_hash_mix(hash, (uint64_t)read(descriptor, words, sizeof words));
        close(descriptor);
    }
    for (size_t word = 0; word < RS_COUNT(words); word++)
        hash = rs_hash_mix(hash, words[word]);
    return hash;
}

static uint64_t stamp_locations(const char *stem)
{
    DIR *folder = opendir(stem);
    if (!folder)
        return 0;
    uint64_t sum = 0;
    const struct dirent *entry;
    for (size_t files = 0; files < STAMPED_FILES && (entry = readdir(folder)); files++)
        if (entry->d_name[0] != '.')
            sum += rs_file_stamp_in(rs_hash_text(0, entry->d_name), dirfd(folder), entry->d_name);
    closedir(folder);
    return sum;
}

static uint64_t stamp(const char *path)
{
    int count;
    char *anchor = find_anchor(path, &count);
    if (!anchor)
        return 0;
    char *stem = stem_of(anchor);
    char *definitions = rs_text_new("%s.def", stem);
    char *markers = rs_text_new("%s.marker", stem);
    uint64_t hash = rs_file_stamp(rs_hash_mix(stamp_locations(stem), (uint64_t)count), markers);
    hash = stamp_contents(rs_file_stamp(rs_file_stamp(hash, stem), definitions), anchor);
    free(markers);
    free(definitions);
    free(stem);
    free(anchor);
    return hash;
}

static OTF2_ErrorCode stay_silent(void *user, const char *file, uint64_t line, const char *function,
                                  OTF2_ErrorCode code, const char *format, va_list arguments)
{
    return code;
}

OTF2_Reader *rs_otf2_open_reader(const char *anchor)
{
    OTF2_Reader *reader = OTF2_Reader_Open(anchor);
    if (reader && OTF2_Reader_SetSerialCollectiveCallbacks(reader) != OTF2_SUCCESS) {
        OTF2_Reader_Close(reader);
        return NULL;
    }
    return reader;
}

static void close_archive(void *trace)
{
    rs_otf2_archive *archive = trace;
    RS_ARRAY_RELEASE(archive->locations);
    rs_map_release(&archive->regions);
    rs_map_release(&archive->communicators);
    rs_map_release(&archive->metrics);
    rs_map_release(&archive->contexts);
    rs_map_release(&archive->windows);
    rs_arena_release(&archive->memory);
    free(archive->anchor);
    free(archive->stem);
    free(archive);
}

static void read_facts(rs_otf2_archive *archive, OTF2_Reader *reader, rs_run_facts *facts)
{
    char *words = NULL;
    archive->ours = OTF2_Reader_GetProperty(reader, "RANKSCAPE::FACTS", &words) == OTF2_SUCCESS && words;
    if (archive->ours)
        rs_facts_read(facts, words);
    free(words);
}

static bool has_file(const rs_otf2_archive *archive, uint64_t location, const char *ending)
{
    char *path = rs_text_new("%s/%" PRIu64 "%s", archive->stem, location, ending);
    bool found = access(path, R_OK) == 0;
    free(path);
    return found;
}

/* A tracer may write no local definitions at all, so they are missed only where other locations have them. */
static void name_missing_files(const rs_otf2_archive *archive, rs_definitions *definitions)
{
    bool has_definitions = false;
    for (size_t index = 0; index < archive->locations.count && !has_definitions; index++)
        has_definitions = has_file(archive, archive->locations.items[index].id, ".def");
    for (size_t index = 0; index < archive->locations.count; index++) {
        const rs_otf2_location *location = &archive->locations.items[index];
        if (!location->has_events)
            continue;
        bool has_events = has_file(archive, location->id, ".evt");
        if (has_events && (!has_definitions || has_file(archive, location->id, ".def")))
            continue;
        char *name =
            rs_text_new("%s/%" PRIu64 "%s", basename(archive->stem), location->id, has_events ? ".def" : ".evt");
        rs_definitions_missing_file(definitions, name);
        definitions->problems[RS_PROBLEM_MISSING_DEFINITIONS] += has_events;
        free(name);
    }
}

static bool read_archive(rs_otf2_archive *archive, rs_definitions *definitions, rs_error *error)
{
    if (!has_extension(archive->anchor))
        return rs_fail(error, "%s is the anchor file of an OTF2 archive, whose name must end in %s. Rename it",
                       archive->anchor, EXTENSION);
    const char *global = rs_arena_format(&archive->memory, "%s.def", archive->stem);
    rs_otf2_file_state state = rs_otf2_check_file(global);
    if (state != RS_OTF2_WHOLE)
        return rs_fail(error,
                       "%s, which holds the definitions of this OTF2 archive, is %s. Copy the whole archive again",
                       global, state == RS_OTF2_CUT ? "cut short" : "missing or unreadable");
    OTF2_Reader *reader = rs_otf2_open_reader(archive->anchor);
    if (!reader)
        return rs_fail(error, "%s is cut short, damaged, or from an OTF2 newer than %s. Copy the whole archive again",
                       archive->anchor, OTF2_VERSION);
    read_facts(archive, reader, &definitions->facts);
    uint64_t definition_chunk_size;
    bool read = OTF2_Reader_GetChunkSize(reader, &archive->event_chunk_size, &definition_chunk_size) == OTF2_SUCCESS &&
                rs_otf2_read_definitions(archive, reader, definitions);
    OTF2_Reader_Close(reader);
    if (!read)
        return rs_fail(error, "%s is damaged. Copy the whole archive again", global);
    if (access(archive->stem, X_OK) != 0)
        return rs_fail(error,
                       "%s, the folder that holds the events of this OTF2 archive, is missing or unreadable. "
                       "Copy the whole archive again",
                       archive->stem);
    name_missing_files(archive, definitions);
    return true;
}

static void *open_archive(const char *path, const rs_read_options *options, rs_definitions *definitions,
                          rs_error *error)
{
    int count;
    char *anchor = find_anchor(path, &count);
    if (count != 1) {
        rs_error_set(error, RS_ERROR_FAILED, "%s holds %d OTF2 archives. Name the .otf2 file of one", path, count);
        free(anchor);
        return NULL;
    }
    OTF2_Error_RegisterCallback(stay_silent, NULL);
    rs_otf2_archive *archive = RS_NEW(rs_otf2_archive, 1);
    archive->anchor = anchor;
    archive->stem = stem_of(anchor);
    archive->regions = RS_MAP_OF(uint32_t);
    archive->communicators = RS_MAP_OF(rs_otf2_communicator);
    archive->metrics = RS_MAP_OF(rs_otf2_metric);
    archive->contexts = RS_MAP_OF(rs_otf2_context);
    archive->windows = RS_MAP_OF(OTF2_CommRef);
    if (read_archive(archive, definitions, error))
        return archive;
    close_archive(archive);
    return NULL;
}

const rs_format rs_format_otf2 = {
    .name = "otf2",
    .recognise = recognise,
    .stamp = stamp,
    .open = open_archive,
    .close = close_archive,
    .open_cursor = rs_otf2_open_cursor,
    .close_cursor = rs_otf2_close_cursor,
    .read = rs_otf2_read_location,
};
