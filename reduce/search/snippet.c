/* The path comes from a trace, so it may name anything. */
#include "reduce/search/snippet.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reduce/search/answers.h"

enum { LINES_BEFORE = 2, TAB_COLUMNS = 4, MOST_TRIED_FOLDERS = 32 };

static const uint64_t MOST_READ_BYTES = 4 * RS_MIB;

/* The start of a regular file, or null. Merely opening a device can act on it, so the kind is checked before too. */
static char *read_start(const char *path, size_t *size)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return NULL;
    *size = RS_MIN((uint64_t)status.st_size, MOST_READ_BYTES);
    char *bytes = RS_NEW(char, *size);
    bool read =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && rs_file_read_at(descriptor, bytes, *size, 0);
    close(descriptor);
    if (!read)
        free(bytes);
    return read ? bytes : NULL;
}

static void copy_line(char line[RS_SNIPPET_LINE_SIZE], const char *bytes, const char *end)
{
    size_t length = 0;
    for (; bytes < end && length + TAB_COLUMNS < RS_SNIPPET_LINE_SIZE; bytes++) {
        if (*bytes != '\t' && *bytes != '\r' && *bytes != '\0')
            line[length++] = *bytes;
        for (size_t blanks = *bytes == '\t' ? TAB_COLUMNS - length % TAB_COLUMNS : 0; blanks > 0; blanks--)
            line[length++] = ' ';
    }
    line[length] = '\0';
}

static void remove_indent(rs_snippet *snippet)
{
    size_t common = RS_SNIPPET_LINE_SIZE;
    for (uint32_t number = 0; number < snippet->count; number++) {
        size_t indent = strspn(snippet->lines[number], " ");
        common = snippet->lines[number][indent] ? RS_MIN(common, indent) : common;
    }
    for (uint32_t number = 0; number < snippet->count; number++) {
        char *line = snippet->lines[number];
        const char *rest = line + strnlen(line, common);
        memmove(line, rest, strlen(rest) + 1);
    }
}

static void take_lines(rs_snippet *snippet, rs_code_place place, const char *bytes, const char *end)
{
    snippet->first_line = place.first_line > LINES_BEFORE ? place.first_line - LINES_BEFORE : 1;
    uint32_t last = place.last_line > place.first_line ? place.last_line : UINT32_MAX;
    for (uint32_t number = 1; bytes < end && number <= last && snippet->count < RS_SNIPPET_LINES; number++) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        if (number >= snippet->first_line)
            copy_line(snippet->lines[snippet->count++], bytes, newline ? newline : end);
        bytes = newline ? newline + 1 : end;
    }
    while (last < UINT32_MAX && bytes < end && snippet->first_line + snippet->count + snippet->left_out <= last) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        bytes = newline ? newline + 1 : end;
        snippet->left_out++;
    }
    remove_indent(snippet);
    snippet->state = snippet->first_line + snippet->count > place.first_line ? RS_SNIPPET_READ : RS_SNIPPET_SHORT;
}

static bool try_file(rs_snippet *snippet, rs_code_place place, const char *folder, const char *file)
{
    int length = snprintf(snippet->path, sizeof snippet->path, "%s%s%s", folder, *folder ? "/" : "", file);
    size_t size;
    char *bytes = (size_t)length < sizeof snippet->path ? read_start(snippet->path, &size) : NULL;
    if (bytes)
        take_lines(snippet, place, bytes, bytes + size);
    free(bytes);
    return snippet->state != RS_SNIPPET_ABSENT;
}

/* With ever fewer of the path's folders, down to the bare name. */
static bool try_folder(rs_snippet *snippet, rs_code_place place, const char *folder)
{
    const char *rest = place.file + strspn(place.file, "/");
    for (unsigned tried = 0; tried < MOST_TRIED_FOLDERS && strchr(rest, '/'); tried++) {
        if (try_file(snippet, place, folder, rest))
            return true;
        rest = strchr(rest, '/') + 1;
    }
    return try_file(snippet, place, folder, strchr(rest, '/') ? strrchr(rest, '/') + 1 : rest);
}

/* Where the trace is, and the folder around that: a tracer makes a folder of its own where the program ran. */
static bool try_beside(rs_snippet *snippet, rs_code_place place, const char *trace)
{
    char *folder = realpath(trace, NULL);
    struct stat status;
    if (!folder || stat(folder, &status) != 0) {
        free(folder);
        return false;
    }
    if (!S_ISDIR(status.st_mode))
        *strrchr(folder, '/') = '\0';
    bool found = try_folder(snippet, place, folder);
    char *slash = strrchr(folder, '/');
    if (!found && slash && slash > folder) {
        *slash = '\0';
        found = try_folder(snippet, place, folder);
    }
    free(folder);
    return found;
}

rs_snippet *rs_snippet_find(rs_code_place place, const char *code_folder, const char *trace)
{
    rs_snippet *snippet = RS_NEW(rs_snippet, 1);
    if (!(code_folder && try_folder(snippet, place, code_folder)) && !try_file(snippet, place, "", place.file) && trace)
        try_beside(snippet, place, trace);
    return snippet;
}

bool rs_answer_snippet(const rs_local_query *job, rs_error *error)
{
    if (job->query->place >= job->index->place_count)
        return rs_fail(error, "the trace has no place %u in its source", job->query->place);
    job->answer->result = rs_snippet_find(rs_index_place(job->index, job->query->place), job->code_folder, job->path);
    return true;
}
