#include "trace/import/importer.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/import/ahead.h"
#include "trace/sample.h"

/* The share of indexing that parsing is shown to take. */
static const double PARSING_PROGRESS = 0.2;

/* Stops after `most`. */
static rs_paths files_of(const rs_importer *importer, const char *path, size_t most)
{
    rs_paths found = {0};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        RS_ARRAY_PUSH(found, rs_text_new("%s", path));
        return found;
    }
    rs_paths all = rs_paths_in(path);
    for (size_t index = 0; index < all.count && found.count < most && (found.count > 0 || index < RS_SAMPLED_FILES);
         index++) {
        rs_format_sample sample;
        if (rs_sample_take(&sample, all.items[index], &(rs_error){0}) && !sample.folder && importer->recognise(&sample))
            RS_ARRAY_PUSH(found, rs_text_new("%s", all.items[index]));
    }
    rs_paths_release(&all);
    return found;
}

bool rs_importer_recognise(const rs_importer *importer, const rs_format_sample *sample)
{
    if (!sample->folder)
        return importer->recognise(sample);
    rs_paths files = files_of(importer, sample->path, 1);
    bool found = files.count > 0;
    rs_paths_release(&files);
    return found;
}

char *rs_importer_companion(const char *path, const char *ending)
{
    static const char *const packings[] = {".gz", ".zst", ""};
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;
    const char *end = path + rs_inflow_bare_length(path);
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    int stem = (int)((dot ? dot : end) - path);
    char *found = rs_text_new("%.*s%s", stem, path, ending);
    for (size_t index = 0; index < RS_COUNT(packings) && access(found, F_OK) != 0; index++) {
        free(found);
        found = rs_text_new("%.*s%s%s", stem, path, ending, packings[index]);
    }
    return found;
}

uint64_t rs_importer_stamp(const rs_importer *importer, const char *path)
{
    uint64_t hash = rs_file_stamp(0, path);
    rs_paths inside = rs_paths_in(path);
    for (size_t index = 0; index < inside.count; index++)
        hash = rs_file_stamp(hash, inside.items[index]);
    rs_paths_release(&inside);
    for (const char *const *ending = importer->companions; ending && *ending; ending++) {
        char *companion = rs_importer_companion(path, *ending);
        hash = rs_file_stamp(hash, companion);
        free(companion);
    }
    return hash;
}

/* Apart from their numbers and any compression. */
static bool are_named_alike(const char *one, const char *other)
{
    const char *one_end = one + rs_inflow_bare_length(one);
    const char *other_end = other + rs_inflow_bare_length(other);
    while (one < one_end && other < other_end) {
        if (rs_is_digit(*one) && rs_is_digit(*other)) {
            one += strspn(one, "0123456789");
            other += strspn(other, "0123456789");
        } else if (*one++ != *other++) {
            return false;
        }
    }
    return one == one_end && other == other_end;
}

static bool holds_nothing(const char *path)
{
    rs_format_sample sample;
    return !rs_sample_take(&sample, path, &(rs_error){0}) || (!sample.folder && !*rs_sample_text(&sample));
}

/* A file of the run that is empty or unreadable, and so many of the readable ones come before it. */
typedef struct lost_file {
    size_t place;
    uint64_t process;
} lost_file;

typedef RS_ARRAY(lost_file) lost_files;

static lost_files find_lost_files(rs_import *import, const rs_paths *files)
{
    lost_files lost = {0};
    rs_paths all = rs_paths_in(import->path);
    for (size_t index = 0, place = 0; index < all.count && files->count > 0; index++) {
        const char *path = all.items[index];
        if (place < files->count && strcmp(path, files->items[place]) == 0) {
            place++;
        } else if (are_named_alike(path, files->items[0]) && holds_nothing(path)) {
            RS_ARRAY_PUSH(lost, (lost_file){place});
            rs_definitions_missing_file(import->definitions, basename(path));
            rs_import_count(import, RS_PROBLEM_MISSING_STREAMS);
        }
    }
    rs_paths_release(&all);
    return lost;
}

/* Each becomes a rank without events, with the first free number after that of the file before it. */
static void keep_lost_ranks(rs_import *import, const lost_files *lost)
{
    rs_map taken = RS_MAP_OF(bool);
    for (size_t lane = 0; lane < import->lanes.count && lost->count > 0; lane++)
        rs_map_insert(&taken, import->lanes.items[lane].process);
    for (size_t index = 0; index < lost->count; index++) {
        uint64_t process = lost->items[index].process;
        while (rs_map_find(&taken, process))
            process++;
        rs_map_insert(&taken, process);
        rs_import_keep_lane(import, rs_import_lane(import, process, 0));
    }
    rs_map_release(&taken);
}

static bool parse_files(const rs_importer *importer, rs_import *import, const rs_paths *files, lost_files *lost,
                        rs_error *error)
{
    if (files->count > 1 && !importer->joins_files)
        return rs_fail(error, "%s holds %zu %s traces. Name one, such as %s", import->path, files->count,
                       importer->title, files->items[0]);
    uint64_t bytes = 0;
    for (size_t index = 0; index < files->count; index++) {
        struct stat status;
        bytes += stat(files->items[index], &status) == 0 ? (uint64_t)status.st_size : 0;
    }
    import->file_count = files->count + lost->count;
    rs_progress_stage(import->options->progress, "reading the file", PARSING_PROGRESS, bytes);
    for (size_t place = 0, passed = 0; place < files->count && rs_import_goes_on(import); place++) {
        while (passed < lost->count && lost->items[passed].place <= place)
            passed++;
        import->file_number = place + passed;
        if (!importer->parse(import, files->items[place], error))
            return false;
        for (size_t next = passed; next < lost->count && lost->items[next].place == place + 1; next++)
            lost->items[next].process = import->lanes.count ? import->lanes.items[import->lanes.count - 1].process : 0;
    }
    keep_lost_ranks(import, lost);
    return rs_import_finish(import, error);
}

void *rs_importer_open(const rs_importer *importer, const char *path, const rs_read_options *options,
                       rs_definitions *definitions, rs_error *error)
{
    rs_import *import = rs_import_create(path, options, definitions);
    rs_paths files = files_of(importer, path, SIZE_MAX);
    lost_files lost = importer->joins_files ? find_lost_files(import, &files) : (lost_files){0};
    if (!parse_files(importer, import, &files, &lost, error))
        rs_import_destroy(&import);
    RS_ARRAY_RELEASE(lost);
    rs_paths_release(&files);
    return import;
}

bool rs_importer_end_file(rs_import *import, rs_inflow **inflow, rs_error *error)
{
    bool read = rs_inflow_check(*inflow, error);
    if (rs_inflow_is_cut(*inflow))
        rs_importer_note_cut(import);
    rs_inflow_destroy(inflow);
    return read;
}

typedef struct plain_stages {
    rs_line_parser *parse;
    void *context;
} plain_stages;

static bool keep_line(void *stages, char *line, void *record)
{
    *(char **)record = line;
    return true;
}

static bool parse_kept(void *stages, const void *record)
{
    const plain_stages *self = stages;
    return self->parse(self->context, *(char *const *)record);
}

bool rs_importer_parse_lines(rs_import *import, const char *path, rs_line_parser *parse, void *context, rs_error *error)
{
    rs_line_stages stages = {sizeof(char *), keep_line, parse_kept, &(plain_stages){parse, context}};
    return rs_importer_parse_ahead(import, path, &stages, error);
}

static bool map_unpacked(rs_inflow *inflow, const char *folder, rs_mapping *file, rs_error *error)
{
    int scratch = rs_file_open_scratch(folder);
    bool mapped = rs_inflow_copy(inflow, scratch, folder, error) &&
                  (rs_mapping_create(file, scratch) || rs_fail_errno(error, "cannot map a file in %s", folder));
    if (scratch >= 0)
        close(scratch);
    return mapped;
}

bool rs_importer_parse_bytes(rs_import *import, const char *path, rs_bytes_parser *parse, rs_error *error)
{
    rs_inflow *inflow = rs_inflow_open(path, import->options->progress, error);
    if (!inflow)
        return false;
    rs_mapping file = {0};
    bool mapped = rs_inflow_is_compressed(inflow) ? map_unpacked(inflow, import->options->scratch_folder, &file, error)
                                                  : rs_mapping_open(&file, path, error);
    bool parsed = rs_importer_end_file(import, &inflow, error) && mapped &&
                  parse(import, (rs_wire){file.bytes, file.size}, error);
    rs_mapping_release(&file);
    return parsed;
}
