/* Which charts are open, and how each is set. The zero value has none, each with its defaults. */
#pragma once

#include "reduce/options.h"

struct rs_scene;

enum { RS_BOARD_OPEN_LIMIT = 6, RS_CHART_LIMIT = 16 };

/* The text of the pipeline that is charted. Both texts must outlive every view that holds them, and its askers. */
typedef struct rs_draft {
    const char *name; /* of the shipped pipeline or the file that it came from; null if none has been read */
    const char *text;
    bool edited;
} rs_draft;

typedef struct rs_board {
    uint32_t count;
    const struct rs_scene *open[RS_BOARD_OPEN_LIMIT]; /* in the order in which they are laid out */
    /* For each of rs_charts, open or not. A chart's zoom and scrolling are options too, so that undo, a bookmark and
     * a command line all hold them. */
    char options[RS_CHART_LIMIT][RS_OPTIONS_SIZE];
    rs_draft draft;
} rs_board;

/* Its place among the open ones, or else their count. */
uint32_t rs_board_place(const rs_board *board, const struct rs_scene *chart);

/* At the limit, the first gives way. */
void rs_board_open(rs_board *board, const struct rs_scene *chart);
void rs_board_close(rs_board *board, const struct rs_scene *chart);

/* Those between make room. */
void rs_board_move(rs_board *board, uint32_t from, uint32_t to);

/* The options that all charts take besides their own: `as`, `sort`, `scroll` and `run`. */
extern const rs_option rs_board_common_options[];

/* One that lists its words gives the first unless it is set, and any other is then empty. */
rs_option_value rs_board_option(const rs_board *board, const struct rs_scene *chart, const char *name);
bool rs_board_is(const rs_board *board, const struct rs_scene *chart, const char *name, const char *word);

/* An empty value restores the default. False if there is no room for it. */
bool rs_board_set(rs_board *board, const struct rs_scene *chart, const char *name, const char *value);

/* The same for what a user wrote: "measure=bytes". Fails as wrong usage. */
bool rs_board_read(rs_board *board, const struct rs_scene *chart, const char *setting, rs_error *error);

/* Takes back the zoom and the scrolling of every chart. */
void rs_board_reset(rs_board *board);

/* Those that are set, a line of "name=value" each. */
const char *rs_board_options(const rs_board *board, const struct rs_scene *chart);

bool rs_board_equal(const rs_board *one, const rs_board *other);
