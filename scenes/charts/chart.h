/* What a chart implements, and what it draws with.
 *
 * A chart is a flat scene whose methods are rs_chart_host's. The host shows its table in place of the picture if the
 * user wishes, and sees to hovering, highlighting, scrolling and moving in time. */
#pragma once

#include "reduce/labels.h"
#include "scenes/boxes.h"
#include "scenes/methods.h"

/* A part of the picture that can be pointed at. */
typedef struct rs_figure {
    rs_box box;
    rs_pick pick;
    const char *terms; /* the highlight that a click turns on or off; may be null */
    uint32_t rank;     /* that a click selects, or RS_NONE */
    uint64_t item;     /* the chart's own */
} rs_figure;

/* One picture of a chart. After the picture, its `shot` is null and answers are gone. */
typedef struct rs_plot {
    const rs_shot *shot;
    rs_canvas *canvas;
    rs_stage_parameters trace;
    void *state; /* the chart's own, which starts as zeros and lasts as long as the stage */
    bool stale;  /* an answer is missing, or is to an earlier query */
    RS_ARRAY(rs_figure) figures;
    rs_box timed;         /* where the wheel zooms the view's time, a drag pans and a click seeks; may be empty */
    uint32_t most_scroll; /* lines */
    float axis_room;      /* that rs_plot_spare_axis has taken */
    const char *unheeded; /* as in rs_figures */
} rs_plot;

typedef struct rs_chart {
    size_t state_size;
    const char *hint; /* what the mouse does, in one line */
    bool draws_empty; /* its picture is more than its table, so `draw` is called for an empty one too */

    /* Asks for the figures. Null until they are there. They must last as long as the asker's frame. */
    const rs_table *(*tabulate)(rs_plot *plot);

    /* Not for an empty table: the host then writes what `why_empty` gives. */
    void (*draw)(rs_plot *plot, const rs_table *table, rs_box area);

    /* The rest may be null. */
    const char *(*why_empty)(const rs_plot *plot);
    void (*release)(void *state);
    /* Where no figure is. For a picture with too many parts to list. */
    rs_pick (*pick)(const rs_plot *plot, float x, float y);
    /* `figure` is null unless one is under the pointer. False leaves the input to the host. */
    bool (*input)(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure);
    /* The highlight that a click on a row of the table turns on, in the canvas's texts. */
    const char *(*terms)(rs_plot *plot, const rs_table *table, size_t row);
    /* The state is null before the first picture. */
    void (*legend)(const void *state, const rs_view *view, rs_legend *legend);
} rs_chart;

extern const struct rs_scene_methods rs_chart_host;

/* The options of the chart that is the view's scene, as rs_board_option and its kin. */
rs_option_value rs_chart_option(const rs_view *view, const char *name);
bool rs_chart_is(const rs_view *view, const char *name, const char *word);
void rs_chart_set(rs_view *view, const char *name, const char *value);

/* plot.c */

/* Notes why an option cannot be followed, if it is set. The reason may be any bytes. */
void rs_plot_disregard(rs_plot *plot, const char *option, const char *reason);

/* About the visible time and all chosen ranks, under the view's filter. */
rs_query rs_plot_query(const rs_plot *plot, rs_query_kind kind);

/* As rs_asker_get. A slot's name must be the chart's own. */
const rs_answer *rs_plot_ask(rs_plot *plot, const char *slot, uint32_t number, const rs_query *query);

/* The first rows of a module's table. `options` are as rs_options_set writes them. */
const rs_table *rs_plot_module(rs_plot *plot, const char *slot, const char *module, const char *options,
                               uint32_t limit);

/* The same where options change only the rows: an answer under earlier options stands in. */
const rs_answer *rs_plot_ask_module(rs_plot *plot, const char *slot, const char *module, const char *options,
                                    uint32_t limit);

/* Lists a figure, over the earlier ones. Add to its pick with rs_pick_note. The title may be any bytes. */
rs_figure *rs_plot_figure(rs_plot *plot, rs_box box, const char *title, rs_color color);

/* Notes a value of a table's row in a pick. */
void rs_plot_note(rs_pick *pick, const char *name, const rs_table *table, size_t row, const char *column);

/* The term that matches this region alone, in the canvas's texts; null if its name cannot be written as one. */
const char *rs_plot_region_term(rs_plot *plot, const char *name);

/* The colour that scenes give the region of that name, or computing's if there is none. */
rs_color rs_plot_region_color(const rs_plot *plot, const char *name);

/* Which of `count` lines of that height are in the area, given the option `scroll`. If not all are, it draws a bar,
 * or in an export says how many are not, and takes the room for that from the area. */
rs_positions rs_plot_lines(rs_plot *plot, rs_box *area, size_t count, float height);

/* A line of any bytes in the middle of the box's height, cut to its width. `align` is 0 for left and 1 for right.
 * Returns the width that it takes. */
float rs_plot_write(rs_plot *plot, const char *text, rs_box box, float align, rs_text_role role, rs_color color);

/* A faint sentence in the middle of the area. */
void rs_plot_remark(rs_plot *plot, rs_box area, const char *text);

/* axes.c: each draws an axis along a side of `box`, outside it, and grid lines within. */

/* The room that the next two need below the box, and the third beside it. */
float rs_plot_axis_height(const rs_plot *plot);
float rs_plot_axis_width(const rs_plot *plot, rs_column_type type, double most);

/* Takes that height off the area's bottom. */
void rs_plot_spare_axis(rs_plot *plot, rs_box *area);

/* The visible time, and the playhead. It makes the box the plot's `timed`. Call it after drawing the data. */
void rs_plot_time_axis(rs_plot *plot, rs_box box);

/* From 0 to `most` or a round number above it, which is returned. Call these before drawing the data. */
double rs_plot_axis_below(rs_plot *plot, rs_box box, rs_column_type type, double most);
double rs_plot_axis_beside(rs_plot *plot, rs_box box, rs_column_type type, double most);

/* May lie far outside the box. */
float rs_plot_x(rs_window window, rs_box box, rs_time time);
