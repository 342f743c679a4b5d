/* An OTF2 archive. It is written into a folder beside its place, which then takes its name. */
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "trace/export/otf2_writer.h"
#include "trace/facts.h"

/* A definition must fit a chunk, and the largest lists every rank. */
enum { BYTES_A_MEMBER = 5, OPEN_FOLDERS = 4 };

static const char ANCHOR_ENDING[] = ".otf2";

static bool holds_only(const char *path, bool (*belongs)(const char *path, const char *name))
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool only = true;
    for (const struct dirent *entry; only && (entry = readdir(folder));)
        only = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 || belongs(path, entry->d_name);
    closedir(folder);
    return only;
}

static mode_t type_of(const char *path, const char *name, size_t length, const char *ending)
{
    char *file = rs_text_new("%s/%.*s%s", path, (int)RS_MIN(length, NAME_MAX), name, ending);
    struct stat status;
    mode_t type = lstat(file, &status) == 0 ? status.st_mode & S_IFMT : 0;
    free(file);
    return type;
}

static bool is_location_file(const char *path, const char *name)
{
    const char *ending = name + strspn(name, "0123456789");
    return (strcmp(ending, ".evt") == 0 || strcmp(ending, ".def") == 0) &&
           type_of(path, name, strlen(name), "") == S_IFREG;
}

static bool is_part_of_archive(const char *path, const char *name)
{
    if (type_of(path, name, strlen(name), "") == S_IFDIR) {
        char *inner = rs_text_new("%s/%s", path, name);
        bool belongs = type_of(path, name, strlen(name), ANCHOR_ENDING) && holds_only(inner, is_location_file);
        free(inner);
        return belongs;
    }
    const char *dot = strrchr(name, '.');
    return dot && (strcmp(dot, ANCHOR_ENDING) == 0 || strcmp(dot, ".def") == 0 || strcmp(dot, ".marker") == 0) &&
           type_of(path, name, (size_t)(dot - name), ANCHOR_ENDING) == S_IFREG;
}

static bool owns(const char *path)
{
    return holds_only(path, is_part_of_archive);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static void remove_folder(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static rs_otf2_members *gather_members(const rs_definitions *definitions)
{
    rs_otf2_members *all = RS_NEW(rs_otf2_members, definitions->communicators.count);
    for (size_t index = 0; index < definitions->enrolments.count; index++) {
        const rs_enrolment *enrolment = &definitions->enrolments.items[index];
        for (uint32_t member = 0; member < enrolment->ranks.count; member++)
            RS_ARRAY_PUSH(all[enrolment->communicator].ranks, enrolment->ranks.first + member);
    }
    for (rs_otf2_members *own = all; own < all + definitions->communicators.count; own++) {
        RS_ARRAY_SORT(own->ranks, rs_compare_uint64);
        size_t kept = 0;
        for (size_t index = 0; index < own->ranks.count; index++)
            if (kept == 0 || own->ranks.items[index] != own->ranks.items[kept - 1])
                own->ranks.items[kept++] = own->ranks.items[index];
        own->ranks.count = kept;
    }
    return all;
}

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool final)
{
    return OTF2_FLUSH;
}

/* libotf2 would print each failure, and returns none from closing a file. */
static OTF2_ErrorCode note_failure(void *writer, const char *file, uint64_t line, const char *function,
                                   OTF2_ErrorCode code, const char *format, va_list arguments)
{
    if (code > OTF2_SUCCESS)
        rs_otf2_check(writer, code);
    return code;
}

/* They are empty, but readers miss them. */
static void write_local_definitions(rs_otf2_writer *writer)
{
    rs_otf2_check(writer, OTF2_Archive_OpenDefFiles(writer->archive));
    for (size_t location = 0; !writer->failure && location < writer->job->definitions->locations.count; location++) {
        OTF2_DefWriter *file = OTF2_Archive_GetDefWriter(writer->archive, location);
        if (rs_otf2_has(writer, file))
            rs_otf2_check(writer, OTF2_Archive_CloseDefWriter(writer->archive, file));
    }
    rs_otf2_check(writer, OTF2_Archive_CloseDefFiles(writer->archive));
}

static bool fill_archive(rs_otf2_writer *writer, rs_error *error)
{
    static const OTF2_FlushCallbacks flushing = {always_flush};
    const rs_definitions *definitions = writer->job->definitions;
    OTF2_Archive *archive = writer->archive;
    rs_otf2_check(writer, OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL));
    rs_otf2_check(writer, OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    rs_otf2_check(writer, OTF2_Archive_SetCreator(archive, "Rankscape"));
    if (definitions->facts.simulated)
        rs_otf2_check(writer, OTF2_Archive_SetDescription(archive, "Simulated: no program ran."));
    rs_otf2_check(
        writer, OTF2_Archive_SetProperty(archive, "RANKSCAPE::FACTS", rs_facts_write(&definitions->facts).text, true));
    rs_otf2_check(writer, OTF2_Archive_OpenEvtFiles(archive));
    rs_export_place place = {0};
    for (size_t location = 0; !writer->failure && location < definitions->locations.count; location++) {
        place = rs_export_next_place(place, &definitions->locations.items[location]);
        if (!rs_otf2_write_events(writer, location, place, error))
            return false;
    }
    if (writer->failure)
        return true;
    rs_otf2_check(writer, OTF2_Archive_CloseEvtFiles(archive));
    write_local_definitions(writer);
    rs_otf2_write_definitions(writer);
    return true;
}

static bool write_archive(const rs_export_job *job, const char *folder, rs_error *error)
{
    const rs_definitions *definitions = job->definitions;
    rs_otf2_writer writer = {job, .communicators = gather_members(definitions),
                             .event_counts = RS_NEW(uint64_t, definitions->locations.count),
                             .metric_numbers = RS_MAP_OF(uint32_t)};
    OTF2_ErrorCallback before = OTF2_Error_RegisterCallback(note_failure, &writer);
    uint64_t chunk_bytes =
        RS_MIN(OTF2_CHUNK_SIZE_MIN + (uint64_t)definitions->rank_count * BYTES_A_MEMBER, OTF2_CHUNK_SIZE_MAX);
    writer.archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, chunk_bytes,
                                       OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    bool read = !rs_otf2_has(&writer, writer.archive) || fill_archive(&writer, error);
    if (writer.archive)
        rs_otf2_check(&writer, OTF2_Archive_Close(writer.archive));
    OTF2_Error_RegisterCallback(before, NULL);
    for (size_t index = 0; index < definitions->communicators.count; index++)
        RS_ARRAY_RELEASE(writer.communicators[index].ranks);
    free(writer.communicators);
    free(writer.event_counts);
    RS_ARRAY_RELEASE(writer.metrics);
    rs_map_release(&writer.metric_numbers);
    return read && (!writer.failure || rs_fail(error, "cannot write %s: %s. Make room there, or write a smaller cut",
                                               job->path, OTF2_Error_GetDescription(writer.failure)));
}

/* A folder cannot take the place of a full one, so that one steps aside first. */
static bool take_place(const char *folder, const char *path, rs_error *error)
{
    char *aside = rs_text_new("%s.old", folder);
    bool replaces = owns(path) && rename(path, aside) == 0;
    bool placed = rename(folder, path) == 0 || rs_fail_errno(error, "cannot write %s", path);
    if (replaces && placed)
        remove_folder(aside);
    else if (replaces)
        rename(aside, path);
    free(aside);
    return placed;
}

static bool write_otf2(const rs_export_job *job, rs_error *error)
{
    size_t length = strlen(job->path);
    while (length > 1 && job->path[length - 1] == '/')
        length--;
    char *path = realpath(job->path, NULL);
    path = path ? path : rs_text_new("%.*s", (int)length, job->path);
    char *folder = rs_text_new("%s.%d.part", path, (int)getpid());
    bool made = mkdir(folder, 0777) == 0 ||
                rs_fail(error, "cannot write %s: %s. Name a place in a folder that you can write to", job->path,
                        strerror(errno));
    bool written = made && write_archive(job, folder, error) && take_place(folder, path, error);
    if (made && !written)
        remove_folder(folder);
    free(folder);
    free(path);
    return written;
}

const rs_exporter rs_exporter_otf2 = {.name = "otf2", .ending = ANCHOR_ENDING, .owns = owns, .write = write_otf2};
