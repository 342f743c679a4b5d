#include "app/tours/shelf.h"

#include <string.h>

#include "app/tours/shelf_file.h"
#include "base/file.h"

/* Empty lines stand in for the rest of the file, so that a message has the right line. */
static bool read_piece(rs_shelf *shelf, rs_piece piece, rs_error *error)
{
    char *text = rs_text_new("%*s%s", (int)piece.line - 1, "", piece.text);
    memset(text, '\n', piece.line - 1);
    rs_settings settings = {0};
    bool read = rs_settings_parse(&settings, shelf->path, text, strlen(text), error) && settings.sections.count > 1 &&
                rs_stop_read(&shelf->marks, &settings.sections.items[1], &shelf->ground, error);
    if (read)
        RS_ARRAY_PUSH(shelf->sources, rs_arena_text(&shelf->marks.texts, piece.text, strlen(piece.text)));
    rs_settings_release(&settings);
    free(text);
    return read;
}

static void load(rs_shelf *shelf)
{
    rs_tour_release(&shelf->marks);
    shelf->sources.count = 0;
    shelf->trouble = (rs_error){0};
    shelf->stamp = rs_file_stamp(0, shelf->path);
    rs_shelf_file file;
    bool usable = rs_shelf_file_read(&file, shelf->path, &shelf->trouble);
    for (size_t index = 0; usable && index < file.pieces.count; index++) {
        rs_error mistake = {0};
        if (!read_piece(shelf, file.pieces.items[index], &mistake) && shelf->trouble.kind == RS_ERROR_NONE)
            shelf->trouble = mistake;
    }
    rs_shelf_file_release(&file);
}

void rs_shelf_open(rs_shelf *shelf, const char *trace_path, const rs_tour_ground *ground)
{
    *shelf = (rs_shelf){rs_shelf_file_path(trace_path), *ground};
    load(shelf);
}

void rs_shelf_release(rs_shelf *shelf)
{
    rs_tour_release(&shelf->marks);
    RS_ARRAY_RELEASE(shelf->sources);
    free(shelf->deleted);
    free(shelf->path);
    *shelf = (rs_shelf){0};
}

void rs_shelf_refresh(rs_shelf *shelf)
{
    if (rs_file_stamp(0, shelf->path) != shelf->stamp)
        load(shelf);
}

/* Null if it is gone. Among equal bookmarks, the second is still the second. */
static rs_piece *find(const rs_shelf *shelf, const rs_shelf_file *file, size_t mark)
{
    const char *text = shelf->sources.items[mark];
    size_t equals_before = 0;
    for (size_t index = 0; index < mark; index++)
        equals_before += strcmp(shelf->sources.items[index], text) == 0;
    for (size_t index = 0; index < file->pieces.count; index++)
        if (strcmp(file->pieces.items[index].text, text) == 0 && equals_before-- == 0)
            return &file->pieces.items[index];
    return NULL;
}

typedef struct change {
    void (*make)(const rs_shelf *shelf, rs_shelf_file *file, const struct change *self);
    size_t mark;
    size_t other;
    const char *text;
} change;

static bool save(rs_shelf *shelf, change wanted)
{
    rs_error error = {0};
    rs_shelf_file file;
    bool saved = rs_shelf_file_take(&file, shelf->path, &error);
    if (saved) {
        wanted.make(shelf, &file, &wanted);
        saved = rs_shelf_file_write(&file, &error);
    }
    if (saved && file.set_aside)
        rs_error_set(&error, RS_ERROR_DAMAGED, "The file could not be read, and is kept as %s", file.set_aside);
    rs_shelf_file_release(&file);
    load(shelf);
    if (error.kind != RS_ERROR_NONE)
        shelf->trouble = error;
    return saved;
}

static void append(const rs_shelf *shelf, rs_shelf_file *file, const change *self)
{
    RS_ARRAY_PUSH(file->pieces, (rs_piece){self->text});
}

static void replace(const rs_shelf *shelf, rs_shelf_file *file, const change *self)
{
    rs_piece *piece = find(shelf, file, self->mark);
    if (piece)
        piece->text = self->text;
    else
        append(shelf, file, self);
}

static void swap(const rs_shelf *shelf, rs_shelf_file *file, const change *self)
{
    rs_piece *one = find(shelf, file, self->mark);
    rs_piece *other = find(shelf, file, self->other);
    if (!one || !other)
        return;
    rs_piece kept = *one;
    *one = *other;
    *other = kept;
}

static void take_out(const rs_shelf *shelf, rs_shelf_file *file, const change *self)
{
    rs_piece *piece = find(shelf, file, self->mark);
    if (!piece)
        return;
    file->pieces.count--;
    memmove(piece, piece + 1, (size_t)(file->pieces.items + file->pieces.count - piece) * sizeof *piece);
}

/* Text that is written in memory, and then saved. */
typedef struct draft {
    FILE *stream;
    char *text;
    size_t size;
} draft;

static bool begin_draft(rs_shelf *shelf, draft *self)
{
    self->stream = open_memstream(&self->text, &self->size);
    return self->stream || rs_fail_errno(&shelf->trouble, "cannot write %s", shelf->path);
}

static bool save_draft(rs_shelf *shelf, draft *self, change wanted)
{
    bool whole = fclose(self->stream) == 0 || rs_fail_errno(&shelf->trouble, "cannot write %s", shelf->path);
    wanted.text = self->text;
    bool saved = whole && save(shelf, wanted);
    free(self->text);
    return saved;
}

bool rs_shelf_add(rs_shelf *shelf, const rs_view *view)
{
    draft section;
    if (!begin_draft(shelf, &section))
        return false;
    rs_stop_write(section.stream, &(rs_stop){*view, "", ""}, &shelf->ground);
    return save_draft(shelf, &section, (change){append});
}

bool rs_shelf_swap(rs_shelf *shelf, size_t one, size_t other)
{
    return save(shelf, (change){swap, one, other});
}

bool rs_shelf_delete(rs_shelf *shelf, size_t mark)
{
    free(shelf->deleted);
    shelf->deleted = rs_text_new("%s", shelf->sources.items[mark]);
    return save(shelf, (change){take_out, mark});
}

bool rs_shelf_restore(rs_shelf *shelf)
{
    if (!save(shelf, (change){append, .text = shelf->deleted}))
        return false;
    free(shelf->deleted);
    shelf->deleted = NULL;
    return true;
}

static bool has_key(const char *line, const char *key)
{
    size_t length = strlen(key);
    return strncmp(line, key, length) == 0 && strchr("=:", line[length + strspn(line + length, " \t")]);
}

/* The other lines stay as they are: written anew from the view, they would be cut to this window's times and ranks. */
static void write_captioned(FILE *stream, const char *section, const char *caption)
{
    bool continued = false;
    bool dropping = false;
    for (const char *line = section; *line;) {
        size_t length = strcspn(line, "\n") + 1;
        const char *start = line + strspn(line, " \t");
        dropping = continued ? dropping : has_key(start, "caption");
        if (!dropping)
            fwrite(line, 1, length, stream);
        if (*start == '[' && !continued)
            rs_prose_write(stream, "caption", caption);
        continued = rs_line_goes_on(line);
        line += length;
    }
}

bool rs_shelf_caption(rs_shelf *shelf, size_t mark, const char *caption)
{
    draft section;
    if (!begin_draft(shelf, &section))
        return false;
    char *safe = rs_text_safe(caption);
    write_captioned(section.stream, shelf->sources.items[mark], safe);
    free(safe);
    return save_draft(shelf, &section, (change){replace, mark});
}
