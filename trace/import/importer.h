/* Makes a format of a parser that goes through its files once. */
#pragma once

#include "trace/import/import.h"
#include "trace/import/wire.h"

typedef struct rs_importer {
    const char *title; /* "Paraver" */
    /* The head is unpacked, and followed by a zero. */
    bool (*recognise)(const rs_format_sample *file);
    bool (*parse)(rs_import *import, const char *path, rs_error *error);
    bool joins_files;              /* a folder of several is one run, and each is parsed in turn */
    const char *const *companions; /* the endings of files beside it that belong to it, up to a null; or null */
} rs_importer;

bool rs_importer_recognise(const rs_importer *importer, const rs_format_sample *sample);
uint64_t rs_importer_stamp(const rs_importer *importer, const char *path);
void *rs_importer_open(const rs_importer *importer, const char *path, const rs_read_options *options,
                       rs_definitions *definitions, rs_error *error);

/* Defines rs_format_NAME from the fields of an rs_importer. */
#define RS_IMPORTED_FORMAT(format, ...)                                                                       \
    static const rs_importer format##_importer = {__VA_ARGS__};                                               \
    static bool format##_recognise(const rs_format_sample *sample)                                            \
    {                                                                                                         \
        return rs_importer_recognise(&format##_importer, sample);                                             \
    }                                                                                                         \
    static uint64_t format##_stamp(const char *path)                                                          \
    {                                                                                                         \
        return rs_importer_stamp(&format##_importer, path);                                                   \
    }                                                                                                         \
    static void *format##_open(const char *path, const rs_read_options *options, rs_definitions *definitions, \
                               rs_error *error)                                                               \
    {                                                                                                         \
        return rs_importer_open(&format##_importer, path, options, definitions, error);                       \
    }                                                                                                         \
    const rs_format rs_format_##format = {                                                                    \
        #format,         format##_recognise,    format##_stamp,         format##_open,                        \
        rs_import_close, rs_import_open_cursor, rs_import_close_cursor, rs_import_read,                       \
        .unpacks = true, .sequential = true}

/* The path of the file beside this one that has that ending in place of its own, compressed or not. Where there is
 * none, it is the plain one's. Release with free(). */
char *rs_importer_companion(const char *path, const char *ending);

/* Ends the reading of a file: counts it as cut if its compression was, and destroys the inflow. */
bool rs_importer_end_file(rs_import *import, rs_inflow **inflow, rs_error *error);

/* Takes one line. False says that it could not be read. */
typedef bool rs_line_parser(void *context, char *line);

/* Counts the lines that cannot be read, and takes a last one without a line end for a cut if it cannot. */
bool rs_importer_parse_lines(rs_import *import, const char *path, rs_line_parser *parse, void *context,
                             rs_error *error);

/* Maps a file whole; a compressed one is unpacked to a scratch file first. */
typedef bool rs_bytes_parser(rs_import *import, rs_wire file, rs_error *error);
bool rs_importer_parse_bytes(rs_import *import, const char *path, rs_bytes_parser *parse, rs_error *error);

/* However many signs of it there are, a file is cut once. */
static inline void rs_importer_note_cut(rs_import *import)
{
    uint64_t *cuts = &import->definitions->problems[RS_PROBLEM_CUT_STREAMS];
    *cuts = RS_MAX(*cuts, 1);
}
