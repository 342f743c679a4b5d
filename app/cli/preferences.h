/* The settings file: how the user likes the window, and the traces opened last. docs/settings.md lists its keys. */
#pragma once

#include "app/cli/look.h"
#include "scenes/board.h"
#include "scenes/dyes.h"

enum { RS_PREFERENCES_VERSION = 1, RS_RECENT_LIMIT = 10 };

#define RS_LEAST_CHARTS_SHARE 0.15F
#define RS_MOST_CHARTS_SHARE 0.85F

/* The zero value is the default. */
typedef struct rs_preferences {
    rs_size size;
    rs_theme theme;
    rs_dyes dyes;
    bool side_hidden;
    bool charts_beside;
    float charts_share;
    rs_board board; /* as rs_preferences_board leaves it */
} rs_preferences;

typedef struct rs_preference_file {
    rs_preferences preferences;
    const char *recent[RS_RECENT_LIMIT]; /* full paths, the latest first */
    size_t recent_count;
    rs_arena texts;
} rs_preference_file;

/* The file that --settings names, or else the user's own. Null for `--settings none`. Release with free(). */
char *rs_preferences_path(const rs_arguments *arguments);

/* The open charts but for the differences of two runs, and those options that are a choice among words: the others
 * belong to one trace. */
rs_board rs_preferences_board(const rs_board *board);

/* A missing file is an empty one. After a mistake, what was read before it stands. Release the struct either way. */
bool rs_preference_file_read(rs_preference_file *file, const char *path, rs_error *error);
bool rs_preference_file_write(const rs_preference_file *file, const char *path, rs_error *error);
void rs_preference_file_release(rs_preference_file *file);
