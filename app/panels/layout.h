/* Where the parts of the window are. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/toolkit.h"

/* In points. What is not shown has an empty box. */
typedef struct rs_window_layout {
    rs_box top_bar;
    rs_box overview;
    rs_box toolbar;
    rs_box panes[RS_PANES];
    rs_box headings[RS_BOARD_OPEN_LIMIT]; /* above the charts' panes */
    rs_box run_headings[RS_RUNS];         /* above two runs */
    rs_box room;                          /* that the scene and the charts share */
    rs_box splitter;                      /* between them */
    rs_box side;
    rs_box bottom_bar;
} rs_window_layout;

rs_window_layout rs_window_layout_of(const rs_desk *desk, rs_screen screen);

/* In whole device pixels. */
rs_box rs_box_on_screen(rs_box box, float scale);
