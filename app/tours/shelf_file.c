#include "app/tours/shelf_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/map.h"
#include "base/user_file.h"
#include "scenes/tour/file.h"

enum { LONGEST_NAME = 60, LARGEST_FILE_BYTES = 1000 * 1000 /* a little less than can be read */ };

char *rs_shelf_file_path(const char *trace_path)
{
    char whole[PATH_MAX];
    if (!realpath(trace_path, whole))
        snprintf(whole, sizeof whole, "%s", trace_path);
    char *name = strrchr(whole, '/');
    if (name && strcmp(name, "/traces.otf2") == 0)
        *name = '\0';
    uint64_t hash = rs_hash_text(0, whole);
    name = strrchr(whole, '/') ? strrchr(whole, '/') + 1 : whole;
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && (letter == name || !strchr("-.", *letter)))
            *letter = '_';
    char *file = rs_text_new("bookmarks/%.*s-%012" PRIx64 ".ini", LONGEST_NAME, name, hash >> 16);
    char *path = rs_user_file_path("XDG_DATA_HOME", ".local/share", file);
    free(file);
    return path;
}

/* Without the blank lines at its end. */
static const char *copy(rs_shelf_file *file, const char *start, const char *end)
{
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return rs_arena_format(&file->texts, "%.*s\n", (int)(end - start), start);
}

static void keep(rs_shelf_file *file, rs_piece piece, const char *end)
{
    piece.text = copy(file, piece.text, end);
    if (file->head)
        RS_ARRAY_PUSH(file->pieces, piece);
    else
        file->head = piece.text;
}

static void split(rs_shelf_file *file, const char *text)
{
    rs_piece piece = {text, 1};
    rs_piece comments = {0};
    bool continued = false;
    for (rs_piece line = piece; *line.text; line.line++) {
        size_t length = strcspn(line.text, "\n");
        char first = line.text[strspn(line.text, " \t")];
        if (first == '[' && !continued) {
            rs_piece next = comments.text ? comments : line;
            keep(file, piece, next.text);
            piece = next;
        }
        if (first != '#' && first != ';')
            comments.text = NULL;
        else if (!comments.text)
            comments = line;
        continued = rs_line_goes_on(line.text);
        line.text += length + (line.text[length] != '\0');
    }
    keep(file, piece, text + strlen(text));
}

/* Nothing of a newer file may be trusted, but mistakes in the head of ours do no harm. */
static bool check_version(const rs_shelf_file *file, rs_error *error)
{
    rs_settings head = {0};
    rs_settings_parse(&head, file->path, file->head, strlen(file->head), &(rs_error){0});
    bool known = rs_settings_version(&head, "file of bookmarks", RS_TOUR_VERSION, NULL, error);
    rs_settings_release(&head);
    return known;
}

static bool set_aside(rs_shelf_file *file, rs_error *error)
{
    unsigned number = 0;
    do
        file->set_aside = rs_arena_format(&file->texts, "%s.damaged-%u", file->path, ++number);
    while (access(file->set_aside, F_OK) == 0);
    return rename(file->path, file->set_aside) == 0 || rs_fail_errno(error, "cannot move %s aside", file->path);
}

static bool load(rs_shelf_file *file, rs_error *error)
{
    rs_settings whole = {0};
    rs_error trouble = {0};
    bool exists = access(file->path, F_OK) == 0;
    if (exists)
        rs_settings_read(&whole, file->path, &trouble);
    bool loaded = !exists || whole.text;
    if (!loaded && file->locked && access(file->path, R_OK) == 0)
        loaded = set_aside(file, error);
    else if (!loaded)
        *error = trouble;
    if (whole.text && *whole.text)
        split(file, whole.text);
    else
        file->head = rs_arena_format(&file->texts,
                                     "# Bookmarks of Rankscape. This is a tour: give it to --tour.\n"
                                     "version = %d\n",
                                     RS_TOUR_VERSION);
    rs_settings_release(&whole);
    return loaded && check_version(file, error);
}

bool rs_shelf_file_read(rs_shelf_file *file, const char *path, rs_error *error)
{
    *file = (rs_shelf_file){.path = path};
    return load(file, error);
}

bool rs_shelf_file_take(rs_shelf_file *file, const char *path, rs_error *error)
{
    *file = (rs_shelf_file){.path = path, .lock = rs_user_file_lock(path, error)};
    file->locked = file->lock >= 0;
    return file->locked && load(file, error);
}

bool rs_shelf_file_write(const rs_shelf_file *file, rs_error *error)
{
    size_t size = strlen(file->head);
    for (size_t index = 0; index < file->pieces.count; index++)
        size += 1 + strlen(file->pieces.items[index].text);
    if (size > LARGEST_FILE_BYTES)
        return rs_fail(error, "%s is full. Delete some bookmarks", file->path);
    char *bytes = RS_NEW(char, size + 1);
    char *end = stpcpy(bytes, file->head);
    for (size_t index = 0; index < file->pieces.count; index++)
        end = stpcpy(stpcpy(end, "\n"), file->pieces.items[index].text);
    bool written = rs_user_file_write(file->path, bytes, size, error);
    free(bytes);
    return written;
}

void rs_shelf_file_release(rs_shelf_file *file)
{
    if (file->locked)
        close(file->lock);
    RS_ARRAY_RELEASE(file->pieces);
    rs_arena_release(&file->texts);
    *file = (rs_shelf_file){0};
}

bool rs_line_goes_on(const char *line)
{
    size_t length = strcspn(line, "\n");
    while (length > 0 && isspace((unsigned char)line[length - 1]))
        length--;
    return length > 1 && line[length - 1] == '\\' && isblank((unsigned char)line[length - 2]);
}
