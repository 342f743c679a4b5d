/* Text in panels. Every text may be any bytes of any length: it is never a format or a name for the toolkit, what
 * cannot be shown is replaced, and what does not fit ends in an ellipsis. */
#pragma once

#include "app/panels/ui.h"
#include "scenes/ticks.h"

typedef struct rs_pen {
    rs_type type;
    rs_color color;
    float align;  /* in its box: 0 left, 1 right */
    bool tabular; /* digits of one width, for numbers that change or stand in a column */
} rs_pen;

/* Pens in the palette's colour of text, and in its faint one. */
rs_pen rs_pen_plain(const rs_ui *ui, rs_type type);
rs_pen rs_pen_faint(const rs_ui *ui, rs_type type);

/* The same pen for a number at the right of its box. */
rs_pen rs_pen_figures(rs_pen pen);

/* The width of one line, but not much more than the window's. */
float rs_pen_measure(rs_ui *ui, rs_pen pen, const char *text);

/* One line, in the middle of the box's height. */
void rs_pen_write(rs_ui *ui, rs_pen pen, rs_box box, const char *text);

/* One line in a strip of its own width, cut off the side of the box that the pen aligns to. */
void rs_pen_write_cut(rs_ui *ui, rs_pen pen, rs_box *box, const char *text);

/* The height of the text when it is broken into at most `most_lines` lines of a width. */
float rs_pen_height(rs_ui *ui, rs_pen pen, float width, unsigned most_lines, const char *text);

/* Writes those lines into a strip cut off the top of the box. */
void rs_pen_wrap(rs_ui *ui, rs_pen pen, rs_box *box, unsigned most_lines, const char *text);

rs_label rs_label_rank(uint32_t rank); /* "Rank 12" */
