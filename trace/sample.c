#include "trace/sample.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "trace/import/lines.h"

bool rs_sample_take(rs_format_sample *sample, const char *path, rs_error *error)
{
    sample->path = path;
    sample->compressed = false;
    sample->head_size = sample->head[0] = 0;
    struct stat status;
    bool found = stat(path, &status) == 0;
    sample->folder = found && S_ISDIR(status.st_mode);
    if (found && !sample->folder && !S_ISREG(status.st_mode))
        return rs_fail(error, "%s is a device or a pipe. Save the trace to a file first", path);
    rs_inflow *inflow = rs_inflow_open(path, NULL, error);
    if (!inflow)
        return false;
    bool read = true;
    if (!sample->folder) {
        sample->head_size = rs_inflow_read(inflow, sample->head, RS_SAMPLE_BYTES);
        sample->head[sample->head_size] = 0;
        sample->compressed = rs_inflow_is_compressed(inflow);
        read = rs_inflow_check(inflow, error) &&
               (sample->head_size > 0 ||
                rs_fail(error, "%s is %s. Copy it again, or record the run again", path,
                        rs_inflow_is_cut(inflow) ? "compressed, and cut short or damaged at its start" : "empty"));
    }
    rs_inflow_destroy(&inflow);
    return read;
}

const char *rs_sample_text(const rs_format_sample *sample)
{
    return rs_past_blanks((const char *)sample->head);
}

bool rs_sample_ends_in(const rs_format_sample *sample, const char *ending)
{
    size_t length = rs_inflow_bare_length(sample->path);
    return length >= strlen(ending) && strncasecmp(sample->path + length - strlen(ending), ending, strlen(ending)) == 0;
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

rs_paths rs_paths_in(const char *folder)
{
    rs_paths paths = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_shown, versionsort);
    for (int index = 0; index < count; index++) {
        RS_ARRAY_PUSH(paths, rs_text_new("%s/%s", folder, entries[index]->d_name));
        free(entries[index]);
    }
    free(entries);
    return paths;
}

void rs_paths_release(rs_paths *paths)
{
    for (size_t index = 0; index < paths->count; index++)
        free(paths->items[index]);
    RS_ARRAY_RELEASE(*paths);
}
