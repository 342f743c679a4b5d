/* A trace's file of bookmarks, as pieces of text. A change moves whole pieces and keeps their bytes, so comments and
 * sections that cannot be read survive it. */
#pragma once

#include "base/memory.h"

typedef struct rs_piece {
    const char *text; /* a section, with the comments just above it */
    unsigned line;    /* on which it began when the file was read */
} rs_piece;

typedef struct rs_shelf_file {
    const char *path;
    const char *head; /* what stands before the first section */
    RS_ARRAY(rs_piece) pieces;
    const char *set_aside; /* where a file that was no text has been moved, or null */
    bool locked;
    int lock;
    rs_arena texts;
} rs_shelf_file;

/* Under $XDG_DATA_HOME, and the same however the trace is named. Release with free(). */
char *rs_shelf_file_path(const char *trace_path);

/* These two fill the struct, which must be released even if they fail. A missing file is an empty one. */
bool rs_shelf_file_read(rs_shelf_file *file, const char *path, rs_error *error);

/* Also keeps other programs from changing the file until the release. */
bool rs_shelf_file_take(rs_shelf_file *file, const char *path, rs_error *error);

/* Replaces a file that was taken, whole or not at all. */
bool rs_shelf_file_write(const rs_shelf_file *file, rs_error *error);
void rs_shelf_file_release(rs_shelf_file *file);

/* True if the line that begins here is continued in the next. */
bool rs_line_goes_on(const char *line);
